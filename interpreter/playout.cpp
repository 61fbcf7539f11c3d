#include "interpreter/playout.h"

namespace ludex {

PlayoutResults::PlayoutResults(std::size_t starts, std::size_t roles, const PlayoutPlan& plan)
    : endings(plan.endings ? starts * plan.playouts_per_start * roles : 0),
      lengths(plan.lengths ? starts * plan.playouts_per_start : 0),
      roles_(roles),
      words_per_move_((starts * plan.playouts_per_start + 63) / 64),
      finished_(starts),
      goal_sums_(starts * roles) {}

void PlayoutResults::add_ending(std::size_t start, std::uint64_t playout, std::size_t length,
                                const StateInfo& end) {
  add_finished(start, 1);
  if (!lengths.empty()) lengths[playout] = static_cast<std::uint32_t>(length);
  for (Role role = 0; role < roles_; ++role) {
    const int goal = std::max(end.goals[role], 0);
    add_goals(start, role, static_cast<std::uint64_t>(goal));
    if (!endings.empty())
      ending(playout, role) = {goal, end.scores.empty() ? 0 : end.scores[role].value_or(0)};
  }
}

std::size_t PlayoutResults::add_played(Role role, Move move) {
  played.push_back({role, move, played_in.size()});
  played_in.resize(played_in.size() + words_per_move_);
  return played.back().first_word;
}

void PlayoutResults::sort_played(const TermStore& terms) {
  std::ranges::sort(played, [&](const PlayedMove& a, const PlayedMove& b) {
    return a.role != b.role ? a.role < b.role : std::is_lt(terms.compare(a.move, b.move));
  });
}

}  // namespace ludex
