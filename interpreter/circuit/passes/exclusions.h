#pragma once

#include <optional>
#include <string>
#include <vector>

#include "interpreter/circuit/ground_game.h"
#include "interpreter/game.h"

namespace ludex::circuit {

// What cannot hold together in any state that play reaches. Sets of fluents are suspected from random games,
// and proved by induction over a step when somebody asks. Once its own allowance of work is spent it proves
// nothing more, so it never makes a game too large.
class Exclusions {
 public:
  // `step` is the game's logic_of_a_step.
  Exclusions(const GroundGame& game, const Netlist& step, const GameTraits& traits, Deadline deadline);

  // The set that the fluent is suspected to be in.
  std::optional<std::size_t> set_of(Slot fluent);
  bool is_exclusive(std::size_t set);
  // The circuit's inputs must be the game's fluents.
  bool never_together(const Circuit& circuit, const Signals& signals);
  // The signals are of the step's circuit, so they may depend on the moves, which are legal.
  bool never_in_a_step(const Signals& signals) { return never_together(step_.circuit, signals); }

  [[nodiscard]] std::vector<std::vector<Slot>> proved_sets() const;

 private:
  enum class Verdict : std::uint8_t { open, proved, refuted };
  using Sets = std::vector<std::size_t>;
  struct Suspect {
    std::vector<Slot> fluents;
    Verdict verdict = Verdict::open;
    // The sets that, if exclusive in a state, make this one exclusive in the next.
    std::optional<Sets> premises;
  };

  void suspect();
  [[nodiscard]] bool is_exhausted() const;
  std::optional<Sets> prove_impossible(const Circuit& circuit, const Signals& signals, std::size_t gates);
  std::optional<Sets> prove_impossible(const Circuit& circuit, const Signals& signals);
  bool follows_from_premises(std::size_t set);

  const GroundGame& game_;
  Netlist step_;
  const GameTraits& traits_;
  WorkMeter meter_;
  bool suspected_ = false;
  std::vector<Suspect> suspects_;
  std::vector<std::optional<std::size_t>> set_of_;
};

}  // namespace ludex::circuit
