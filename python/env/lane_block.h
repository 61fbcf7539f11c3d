#pragma once

#include "python/env/lane_plan.h"
#include "python/env/opponent.h"

namespace ludex::env {

// What the blocks of one environment take turns with.
struct LaneTools {
  LaneTools(const LanePlan& plan, std::uint64_t seed);

  Random random;
  Deadline deadline;
  std::unique_ptr<StateMachine> machine;  // it words the faults
  native::Planes state_before;
};

// Up to 512 games that stay in the lanes from step to step. Its calls may throw RuleFault or Cancelled, which
// leave those games unfit to go on.
class LaneBlock {
 public:
  LaneBlock(const LanePlan& plan, LaneTools& tools);

  [[nodiscard]] const native::Planes& planes() const { return workspace_.planes; }
  [[nodiscard]] std::uint64_t key(Role role, std::size_t lane) const { return keys_[place(role, lane)]; }

  // Starts new games, and plays them on. Returns as play_on does.
  Lanes start(const Lanes& lanes);
  // `move` is an offset into the role's moves.
  void choose(Role role, Slot move, std::size_t lane) {
    workspace_.planes.set(plan_.layout.roles[role].moves.first + move, lane);
  }
  void has_chosen(Role role, const Lanes& lanes) { remove(plan_.roles[role].to_move, lanes); }
  // Until the caller must choose. Returns the games that ended first.
  Lanes play_on(Lanes lanes);
  // Of games that have ended: for each lane and then each player.
  void read_goals(const Lanes& lanes, float* goals);
  // Takes over those games.
  void take(LaneBlock& other, const Lanes& lanes);

  // In each lane a legal move, by the odds if it has any.
  void draw(Role role, const Lanes& lanes, Random& random,
            const std::function<void(Slot move, const Lanes& drawn)>& take) const;

 private:
  [[nodiscard]] std::size_t place(Role role, std::size_t lane) const {
    return lane * plan_.roles.size() + role;
  }
  void add(Slot slot, const Lanes& lanes) { workspace_.planes.put(slot, planes().get(slot) | lanes); }
  void remove(Slot slot, const Lanes& lanes) { workspace_.planes.put(slot, planes().get(slot) & ~lanes); }

  void bring_setups(std::size_t lane);
  Lanes look(const Lanes& lanes);
  void complete_moves(Role role, const Lanes& lanes);
  void ask_agents(Role role, const Lanes& lanes);
  void remember(Role role, const Lanes& lanes);
  void tell_agents(const Lanes& lanes);
  void advance(const Lanes& lanes);
  [[nodiscard]] std::vector<Term> terms_in(const circuit::TermSlots& slots, std::size_t lane) const;
  [[nodiscard]] JointMove moves_in(std::size_t lane) const;
  [[nodiscard]] State state_in(const native::Planes& from, std::size_t lane) const;
  // Has the machine throw what is wrong with one of these states, if there are any.
  void refuse_states(const Lanes& lanes) const;

  const LanePlan& plan_;
  LaneTools& tools_;
  native::Workspace workspace_;
  // For each lane and role, if the plan has any:
  std::vector<std::uint64_t> keys_;
  std::vector<std::unique_ptr<Opponent>> agents_;
};

}  // namespace ludex::env
