#include "python/env/board_planes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "python/env/observation_layout.h"
#include "ui/scene/grid/grids.h"
#include "ui/scene/samples.h"

namespace ludex::env {
namespace {

// A fact of one of the grid's layers.
struct GridFact {
  std::size_t number;
  std::vector<Term> leaves;
  std::size_t first;
};

struct FoundBoard {
  scene::Grid grid;
  scene::SquareNames names;  // to spread a fact by, before its leaves are read
};

// Counters and records of earlier positions look like grids too, so one whose squares moves name comes first.
std::optional<scene::Grid> grid_of_moves(const std::vector<scene::Sample>& samples, const TermStore& terms) {
  const scene::Grids found = find_move_coordinates(recognise_grids(samples, terms), samples, terms);
  std::set<std::size_t> named;
  for (const auto& [family, coordinates] : found.coordinates) {
    for (const scene::MoveCoordinate& coordinate : coordinates) {
      if (coordinate.kind == scene::MoveCoordinate::Kind::square) named.insert(coordinate.grid);
    }
  }
  return named.empty() ? std::nullopt : std::optional(found.grids[*named.begin()]);
}

FoundBoard find_board(const Playable& playable, const Deadline& deadline) {
  constexpr std::size_t states = 600;
  TermStore& terms = playable.terms();
  // An agent's game has no lists at all, unless the rules have a pool.
  const bool has_lists = std::ranges::any_of(
      playable.traits().program->roles, [&](Term role) { return playable.setups().has_a_list_for(role); });
  const State start =
      with_setup(playable.game().initial_state(), has_lists ? playable.setups().first() : Setup());
  std::vector<scene::Sample> samples = scene::sample_play(playable.game(), start, states, deadline.stop);
  deadline.check();
  if (const std::optional<scene::Grid> grid = grid_of_moves(samples, terms)) return {*grid, {}};
  const std::vector<scene::Grid> others = recognise_grids(samples, terms);
  const scene::SquareNames names(samples, terms);
  for (scene::Sample& sample : samples) names.spread(sample, terms);
  if (const std::optional<scene::Grid> grid = grid_of_moves(samples, terms)) return {*grid, names};
  if (others.empty()) throw InputError("this game has no planes, since none of its facts lie on a grid");
  return {others.front(), {}};
}

// It lengthens the axes to the squares that random play did not reach.
std::vector<GridFact> facts_on(scene::Grid& grid, const std::vector<Term>& facts, const TermStore& terms) {
  std::vector<GridFact> found;
  for (std::size_t number = 0; number < facts.size(); ++number) {
    std::vector<Term> leaves = scene::leaves_of(facts[number], terms);
    const auto layer = std::ranges::find(
        grid.layers, scene::Family(terms.functor(facts[number]), leaves.size()), &scene::Grid::Layer::family);
    if (layer == grid.layers.end()) continue;
    for (std::size_t axis = 0; axis < grid.axes.size(); ++axis)
      grid.axes[axis].reach(leaves[layer->first + axis], terms);
    found.push_back({number, std::move(leaves), layer->first});
  }
  return found;
}

std::string plane_name(Term functor, const GridFact& fact, std::size_t axes, const TermStore& terms) {
  std::vector<std::string> words;
  for (const Term leaf : fact.leaves) words.push_back(terms.text(leaf));
  std::fill_n(words.begin() + static_cast<std::ptrdiff_t>(fact.first), axes, "*");
  return fmt::format("({} {})", terms.text(functor), fmt::join(words, " "));
}

}  // namespace

BoardPlanes find_board_planes(const Playable& playable, const Deadline& deadline) {
  constexpr std::size_t most_other_facts = 32;
  const TermStore& terms = playable.terms();
  std::vector<Term> facts = playable.numbers().facts.terms();
  FoundBoard board = find_board(playable, deadline);
  scene::Grid& grid = board.grid;
  for (Term& fact : facts) fact = board.names.spread(fact, playable.terms());

  BoardPlanes planes;
  std::map<std::string, std::map<scene::Square, std::size_t>> by_name;
  std::vector<bool> is_placed(facts.size());
  for (const GridFact& fact : facts_on(grid, facts, terms)) {
    const std::optional<scene::Square> square = grid.square_at(fact.leaves, fact.first, terms);
    if (!square) continue;
    const std::string name = plane_name(terms.functor(facts[fact.number]), fact, grid.axes.size(), terms);
    if (!by_name.contains(name)) planes.names.push_back(name);
    is_placed[fact.number] = by_name[name].try_emplace(*square, fact.number).second;
    planes.width = std::max<std::size_t>(planes.width, (*square)[0] + 1);
    planes.height = std::max<std::size_t>(planes.height, (*square)[1] + 1);
  }

  const std::size_t area = planes.height * planes.width;
  planes.entries.assign(planes.names.size() * area, BoardPlanes::nothing);
  for (std::size_t plane = 0; plane < planes.names.size(); ++plane) {
    for (const auto& [square, number] : by_name[planes.names[plane]])
      planes.entries[plane * area + square[1] * planes.width + square[0]] = static_cast<std::int32_t>(number);
  }

  const ObservationLayout& layout = playable.layout(deadline);
  const std::vector<std::string> names = layout.names();
  const auto add_plane_of = [&](std::size_t entry) {
    planes.names.push_back(names[entry]);
    planes.entries.insert(planes.entries.end(), area, static_cast<std::int32_t>(entry));
  };
  for (std::size_t entry = layout.first_player(); entry < layout.first_event(); ++entry) add_plane_of(entry);
  if (std::cmp_greater(std::ranges::count(is_placed, false), most_other_facts)) return planes;
  for (std::size_t fact = 0; fact < facts.size(); ++fact) {
    if (!is_placed[fact]) add_plane_of(fact);
  }
  return planes;
}

}  // namespace ludex::env
