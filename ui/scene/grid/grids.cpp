#include "ui/scene/grid/grids.h"

#include <algorithm>

#include "gdl/history.h"

namespace ludex::scene {
namespace {

using Leaves = std::vector<Term>;

constexpr std::size_t most_squares = 4096;

// What random play showed of one family of facts.
struct FamilyCensus {
  std::map<Term, Leaves> facts;
  std::vector<std::vector<Term>> states;            // its facts in each sample that has any
  std::vector<std::map<Term, std::size_t>> values;  // for each leaf, how often it had each
};

std::map<Family, FamilyCensus> take_census(const std::vector<Sample>& samples, const TermStore& terms) {
  std::map<Family, FamilyCensus> families;
  std::map<Term, FamilyCensus*> homes;
  for (const Sample& sample : samples) {
    std::set<const FamilyCensus*> met;
    for (const Term fact : sample.state.facts()) {
      FamilyCensus*& census = homes[fact];
      if (census == nullptr) {
        Leaves leaves = leaves_of(fact, terms);
        census = &families[{terms.functor(fact), leaves.size()}];
        census->values.resize(leaves.size());
        for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) ++census->values[leaf][leaves[leaf]];
        census->facts[fact] = std::move(leaves);
      }
      if (met.insert(census).second) census->states.emplace_back();
      census->states.back().push_back(fact);
    }
  }
  // Its ages and bits would pass for a board.
  std::erase_if(families,
                [&](const auto& family) { return terms.text(family.first.first) == gdl::name_of_history; });
  return families;
}

// One way to read a family: so many leaves from the first are coordinates.
class GridReading {
 public:
  GridReading(const FamilyCensus& census, std::size_t first, std::size_t count) {
    std::map<Leaves, std::size_t> numbers;
    std::map<Term, std::size_t> key_of;
    for (const auto& [fact, leaves] : census.facts) {
      const std::span<const Term> key = std::span(leaves).subspan(first, count);
      key_of[fact] = numbers.try_emplace({key.begin(), key.end()}, numbers.size()).first->second;
    }
    keys = numbers.size();
    for (const std::vector<Term>& state : census.states) {
      std::set<std::size_t> present;
      for (const Term fact : state) present.insert(key_of[fact]);
      facts_ += state.size();
      present_ += present.size();
    }
    states_ = census.states.size();
  }

  // Few facts share a square with another.
  [[nodiscard]] bool tells_facts_apart() const { return 10 * present_ >= 9 * facts_; }
  // Nearly every square has a fact at all times.
  [[nodiscard]] bool is_dense() const { return 20 * present_ >= 19 * keys * states_; }

  std::size_t keys = 0;

 private:
  std::size_t facts_ = 0;
  std::size_t present_ = 0;
  std::size_t states_ = 0;
};

struct GridCandidate {
  Grid grid;
  bool dense = false;
  std::size_t keys = 0;
  bool is_one_marker = false;
  bool tells_facts_apart = false;
};

// Whether two leaves draw on the same values but never agree, as when one block is on another.
bool is_relation(const FamilyCensus& census, std::size_t first) {
  const auto is_shared = [&](const auto& value) { return census.values[first + 1].contains(value.first); };
  return std::ranges::all_of(census.values[first], is_shared) &&
         std::ranges::none_of(census.facts,
                              [&](const auto& fact) { return fact.second[first] == fact.second[first + 1]; });
}

std::size_t area_of(const std::vector<Axis>& axes) {
  std::size_t area = 1;
  for (const Axis& axis : axes) area *= static_cast<std::size_t>(axis.size());
  return area;
}

// The values that mean "nothing here". Beside w, b is black unless it fills most of the first state.
std::set<Term> blanks_of(const FamilyCensus& census, std::size_t leaf, const TermStore& terms) {
  static const std::set<std::string> usual = {"blank", "empty", "none", "nil", "free", "nothing", "open",
                                              "off",   "b",     "e",    "mt",  "bl",   "null"};
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(census.values[leaf],
                               [&](auto value) { return terms.text(value.first) == name; });
  };
  std::set<Term> blanks;
  for (const auto& [value, uses] : census.values[leaf]) {
    if (usual.contains(terms.text(value)) && (terms.text(value).size() > 1 || blanks.empty()))
      blanks.insert(value);
  }
  const bool has_a_word =
      std::ranges::any_of(blanks, [&](Term blank) { return terms.text(blank).size() > 2; });
  std::erase_if(blanks, [&](Term blank) {
    if (terms.text(blank).size() > 2) return false;
    const std::vector<Term>& start = census.states.front();
    const auto uses =
        std::ranges::count_if(start, [&](Term fact) { return census.facts.at(fact)[leaf] == blank; });
    return has_a_word || uses == 0 || (has("w") && 2 * static_cast<std::size_t>(uses) <= start.size());
  });
  return blanks;
}

