#pragma once

#include "search/net/turns/turn_search.h"

namespace ludex::train {

// The method's constants, which docs/internals/learning.md accounts for. Users choose none of them.
struct Recipe {
  // Self-play.
  // The policy soon knows the few moves that matter, and more games teach more than wider looks do.
  net::TurnLimits limits = {.moves = 8, .cells = 64, .outcomes = 1, .beam = 3};
  std::size_t fewer_moves = 6;      // where marks help the policy, or the steps of a turn multiply the cost
  std::size_t unlisted_moves = 16;  // where they have no bound, and the policy may not tell them apart
  // Returns lean on the network's own values more as those get better.
  float first_lambda = 0.95F;
  float last_lambda = 0.65F;
  float games_to_midway = 30'000;
  float less_for_luck = 0.2F;    // with chance, a long return is mostly noise
  float random_moves = 2;        // in a game
  float sharpness = 5;           // the temperature is the mean loss of a move that was tried, over this
  float greed = 2;               // moves are played at the temperature over this
  float mid_turn_share = 0.25F;  // of such states, that become examples
  // With chance, beyond so many games it is the noise of luck that keeps the values from getting better.
  float games_before_calm = 300'000;
  // With hidden information.
  std::size_t compared_moves = 16;  // at most, in a choice
  // The policy is drawn to a copy of itself, which is renewed this often in a run. Each copy sharpens it a
  // little.
  float magnets = 24;
  float sharpness_of_a_magnet = 2;
  float pull = 0.95F;  // the share of a copy's logits that stays, so that no move dies out for good
  float horizons_in_a_game = 14;  // its choices, over those that a return looks ahead
  // How far the return of the move that was made corrects the critic's value of it.
  float trust_in_returns = 0.75F;

  // Fitting.
  float reuse = 1.5F;              // how often an example is learned from
  float window = 0.1F;             // the latest share of the examples that batches come from
  float window_if_hidden = 0.01F;  // a policy gradient goes stale
  std::size_t buffer_mib = 192;    // for each thread
  std::size_t batch = 256;         // at most
  std::size_t steps_per_batch_size = 250;
  float rate = 0.002F;
  float input_rate = 0.5F;  // as a share of that, since a fact moves with each of its features
  float upper_rate = 0.5F;  // likewise for the values' layers, many of whose units would die at the full rate
  float decay = 0.01F;
  float policy_weight = 4;  // times the temperature, which is the scale of the values' errors too
};

}  // namespace ludex::train
