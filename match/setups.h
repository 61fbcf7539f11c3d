#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "gdl/program.h"
#include "interpreter/state.h"

namespace ludex {

// Facts (name role item count) that join the initial state. Empty in a game without set-ups.
using Setup = std::vector<Term>;

// Lines to show the user, such as that a file's sideboard was left out.
using Notices = std::set<std::string>;

State with_setup(const State& initial_state, const Setup& setup);

// What the roles bring to a match, such as deck lists. They are inputs from outside the rules, so no agent
// can learn another's from the state machine.
class Setups {
 public:
  Setups() = default;
  // `given` maps a role's name to a file, or to the name of a list in the rules' pool. A role draws one of
  // a file's lists, and other roles draw from the pool. Throws InputError for a list that breaks the rules'
  // limits, and UsageError for an unknown role.
  Setups(std::shared_ptr<const gdl::Program> program, const std::map<std::string, std::string>& given);

  [[nodiscard]] bool empty() const { return options_.empty(); }
  [[nodiscard]] bool has_a_list_for(Term role) const {
    return options_.contains(role) && !options_.at(role).empty();
  }
  // These three throw InputError if a role has no list at all.
  [[nodiscard]] const std::vector<Setup>& options_of(Term role) const;
  [[nodiscard]] Setup draw(Random& random) const;
  // Each role's first given list, or else the first of the pool.
  [[nodiscard]] Setup first() const;

  // From facts that leave out the zeros, as a match record does. Throws InputError unless it is valid.
  [[nodiscard]] Setup complete(const std::vector<Term>& facts, const std::string& origin) const;
  // Every list of a file, as the role's. Throws InputError unless all are valid.
  [[nodiscard]] std::vector<Setup> read(const gdl::Source& file, Term role, Notices& notices) const;
  // About the files that were given.
  [[nodiscard]] const Notices& notices() const { return notices_; }

 private:
  class Limits;

  std::shared_ptr<const gdl::Program> program_;
  std::vector<Term> roles_;
  std::map<Term, std::vector<Setup>> options_;
  Notices notices_;
};

}  // namespace ludex
