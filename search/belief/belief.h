#pragma once

#include <memory>

#include "search/agent.h"
#include "search/belief/particle.h"

namespace ludex::prior {
struct Prior;
}

namespace ludex::belief {

inline constexpr std::size_t usual_exact_states = 256;

struct BeliefSize {
  std::size_t particles;                   // in a sample
  std::size_t exact = usual_exact_states;  // it lists every state for as long as there are at most this many
  double thoroughness = 1;  // how much a sample is rejuvenated, against what its steps seem to call for
};

// Roughly what a step of one particle takes, in nanoseconds. It is the same on every processor.
std::size_t cost_of_a_step(const Game& game);
// As many as an agent can keep up to date.
std::size_t usual_particles(const Game& game);

// How far an observation can be trusted. A belief gives up one that is not sure if nothing explains it.
enum class Reliability : std::uint8_t {
  sure,
  reported,          // by another program
  move_unconfirmed,  // it is only the move that the role asked for, and the referee may have played another
  lost,              // nor are the percepts known
};

// The states that a role may be in, and their probabilities, from the rules and its own moves and percepts
// alone. Other players are taken to choose uniformly among their legal moves.
//
// It is exact while the states are few, and then a particle filter (Gordon, Salmond and Smith, 1993) over
// whole histories, with the rejuvenation of resample-move (Gilks and Berzuini, 2001). It departs from those
// where no particle fits an observation: a Repairer then finds some, and rejuvenation spreads them out again.
class Belief {
 public:
  // The prior, which need not outlive this call, says what other roles tend to bring.
  Belief(const Seat& seat, const BeliefSize& size, const prior::Prior* prior = nullptr);
  Belief(const Belief&) = delete;
  Belief& operator=(const Belief&) = delete;
  ~Belief();

  // It takes no time: the work waits for catch_up. The percepts may be in any order.
  void observe(Observation observation, Reliability reliability = Reliability::sure);
  // The last step observed has ended the match.
  void conclude();
  // Returns whether the particles are those of the present step. If not, they are of the last step that had
  // any, and a later call goes on from there. An iteration is a round of repairs.
  bool catch_up(const Budget& budget);
  // Makes a sample more varied, until it has regained what its steps cost it. An iteration revises each
  // particle once.
  void rejuvenate(const Budget& budget);
  // Both of those, within the budget of a search that is to follow. Returns as catch_up does.
  bool update(const Budget& search);

  // Their weights add up to 1. There is always at least one. They last until one of those is called again.
  [[nodiscard]] const Particles& particles() const;
  // From which the moves of one of those particles lead to its state, and the facts of every role's set-up in
  // it.
  [[nodiscard]] State start_of(const Particle& particle) const;
  [[nodiscard]] std::vector<Term> setup_of(const Particle& particle) const;
  // The role's moves that are most likely to be legal, and so all of them if it can know its moves. The
  // belief must have caught up.
  [[nodiscard]] std::vector<Move> legal_moves();
  // Those whose lists the particles suppose.
  [[nodiscard]] std::vector<Role> roles_with_unknown_lists() const;
  [[nodiscard]] std::size_t steps_behind() const;
  [[nodiscard]] bool is_exact() const;
  // How often every particle was ruled out, and histories had to be mended.
  [[nodiscard]] std::size_t repairs() const;
  // How many steps' percepts it has given up.
  [[nodiscard]] std::size_t steps_ignored() const;

 private:
  class Tracker;
  std::unique_ptr<Tracker> tracker_;
};

}  // namespace ludex::belief
