#pragma once

#include "interpreter/tactics/scout.h"
#include "search/mcts/batch.h"
#include "search/mcts/fixed_chance.h"
#include "search/mcts/solver.h"

namespace ludex::mcts {

// Batches in a tree whose nodes are states, so that a descent follows pointers, and asks the rules only for
// its last step.
class StateRunner final : public BatchRunner {
 public:
  StateRunner(SharedSearch& search, Random random);

  // Throws RuleFault if the state has one.
  Node& make_root(const State& state);
  void set_root(Node& root) { root_ = &root; }

 private:
  struct Walk {
    Node* node = nullptr;  // where it has got to; null if that child is not yet made
    Node* parent = nullptr;
    Node** link = nullptr;  // where the parent keeps the node
    AmafTable* amaf = nullptr;
    std::uint32_t chance_made = 0;
  };

  void descend() override;
  void conclude(std::size_t descent, std::span<float> rewards) override;
  bool after_credit(const Step& step, std::span<float> rewards) override;

  [[nodiscard]] StateView state_of(const Node& node) const {
    return {game_.traits().vocabulary.get(), node.key()};
  }
  [[nodiscard]] bool is_a_choice(const RoleArms& side) const {
    return side.count > 1 && !game_.is_chance(side.role);
  }
  [[nodiscard]] bool has_rivals(const Node& node) const;
  [[nodiscard]] bool closes_a_circle(std::size_t descent) const;
  bool arrive(std::uint32_t descent);
  void step_down(std::uint32_t descent);
  Node& describe(Node& node, const StateInfo* position);
  void open(Node& node);
  void rate_moves(const Node& node);
  void equip(RoleArms& side, bool faces_a_rival, std::span<const float>& priors);
  void look_at_new_states();
  Node& describe_new(Node& node, std::size_t step);
  void expand();
  void tally_moves(const Step& step);

  bool lists_moves_late_;  // when a descent first goes on from a node, as from most none ever does
  std::unique_ptr<eval::Evaluator> prior_source_;  // null if the playouts give the priors, or none are needed
  MctsSolver solver_;
  std::optional<FixedChance> fixed_chance_;
  std::optional<Scout> scout_;  // if it looks for wins in one, and the game has threats
  float least_prior_;
  Node* root_ = nullptr;

  std::vector<Walk> walks_;  // for each descent
  std::vector<std::uint32_t> going_, expanding_;
  std::vector<std::uint32_t> arms_;  // for each side of one node
  JointMove moves_;
  State opened_;
  StateInfo position_;  // of that
  std::vector<eval::Decision> decisions_;
  std::vector<float> priors_;
  std::vector<const State*> new_states_;
  std::vector<const StateInfo*> wins_;  // for each of those, the ending that its mover can make at once
  std::vector<std::size_t> to_inspect_;

  // Of the descent that is being backed up:
  const Node* child_ = nullptr;
  std::vector<float> leaf_reward_;
  std::vector<RewardSum> tallies_;  // by MoveId
};

}  // namespace ludex::mcts
