#include "interpreter/symmetry/symmetries.h"

#include <algorithm>

#include "interpreter/native/compiled_rules.h"
#include "interpreter/symmetry/automorphisms.h"

namespace ludex {
namespace {

using symmetry::Permutation;

std::vector<Permutation> proved_group(const circuit::GroundGame& game, const Vocabulary& vocabulary,
                                      std::span<const Role> swappable, std::uint64_t patience) {
  // Each takes about a twentieth of a second at most, times the patience.
  WorkMeter for_the_graph(2'500'000 * patience, "");
  WorkMeter for_the_search(25'000'000 * patience, "");
  symmetry::RuleGraph graph;
  try {
    graph = symmetry::rule_graph_of(game, vocabulary, swappable, for_the_graph);
  } catch (const LimitError&) {
    return {};
  }
  const auto facts_moved = [&](const Permutation& images) {
    std::size_t moved = 0;
    for (std::size_t fact = 0; fact < vocabulary.facts().terms().size(); ++fact)
      moved += images[fact] != fact ? 1 : 0;
    return moved;
  };
  // Turning the whole board is of more use than swapping two facts.
  std::vector<Permutation> generators = symmetry::find_generators(graph, for_the_search);
  std::erase_if(generators, [&](const Permutation& images) { return facts_moved(images) == 0; });
  std::ranges::stable_sort(generators, std::greater(), facts_moved);
  std::ranges::stable_partition(generators, [&](const Permutation& images) {
    return !std::ranges::is_sorted(std::span(images).last(game.roles.size()));
  });
  return symmetry::group_of(generators, graph.points, Symmetries::most);
}

}  // namespace

Symmetry::Symmetry(std::shared_ptr<const Vocabulary> vocabulary, std::size_t roles,
                   std::span<const std::uint32_t> images)
    : vocabulary_(std::move(vocabulary)) {
  std::vector<std::size_t> firsts = {vocabulary_->facts().terms().size()};
  for (Role role = 0; role < roles; ++role)
    firsts.push_back(firsts.back() + vocabulary_->moves(role).terms().size());
  std::ranges::copy(images.first(firsts.front()), std::back_inserter(facts_));
  for (Role role = 0; role < roles; ++role) {
    const Role heir = roles_.emplace_back(images[firsts.back() + role] - firsts.back());
    std::vector<std::uint32_t>& moves = moves_.emplace_back();
    for (const std::uint32_t image : images.subspan(firsts[role], firsts[role + 1] - firsts[role])) {
      const bool is_the_heirs = image >= firsts[heir] && image < firsts[heir + 1];
      moves.push_back(is_the_heirs ? static_cast<std::uint32_t>(image - firsts[heir]) : Numbering::absent);
    }
  }
}

State Symmetry::apply(const State& state) const {
  if (!vocabulary_) return state;
  if (state.vocabulary() == nullptr) return apply(state.in(vocabulary_.get())).in(nullptr);
  State image;
  Word* const words = image.overwrite(*state.vocabulary());
  for (std::size_t index = 0; index < state.words().size(); ++index) {
    for (Word rest = state.words()[index]; rest != 0; rest &= rest - 1) {
      const std::uint32_t bit = facts_[index * 64 + std::countr_zero(rest)];
      words[bit / 64] |= Word{1} << bit % 64;
    }
  }
  return image;
}

std::vector<Symmetry> symmetries_among_players(const Game& game,
                                               const std::vector<std::vector<Move>>& unmade) {
  constexpr std::uint64_t patience = 12;
  std::vector<Symmetry> all(1);
  if (game.circuit() == nullptr) return all;
  const std::shared_ptr<const Vocabulary>& vocabulary = game.traits().vocabulary;
  circuit::GroundGame ground = game.circuit()->ground_game();
  for (Role role = 0; role < unmade.size(); ++role) {
    for (const Move move : unmade[role])
      ground.roles[role].legal.signals[vocabulary->moves(role)[move]] = circuit::never;
  }
  const std::vector<Permutation> group = proved_group(ground, *vocabulary, game.traits().players(), patience);
  for (std::size_t index = 1; index < group.size(); ++index)
    all.emplace_back(vocabulary, game.role_count(), group[index]);
  return all;
}

Symmetries::Symmetries(const Game& game) : vocabulary_(game.traits().vocabulary) {
  if (game.circuit() == nullptr) return;
  const std::vector<Permutation> group = proved_group(game.circuit()->ground_game(), *vocabulary_, {}, 1);
  if (group.size() <= 1) return;
  for (const Permutation& images : std::span(group).subspan(1)) {
    all_.emplace_back(vocabulary_, game.role_count(), images);
    Permutation inverse(images.size());
    for (symmetry::Vertex point = 0; point < images.size(); ++point) inverse[images[point]] = point;
    inverses_.push_back(static_cast<std::size_t>(std::ranges::lower_bound(group, inverse) - group.begin()));
  }
  make_keys();
}

void Symmetries::make_keys() {
  constexpr std::size_t keys_in_the_cache = 100'000;
  const std::vector<Term>& facts = vocabulary_->facts().terms();
  chunk_bits_ = 8;
  while (chunk_bits_ > 2 && (facts.size() / chunk_bits_ * size() << chunk_bits_) > keys_in_the_cache)
    chunk_bits_ /= 2;
  Random random(1);
  std::vector<std::uint64_t> of_fact(facts.size());
  std::ranges::generate(of_fact, [&] { return random.bits(); });
  for (std::uint32_t start = 0; start < facts.size(); start += static_cast<std::uint32_t>(chunk_bits_)) {
    if (std::ranges::all_of(std::span(facts).subspan(start, chunk_bits_),
                            [](Term fact) { return fact == no_term; }))
      continue;
    chunk_starts_.push_back(start);
    const std::size_t first = keys_.size();
    keys_.resize(first + (size() << chunk_bits_));
    for (std::size_t value = 1; value < std::size_t{1} << chunk_bits_; ++value) {
      const std::uint32_t lowest = start + static_cast<std::uint32_t>(std::countr_zero(value));
      for (std::size_t index = 0; index < size(); ++index) {
        keys_[first + value * size() + index] =
            keys_[first + (value & (value - 1)) * size() + index] ^ of_fact[all_[index].fact_number(lowest)];
      }
    }
  }
}

// `Count` is the number of symmetries, unless it is `most`.
template <std::size_t Count>
Symmetries::Canonical Symmetries::least_of(std::span<const Word> words) const {
  const std::size_t count = Count == most ? size() : Count;
  const Word mask = (Word{1} << chunk_bits_) - 1;
  std::array<std::uint64_t, Count> hashes = {};
  const std::uint64_t* chunk = keys_.data();
  for (const std::uint32_t start : chunk_starts_) {
    const std::uint64_t* const keys = chunk + (words[start / 64] >> start % 64 & mask) * count;
    for (std::size_t index = 0; index < count; ++index) hashes[index] ^= keys[index];
    chunk += (mask + 1) * count;
  }
  Canonical least{hashes[0], 0};
  for (std::size_t index = 1; index < count; ++index) {
    least.symmetry = hashes[index] < least.hash ? index : least.symmetry;
    least.hash = std::min(hashes[index], least.hash);
  }
  // The least of several has too few high bits.
  least.hash = StateView{nullptr, {&least.hash, 1}}.hash();
  return least;
}

Symmetries::Canonical Symmetries::least_image(StateView state) const {
  if (state.vocabulary == nullptr) return least_image(State(state).in(vocabulary_.get()).view());
  switch (size()) {
    case 2: return least_of<2>(state.words);
    case 8: return least_of<8>(state.words);
    default: return least_of<most>(state.words);
  }
}

}  // namespace ludex
