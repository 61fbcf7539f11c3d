#include "search/eval/move_tallies.h"

#include <bit>

namespace ludex::eval {

void MoveTallies::read(const PlayoutResults& results, std::size_t starts, std::size_t playouts_each,
                       std::span<const float> rewards, MoveIds& ids) {
  of_start_.resize(std::max(of_start_.size(), starts));
  for (std::vector<MoveTally>& tallies : of_start_) tallies.clear();
  if (starts == 0) return;
  const std::size_t roles = rewards.size() / (starts * playouts_each);
  for (const PlayedMove& played : results.played) {
    const MoveId id = ids.of(played.role, played.move);
    std::size_t end_of_start = 0;
    RewardSum* tally = nullptr;
    for (std::size_t word = 0; word < results.words_per_move(); ++word) {
      for (std::uint64_t bits = results.played_in[played.first_word + word]; bits != 0; bits &= bits - 1) {
        const std::size_t playout = word * 64 + static_cast<std::size_t>(std::countr_zero(bits));
        if (playout >= end_of_start) {
          const std::size_t start = playout / playouts_each;
          end_of_start = (start + 1) * playouts_each;
          tally = &of_start_[start].emplace_back(MoveTally{id, {}}).tally;
        }
        tally->count += 1;
        tally->reward_sum += rewards[playout * roles + played.role];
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
