#include "search/eval/move_tallies.h"

#include <bit>

namespace ludex::eval {
namespace {

// A start's playouts may lie in two words.
void add_to(std::vector<MoveTally>& tallies, MoveId id, RewardSum tally) {
  if (tallies.empty() || tallies.back().id != id) return tallies.push_back({id, tally});
  tallies.back().tally.count += tally.count;
  tallies.back().tally.reward_sum += tally.reward_sum;
}

}  // namespace

// The playouts are taken four at a time, so that a table gives the total reward of any set of them.
void MoveTallies::add_up_subsets(std::span<const float> rewards, std::size_t playouts) {
  const std::size_t roles = rewards.size() / playouts;
  quartets_ = (playouts + 3) / 4;
  subset_sums_.resize(roles * quartets_);
  for (std::size_t table = 0; table < subset_sums_.size(); ++table) {
    std::array<float, 16>& sums = subset_sums_[table];
    for (unsigned subset = 1; subset < sums.size(); ++subset) {
      const std::size_t playout =
          4 * (table % quartets_) + static_cast<std::size_t>(std::countr_zero(subset));
      sums[subset] = sums[subset & (subset - 1)] +
                     (playout < playouts ? rewards[playout * roles + table / quartets_] : 0);
    }
  }
}

void MoveTallies::read(const PlayoutResults& results, std::size_t starts, std::size_t playouts_each,
                       std::span<const float> rewards, MoveIds& ids) {
  of_start_.resize(std::max(of_start_.size(), starts));
  for (std::vector<MoveTally>& tallies : of_start_) tallies.clear();
  if (starts == 0) return;
  add_up_subsets(rewards, starts * playouts_each);
  start_of_.clear();
  for (std::uint32_t start = 0; start < starts; ++start)
    start_of_.insert(start_of_.end(), playouts_each, start);
  for (const PlayedMove& played : results.played) {
    const MoveId id = ids.of(played.role, played.move);
    for (std::size_t word = 0; word < results.words_per_move(); ++word) {
      const std::array<float, 16>* const sums = &subset_sums_[played.role * quartets_ + 16 * word];
      for (std::uint64_t bits = results.played_in[played.first_word + word]; bits != 0;) {
        const std::size_t start = start_of_[64 * word + static_cast<std::size_t>(std::countr_zero(bits))];
        const std::size_t first = std::max(start * playouts_each, 64 * word) - 64 * word;
        const std::size_t end = std::min<std::size_t>((start + 1) * playouts_each - 64 * word, 64);
        const std::uint64_t own = bits & ~std::uint64_t{0} >> (64 - end);
        bits ^= own;
        RewardSum tally{static_cast<float>(std::popcount(own))};
        for (std::size_t quartet = first / 4; 4 * quartet < end; ++quartet)
          tally.reward_sum += sums[quartet][(own >> 4 * quartet) % 16];
        add_to(of_start_[start], id, tally);
      }
    }
  }
}

void MoveTallies::select(std::optional<std::size_t> start, const MoveIds& ids) {
  without_playouts_.clear();
  selected_ = start ? &of_start_[*start] : &without_playouts_;
  place_of_.resize(ids.size());
  std::uint32_t place = 0;
  for (const MoveTally& move : *selected_) place_of_[move.id] = place++;
}

void MoveTallies::set(MoveId id, RewardSum tally) {
  std::uint32_t& place = place_of_[id];
  if (place >= selected_->size() || (*selected_)[place].id != id) {
    place = static_cast<std::uint32_t>(selected_->size());
    selected_->emplace_back();
  }
  (*selected_)[place] = {id, tally};
}

void MoveMeans::add(std::span<const MoveTally> moves, const MoveIds& ids) {
  tallies_.resize(ids.size());
  for (const MoveTally& move : moves) {
    tallies_[move.id].first += move.tally.count;
    tallies_[move.id].second += move.tally.reward_sum;
  }
}

void MoveMeans::fade(float factor) {
  for (auto& [count, sum] : tallies_) {
    count *= factor;
    sum *= factor;
  }
}

}  // namespace ludex::eval
