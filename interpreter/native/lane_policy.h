#pragma once

#include <array>
#include <vector>

#include "interpreter/native/compiled_rules.h"

namespace ludex::native {

// The parts of a plan that are data and not gates. Between the two kernels of a step, it narrows the
// candidate moves of all lanes at once. A lane plays one playout.
class LanePolicy {
 public:
  LanePolicy(const CompiledRules& rules, const PlayoutKernels& kernels, const GameTraits& traits,
             const PlayoutPlan& plan, Planes& planes);

  // `lanes` begin their playouts of this start, in this pass.
  void begin(std::size_t start, std::size_t word, std::uint64_t lanes, std::size_t pass);
  // The lanes that have reached the depth limit.
  [[nodiscard]] Lanes at_the_limit(std::size_t pass) const;
  void narrow(std::size_t phase, std::size_t pass, const Lanes& active, LaneRandom& random);
  void begin_batch();
  // Reports the moves made, as those of the playouts from `first_playout` on.
  void end_batch(std::size_t first_playout, PlayoutResults& results);

 private:
  // The candidates' slots of one role in one phase.
  struct Moves {
    std::vector<Slot> all;
    std::vector<Slot> unranked, ranked;
    std::vector<Slot> weighted, weightless;
  };
  struct Lane {
    std::size_t start = 0;
    std::size_t first_pass = 0;
    std::size_t chance_made = 0;
  };

  [[nodiscard]] Moves sort_moves(const std::vector<Slot>& possible, Role role) const;
  [[nodiscard]] std::uint32_t weight_of(Role role, Slot move) const;
  void write_odds(Role role);
  void force(std::size_t phase, std::size_t pass, Role role, const Lanes& active);
  [[nodiscard]] Move forced_move(std::size_t lane, std::size_t pass, Role role);
  Lanes greedy_lanes(LaneRandom& random);

  const CompiledRules& rules_;
  const circuit::PlayoutLayout& layout_;
  Slot odds_bits_;
  const GameTraits& traits_;
  const PlayoutPlan& plan_;
  Planes& planes_;

  std::vector<std::vector<Moves>> moves_;  // for each phase and role
  std::vector<Lanes> begun_in_pass_;
  std::array<Lane, lane_count> lanes_;
  std::vector<std::pair<Slot, std::size_t>> forced_moves_;  // with their lanes
  std::vector<std::vector<std::optional<std::size_t>>>
      reported_;  // for each role and move, its place in the results
};

}  // namespace ludex::native
