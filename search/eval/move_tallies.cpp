#include "search/eval/move_tallies.h"

#include <algorithm>
#include <bit>

namespace ludex::eval {

MoveId MoveIds::meet(const RoleMove& move) {
  const std::scoped_lock lock(register_->adding);
  const auto catch_up = [&] {
    while (moves_.size() < register_->moves.size()) {
      const auto id = static_cast<MoveId>(moves_.size());
      ids_.emplace(key_of(moves_.emplace_back(register_->moves[id])), id);
    }
  };
  catch_up();
  if (!ids_.contains(key_of(move))) register_->moves.push_back(move);
  catch_up();
  return ids_[key_of(move)];
}

// Wins and losses alone take one plane, since equal planes are merged.
void MoveTallies::OfRole::slice(std::span<const float> rewards, std::size_t stride) {
  constexpr unsigned steps = 200;
  const std::size_t playouts = (rewards.size() + stride - 1) / stride;
  lowest = rewards.front();
  float highest = lowest;
  for (std::size_t playout = 0; playout < playouts; ++playout) {
    lowest = std::min(lowest, rewards[playout * stride]);
    highest = std::max(highest, rewards[playout * stride]);
  }
  const float step = (highest - lowest) / steps;
  planes.resize(step > 0 ? std::bit_width(steps) : 0);
  for (std::size_t bit = 0; bit < planes.size(); ++bit) {
    planes[bit].worth = step * static_cast<float>(1U << bit);
    planes[bit].playouts.assign((playouts + 63) / 64, 0);
  }
  for (std::size_t playout = 0; step > 0 && playout < playouts; ++playout) {
    const auto level = static_cast<std::uint64_t>((rewards[playout * stride] - lowest + step / 2) / step);
    for (std::size_t bit = 0; bit < planes.size(); ++bit)
      planes[bit].playouts[playout / 64] |= (level >> bit & 1U) << playout % 64;
  }
  for (Plane& plane : planes) {
    Plane& first_alike = *std::ranges::find(planes, plane.playouts, &Plane::playouts);
    if (&first_alike != &plane) first_alike.worth += std::exchange(plane.worth, 0.0F);
  }
  std::erase_if(planes, [](const Plane& plane) {
    return plane.worth == 0 || std::ranges::count(plane.playouts, 0U) == std::ssize(plane.playouts);
  });
}

void MoveTallies::read(const PlayoutResults& results, std::span<const float> rewards, std::size_t roles,
                       MoveIds& ids) {
  roles_.resize(roles);
  for (Role role = 0; role < roles; ++role) {
    OfRole& own = roles_[role];
    const auto played = std::ranges::equal_range(results.played, role, {}, &PlayedMove::role);
    own.ids.clear();
    own.played_in.resize(played.size() * results.words_per_move());
    for (const PlayedMove& move : played) {
      for (std::size_t word = 0; word < results.words_per_move(); ++word)
        own.played_in[word * played.size() + own.ids.size()] = results.played_in[move.first_word + word];
      own.ids.push_back(ids.of(role, move.move));
    }
    if (!played.empty()) own.slice(rewards.subspan(role), roles);
  }
}

void MoveTallies::add_up(std::size_t first, std::size_t end, std::span<RewardSum> tallies) const {
  const auto count = [](std::uint64_t bits) { return static_cast<float>(std::popcount(bits)); };
  for (std::size_t word = first / 64; 64 * word < end; ++word) {
    const std::uint64_t wanted = ~std::uint64_t{0} << (std::max(first, 64 * word) % 64) &
                                 ~std::uint64_t{0} >> (64 * word + 64 - std::min(end, 64 * word + 64));
    for (const OfRole& own : roles_) {
      const std::size_t moves = own.ids.size();
      if (moves == 0) continue;
      const std::uint64_t* const played_in = &own.played_in[word * moves];
      const float lowest = own.lowest;
      for (std::size_t move = 0; move < moves; ++move) {
        const float playouts = count(played_in[move] & wanted);
        RewardSum& tally = tallies[own.ids[move]];
        tally = {tally.count + playouts, tally.reward_sum + playouts * lowest};
      }
      for (const Plane& plane : own.planes) {
        const std::uint64_t earning = plane.playouts[word] & wanted;
        const float worth = plane.worth;
        for (std::size_t move = 0; earning != 0 && move < moves; ++move)
          tallies[own.ids[move]].reward_sum += worth * count(played_in[move] & earning);
      }
    }
  }
}

void MoveMeans::fade(float factor) {
  for (auto& [count, sum] : tallies_) {
    count *= factor;
    sum *= factor;
  }
}

}  // namespace ludex::eval
