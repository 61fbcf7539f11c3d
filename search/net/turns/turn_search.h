#pragma once

#include "search/expander.h"
#include "search/net/network_evaluator.h"
#include "search/net/turns/step_finder.h"
#include "search/net/turns/turn_tree.h"

namespace ludex::net {

struct TurnLimits {
  std::size_t moves = 4096;   // of a choice; beyond these the policy samples them
  std::size_t cells = 1024;   // of a step in which several roles choose
  std::size_t outcomes = 64;  // of chance; beyond these they are sampled
  std::size_t beam = 16;      // how many states in mid-turn are followed up, at each step of a turn
  float discount = 1;         // for each step
};

// Grows trees a whole turn at a time, so that values are compared only where the turn has passed on. A turn
// is chance's step, if it comes first, and then the steps that one player makes in a row. Many trees grow
// together, to fill the lanes.
class TurnSearch {
 public:
  struct Tip {
    TurnTree* tree = nullptr;
    TurnTree::Id leaf = TurnTree::root;
  };

  // They must outlive it.
  TurnSearch(StateMachine& machine, NetworkEvaluator& evaluator, Random& random);

  // Backs values up as far as the tips. After Cancelled, only the values above the tips still hold.
  void grow(std::span<const Tip> tips, const TurnLimits& limits, const Deadline& deadline);
  // One step of best-first minimax (Korf and Chickering, 1996), with a bonus for the moves that were least
  // searched. The root must not be settled.
  void deepen(TurnTree& tree, float exploration, const TurnLimits& limits, const Deadline& deadline);

  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  static constexpr Role anyone = ~Role{0};
  static constexpr Role no_one = anyone - 1;

  // A node within a turn.
  struct Shoot {
    TurnTree* tree = nullptr;
    TurnTree::Id id = 0;
    std::size_t turn = 0;
    Role owner = anyone;
  };

  void inspect_shoots();
  void ask_the_policy();
  void open_up(Shoot& shoot, const StateInfo& position, std::span<const std::size_t> counts);
  void list_options(Role role, const Choices& choices, std::size_t count);
  void count_options(const StateInfo& position);
  void step_shoots();
  void look_at_children();
  [[nodiscard]] bool may_go_on(const Shoot& shoot, const State& state) const;
  void add_children(bool is_last_step);
  void add_child(const Shoot& parent, std::size_t cell, std::size_t step, bool is_last_step);
  void make_ending(TurnTree& tree, TurnTree::Id id, std::span<const int> goals) const;
  void value_leaves(const Deadline& deadline);
  void narrow_to_the_beam();

  StateMachine& machine_;
  const Game& game_;
  NetworkEvaluator& evaluator_;
  const Encoding& encoding_;
  Random& random_;
  std::vector<eval::GoalRange> ranges_;
  Expander expander_;
  std::optional<StepFinder> step_finder_;  // where single states are dear
  TurnLimits limits_;
  std::uint64_t nodes_ = 0;
  std::size_t turns_ = 0;

  std::vector<Shoot> shoots_, next_shoots_, grown_;
  std::vector<State> states_;
  std::vector<const State*> addresses_;
  std::vector<StateInfo> positions_;
  std::vector<std::size_t> counts_;  // of options, for each shoot and role
  std::vector<eval::Decision> decisions_;
  std::vector<float> logits_, leads_;
  std::size_t next_logit_ = 0;
  std::vector<std::pair<float, Move>> drawn_;
  std::vector<TurnTree::Option> options_;
  JointMove moves_;
  std::vector<std::size_t> inspected_;
  std::vector<std::optional<NextStep>> next_steps_;        // for each child, if it is known
  std::vector<std::pair<std::size_t, TurnTree::Id>> met_;  // a hash table of turns and their nodes
  std::vector<Tip> leaves_;
  std::vector<TurnTree::Id> path_;
};

}  // namespace ludex::net
