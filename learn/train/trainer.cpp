#include "learn/train/trainer.h"

#include <cmath>
#include <functional>
#include <future>

#include "learn/train/gradient.h"
#include "learn/train/self_play.h"

namespace ludex::train {

// One thread's games, examples and copy of the weights.
class Trainer::Replica {
 public:
  Replica(const Game& game, const GameSample& sample, const Trainer& trainer, std::uint64_t most_games,
          Random random)
      : self_play((trainer.network_.interface.has_secrets ? make_policy_play : make_lookahead_play)(
            {game, sample, trainer.recipe_, trainer.model_, most_games, random.fork()})),
        interface_(trainer.network_.interface),
        recipe_(trainer.recipe_),
        symmetries_(sample.symmetries),
        random_(random),
        usual_round_(game.lanes() > 1 ? 4096 : 512),
        earlier_steps_(
            static_cast<std::size_t>(static_cast<double>(trainer.earlier_games_) * sample.mean_choices)),
        buffer_(recipe_.buffer_mib << 20U),
        gradient_(game, *trainer.model_->encoding, trainer.network_.weights),
        means_(gradient_.slopes),
        squares_(gradient_.slopes) {}

  void run_round(const Trainer& trainer, double progress, const Deadline& deadline) try {
    constexpr double last_share_of_rate = 0.01;
    weights = trainer.network_.weights;
    self_play->set_model(trainer.model_);
    // While everything is new, rounds and batches are small, so that play soon gains by what was learned.
    // Much later they grow again, so that threads and ranks spend less on meeting.
    const std::size_t wanted = std::max(std::clamp<std::size_t>(steps_ / 16, 128, usual_round_),
                                        std::min(steps_ / 256, 8 * usual_round_));
    const std::size_t steps = self_play->play(wanted, static_cast<float>(progress), deadline, buffer_);
    steps_ += steps;
    images_.resize(
        std::clamp<std::size_t>((earlier_steps_ + steps_) / recipe_.steps_per_batch_size, 32, recipe_.batch));
    const auto batch = static_cast<double>(images_.size());
    // Averaging takes noise out, so that more threads can take longer strides.
    const double boost = std::sqrt(std::min(static_cast<double>(trainer.threads_), 8.0));
    const double calm = self_play->unrest() * std::sqrt(self_play->unrest());
    const double rate = recipe_.rate * boost * calm * std::max(1 - progress, last_share_of_rate);
    owed_ += recipe_.reuse * static_cast<double>(std::min(steps, buffer_.size()));
    while (owed_ >= batch && !deadline.passed()) {
      fit(rate);
      owed_ -= batch;
    }
  } catch (const Cancelled&) {
    return;
  }

  std::unique_ptr<SelfPlay> self_play;
  net::Weights weights;

 private:
  // Under a random symmetry, so that an example is new each time.
  const Example* in_any_guise(const Example& example, Example& image) {
    const std::size_t drawn = random_.below(symmetries_.size());
    if (drawn == 0) return &example;
    const Symmetry& symmetry = symmetries_[drawn];
    image = example;
    image.state = symmetry.apply(example.state);
    for (Role role = 0; role < image.leads.size(); ++role)
      image.leads[symmetry.apply(role)] = example.leads[role];
    image.chooser = symmetry.apply(example.chooser);
    for (Move& move : image.moves) move = symmetry.apply(example.chooser, move);
    return &image;
  }

  void fit(double rate) {
    constexpr double warm_up = 50;
    batch_.clear();
    for (Example& image : images_)
      batch_.push_back(in_any_guise(
          buffer_.draw(interface_.has_secrets ? recipe_.window_if_hidden : recipe_.window, random_), image));
    gradient_.add(weights, batch_, recipe_.policy_weight * self_play->temperature());

    net::AdamStep step{static_cast<float>(rate * std::min(++updates_ / warm_up, 1.0))};
    step.kept = 1 - step.rate * recipe_.decay;
    // The first layer learns as if each input had its mean taken off. Otherwise the rows of all the common
    // features would swing together, as one huge bias.
    const net::Kernels& kernels = net::fastest_kernels();
    float* const bias = weights.input_bias.row(0);
    kernels.add_to_rows(gradient_.slopes.input.row(0), weights.width(), mean_inputs(-1),
                        gradient_.slopes.input_bias.row(0));
    kernels.sum_rows(weights.input.row(0), weights.width(), mean_inputs(1), bias, bias);
    descend(step);
    if (interface_.has_secrets) confine_secrets();
    kernels.sum_rows(weights.input.row(0), weights.width(), mean_inputs(-1), bias, bias);
  }

  void confine_secrets() {
    for (const net::ScaledRow& feature : gradient_.touched_inputs) {
      if (interface_.secret_inputs[feature.row] != 0) weights.confine_secret(feature.row);
    }
    for (const net::ScaledRow& feature : gradient_.touched_moves) weights.confine_policy(feature.row);
  }

