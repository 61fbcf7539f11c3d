#include "interpreter/native/lane_policy.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ludex::native {

LanePolicy::LanePolicy(const CompiledRules& rules, const PlayoutKernels& kernels, const GameTraits& traits,
                       const PlayoutPlan& plan, Planes& planes)
    : rules_(rules),
      layout_(kernels.layout),
      odds_bits_(kernels.policy.value_or(circuit::RolloutPolicy{}).odds_bits),
      traits_(traits),
      plan_(plan),
      planes_(planes),
      begun_in_pass_(rules.phases().size()) {
  if (!kernels.policy->pauses) return;
  for (const circuit::PlayoutLayout::Step& step : layout_.steps) {
    std::vector<Moves>& of_phase = moves_.emplace_back();
    for (Role role = 0; role < traits.roles.size(); ++role)
      of_phase.push_back(sort_moves(step.possible_moves[role], role));
  }
  for (const Role role : traits.players()) {
    if (odds_bits_ > 0) write_odds(role);
  }
}

std::uint32_t LanePolicy::weight_of(Role role, Slot move) const {
  const auto listed = plan_.style.weights[role].find(rules_.queries().layout.roles[role].moves.terms[move]);
  return listed == plan_.style.weights[role].end() ? 1 : listed->second;
}

LanePolicy::Moves LanePolicy::sort_moves(const std::vector<Slot>& possible, Role role) const {
  const Slot first = layout_.steered[role].first_candidate;
  Moves moves;
  for (const Slot move : possible) moves.all.push_back(first + move);
  if (traits_.chance == role || possible.size() < 2) return moves;
  if (odds_bits_ > 0) {
    for (const Slot move : possible)
      (weight_of(role, move) > 0 ? moves.weighted : moves.weightless).push_back(first + move);
  }
  if (plan_.style.ranking.empty()) return moves;
  std::vector<char> unranked(possible.back() + 1);
  for (const Slot move : possible) unranked[move] = 1;
  for (const Move ranked : plan_.style.ranking[role]) {
    const Slot move = rules_.move_numbers(role).find(ranked);
    if (move < unranked.size() && std::exchange(unranked[move], 0) != 0) moves.ranked.push_back(first + move);
  }
  for (const Slot move : possible) {
    if (unranked[move] != 0) moves.unranked.push_back(first + move);
  }
  return moves;
}

void LanePolicy::write_odds(Role role) {
  Slot slot = layout_.steered[role].first_odds_bit;
  for (Slot move = 0; move < rules_.queries().layout.roles[role].moves.terms.size(); ++move) {
    const std::uint32_t odds = std::max(weight_of(role, move), 1U);
    for (Slot bit = 0; bit < odds_bits_; ++bit)
      planes_.put(slot++, (odds >> bit) % 2 != 0 ? ~Lanes{} : Lanes{});
  }
}

void LanePolicy::begin(std::size_t start, std::size_t word, std::uint64_t lanes, std::size_t pass) {
  begun_in_pass_[pass].words[word] |= lanes;
  if (plan_.forced.empty() && plan_.chance_sequence.empty()) return;
  const std::size_t chance_made = plan_.chance_made.empty() ? 0 : plan_.chance_made[start];
  for_each_lane(word, lanes, [&](std::size_t lane) { lanes_[lane] = {start, pass, chance_made}; });
}

Lanes LanePolicy::at_the_limit(std::size_t pass) const {
  if (!plan_.depth_limit || pass < *plan_.depth_limit) return {};
  const std::size_t first_pass = pass - *plan_.depth_limit;
  return first_pass < begun_in_pass_.size() ? begun_in_pass_[first_pass] : Lanes{};
}

