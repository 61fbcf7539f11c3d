#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "interpreter/circuit/words/word_program.h"
#include "interpreter/native/code/instructions.h"

namespace ludex::native {

// A VectorProgram, ready to run on one block of planes. Both pointers must be aligned to a vector.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  virtual void run(std::uint64_t* planes, std::uint64_t* scratch) const = 0;
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

// A WordProgram, ready to run. `rows` has each role's, if it reads moves.
class WordKernel {
 public:
  WordKernel() = default;
  WordKernel(const WordKernel&) = delete;
  WordKernel& operator=(const WordKernel&) = delete;
  virtual ~WordKernel() = default;

  virtual void run(const Word* state, Word* frame, const Word* const* rows, Word* result) const = 0;
};

// An instruction set, and how to make kernels for it.
struct Backend {
  std::string name;
  Target target;
  std::size_t words_per_vector;  // 4 or 8
  std::function<std::unique_ptr<Kernel>(const VectorProgram&)> load;
  std::function<std::unique_ptr<WordKernel>(const circuit::WordProgram&)> load_words;
  std::function<std::string(const VectorProgram&)> listing = listing_of;  // of the code that `load` makes
};

// Those that this processor can run, the fastest first. The last is the portable one.
const std::vector<Backend>& available_backends();

// The processor could run a faster one than the portable, but the system gives no memory to run it from.
bool machine_code_is_forbidden();

// Throws InputError if this processor lacks it.
const Backend& backend_named(std::string_view name);

}  // namespace ludex::native
