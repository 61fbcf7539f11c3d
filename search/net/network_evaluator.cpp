#include "search/net/network_evaluator.h"

#include <cmath>
#include <utility>

#include "base/assert.h"
#include "search/eval/rounded_math.h"
#include "search/odds.h"

namespace ludex::net {
namespace {

// Within 0.001 of tanh, by operations that every processor rounds alike.
float quick_tanh(float number) {
  const float x = std::clamp(number, -8.0F, 8.0F);
  const float square = x * x;
  const float sinh = x * (1 + square * (1.0F / 6 + square * (1.0F / 120)));
  return sinh / std::sqrt(1 + sinh * sinh);
}

}  // namespace

NetworkEvaluator::NetworkEvaluator(const Game& game, std::shared_ptr<const Model> model)
    : model_(std::move(model)),
      encoding_(*model_->encoding),
      ranges_(eval::goal_ranges(game.traits())),
      encoder_(game, encoding_),
      activations_(model_->weights),
      added_(64 * encoder_.words_per_state()),
      removed_(64 * encoder_.words_per_state()) {
  set_model(model_);
}

void NetworkEvaluator::set_model(std::shared_ptr<const Model> model) {
  LUDEX_ASSERT(model->encoding.get() == &encoding_ && model->weights.width() == activations_.first.size());
  model_ = std::move(model);
  accumulators_.assign(encoding_.interface().shifts() * encoding_.orienter().size(),
                       {std::vector<Word>(encoder_.words_per_state()), model_->fixed_bias});
}

void NetworkEvaluator::update(Accumulator& accumulator, std::span<const Word> bits,
                              const std::uint32_t* row_of) {
  int changed = 0;
  int holding = 0;
  for (std::size_t word = 0; word < bits.size(); ++word) {
    changed += std::popcount(bits[word] ^ accumulator.bits[word]);
    holding += std::popcount(bits[word]);
  }
  if (holding < changed) {
    std::ranges::fill(accumulator.bits, 0);
    accumulator.sums = model_->fixed_bias;
  }
  std::size_t added = 0;
  std::size_t removed = 0;
  for (std::size_t word = 0; word < bits.size(); ++word) {
    const Word differing = bits[word] ^ std::exchange(accumulator.bits[word], bits[word]);
    // Both lists are written, and one is kept, since no branch could be predicted.
    for (Word rest = differing; rest != 0; rest &= rest - 1) {
      const int bit = std::countr_zero(rest);
      const std::uint32_t row = added_[added] = removed_[removed] = row_of[word * 64 + bit];
      const std::size_t counts = row != RowTable::none ? 1 : 0;
      added += counts & bits[word] >> bit;
      removed += counts & ~bits[word] >> bit;
    }
  }
  kernels_.update_sums(model_->fixed_input.data(), accumulator.sums.size(), {added_.data(), added},
                       {removed_.data(), removed}, accumulator.sums.data(), activations_.first.data());
}

void NetworkEvaluator::run_first_layer(std::size_t state, std::size_t viewer) {
  if (encoding_.inputs().is_listed()) {
    const std::size_t shift = encoding_.interface().shift_of(viewer);
    update(accumulators_[shift * encoding_.orienter().size() + encoder_.orientation(state)],
           encoder_.bits(state), encoding_.inputs().rows(shift).data());
  } else {
    const Weights& weights = model_->weights;
    encoder_.list_inputs(state, viewer, rows_);
    kernels_.sum_rows(weights.input.row(0), weights.width(), rows_, weights.input_bias.row(0),
                      activations_.first.data());
  }
  activations_.rectify(kernels_);
}

void NetworkEvaluator::predict(States states, std::vector<float>& leads) {
  leads.assign(states.size() * ranges_.size(), 0);
  encoder_.read(states);
  for (std::size_t state = 0; state < states.size(); ++state) {
    const std::size_t viewer = encoder_.viewer_of(state);
    run_first_layer(state, viewer);
    activations_.run_head(kernels_, model_->weights, encoding_.interface().head_of(viewer));
    for (const Role role : encoding_.players())
      leads[state * ranges_.size() + role] =
          quick_tanh(activations_.outputs[encoder_.output_of(state, viewer, role)]);
  }
}

void NetworkEvaluator::evaluate(States states, std::vector<double>& values) {
  predict(states, numbers_);
  values.resize(numbers_.size());
  for (std::size_t first = 0; first < values.size(); first += ranges_.size()) {
    for (Role role = 0; role < ranges_.size(); ++role)
      values[first + role] = ranges_[role].estimate(numbers_[first + role]);
  }
}

void NetworkEvaluator::find_logits(std::span<const eval::Decision> decisions, std::vector<float>& logits) {
  if (decided_.size() < decisions.size()) decided_.resize(decisions.size());
  addresses_.clear();
  for (std::size_t index = 0; index < decisions.size(); ++index) {
    decided_[index].assign(decisions[index].state);
    addresses_.push_back(&decided_[index]);
  }
  encoder_.read(addresses_);
  logits.clear();
  for (std::size_t index = 0; index < decisions.size(); ++index) {
    const eval::Decision& decision = decisions[index];
    if (encoding_.players()[encoding_.viewer_of(decision.role)] != decision.role) {
      logits.insert(logits.end(), decision.moves.size(), 0);
      continue;
    }
    run_first_layer(index, encoder_.viewer_of(index, decision.role));
    encoder_.list_moves(index, decision.role, decision.moves, policy_rows_);
    policy_rows_.find_logits(kernels_, model_->weights.policy.row(0), activations_.first, logits);
  }
}

void NetworkEvaluator::rate_moves(std::span<const eval::Decision> decisions, std::vector<float>& priors) {
  find_logits(decisions, priors);
  for (std::size_t first = 0; const eval::Decision& decision : decisions) {
    const std::span<float> own = std::span(priors).subspan(first, decision.moves.size());
    first += own.size();
    const float best = std::ranges::max(own);
    for (float& prior : own) prior = rounded_exp(prior - best);
  }
}

Move NetworkEvaluator::likeliest_move(const eval::Decision& decision) {
  std::vector<float> logits;
  find_logits({&decision, 1}, logits);
  return decision.moves[std::ranges::max_element(logits) - logits.begin()];
}

std::vector<Move> NetworkEvaluator::draw_moves(std::span<const eval::Decision> decisions, Random& random) {
  std::vector<float> odds;
  rate_moves(decisions, odds);
  std::vector<Move> moves;
  for (std::span<const float> rest = odds; const eval::Decision& decision : decisions) {
    moves.push_back(decision.moves[pick_by_odds(rest.first(decision.moves.size()), random.fraction())]);
    rest = rest.subspan(decision.moves.size());
  }
  return moves;
}

}  // namespace ludex::net
