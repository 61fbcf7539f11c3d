#pragma once

#include "search/belief/particle.h"
#include "search/hidden/discount.h"
#include "search/mcts/batch.h"

namespace ludex::hidden {

// Batches in a tree whose nodes are information sets, each found by a hash of what led to it. A descent has a
// determinization of its own, and asks the rules for every step.
class InformationRunner final : public mcts::BatchRunner {
 public:
  InformationRunner(mcts::SharedSearch& search, Random random);

  static Word key_at_the_root(Role role) { return role + 1; }

  void begin_search(const Deadline& deadline) override;
  // `most_bytes` is the size at which the tree stops growing.
  void set_task(const belief::Particles& particles, std::size_t most_bytes) {
    particles_ = &particles;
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
    bool goes_on = true;
    bool faulty = false;
  };

  void descend() override;
  void after_playouts() override { discount_.measure(); }
  void conclude(std::size_t descent, std::span<float> rewards) override;

  void draw_worlds();
  bool step_down(bool is_the_last);
  void choose_moves(std::size_t descent);
  mcts::Node* node_for(Word key, Role role);
  void find_arms(mcts::RoleArms& side, std::span<const Move> legal);
  void extend_keys(World& world, std::size_t step);
  void play_from_leaves();

  bool one_observer_;
  Discount discount_;
  const belief::Particles* particles_ = nullptr;
  std::size_t most_bytes_ = 0;
  std::vector<const mcts::RoleArms*> notable_sides_;

  std::vector<World> worlds_;  // for each descent
  std::vector<World*> moving_;
  std::vector<const State*> states_;
  std::vector<StateInfo> positions_;
  std::vector<std::uint32_t> legal_arms_;
};

}  // namespace ludex::hidden
