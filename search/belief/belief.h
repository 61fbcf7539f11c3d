#pragma once

#include <memory>

#include "search/agent.h"
#include "search/belief/particle.h"

namespace ludex::prior {
struct Prior;
}

namespace ludex::belief {

struct BeliefSize {
  std::size_t particles = 128;    // in a sample
  std::size_t exact = 256;        // it lists every state for as long as there are at most this many
  std::size_t rejuvenations = 0;  // after each step that leaves a sample thin
};

// The states that a role may be in, and their probabilities, from the rules and its own moves and percepts
// alone. Other players are taken to choose uniformly among their legal moves.
//
// It is exact while the states are few, and then a particle filter (Gordon, Salmond and Smith, 1993) over
// whole histories, with the rejuvenation of resample-move (Gilks and Berzuini, 2001). It departs from those
// where no particle fits an observation: a Repairer then mends some, without regard to their weights.
class Belief {
 public:
  // The prior, which need not outlive this call, says what other roles tend to bring.
  Belief(const Seat& seat, const BeliefSize& size, const prior::Prior* prior = nullptr);
  Belief(const Belief&) = delete;
  Belief& operator=(const Belief&) = delete;
  ~Belief();

  // It takes no time: the work waits for catch_up. The percepts may be in any order.
  void observe(Observation observation);
  // The last step observed has ended the match.
  void conclude();
  // Returns whether the particles are those of the present step. If not, they are of the last step that had
  // any, and a later call goes on from there. An iteration is a round of repairs.
  bool catch_up(const Budget& budget);
  // Makes a sample more varied. An iteration revises each particle once.
  void rejuvenate(const Budget& budget);

  // Their weights add up to 1. There is always at least one.
  [[nodiscard]] const Particles& particles() const;
  // The facts of every role's set-up, from which the moves of one of those particles lead to its state. The
  // first node of its history does not have them, since lists are drawn again as the match goes on.
  [[nodiscard]] std::vector<Term> setup_of(const Particle& particle) const;
  // Those whose lists the particles suppose.
  [[nodiscard]] std::vector<Role> roles_with_unknown_lists() const;
  [[nodiscard]] std::size_t steps_behind() const;
  [[nodiscard]] bool is_exact() const;
  // How often every particle was ruled out, and histories had to be mended. After that the weights are rough.
  [[nodiscard]] std::size_t repairs() const;

 private:
  class Tracker;
  std::unique_ptr<Tracker> tracker_;
};

}  // namespace ludex::belief
