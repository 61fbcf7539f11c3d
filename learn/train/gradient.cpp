#include "learn/train/gradient.h"

#include <cmath>
#include <cstring>
#include <utility>

namespace ludex::train {
namespace {

using net::ScaledRow;
constexpr std::size_t second_width = net::Weights::second_width;
constexpr std::array<ScaledRow, 1> only_row = {};

// These two return a policy's loss, and replace each of its logits by the slope.
double cross_entropy(std::span<float> logits, std::span<const float> wanted_odds) {
  const float best = std::ranges::max(logits);
  double loss = 0;
  float total = 0;
  for (std::size_t move = 0; move < logits.size(); ++move) {
    loss -= wanted_odds[move] * (logits[move] - best);
    total += logits[move] = std::exp(std::max(logits[move] - best, -30.0F));
  }
  for (std::size_t move = 0; move < logits.size(); ++move)
    logits[move] = logits[move] / total - wanted_odds[move];
  return loss + std::log(total);
}

// Up to a constant, that of the policy from the softmax of the wanted logits. It is the policy's entropy and
// its expected value, so its slope is the regularised policy gradient.
double reverse_divergence(std::span<float> logits, std::span<const float> wanted, std::vector<float>& odds) {
  const float best = std::ranges::max(logits);
  float total = 0;
  odds.clear();
  for (const float logit : logits) total += odds.emplace_back(std::exp(std::max(logit - best, -30.0F)));
  const float scale = best + std::log(total);
  float loss = 0;
  for (std::size_t move = 0; move < logits.size(); ++move) {
    logits[move] -= scale + wanted[move] - wanted[0];
    loss += (odds[move] /= total) * logits[move];
  }
  for (std::size_t move = 0; move < logits.size(); ++move) logits[move] = odds[move] * (logits[move] - loss);
  return loss;
}

}  // namespace

Gradient::Folding::Folding(const net::RowTable& table, const net::Tensor& features)
    : rows(table.size(), features.width),
      slopes(rows),
      table_(table),
      is_ready_(table.size()),
      is_touched_(features.rows),
      row_sums_(table.size()),
      feature_sums_(features.rows) {}

void Gradient::Folding::prepare(net::ScaledRows needed, const net::Tensor& features) {
  for (const ScaledRow& entry : needed) {
    row_sums_[entry.row] += entry.scale;
    if (is_ready_[entry.row] != 0) continue;
    is_ready_[entry.row] = 1;
    ready_.push_back(entry.row);
    net::fastest_kernels().sum_rows(features.row(0), rows.width, table_.recipe(entry.row), nullptr,
                                    rows.row(entry.row));
  }
}

void Gradient::Folding::unfold(net::Tensor& of_features, std::vector<ScaledRow>& touched) {
  for (const std::uint32_t row : ready_) {
    net::fastest_kernels().add_to_rows(of_features.row(0), rows.width, table_.recipe(row), slopes.row(row));
    std::memset(slopes.row(row), 0, slopes.width * sizeof(float));
    is_ready_[row] = 0;
    for (const ScaledRow& feature : table_.recipe(row)) {
      is_touched_[feature.row] = 1;
      feature_sums_[feature.row] += feature.scale * row_sums_[row];
    }
    row_sums_[row] = 0;
  }
  ready_.clear();
  touched.clear();
  for (std::uint32_t feature = 0; feature < is_touched_.size(); ++feature) {
    if (std::exchange(is_touched_[feature], 0) != 0)
      touched.push_back({feature, std::exchange(feature_sums_[feature], 0)});
  }
}

Gradient::Gradient(const Game& game, const net::Encoding& encoding, const net::Weights& shape)
    : slopes(encoding.interface(), shape.width()),
      encoding_(encoding),
      encoder_(game, encoding),
      activations_(shape),
      inputs_(encoding.inputs(), shape.input),
      moves_(encoding.moves(), shape.policy),
      first_slopes_(shape.width()),
      second_slopes_(second_width),
      policy_slopes_(shape.width()) {}

double Gradient::add(const net::Weights& weights, std::span<const Example* const> examples,
                     float policy_weight) {
  states_.clear();
  for (const Example* example : examples) states_.push_back(&example->state);
  encoder_.read(states_);
  const std::size_t width = weights.width();
  double loss = 0;
  for (std::size_t index = 0; index < examples.size(); ++index) {
    const Example& example = *examples[index];
    const std::size_t viewer =
        example.moves.empty() ? encoder_.viewer_of(index) : encoder_.viewer_of(index, example.chooser);
    encoder_.list_inputs(index, viewer, input_rows_);
    inputs_.prepare(input_rows_, weights.input);
    kernels_.sum_rows(inputs_.rows.row(0), width, input_rows_, weights.input_bias.row(0),
                      activations_.first.data());
    activations_.rectify(kernels_);
    std::memset(first_slopes_.data(), 0, width * sizeof(float));
    loss += add_values(weights, example, index, viewer);
    if (!example.moves.empty()) loss += add_policy(weights, example, index, policy_weight);
    kernels_.add_to_rows(inputs_.slopes.row(0), width, input_rows_, first_slopes_.data());
    kernels_.add_to_rows(slopes.input_bias.row(0), width, only_row, first_slopes_.data());
  }
  inputs_.unfold(slopes.input, touched_inputs);
  moves_.unfold(slopes.policy, touched_moves);
  return loss;
}

double Gradient::add_values(const net::Weights& weights, const Example& example, std::size_t state,
                            std::size_t viewer) {
  const std::vector<Role>& players = encoding_.players();
  const std::size_t head = encoding_.interface().head_of(viewer);
  activations_.run_head(kernels_, weights, head);
  const float weight = 1 / static_cast<float>(players.size());
  double loss = 0;
  rows_.clear();
  for (const Role role : players) {
    const auto later = static_cast<std::uint32_t>(encoder_.output_of(state, viewer, role));
    const float output = activations_.outputs[later];
    const float lead = example.leads[role];
    // The loss is log cosh(output) - lead * output, whose slope is tanh(output) - lead.
    const float tail = std::exp(-2 * std::abs(output));
    loss += weight * (std::abs(output) + std::log(1 + tail) - lead * output);
    rows_.push_back({later, weight * (std::copysign((1 - tail) / (1 + tail), output) - lead)});
    slopes.value_bias.row(head)[later] += rows_.back().scale;
  }
  const float* const second = activations_.second.data();
  kernels_.add_to_rows(slopes.value.row(head * players.size()), second_width, rows_, second);
  kernels_.sum_rows(weights.value.row(head * players.size()), second_width, rows_, nullptr,
                    second_slopes_.data());
  for (std::size_t unit = 0; unit < second_width; ++unit)
    second_slopes_[unit] *= static_cast<float>(second[unit] > 0);

  const net::ScaledRows active = activations_.active();
  kernels_.add_to_rows(slopes.hidden_bias.row(head), second_width, only_row, second_slopes_.data());
  kernels_.add_to_rows(slopes.hidden.row(head * weights.width()), second_width, active,
                       second_slopes_.data());
  dots_.resize(weights.width());
  kernels_.dot_rows(weights.hidden.row(head * weights.width()), second_width, active, second_slopes_.data(),
                    dots_.data());
  for (std::size_t index = 0; index < active.size(); ++index) first_slopes_[active[index].row] = dots_[index];
  return loss;
}

double Gradient::add_policy(const net::Weights& weights, const Example& example, std::size_t state,
                            float weight) {
  const std::size_t width = weights.width();
  encoder_.list_moves(state, example.chooser, example.moves, policy_rows_);
  moves_.prepare(policy_rows_.rows(), weights.policy);
  logits_.clear();
  policy_rows_.find_logits(kernels_, moves_.rows.row(0), activations_.first, logits_);
  const double loss = example.logits.empty() ? cross_entropy(logits_, example.odds)
                                             : reverse_divergence(logits_, example.logits, odds_);
  policy_rows_.pass_back(logits_, weight);
  kernels_.add_to_rows(moves_.slopes.row(0), width, policy_rows_.rows(), activations_.first.data());
  kernels_.sum_rows(moves_.rows.row(0), width, policy_rows_.rows(), nullptr, policy_slopes_.data());
  for (const ScaledRow& unit : activations_.active()) first_slopes_[unit.row] += policy_slopes_[unit.row];
  return weight * loss;
}

}  // namespace ludex::train