  net::ScaledRows mean_inputs(float sign) {
    mean_inputs_ = gradient_.touched_inputs;
    for (net::ScaledRow& input : mean_inputs_) input.scale *= sign / static_cast<float>(batch_.size());
    return mean_inputs_;
  }

  void descend(const net::AdamStep& whole) {
    for (const auto tensor : net::Weights::tensors) {
      net::AdamStep step = whole;
      if (tensor == &net::Weights::input) step.rate *= recipe_.input_rate;
      if (tensor == &net::Weights::hidden || tensor == &net::Weights::value) step.rate *= recipe_.upper_rate;
      const auto update = [&](std::size_t row, std::size_t count) {
        net::fastest_kernels().adam(step, count, (gradient_.slopes.*tensor).row(row),
                                    (means_.*tensor).row(row), (squares_.*tensor).row(row),
                                    (weights.*tensor).row(row));
      };
      if (tensor == &net::Weights::input) {
        for (const net::ScaledRow& feature : gradient_.touched_inputs) update(feature.row, weights.width());
      } else if (tensor == &net::Weights::policy) {
        for (const net::ScaledRow& feature : gradient_.touched_moves) update(feature.row, weights.width());
      } else {
        update(0, (weights.*tensor).values.size());
      }
    }
  }

  const net::Interface& interface_;
  const Recipe& recipe_;
  const std::vector<Symmetry>& symmetries_;
  Random random_;
  std::size_t usual_round_;
  std::size_t earlier_steps_;  // roughly, in the runs that made the first network
  std::size_t steps_ = 0;
  ReplayBuffer buffer_;
  Gradient gradient_;
  net::Weights means_, squares_;
  double updates_ = 0;
  double owed_ = 0;  // examples to learn from
  std::vector<Example> images_;
  std::vector<net::ScaledRow> mean_inputs_;
  std::vector<const Example*> batch_;
};

Trainer::Trainer(const Game& game, const GameSample& sample, std::shared_ptr<const net::Encoding> encoding,
                 net::Network start, const Recipe& recipe, const Crew& crew)
    : recipe_(recipe),
      threads_(crew.threads),
      network_(std::move(start)),
      model_(std::make_shared<const net::Model>(std::move(encoding), network_.weights, network_.provenance)),
      earlier_games_(network_.provenance.games) {
  Random seeds(crew.seed);
  for (std::size_t thread = 0; thread < crew.first_own + crew.own; ++thread) {
    const std::uint64_t games =
        crew.most_games / crew.threads + (thread < crew.most_games % crew.threads ? 1 : 0);
    const Random random = seeds.fork();
    if (thread >= crew.first_own)
      replicas_.push_back(std::make_unique<Replica>(game, sample, *this, games, random));
  }
}

Trainer::~Trainer() = default;

void Trainer::Share::add(const Share& other) {
  net::fastest_kernels().add_to_rows(weights.data(), weights.size(), std::array{net::ScaledRow{}},
                                     other.weights.data());
  temperature += other.temperature;
  games += other.games;
  nodes += other.nodes;
}

Trainer::Share Trainer::play_round(double progress, const Deadline& deadline) {
  const std::size_t own = replicas_.size();
  on_threads(own, [&](std::size_t thread) { replicas_[thread]->run_round(*this, progress, deadline); });
  const std::array part = {net::ScaledRow{0, 1 / static_cast<float>(threads_)}};
  Share share;
  for (const std::unique_ptr<Replica>& replica : replicas_) {
    share.temperature += replica->self_play->temperature() * part[0].scale;
    share.games += replica->self_play->games();
    share.nodes += replica->self_play->nodes();
  }
  share.weights.resize(network_.weights.size());
  on_threads(own, [&](std::size_t thread) {
    float* sums = share.weights.data();
    for (const auto tensor : net::Weights::tensors) {
      const std::size_t blocks = (network_.weights.*tensor).values.size() / net::row_block;
      const std::size_t first = blocks * thread / own * net::row_block;
      const std::size_t count = blocks * (thread + 1) / own * net::row_block - first;
      for (const std::unique_ptr<Replica>& replica : replicas_)
        net::fastest_kernels().add_to_rows(sums + first, count, part,
                                           (replica->weights.*tensor).row(0) + first);
      sums += blocks * net::row_block;
    }
  });
  return share;
}

void Trainer::adopt(const Share& whole) {
  network_.weights.assign(whole.weights);
  network_.provenance.games = earlier_games_ + whole.games;
  network_.provenance.temperature = whole.temperature;
  nodes_ = whole.nodes;
  model_ = std::make_shared<const net::Model>(model_->encoding, network_.weights, network_.provenance);
}

void on_threads(std::size_t threads, const std::function<void(std::size_t)>& job) {
  std::vector<std::future<void>> others;
  for (std::size_t thread = 1; thread < threads; ++thread)
    others.push_back(std::async(std::launch::async, job, thread));
  job(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace ludex::train
