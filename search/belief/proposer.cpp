#include "search/belief/proposer.h"

#include "search/odds.h"

namespace ludex::belief {
namespace {

bool adopt(const SetupSpace::Neighbour& neighbour, Revision& revision) {
  if (!neighbour.lists) return false;
  revision.draft.lists = neighbour.lists;
  revision.log_odds = neighbour.log_odds;
  return true;
}

}  // namespace

Proposer::Proposer(RoleEvidence& evidence, SetupSpace& setups, Random& random)
    : evidence_(evidence),
      setups_(setups),
      random_(random),
      methods_{{Kind::redraw_move, 6},
               {Kind::swap_moves},
               {Kind::redraw_bags, 2},
               {Kind::change_list},
               {Kind::substitute_item, 4}} {}

bool Proposer::suits(const Method& method) const {
  const bool needs_sites = method.kind != Kind::redraw_bags && method.kind != Kind::change_list;
  return (window_.has_lists || method.kind < Kind::redraw_bags) && !(needs_sites && window_.sites.empty());
}

// Some histories can be reached only by a method that gains little, so each keeps a share.
void Proposer::prepare(const ReplayWindow& window, bool is_repair) {
  constexpr double memory = 300;
  const double share_for_all = is_repair ? 0.6 : 0.2;
  window_ = window;
  has_looked_for_copies_ = false;
  for (; decks_ < evidence_.exchanges.deck_count(); ++decks_) {
    methods_.push_back({Kind::trade_items, 2, decks_});
    for (const std::size_t count : {2, 4, 8, 16, 256})
      methods_.push_back({Kind::shuffle_unseen, 1, decks_, count});
    for (const std::size_t count : {2, 4, 16}) methods_.push_back({Kind::shuffle_any, 0.5, decks_, count});
    methods_.push_back({Kind::shuffle_in_part, 2, decks_, 2});
  }
  const auto merit_of = [](const Method& method) {
    const double mean = method.gain / method.tries + 1e-9;
    return mean * mean;
  };
  double merits = 0;
  double base_odds = 0;
  for (Method& method : methods_) {
    const double kept = std::min(memory / method.tries, 1.0);
    method.tries *= kept;
    method.gain *= kept;
    merits += suits(method) ? merit_of(method) : 0;
    base_odds += suits(method) ? method.base_odds : 0;
  }
  odds_.clear();
  for (const Method& method : methods_) {
    odds_.push_back(suits(method) ? share_for_all * method.base_odds / base_odds +
                                        (1 - share_for_all) * merit_of(method) / merits
                                  : 0);
  }
}

void Proposer::learn(const Revision& revision, double gain) {
  methods_[revision.method].tries += 1;
  methods_[revision.method].gain += gain;
}

Move& Proposer::move_at(const MoveSite& site, Revision& revision) const {
  return revision.draft.moves[site.step * evidence_.game().role_count() + site.role];
}

bool Proposer::propose(Revision& revision) {
  revision.log_odds = 0;
  revision.redrawn.reset();
  revision.expected.reset();
  revision.method = pick_by_odds(odds_, random_.fraction());
  revision.reach = 1 / static_cast<double>(evidence_.sites.size() + 1);
  const Method& method = methods_[revision.method];
  if (!suits(method)) return false;
  switch (method.kind) {
    case Kind::redraw_move: revision.redrawn = any_site(); return true;
    case Kind::swap_moves:
    case Kind::trade_items: return swap(method, revision);
    case Kind::shuffle_unseen:
    case Kind::shuffle_any:
    case Kind::shuffle_in_part: return shuffle(method, revision);
    case Kind::redraw_bags: return redraw_bags(revision);
    case Kind::change_list: return adopt(setups_.neighbour(*revision.draft.lists), revision);
    case Kind::substitute_item: return substitute_item(revision);
  }
  return false;
}

bool Proposer::swap(const Method& method, Revision& revision) {
  Move& one = move_at(any_site(), revision);
  Move& other = move_at(any_site(), revision);
  if (method.kind == Kind::trade_items) return evidence_.exchanges.trade(method.deck, one, other, random_);
  std::swap(one, other);
  return one != other;
}

// An item is replaced wherever it is, so a card that was dealt and passed on is still that.
bool Proposer::shuffle(const Method& method, Revision& revision) {
  // A shuffle of items that are all in the stock changes nothing.
  constexpr int most_tries = 4;
  Exchanges& exchanges = evidence_.exchanges;
  bool has_changed = false;
  for (int tries = 0; tries < most_tries && !has_changed; ++tries) {
    const double share =
        exchanges.shuffle(method.deck, method.kind == Kind::shuffle_unseen, method.count, random_);
    if (share == 0) return false;
    if (!has_copies_ && !std::exchange(has_looked_for_copies_, true)) look_for_copies(revision);
    std::size_t changes = 0;
    for (const MoveSite& site : window_.sites) {
      if (method.kind == Kind::shuffle_in_part && random_.below(2) == 0) continue;
      Move& move = move_at(site, revision);
      changes += std::exchange(move, exchanges.shuffled(move)) != move ? 1 : 0;
    }
    has_changed = changes > 0;
    // A whole shuffle of copies keeps which moves have the same item, so it is no new deal.
    if (method.kind == Kind::shuffle_in_part) {
      revision.reach *= std::max(static_cast<double>(changes), 1.0);
    } else if (!has_copies_) {
      revision.reach = share * static_cast<double>(window_.weighted_sites.size()) /
                       static_cast<double>(evidence_.weighted_sites.size());
    }
  }
  return has_changed;
}

void Proposer::look_for_copies(Revision& revision) {
  absl::flat_hash_set<std::pair<Role, Move>> made;
  for (const MoveSite& site : window_.sites) {
    const Move move = move_at(site, revision);
    has_copies_ |= evidence_.exchanges.shuffled(move) != move && !made.emplace(site.role, move).second;
  }
}

bool Proposer::redraw_bags(Revision& revision) {
  History& draft = revision.draft;
  const ListsPointer lists = setups_.redraw(draft);
  if (!lists || !setups_.rebase(revision.expected.emplace(static_cast<const HistoryPoint&>(draft)), lists)) {
    revision.expected.reset();
    return false;
  }
  revision.log_odds = draft.log_likelihood - revision.expected->log_likelihood;
  draft.lists = lists;
  return true;
}

// Changes an item both in a move and in the list that it came from.
bool Proposer::substitute_item(Revision& revision) {
  TermStore& terms = evidence_.game().terms();
  Move& move = move_at(any_site(), revision);
  if (move == no_move || terms.arguments(move).empty()) return false;
  std::vector<Term> arguments(terms.arguments(move).begin(), terms.arguments(move).end());
  if (!adopt(setups_.substitute(*revision.draft.lists, arguments[random_.below(arguments.size())]), revision))
    return false;
  move = terms.compound(terms.functor(move), arguments);
  return true;
}

}  // namespace ludex::belief
