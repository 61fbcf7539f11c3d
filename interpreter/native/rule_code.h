#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "interpreter/circuit/steps/playout_circuits.h"
#include "interpreter/circuit/words/word_circuits.h"
#include "interpreter/native/code/backend.h"

// What compiling a game comes to, as plain data that a cache can keep. CompiledRules makes it ready to run.
namespace ludex::native {

struct QueryPrograms {
  circuit::QueryLayout layout;
  VectorProgram choices, goals, percepts, advance;
  std::size_t step_operations = 0;  // of listing the moves and making one
};

struct PlayoutCode {
  circuit::PlayoutLayout layout;
  std::vector<VectorProgram> options, steps;
  std::optional<VectorProgram> enter;
  VectorProgram score;
  // What those two lists were made from, if hot kernels are to be built.
  std::vector<circuit::KernelCircuit> option_circuits, step_circuits;
};

struct HeuristicCode {
  std::vector<circuit::NumberSlots> values;  // for each role
  std::size_t operations = 0;
  circuit::Slot slots = 0;
  VectorProgram kernel;
  std::optional<circuit::WordProgram> words;
};

// The part that every use of a game needs.
struct RuleCode {
  circuit::GroundGame game;  // without advice
  std::vector<circuit::Phase> phases;
  QueryPrograms queries;
  PlayoutCode plain_playouts;
  std::uint64_t work = 0;  // that all the above took
};

// Grounds the game. Its fluents and moves are the same whatever advice is asked for.
using Grounding = std::function<circuit::GroundGame(circuit::GroundAdvice, WorkMeter&)>;

// Each call throws LimitError when the meter's allowance runs out. Only words need a vocabulary in the
// traits.
struct CodeBuilder {
  const Grounding& ground;
  const GameTraits& traits;
  const Backend& backend;
  const Passes& passes;
  WorkMeter& meter;

  [[nodiscard]] RuleCode rules() const;
  [[nodiscard]] PlayoutCode policy_playouts(const circuit::RolloutPolicy& policy,
                                            const circuit::GroundGame& game,
                                            const std::vector<circuit::Phase>& phases,
                                            const circuit::PlayoutLayout& plain) const;
  [[nodiscard]] HeuristicCode heuristic(bool with_words) const;
  [[nodiscard]] VectorProgram kernel(const circuit::KernelCircuit& gates) const;

 private:
  [[nodiscard]] QueryPrograms queries(const circuit::GroundGame& game) const;
  [[nodiscard]] PlayoutCode playouts(circuit::PlayoutCircuits circuits) const;
};

// A game plays without words, so they have an allowance of their own.
std::uint64_t work_for_words(std::uint64_t work_for_the_lanes);

}  // namespace ludex::native
