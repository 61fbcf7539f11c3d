#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gdl/kif/parser.h"
#include "search/agent.h"

namespace ludex::exec {

// A tab and then each term in KIF, with - for no_move.
std::string fields_of(std::span<const Term> terms, const TermStore& store);

// Answers a program's questions about the game. It knows the rules, the role's own set-up, and the states
// that it is handed, so it cannot give away what the role may not see.
class EngineService {
 public:
  // The program can learn `seed` from the moves that it asks to have drawn.
  EngineService(const Seat& seat, std::uint64_t seed);

  // Returns the number by which the program may ask about it.
  std::uint64_t add_state(State state);
  // Forgets the states that the program has not asked to keep since the last call.
  void end_turn();
  std::uint64_t take_playout_count() { return std::exchange(playouts_, 0); }

  // The fields after "ok". Throws InputError for a request that cannot be met, and Cancelled at the deadline.
  std::string answer(const std::vector<gdl::Expression>& request, const gdl::Source& line,
                     const Deadline& deadline);

 private:
  using Words = std::span<const gdl::Expression>;

  struct Known {
    State state;
    std::vector<std::vector<Term>> percepts = {};  // of the step that led to it
    std::optional<StateInfo> position = {};
    bool kept = false;
  };

  std::uint64_t add(Known known);
  Known& state_named(const gdl::Expression& word);
  [[nodiscard]] Role role_named(const gdl::Expression& word) const;
  const StateInfo& position_of(Known& known);

  std::string initial(Words facts, const gdl::Source& line);
  std::string next(Known& from, Words moves, const gdl::Source& line);
  std::string about_role(const std::string& question, Known& known, Role role);
  std::string play_out(const Known& from, const gdl::Expression& count);

  const Game& game_;
  std::vector<Term> own_setup_;
  Role role_;
  std::unique_ptr<StateMachine> machine_;
  Random random_;
  std::map<std::uint64_t, Known> states_;
  std::uint64_t last_number_ = 0;
  std::uint64_t playouts_ = 0;
};

}  // namespace ludex::exec
