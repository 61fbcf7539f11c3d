#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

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

// An instruction set, and how to make kernels for it.
struct Backend {
  std::string name;
  Target target;
  std::size_t words_per_vector;  // 4 or 8
  std::function<std::unique_ptr<Kernel>(const VectorProgram&)> load;
  std::function<std::string(const VectorProgram&)> listing = listing_of;  // of the code that `load` makes
};

// Those that this processor can run, the fastest first. The last is the portable one.
const std::vector<Backend>& available_backends();

// The processor could run a faster one than the portable, but the system gives no memory to run it from.
bool machine_code_is_forbidden();

// Throws InputError if this processor lacks it.
const Backend& backend_named(std::string_view name);

}  // namespace ludex::native
