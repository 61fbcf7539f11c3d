#include "search/belief/replayer.h"

#include <utility>

namespace ludex::belief {
namespace {

std::vector<Move> only_in(const Choices& some, const Choices& others) {
  std::vector<Move> moves;
  // Both are in one order, so a move is mostly found just after the last.
  std::size_t next = 0;
  for (const Move move : some.moves) {
    const std::size_t index =
        next < others.moves.size() && others.moves[next] == move ? next : index_of(move, others);
    if (index == others.moves.size()) {
      moves.push_back(move);
    } else {
      next = index + 1;
    }
  }
  return moves;
}

}  // namespace

void Replayer::change_move(Revision& revision, std::size_t site) {
  revision.site = site;
  revision.step = site - 1;
  revision.now = revision.old[site]->before;
}

void Replayer::change_setup(Revision& revision, Hints* hints) {
  const SetupSpace::Neighbour neighbour = setups_.neighbour(*revision.old_end->lists, hints);
  if (!neighbour.lists) return;
  revision.odds *= neighbour.odds;
  revision.now = stepper_.start(setups_.start_with(*neighbour.lists), neighbour.lists);
}

// Nodes from before a resampling have other lists than the particle has now. That matters where a revision
// starts, and where chance draws.
void Replayer::prepare(const std::vector<Revision*>& revisions) {
  std::vector<std::pair<const HistoryNode*, ListsPointer>> changes;
  std::vector<std::pair<Revision*, std::size_t>> places;
  for (Revision* revision : revisions) {
    const ListsPointer& lists = revision->old_end->lists;
    for (std::size_t step = revision->step; revision->now && step + 1 < revision->old.size(); ++step) {
      const HistoryNode& node = *revision->old[step];
      const bool starts_here = &node == revision->now.get();
      const bool matters = starts_here || (!revision->is_repair && stepper_.is_up_to_chance(node));
      if (node.lists == lists || !matters) continue;
      changes.emplace_back(&node, lists);
      places.emplace_back(revision, step);
    }
  }
  const std::vector<HistoryPointer> nodes = list_resampler_.with_lists(changes);
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const auto [revision, step] = places[index];
    if (!nodes[index] || revision->old[step] == revision->now.get()) revision->now = nodes[index];
    if (nodes[index]) revision->old[step] = revision->borrowed.emplace_back(nodes[index]).get();
  }
}

bool Replayer::step(std::span<Revision> revisions, std::span<const Observation> seen) {
  std::vector<Stepper::Attempt> attempts;
  std::vector<Revision*> moving;
  for (Revision& revision : revisions) {
    if (!revision.is_running()) continue;
    if (std::optional<JointMove> moves = next_moves(revision, seen[revision.step])) {
      attempts.push_back({revision.now, std::move(*moves), &seen[revision.step]});
      moving.push_back(&revision);
    } else {
      revision.dead_end = std::exchange(revision.now, nullptr);
    }
  }
  std::vector<HistoryPointer> reached = stepper_.run(attempts);
  for (std::size_t index = 0; index < moving.size(); ++index) {
    Revision& revision = *moving[index];
    if (!reached[index]) revision.dead_end = std::move(revision.now);
    revision.now = std::move(reached[index]);
    if (revision.now) ++revision.step;
  }
  return !moving.empty();
}

std::optional<JointMove> Replayer::next_moves(Revision& revision, const Observation& seen) {
  const HistoryNode& now = *revision.now;
  if (!stepper_.allows(now, seen)) return std::nullopt;
  const JointMove& old_moves = revision.old[revision.step + 1]->moves;
  const bool at_the_site = revision.step + 1 == revision.site;
  std::vector<Role> choosing;
  for (Role role = 0; at_the_site && role < old_moves.size(); ++role) {
    if (!stepper_.is_known(role, seen) && now.choices[role].moves.size() > 1) choosing.push_back(role);
  }
  const Role drawing = choosing.empty() ? old_moves.size() : choosing[random_.below(choosing.size())];

  JointMove moves = old_moves;
  for (Role role = 0; role < moves.size(); ++role) {
    if (stepper_.is_known(role, seen)) continue;
    const std::optional<Move> move = role == drawing
                                         ? draw_again(revision, now.choices[role], old_moves[role])
                                         : follow(revision, role, old_moves[role]);
    if (!move) return std::nullopt;
    moves[role] = *move;
    if (role == drawing) revision.drawn = *move;
  }
  return at_the_site && moves == old_moves ? std::nullopt : std::optional(std::move(moves));
}

// A move drawn by its own probability leaves the odds as they are.
Move Replayer::draw_again(Revision& revision, const Choices& choices, Move old_move) {
  if (!revision.hints) return choices.moves[choices.draw(random_)];
  const Hints::Draw draw = revision.hints->draw(choices, revision.lean, random_);
  if (!revision.is_repair)
    revision.odds *=
        draw.correction / revision.hints->correction(choices, revision.lean, index_of(old_move, choices));
  return choices.moves[draw.index];
}

// A card that is dealt to mend a history may have to be passed on as well.
std::optional<Move> Replayer::seize_a_chance(const Revision& revision, Role role, Move old_move) {
  const Choices& now = revision.now->choices[role];
  if (now.moves.size() == 1 || stepper_.game().is_chance(role) ||
      !std::ranges::binary_search(revision.open_steps, revision.step + 1))
    return std::nullopt;
  for (const Move move : only_in(now, revision.old[revision.step]->choices[role])) {
    if (revision.wanted->affinity(move) > revision.wanted->affinity(old_move) && random_.below(4) > 0)
      return move;
  }
  return std::nullopt;
}

std::optional<Move> Replayer::follow(Revision& revision, Role role, Move old_move) {
  const Choices& old = revision.old[revision.step]->choices[role];
  const Choices& now = revision.now->choices[role];
  if (revision.swaps_with_a_copy && old_move != no_move && old_move == revision.drawn) {
    const Move replaced = revision.old[revision.site]->moves[role];
    if (index_of(replaced, now) < now.moves.size() && random_.below(2) == 0) {
      revision.swaps_with_a_copy = false;
      return replaced;
    }
  }
  if (const std::optional<Move> better = seize_a_chance(revision, role, old_move)) return better;
  Move move = old_move;
  if (index_of(move, now) == now.moves.size()) {
    const std::vector<Move> gained = only_in(now, old);
    if (gained.empty())
      return revision.is_repair ? std::optional(now.moves[now.draw(random_)]) : std::nullopt;
    move = gained[random_.below(gained.size())];
    if (!revision.is_repair)
      revision.odds *= static_cast<double>(gained.size()) / static_cast<double>(only_in(old, now).size());
  }
  if (!revision.is_repair)
    revision.odds *= probability_of(now, index_of(move, now)) / probability_of(old, index_of(old_move, old));
  return move;
}

}  // namespace ludex::belief
