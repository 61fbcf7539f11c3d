#include "search/material/piece_kinds.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>

namespace ludex::material {
namespace {

using Shape = std::pair<Term, std::vector<Term>>;  // a functor and its arguments, some of them blanked

struct Fall {
  const Line* line;
  std::size_t step;  // the moment before it
};

struct Census {
  std::size_t changes = 0;
  std::vector<Fall> falls;  // where there was a mover
};

std::optional<Role> owner_of(const Census& census, const std::vector<Role>& players) {
  constexpr std::size_t fewest_captures = 4;
  std::optional<Role> owner;
  for (const Role role : players) {
    const auto is_its_move = [&](const Fall& fall) { return (*fall.line)[fall.step].mover == role; };
    // An owner too may lower the number now and then, as by a promotion.
    if (2 * players.size() * std::ranges::count_if(census.falls, is_its_move) >= census.falls.size())
      continue;
    if (owner) return std::nullopt;
    owner = role;
  }
  return census.falls.size() >= fewest_captures ? owner : std::nullopt;
}

double mean_moves_lost(const Census& census, Role owner) {
  double sum = 0;
  double count = 0;
  for (const auto& [line, step] : census.falls) {
    const auto after = std::ranges::find(line->begin() + static_cast<std::ptrdiff_t>(step), line->end(),
                                         owner, &Moment::mover);
    const auto before =
        std::ranges::find(std::make_reverse_iterator(after), line->rend(), owner, &Moment::mover);
    if (after == line->end() || before == line->rend() || (*line)[step].mover == owner) continue;
    sum += static_cast<double>(before->choices) - static_cast<double>(after->choices);
    count += 1;
  }
  return sum / std::max(count, 1.0);
}

class Finder {
 public:
  explicit Finder(const GameTraits& game) : terms_(*game.terms), players_(game.players()) {}

  void look_for_places(const State& state) {
    absl::flat_hash_set<Shape> seen;
    for (const Term fact : state.facts()) {
      const Shape whole = shape_of(fact);
      for (std::size_t index = 0; index < whole.second.size(); ++index) {
        if (places_.contains(argument_of(whole, index))) continue;
        Shape rest = whole;
        rest.second[index] = no_term;
        if (!seen.insert(std::move(rest)).second) places_.insert(argument_of(whole, index));
      }
    }
  }

  void count_changes(const Line& line, std::size_t step) {
    ++steps_;
    absl::flat_hash_map<Shape, int> changes;
    const auto add = [&](const State& has, const State& lacks, int sign) {
      std::vector<Term> facts;
      std::ranges::set_difference(has.facts(), lacks.facts(), std::back_inserter(facts));
      for (const Term fact : facts) {
        if (std::optional<Shape> kind = kind_of(fact)) changes[*kind] += sign;
      }
    };
    add(line[step + 1].state, line[step].state, 1);
    add(line[step].state, line[step + 1].state, -1);
    for (const auto& [kind, change] : changes) {
      if (change != 0) ++censuses_[kind].changes;
      if (change < 0 && line[step].mover) censuses_[kind].falls.push_back({&line, step});
    }
  }

  [[nodiscard]] std::vector<PieceKind> kinds() const {
    std::vector<PieceKind> kinds;
    for (const auto& [kind, census] : censuses_) {
      const std::optional<Role> owner = owner_of(census, players_);
      if (owner && 3 * census.changes <= steps_)
        kinds.push_back(
            {kind.first, kind.second, *owner, census.falls.size(), mean_moves_lost(census, *owner)});
    }
    std::ranges::sort(kinds, {}, [&](const PieceKind& kind) {
      std::vector<std::uint64_t> hashes = {terms_.stable_hash(kind.functor)};
      for (const Term term : kind.arguments) hashes.push_back(term == no_term ? 0 : terms_.stable_hash(term));
      return hashes;
    });
    return kinds;
  }

 private:
  using Argument = std::tuple<Term, std::size_t, std::size_t>;  // a functor, its arity and an index

  static Argument argument_of(const Shape& shape, std::size_t index) {
    return {shape.first, shape.second.size(), index};
  }

  [[nodiscard]] Shape shape_of(Term fact) const {
    return {terms_.functor(fact), {terms_.arguments(fact).begin(), terms_.arguments(fact).end()}};
  }

  [[nodiscard]] std::optional<Shape> kind_of(Term fact) const {
    Shape kind = shape_of(fact);
    for (std::size_t index = 0; index < kind.second.size(); ++index) {
      if (places_.contains(argument_of(kind, index))) kind.second[index] = no_term;
    }
    return std::ranges::count(kind.second, no_term) > 0 ? std::optional(std::move(kind)) : std::nullopt;
  }

  const TermStore& terms_;
  std::vector<Role> players_;
  absl::flat_hash_set<Argument> places_;
  std::size_t steps_ = 0;
  absl::flat_hash_map<Shape, Census> censuses_;
};

}  // namespace

bool PieceKind::covers(Term fact, const TermStore& terms) const {
  const auto fits = [](Term wanted, Term given) { return wanted == no_term || wanted == given; };
  return terms.functor(fact) == functor && std::ranges::equal(arguments, terms.arguments(fact), fits);
}

std::vector<PieceKind> find_piece_kinds(std::span<const Line> lines, const GameTraits& game) {
  // Looking for places in every state would take longer than playing them.
  constexpr std::size_t most_lines = 16;
  constexpr std::size_t stride = 8;
  Finder finder(game);
  for (const Line& line : lines.first(std::min(lines.size(), most_lines))) {
    for (std::size_t step = 0; step < line.size(); step += stride) finder.look_for_places(line[step].state);
  }
  for (const Line& line : lines) {
    for (std::size_t step = 0; step + 1 < line.size(); ++step) finder.count_changes(line, step);
  }
  return finder.kinds();
}

}  // namespace ludex::material
