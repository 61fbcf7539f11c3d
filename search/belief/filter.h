#pragma once

#include "search/belief/evidence.h"
#include "search/belief/population.h"
#include "search/belief/stepper.h"

namespace ludex::belief {

// Carries a population through the next step, a batch at a time.
//
// It tries every joint move if they are few. Otherwise the bootstrap filter (Gordon, Salmond and Smith, 1993)
// would draw moves by their own odds, and lose nearly every particle when a card is shown. This one draws
// apart from those that are most like the percepts and from the rest, and weighs both.
class Filter {
 public:
  Filter(RoleEvidence& evidence, Population& population, Stepper& stepper, const BeliefSize& size,
         Random& random);

  // `is_exact` if the population has every possible state. A sample is to have so many particles.
  void begin(bool is_exact, std::size_t particles);
  // Returns false once there is no more to try.
  bool work();
  [[nodiscard]] bool has_found_any() const { return !heirs_.empty(); }
  // Whether it has found every possible state, and they are few enough to keep.
  [[nodiscard]] bool is_exact() const {
    return is_exact_ && pass_ == Pass::all && heirs_.size() <= size_.exact;
  }
  // Makes the step. Returns the share of the particles that took part, in effect.
  double commit();

 private:
  // The pilot only finds out whether any of the other moves fit.
  enum class Pass : std::uint8_t { count, all, hinted, pilot, others };
  struct Quota {
    std::size_t parent;
    std::size_t tries;
    double weight;  // of each
  };
  struct Attempt {
    std::size_t parent;
    std::size_t number;  // among those of its parent
    double weight;
    double probability = 1;  // of its moves
  };
  struct Child {
    State state;
    JointMove moves;
    double probability = 1;
  };

  void plan(Pass pass);
  std::optional<Pass> next_pass() const;
  void load_attempts();
  void choose_moves();
  void study(std::size_t lane);
  bool choose_for(std::size_t lane, std::size_t studied);
  void note_fit(std::size_t lane);
  [[nodiscard]] double share_of_parents() const;
  void keep_checkpoints();

  RoleEvidence& evidence_;
  Population& population_;
  Stepper& stepper_;
  BeliefSize size_;
  Random& random_;
  std::size_t roles_;

  // Of the step:
  bool is_exact_ = false;
  std::optional<Hints> hints_;
  std::vector<double> ways_;  // each parent's number of joint moves
  bool has_other_moves_ = false;
  bool others_fit_ = false;
  std::vector<RoleEvidence::Alternatives> alternatives_;
  absl::flat_hash_set<std::pair<Role, Move>> known_alternatives_;
  std::vector<Population::Heir> heirs_;
  std::vector<Child> children_;  // for each heir, and then some that are kept for their memory
  absl::flat_hash_map<std::uint64_t, std::size_t> places_;

  // Of the pass:
  Pass pass_ = Pass::count;
  std::vector<Quota> quotas_;
  std::size_t next_quota_ = 0;
  std::size_t next_try_ = 0;

  // Of the batch:
  std::vector<Attempt> attempts_;
  std::vector<std::vector<Choices>> choices_;  // for each role and lane
  std::vector<std::vector<Move>> moves_;       // the same
  std::vector<State> states_;
  std::vector<Choices> hinted_;  // for each role, in the parent that was studied last
  double hinted_share_ = 1;
};

}  // namespace ludex::belief
