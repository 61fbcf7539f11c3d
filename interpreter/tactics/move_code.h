#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "interpreter/circuit/words/word_netlist.h"
#include "interpreter/native/words/word_rules.h"

namespace ludex::tactics {

// Word code for the step after one particular move. Where a move reaches only a little of the board,
// that is far shorter than the code for any move. It is built on demand, and threads may share it.
class MoveCode {
 public:
  // The outputs of `step` are the bits of the next state, and then whether it is a fault. Its inputs from
  // `inputs.fluent_bits.size()` on are the mover's moves. Longer code than `most_cost` is of no use.
  MoveCode(circuit::Netlist step, circuit::WordInputs inputs, std::size_t most_cost, native::Backend backend);

  [[nodiscard]] std::size_t moves() const { return ready_.size(); }
  // Null unless it has been built, and is of use. Its result is the next state, unless its list has a fault.
  [[nodiscard]] const native::LoadedWords* find(std::uint32_t move) const {
    return ready_[move].load(std::memory_order_acquire);
  }
  void build(std::uint32_t move) const;

 private:
  circuit::Netlist step_;
  circuit::WordInputs inputs_;
  std::size_t most_cost_;
  native::Backend backend_;

  mutable std::mutex building_;
  mutable std::vector<bool> is_tried_;
  mutable std::deque<native::LoadedWords> built_;
  mutable std::vector<std::atomic<const native::LoadedWords*>> ready_;
};

}  // namespace ludex::tactics
