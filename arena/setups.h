#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "arena/item_list.h"
#include "gdl/program.h"
#include "interpreter/state.h"

namespace ludex {

// Facts (name role item count) that join the initial state. Empty in a game without set-ups.
using Setup = std::vector<Term>;

State with_setup(const State& initial_state, const Setup& setup);

// What the roles bring to a match, such as deck lists. They are inputs from outside the rules, so no agent
// can learn another's from the state machine.
class Setups {
 public:
  Setups() = default;
  // `given` maps a role's name to a file, or to the name of a list in the rules' pool. Other roles draw from
  // the pool. Throws InputError for a list that breaks the rules' limits, and UsageError for an unknown role.
  Setups(std::shared_ptr<const gdl::Program> program, const std::map<std::string, std::string>& given);

  [[nodiscard]] bool empty() const { return options_.empty(); }
  // Both throw InputError if a role has no list at all.
  [[nodiscard]] Setup draw(Random& random) const;
  // Each role's given list, or else the first of the pool.
  [[nodiscard]] Setup first() const;

  // From facts that leave out the zeros, as a match record does. Throws InputError unless it is valid.
  [[nodiscard]] Setup complete(const std::vector<Term>& facts, const std::string& origin) const;

 private:
  class Limits;
  [[nodiscard]] const std::vector<Setup>& options_of(Term role) const;

  std::shared_ptr<const gdl::Program> program_;
  std::vector<Term> roles_;
  std::map<Term, std::vector<Setup>> options_;
};

}  // namespace ludex
