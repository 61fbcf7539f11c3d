#include "search/belief/population.h"

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>

#include "base/assert.h"
#include "search/prior/prior.h"

namespace ludex::belief {

void copy_history(const History& from, History& to) {
  to.moves.reserve(std::bit_ceil(from.moves.size()));
  to = from;
}

void Population::start_from(const std::vector<HistoryPoint>& starts) {
  histories_.clear();
  for (const HistoryPoint& start : starts) histories_.push_back({start, {}, {start}});
  show(std::vector<Heir>(starts.size(), {0, 1}));
}

// A parent's last heir takes it over, so most steps copy nothing.
void Population::replace(std::span<const Heir> heirs) {
  std::vector<std::size_t> heirs_left(size());
  for (const Heir& heir : heirs) ++heirs_left[heir.parent];
  spare_.resize(std::max(spare_.size(), heirs.size()));
  for (std::size_t index = 0; index < heirs.size(); ++index) {
    History& parent = histories_[heirs[index].parent];
    if (--heirs_left[heirs[index].parent] == 0) {
      std::swap(parent, spare_[index]);
    } else {
      copy_history(parent, spare_[index]);
    }
  }
  histories_.swap(spare_);
  show(heirs);
}

void Population::show(std::span<const Heir> heirs) {
  double total = 0;
  for (const Heir& heir : heirs) total += heir.weight;
  LUDEX_ASSERT(total > 0);
  particles_.resize(heirs.size());
  for (std::size_t index = 0; index < heirs.size(); ++index)
    particles_[index] = {&histories_[index], heirs[index].weight / total};
  is_even_ = false;
}

void Population::draw_from(std::span<const Heir> candidates, std::size_t count, Random& random) {
  std::vector<Heir> heirs;
  for_each_draw(candidates, count, random, [&](std::size_t index) {
    heirs.push_back({candidates[index].parent, 1});
  });
  prior::shuffle(heirs, random);
  replace(heirs);
  is_even_ = true;
}

void Population::even_out(std::size_t count, Random& random) {
  if (is_even_ && size() == count) return;
  std::vector<Heir> all;
  for (const Particle& particle : particles_) all.push_back({all.size(), particle.weight});
  draw_from(all, count, random);
}

void Population::merge_copies() {
  if (!is_even_) return;
  absl::flat_hash_map<std::size_t, std::size_t> places(size());
  std::vector<Heir> heirs;
  for (std::size_t index = 0; index < size(); ++index) {
    const History& history = histories_[index];
    const std::string_view moves(reinterpret_cast<const char*>(history.moves.data()),
                                 history.moves.size() * sizeof(Move));
    const auto [place, is_new] = places.try_emplace(absl::HashOf(moves, *history.lists), heirs.size());
    if (is_new) heirs.push_back({index, 0});
    heirs[place->second].weight += particles_[index].weight;
  }
  replace(heirs);
}

}  // namespace ludex::belief