std::optional<GridCandidate> read_as_grid(const Family& family, const FamilyCensus& census, std::size_t first,
                                          std::size_t count, const TermStore& terms) {
  GridCandidate found;
  for (std::size_t leaf = first; leaf < first + count; ++leaf) {
    const std::optional<Axis> axis = Axis::of(census.values[leaf], terms);
    if (!axis) return std::nullopt;
    found.grid.axes.push_back(*axis);
  }
  const GridReading reading(census, first, count);
  const std::size_t area = area_of(found.grid.axes);
  // Facts such as walls may never change, but with no value they say nothing of other squares.
  found.dense = reading.is_dense() && family.second > count;
  found.keys = reading.keys;
  found.is_one_marker =
      std::ranges::all_of(census.states, [](const auto& facts) { return facts.size() == 1; });
  if (count == 2 && is_relation(census, first)) return std::nullopt;
  found.tells_facts_apart = reading.tells_facts_apart();
  if (area > most_squares || area < 4) return std::nullopt;
  if (reading.keys * (count > 2 ? 2 : 5) < area || reading.keys < 4) return std::nullopt;
  // A number for each of some things, such as the size of each heap, is a table.
  const GridReading shorter(census, first, count - 1);
  if (first + count == family.second && shorter.tells_facts_apart() && shorter.is_dense())
    return std::nullopt;

  Grid::Layer& layer = found.grid.layers.emplace_back(Grid::Layer{family, first});
  for (std::size_t leaf = 0; leaf < family.second; ++leaf) {
    if (leaf < first || leaf >= first + count) layer.blanks.merge(blanks_of(census, leaf, terms));
  }
  for (const auto& [fact, leaves] : census.facts) {
    const std::optional<Square> square = found.grid.square_at(leaves, first, terms);
    if (square && found.dense && !layer.blanks.empty()) found.grid.squares.insert(*square);
  }
  return found;
}

// Of those with the fewest coordinates, the first in which every square has a fact, or else the first of all.
std::optional<GridCandidate> best_reading(const Family& family, const FamilyCensus& census,
                                          const TermStore& terms) {
  // As a last resort, pieces may share squares.
  for (const auto& [count, may_share] : {std::pair(2U, false), {3U, false}, {4U, false}, {2U, true}}) {
    std::optional<GridCandidate> best;
    for (std::size_t first = 0; first + count <= family.second; ++first) {
      std::optional<GridCandidate> found = read_as_grid(family, census, first, count, terms);
      if (found && !found->tells_facts_apart && (!may_share || family.second != 3)) continue;
      if (found && (!best || (found->dense && !best->dense))) best = std::move(found);
    }
    if (best) return best;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Square> Grid::square_at(std::span<const Term> leaves, std::size_t first,
                                      const TermStore& terms) const {
  if (first + axes.size() > leaves.size()) return std::nullopt;
  std::array<int, 4> indexes = {};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const std::optional<int> index = axes[axis].index_of(leaves[first + axis], terms);
    if (!index) return std::nullopt;
    indexes.at(axis + 2 < axes.size() ? axis : axis + 4 - axes.size()) = *index;
  }
  if (!blocks.empty()) std::ranges::copy(Square(blocks.at(indexes[0])), indexes.begin());
  return Square{indexes[0] * (axes[axes.size() - 2].size() + 1) + indexes[2],
                indexes[1] * (axes.back().size() + 1) + indexes[3]};
}

std::optional<std::vector<Term>> Grid::values_in(std::vector<Term> leaves, const Layer& layer) const {
  const auto first = leaves.begin() + static_cast<std::ptrdiff_t>(layer.first);
  leaves.erase(first, first + std::ssize(axes));
  const bool had_blanks = std::erase_if(leaves, [&](Term value) { return layer.blanks.contains(value); }) > 0;
  return had_blanks && leaves.empty() ? std::nullopt : std::optional(std::move(leaves));
}

int Grid::block_of(const Square& square) const {
  const Square block = {square[0] / (axes[1].size() + 1), square[1] / (axes[2].size() + 1)};
  return blocks.empty() ? block[0] : static_cast<int>(std::ranges::find(blocks, block) - blocks.begin());
}

std::vector<Grid> recognise_grids(const std::vector<Sample>& samples, const TermStore& terms) {
  std::vector<GridCandidate> candidates;
  for (const auto& [family, census] : take_census(samples, terms)) {
    if (std::optional<GridCandidate> found = best_reading(family, census, terms))
      candidates.push_back(std::move(*found));
  }
  std::ranges::sort(candidates, [&](const GridCandidate& a, const GridCandidate& b) {
    if (a.dense != b.dense || a.keys != b.keys)
      return std::pair(a.dense, a.keys) > std::pair(b.dense, b.keys);
    return std::is_lt(terms.compare(a.grid.layers[0].family.first, b.grid.layers[0].family.first));
  });
  // Facts that fill a board make their own, and others lie on one that they fit.
  std::vector<Grid> grids;
  for (GridCandidate& candidate : candidates) {
    const auto fits = [&](const Grid& grid) {
      return !candidate.dense && std::ranges::equal(grid.axes, candidate.grid.axes, &Axis::overlaps);
    };
    const auto home = std::ranges::find_if(grids, fits);
    if (home == grids.end()) {
      if (grids.empty() || !candidate.is_one_marker) grids.push_back(std::move(candidate.grid));
      continue;
    }
    home->layers.push_back(candidate.grid.layers.front());
    for (std::size_t axis = 0; axis < home->axes.size() && home->squares.empty(); ++axis)
      home->axes[axis].join(candidate.grid.axes[axis]);
  }
  return grids;
}

}  // namespace ludex::scene
