#include "interpreter/symmetry/automorphisms.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>
#include <unordered_map>

#include "base/errors.h"

namespace ludex::symmetry {
namespace {

std::uint64_t blend(std::uint64_t a, std::uint64_t b) {
  const auto product = static_cast<unsigned __int128>(a ^ 0x243F'6A88'85A3'08D3ULL) *
                       ((b + 1) * 0x9E37'79B9'7F4A'7C15ULL | 1U);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

// Each anchor with a hash of its place in the graph, sorted. Those with one hash are a cell.
using Cells = std::vector<std::pair<std::uint64_t, Vertex>>;

class GeneratorSearch {
 public:
  GeneratorSearch(const RuleGraph& graph, WorkMeter& meter) : graph_(graph), meter_(meter) {
    for (Vertex gate = graph.anchors; gate < graph.size(); ++gate)
      gates_.emplace(signature(graph.colours[gate], graph.arcs_of(gate)), gate);
  }

  // Each level finds where one more point can go while those before it stay.
  void run(std::vector<Permutation>& generators) {
    constexpr std::size_t enough = 16;
    Cells cells;
    for (Vertex anchor = 0; anchor < graph_.anchors; ++anchor)
      cells.emplace_back(graph_.colours[anchor], anchor);
    refine(cells);
    for (;;) {
      const auto cell = first_cell(cells);
      if (cell.empty() || cell[0].second >= graph_.points) return;
      const Cells fixed = singled_out(cells, cell[0].second);
      const std::size_t first_of_level = generators.size();
      for (const auto& [hash, anchor] : cell) {
        if (generators.size() == enough) return;
        if (is_in_orbit(cell[0].second, anchor, std::span(generators).subspan(first_of_level))) continue;
        if (auto found = extend(fixed, singled_out(cells, anchor))) generators.push_back(std::move(*found));
      }
      cells = fixed;
    }
  }

 private:
  static std::uint64_t signature(std::uint32_t colour, std::span<const RuleGraph::Arc> arcs) {
    std::uint64_t hash = colour;
    for (const auto& [label, target] : arcs) hash = blend(hash + target, label);
    return hash;
  }

  static bool is_in_orbit(Vertex start, Vertex wanted, std::span<const Permutation> generators) {
    std::vector<Vertex> orbit = {start};
    for (std::size_t next = 0; next < orbit.size(); ++next) {
      for (const Permutation& generator : generators) {
        if (std::ranges::count(orbit, generator[orbit[next]]) == 0) orbit.push_back(generator[orbit[next]]);
      }
    }
    return std::ranges::count(orbit, wanted) > 0;
  }

  // Of the cells with several anchors, the one with the lowest. It is empty if there is none.
  static std::span<const Cells::value_type> first_cell(const Cells& cells) {
    std::span<const Cells::value_type> best;
    for (auto first = cells.begin(); first != cells.end();) {
      const auto last =
          std::find_if(first, cells.end(), [&](auto other) { return other.first != first->first; });
      if (last - first > 1 && (best.empty() || first->second < best[0].second)) best = {first, last};
      first = last;
    }
    return best;
  }

  // A round carries the anchors' hashes up through the gates, and then back down.
  void spread(Cells& cells) {
    meter_.spend(graph_.arcs.size() + graph_.size() + 16 * cells.size());
    below_.resize(graph_.size());
    above_.assign(graph_.size(), 0);
    for (const auto& [hash, anchor] : cells) below_[anchor] = hash;
    const auto gathered = [&](Vertex vertex) {
      std::uint64_t sum = 0;
      for (const auto& [label, target] : graph_.arcs_of(vertex)) sum += blend(below_[target], label);
      return blend(sum, graph_.colours[vertex]);
    };
    const auto scatter = [&](Vertex vertex, std::uint64_t hash) {
      for (const auto& [label, target] : graph_.arcs_of(vertex)) above_[target] += blend(hash, label);
    };
    for (Vertex gate = graph_.anchors; gate < graph_.size(); ++gate) below_[gate] = gathered(gate);
    for (auto& [hash, anchor] : cells) {
      hash = blend(hash, gathered(anchor));
      scatter(anchor, hash);
    }
    for (auto gate = static_cast<Vertex>(graph_.size()); gate-- > graph_.anchors;)
      scatter(gate, blend(below_[gate], above_[gate]));
    for (auto& [hash, anchor] : cells) hash = blend(hash, above_[anchor]);
    std::ranges::sort(cells);
  }

  void refine(Cells& cells) {
    for (std::size_t before = 0;;) {
      spread(cells);
      std::size_t count = 1;
      for (std::size_t index = 1; index < cells.size(); ++index)
        count += cells[index].first != cells[index - 1].first ? 1 : 0;
      if (count == cells.size() || count <= std::exchange(before, count)) return;
    }
  }

  Cells singled_out(Cells cells, Vertex anchor) {
    ++std::ranges::find(cells, anchor, &Cells::value_type::second)->first;
    refine(cells);
    return cells;
  }

  // An automorphism that takes each cell of `from` to the like cell of `to`.
  std::optional<Permutation> extend(const Cells& from, const Cells& to) {
    constexpr auto hash_of = &Cells::value_type::first;
    if (!std::ranges::equal(from, to, {}, hash_of, hash_of)) return std::nullopt;
    // Anchors that are still alike can often be paired in any way.
    Permutation images(graph_.size());
    for (std::size_t index = 0; index < from.size(); ++index) images[from[index].second] = to[index].second;
    if (is_automorphism(images)) return Permutation(images.begin(), images.begin() + graph_.points);
    const auto cell = first_cell(from);
    if (cell.empty()) return std::nullopt;
    const Cells fixed = singled_out(from, cell[0].second);
    for (const auto& [hash, anchor] : std::span(to).subspan(cell.data() - from.data(), cell.size())) {
      if (auto found = extend(fixed, singled_out(to, anchor))) return found;
    }
    return std::nullopt;
  }

  // Given the anchors' images, it fills in the gates'.
  bool is_automorphism(Permutation& images) {
    meter_.spend(4 * (graph_.arcs.size() + graph_.size()));
    std::vector<RuleGraph::Arc> moved;
    const auto move_arcs = [&](Vertex vertex) {
      moved.clear();
      for (const auto& [label, target] : graph_.arcs_of(vertex)) moved.push_back({label, images[target]});
      std::ranges::sort(moved);
    };
    const auto fits = [&](Vertex vertex) {
      return graph_.colours[vertex] == graph_.colours[images[vertex]] &&
             std::ranges::equal(moved, graph_.arcs_of(images[vertex]));
    };
    for (Vertex gate = graph_.anchors; gate < graph_.size(); ++gate) {
      move_arcs(gate);
      const auto image = gates_.find(signature(graph_.colours[gate], moved));
      if (image == gates_.end()) return false;
      images[gate] = image->second;
      if (!fits(gate)) return false;
    }
    for (Vertex anchor = 0; anchor < graph_.anchors; ++anchor) {
      move_arcs(anchor);
      if (!fits(anchor)) return false;
    }
    return true;
  }

  const RuleGraph& graph_;
  WorkMeter& meter_;
  std::unordered_map<std::uint64_t, Vertex> gates_;  // by signature
  std::vector<std::uint64_t> below_, above_;
};

// Nothing if it has more than `most` elements.
std::optional<std::set<Permutation>> closure_of(const std::vector<Permutation>& generators,
                                                std::size_t points, std::size_t most) {
  Permutation product(points);
  std::iota(product.begin(), product.end(), 0);
  std::set<Permutation> elements = {product};
  for (std::vector<const Permutation*> waiting = {&*elements.begin()}; !waiting.empty();) {
    const Permutation& element = *waiting.back();
    waiting.pop_back();
    for (const Permutation& generator : generators) {
      for (std::size_t point = 0; point < points; ++point) product[point] = generator[element[point]];
      if (const auto [added, is_new] = elements.insert(product); is_new) waiting.push_back(&*added);
      if (elements.size() > most) return std::nullopt;
    }
  }
  return elements;
}

}  // namespace

std::vector<Permutation> find_generators(const RuleGraph& graph, WorkMeter& meter) {
  std::vector<Permutation> generators;
  try {
    GeneratorSearch(graph, meter).run(generators);
  } catch (const LimitError&) {
    return generators;
  }
  return generators;
}

std::vector<Permutation> group_of(const std::vector<Permutation>& generators, std::size_t points,
                                  std::size_t most) {
  std::vector<Permutation> taken;
  std::set<Permutation> group = closure_of(taken, points, most).value_or(std::set<Permutation>());
  for (const Permutation& generator : generators) {
    if (group.contains(generator)) continue;
    taken.push_back(generator);
    if (std::optional<std::set<Permutation>> larger = closure_of(taken, points, most)) {
      group = std::move(*larger);
    } else {
      taken.pop_back();
    }
  }
  return {group.begin(), group.end()};
}

}  // namespace ludex::symmetry
