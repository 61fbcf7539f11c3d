#pragma once

#include "search/belief/particle.h"
#include "search/hidden/discount.h"
#include "search/mcts/batch.h"

namespace ludex::hidden {

// The key of the information set that follows, given the move that the role made and its sorted percepts.
Word key_after(Word key, std::span<const Move> moves, std::span<const Term> percepts);

// Batches in a tree whose nodes are information sets, each found by a hash of what led to it. A descent has a
// determinization of its own, and asks the rules for every step.
class InformationRunner final : public mcts::BatchRunner {
 public:
  InformationRunner(mcts::SharedSearch& search, Random random);

  void begin_search(const Deadline& deadline) override;
  // `root_key` is the searcher's information set. `most_bytes` is the size at which the tree stops growing.
  void set_task(const belief::Particles& particles, Word root_key, std::size_t most_bytes) {
    particles_ = &particles;
    root_key_ = root_key;
    most_bytes_ = most_bytes;
  }
  // Plays a full batch from the root, if the discount has yet to see whether the game is long.
  void measure_the_game();

  [[nodiscard]] const Discount& discount() const { return discount_; }
  // The searcher's choices that had some visits. Some come twice.
  [[nodiscard]] const std::vector<const mcts::RoleArms*>& notable_sides() const { return notable_sides_; }

 private:
  struct World {
    State state;
    StateInfo position;
    std::vector<Word> keys;  // for each role, its information set
    JointMove moves;
    std::size_t steps_of_others = 0;  // since the searcher last chose
    bool goes_on = true;
    bool faulty = false;
  };

  void descend() override;
  void after_playouts() override { discount_.measure(); }
  void conclude(std::size_t descent, std::span<float> rewards) override;

  void draw_worlds();
  bool step_down(bool is_the_last);
  [[nodiscard]] bool chooses(const World& world, Role role) const {
    return world.position.choices[role].moves.size() > 1 && !game_.is_chance(role);
  }
  void find_priors();
  void choose_moves(std::size_t descent);
  Move choose_in_the_tree(std::size_t descent, Role role, std::span<const float> priors);
  mcts::Node* node_for(Word key, Role role);
  void find_arms(mcts::RoleArms& side, std::span<const Move> legal);
  void extend_keys(World& world, std::size_t step);
  void play_from_leaves();

  bool one_observer_;
  bool others_follow_the_policy_;
  std::unique_ptr<eval::Evaluator> policy_;  // null without a network
  Discount discount_;
  Word root_key_ = 0;
  const belief::Particles* particles_ = nullptr;
  std::size_t most_bytes_ = 0;
  std::vector<const mcts::RoleArms*> notable_sides_;

  std::vector<World> worlds_;  // for each descent
  std::vector<World*> moving_;
  std::vector<const State*> states_;
  std::vector<StateInfo> positions_;
  std::vector<std::uint32_t> legal_arms_;
  std::vector<eval::Decision> decisions_;
  std::vector<float> priors_;
  std::size_t next_prior_ = 0;
  std::vector<Move> seen_moves_;
};

}  // namespace ludex::hidden
