#include "python/env/playable.h"

#include <fmt/format.h>

#include <set>

#include "python/env/observation_layout.h"

namespace ludex::env {
namespace {

// The one constant that is a legal move and that no rule asks about, as `noop` usually is.
Move find_waiting_move(const gdl::Program& program) {
  namespace keyword = gdl::keyword;
  if (program.defines(keyword::acts)) return no_move;
  std::set<Move> unread;
  for (const std::size_t rule : program.relations[keyword::legal].rules) {
    const gdl::Pattern& move = program.rules[rule].head.arguments[1];
    if (move.kind == gdl::Pattern::Kind::ground && program.terms->arguments(move.term).empty())
      unread.insert(move.term);
  }
  for (const gdl::Rule& rule : program.rules) {
    for (const gdl::Literal& literal : rule.body) {
      if (literal.reads_relation() && literal.relation == keyword::does)
        unread.erase(literal.arguments[1].term);
    }
  }
  return unread.size() == 1 ? *unread.begin() : no_move;
}

}  // namespace

Playable::Playable(Compiled compiled, Setups setups)
    : compiled_(std::move(compiled)),
      setups_(std::move(setups)),
      players_(traits().players()),
      waiting_move_(find_waiting_move(*traits().program)),
      numbers_(GameNumbers::of(game())) {}

Playable::~Playable() = default;

int Playable::player_of(Role role) const {
  return game().is_chance(role) ? chance
                                : static_cast<int>(std::ranges::find(players_, role) - players_.begin());
}

Role Playable::role_of(int player) const {
  if (player == chance && traits().chance) return *traits().chance;
  if (player == chance) throw UsageError("this game has no chance");
  if (player < 0 || player >= std::ssize(players_))
    throw UsageError(fmt::format("the game has no role number {}", player));
  return players_[player];
}

const GameNumbers& Playable::numbers() const {
  if (!numbers_) throw lack_of_numbers(compiled_.fallback_reason);
  return *numbers_;
}

const ObservationLayout& Playable::layout(const Deadline& deadline) const {
  const std::scoped_lock lock(making_layout_);
  if (!layout_) layout_ = std::make_unique<const ObservationLayout>(*this, deadline);
  has_layout_ = true;
  return *layout_;
}

}  // namespace ludex::env
