#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "interpreter/native/rule_code.h"
#include "interpreter/native/state_planes.h"
#include "interpreter/native/words/word_rules.h"
#include "interpreter/native/workspace.h"

namespace ludex {
class CompileCache;
}

namespace ludex::native {

// In instructions, as measured roughly: of taking one fact or move into the lanes.
inline constexpr std::size_t cost_of_loading_a_slot = 12;

struct QueryKernels {
  circuit::QueryLayout layout;
  Footprint footprint;
  std::unique_ptr<Kernel> choices, goals, percepts, advance;
  std::size_t step_operations = 0;  // of listing the moves and making one
};

struct PlayoutKernels {
  circuit::PlayoutLayout layout;
  std::optional<circuit::RolloutPolicy> policy;
  Footprint footprint;
  std::vector<std::unique_ptr<Kernel>> options, steps;
  std::unique_ptr<Kernel> enter, score;
  // What those two lists were made from, if hot kernels are to be built.
  std::vector<circuit::KernelCircuit> option_circuits, step_circuits;
  std::vector<Slot> fluents_read;  // by those circuits
};

struct HeuristicKernel {
  std::vector<circuit::NumberSlots> values;  // for each role
  std::size_t operations = 0;
  Footprint footprint;
  std::unique_ptr<Kernel> kernel;
  std::optional<LoadedWords> words;  // the result has each role's bits
};

// The means to build each part of a game, some of which are first needed in play.
struct Compilation {
  Grounding ground;
  Backend backend;
  Passes passes;
  std::shared_ptr<const CompileCache> cache;

  [[nodiscard]] CodeBuilder builder(const GameTraits& traits, WorkMeter& meter) const {
    return {ground, traits, backend, passes, meter};
  }
};

// A game's kernels, and where they keep things. Threads may share it.
class CompiledRules {
 public:
  // The traits must outlive it.
  CompiledRules(RuleCode code, Compilation compilation, const GameTraits& traits, const Deadline& deadline);

  [[nodiscard]] const circuit::GroundGame& ground_game() const { return game_; }
  [[nodiscard]] const QueryKernels& queries() const { return queries_; }
  [[nodiscard]] const std::vector<circuit::Phase>& phases() const { return phases_; }
  [[nodiscard]] Slot fluents() const { return static_cast<Slot>(game_.fluents.size()); }
  [[nodiscard]] const StatePlanes& state_planes() const { return state_planes_; }
  [[nodiscard]] const Numbering& move_numbers(Role role) const { return traits_.vocabulary->moves(role); }
  // Null if the game folds too badly to gain by it.
  [[nodiscard]] const WordRules* words() const { return words_ ? &*words_ : nullptr; }
  // Up to how many states cost less one at a time than in the lanes.
  [[nodiscard]] std::size_t most_single_states() const { return most_single_states_; }
  [[nodiscard]] std::size_t most_single_playouts() const { return most_single_playouts_; }

  // These two are built at the first call. They are null if they would be too large.
  [[nodiscard]] const PlayoutKernels* playouts_for(const PlayoutPlan& plan) const;
  [[nodiscard]] const HeuristicKernel* heuristic() const;
  [[nodiscard]] std::optional<int> prove_constant_sum() const;

  [[nodiscard]] const Backend& backend() const { return compilation_.backend; }
  [[nodiscard]] const Passes& passes() const { return compilation_.passes; }
  // Widens the footprint to suit the kernel.
  std::unique_ptr<Kernel> load(const circuit::KernelCircuit& kernel, Footprint& footprint,
                               WorkMeter& meter) const;

 private:
  std::unique_ptr<Kernel> load(const VectorProgram& program, Footprint& footprint) const;
  PlayoutKernels load(PlayoutCode code) const;
  std::optional<PlayoutKernels> build_with_policy(const circuit::RolloutPolicy& policy) const;
  std::optional<HeuristicKernel> build_heuristic() const;
  void add_words(const Deadline& deadline);
  [[nodiscard]] WorkMeter extra_work() const { return {work_ + limits::extra_circuit_work, ""}; }
  // From the cache or else from `build`. It is nothing if the meter runs out.
  template <class Build>
  auto optional_part(std::string_view name, WorkMeter meter, const Build& build) const;

  Compilation compilation_;
  const GameTraits& traits_;
  circuit::GroundGame game_;
  StatePlanes state_planes_;
  std::optional<WordRules> words_;
  std::size_t most_single_states_ = 0;
  std::size_t most_single_playouts_ = 0;
  std::vector<circuit::Phase> phases_;
  QueryKernels queries_;
  PlayoutKernels plain_playouts_;
  std::uint64_t work_ = 0;  // that building the lanes' code took

  mutable std::mutex building_;
  mutable std::map<circuit::RolloutPolicy, std::optional<PlayoutKernels>> policy_playouts_;
  mutable std::once_flag heuristic_built_;
  mutable std::optional<HeuristicKernel> heuristic_;
};

}  // namespace ludex::native