// Each coin is the next bit of a random fraction, from the lowest, which is compared with the greed.
Lanes LanePolicy::greedy_lanes(LaneRandom& random) {
  const auto steps = 1U << layout_.coins.count;
  const auto greed = static_cast<unsigned>(std::lround(plan_.style.greed * steps));
  if (greed >= steps) return ~Lanes{};
  planes_.randomise(layout_.coins, random);
  Lanes below;
  for (Slot bit = 0; bit < layout_.coins.count; ++bit) {
    const Lanes coin = planes_.get(layout_.coins.first + bit);
    below = (greed >> bit) % 2 != 0 ? below | coin : below & coin;
  }
  return below;
}

Move LanePolicy::forced_move(std::size_t lane, std::size_t pass, Role role) {
  Lane& playout = lanes_[lane];
  Move move = no_move;
  if (traits_.chance == role && planes_.test(layout_.steered[role].has_choice, lane)) {
    const std::size_t place = playout.chance_made++;
    if (place < plan_.chance_sequence.size()) move = plan_.chance_sequence[place];
  }
  const std::size_t depth = pass - playout.first_pass;
  if (plan_.forced.empty() || depth >= plan_.forced[playout.start].size()) return move;
  const Move first_move = plan_.forced[playout.start][depth][role];
  return first_move == no_move ? move : first_move;
}

void LanePolicy::force(std::size_t phase, std::size_t pass, Role role, const Lanes& active) {
  const circuit::PlayoutLayout::PolicyRole& slots = layout_.steered[role];
  const std::vector<Slot>& possible = layout_.steps[phase].possible_moves[role];
  forced_moves_.clear();
  Lanes forced;
  active.for_each([&](std::size_t lane) {
    const Move wanted = forced_move(lane, pass, role);
    if (wanted == no_move) return;
    const Slot move = rules_.move_numbers(role).find(wanted);
    if (!std::ranges::binary_search(possible, move) || !planes_.test(slots.first_legal + move, lane)) return;
    forced.add(lane);
    forced_moves_.emplace_back(slots.first_candidate + move, lane);
  });
  planes_.mask(moves_[phase][role].all, ~forced, active);
  for (const auto& [slot, lane] : forced_moves_) planes_.set(slot, lane);
}

// A forced move is then the only candidate, so the rest cannot change it.
void LanePolicy::narrow(std::size_t phase, std::size_t pass, const Lanes& active, LaneRandom& random) {
  for (Role role = 0; role < traits_.roles.size(); ++role) {
    const Moves& moves = moves_[phase][role];
    if (moves.all.size() < 2) continue;
    if (!plan_.forced.empty() || (traits_.chance == role && !plan_.chance_sequence.empty()))
      force(phase, pass, role, active);
    if (!moves.ranked.empty())
      planes_.keep_first(moves.ranked, greedy_lanes(random), planes_.any_of(moves.unranked, active), active);
    if (!moves.weightless.empty())
      planes_.mask(moves.weightless, ~planes_.any_of(moves.weighted, active), active);
  }
}

void LanePolicy::begin_batch() {
  std::ranges::fill(begun_in_pass_, Lanes{});
  for (Role role = 0; plan_.moves_played && role < traits_.roles.size(); ++role)
    planes_.clear(
        {layout_.steered[role].first_played, static_cast<Slot>(rules_.move_numbers(role).terms().size())});
}

void LanePolicy::end_batch(std::size_t first_playout, PlayoutResults& results) {
  if (!plan_.moves_played) return;
  const std::size_t words = results.words_per_move();
  const std::size_t first_word = first_playout / 64;
  reported_.resize(traits_.roles.size());
  for (const Role role : traits_.players()) {
    const std::vector<Move>& moves = rules_.move_numbers(role).terms();
    reported_[role].resize(moves.size());
    for (Slot move = 0; move < moves.size(); ++move) {
      const Lanes lanes = planes_.get(layout_.steered[role].first_played + move);
      if (!lanes.any() || moves[move] == no_move) continue;
      std::optional<std::size_t>& place = reported_[role][move];
      if (!place) place = results.add_played(role, moves[move]);
      std::copy_n(lanes.words.begin(), std::min(lane_words, words - first_word),
                  &results.played_in[*place + first_word]);
    }
  }
}

}  // namespace ludex::native
