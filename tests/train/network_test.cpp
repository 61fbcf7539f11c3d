#include <gmock/gmock.h>

#include <ranges>

#include "learn/train/gradient.h"
#include "search/net/network_file.h"
#include "search/net/safetensors.h"
#include "tests/support/files.h"
#include "tests/train/trained.h"

namespace ludex::test {
namespace {

using net::ScaledRow;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

std::vector<float> noise(std::size_t count, Random& random) {
  std::vector<float> numbers(count);
  for (float& number : numbers) number = static_cast<float>(2 * random.fraction() - 1);
  return numbers;
}

// What every kernel makes of the same numbers, end to end.
struct KernelCase {
  explicit KernelCase(std::size_t row_width) : width(row_width) {
    for (const float number : matrix) fixed.push_back(static_cast<std::int16_t>(number * 1000));
  }

  [[nodiscard]] std::vector<float> by(const net::Kernels& kernels) const {
    std::vector<float> sum(width), dots(rows.size()), added = matrix, floats(width);
    kernels.sum_rows(matrix.data(), width, rows, vector.data(), sum.data());
    kernels.dot_rows(matrix.data(), width, rows, vector.data(), dots.data());
    kernels.add_to_rows(added.data(), width, rows, vector.data());
    std::vector<std::int16_t> sums(width, 7);
    kernels.update_sums(fixed.data(), width, std::array{0U, 3U}, std::array{1U}, sums.data(), floats.data());
    std::vector<float> rectified = vector, listed(width);
    std::vector<ScaledRow> positive(width);
    positive.resize(kernels.rectify(rectified.data(), width, positive.data()));
    for (const ScaledRow& entry : positive) listed[entry.row] = entry.scale;
    std::vector<float> gradient = vector, mean(width, 0.5F), square(width, 0.25F), weights(width, 2);
    kernels.adam({0.1F, 0.9F}, width, gradient.data(), mean.data(), square.data(), weights.data());
    return joined({sum, dots, added, floats, rectified, listed, gradient, mean, square, weights});
  }

  [[nodiscard]] std::vector<float> plainly() const {
    using Adam = net::AdamStep;
    std::vector<float> sum = vector, dots(rows.size()), added = matrix, floats, rectified, mean, square,
                       weights;
    for (std::size_t column = 0; column < width; ++column) {
      const float x = vector[column];
      for (std::size_t index = 0; index < rows.size(); ++index) {
        const std::size_t at = rows[index].row * width + column;
        sum[column] += rows[index].scale * matrix[at];
        dots[index] += matrix[at] * x;
        added[at] += rows[index].scale * x;
      }
      floats.push_back(
          static_cast<float>(7 + fixed[column] + fixed[3 * width + column] - fixed[width + column]) /
          net::fixed_one);
      rectified.push_back(std::max(x, 0.0F));
      mean.push_back(std::lerp(x, 0.5F, Adam::momentum));
      square.push_back(std::lerp(x * x, 0.25F, Adam::memory));
      weights.push_back(2 * 0.9F - 0.1F * mean.back() / std::sqrt(square.back()));
    }
    return joined(
        {sum, dots, added, floats, rectified, rectified, std::vector<float>(width), mean, square, weights});
  }

  static std::vector<float> joined(const std::vector<std::vector<float>>& parts) {
    std::vector<float> all;
    for (const std::vector<float>& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
  }

  std::size_t width;
  Random random{width};
  std::vector<float> matrix = noise(4 * width, random);
  std::vector<float> vector = noise(width, random);
  std::vector<std::int16_t> fixed;
  std::vector<ScaledRow> rows = {{3, 0.3F}, {0, -1.7F}, {2, 1}, {3, 2.1F}};
};

TEST(Network, KernelsAgreeWithPlainCodeAndBitForBitWithEachOther) {
  for (const std::size_t width : {32, 64, 96, 128, 256}) {
    const KernelCase numbers(width);
    const std::vector<float> portable = numbers.by(net::available_kernels().back());
    EXPECT_THAT(portable, Pointwise(FloatNear(1e-4F), numbers.plainly())) << width;
    for (const net::Kernels& kernels : net::available_kernels())
      EXPECT_EQ(numbers.by(kernels), portable) << kernels.name << ' ' << width;
  }
}

TEST(Network, AFactsFeaturesAreFromTheViewersSide) {
  const Player player = bundled("tic_tac_toe");
  const std::vector<Term>& roles = player.game->traits().roles;
  const Term fact = player.parse("(piles " + player.text({roles[1]}) + " (at 6) 5)").front();
  net::Interface alike;
  alike.seats_are_alike = true;
  std::vector<std::string> names;
  for (const net::Feature& feature : net::FeatureNames(player.game->traits(), alike).of(fact, 1))
    names.push_back(fmt::format("{}*{}", feature.name, feature.amount));
  EXPECT_THAT(names,
              ElementsAre("(piles ?me (at 6) 5)*1", "(piles ? (at 6) 5)*1", "(piles ?me (at ?) 5)*1",
                          "(piles ?me (at 6) ?)*1", "(piles ?me (at ?) ?)*1", "(piles ?me (at 6) #)*5"));
  EXPECT_EQ(net::FeatureNames(player.game->traits(), alike).of(fact, 0).front().name,
            "(piles ?me+1 (at 6) 5)");
}

TEST(Network, ItsDesignComesFromTheRules) {
  const Player reversi = bundled("reversi", {{"size", "6"}});
  const net::Interface alike = Untrained(reversi).network.interface;
  EXPECT_TRUE(alike.seats_are_alike);
  EXPECT_THAT(alike.turn_facts, ElementsAre("(turn black)", "(turn white)"));
  EXPECT_THAT(alike.relations, testing::Contains("can_place/3"));
  // Each player has sides of its own to join.
  const Player hex = bundled("hex", {{"size", "4"}});
  EXPECT_FALSE(Untrained(hex).network.interface.seats_are_alike);
}

std::vector<const State*> states_of(const train::GameSample& sample, std::size_t count) {
  std::vector<const State*> states;
  for (const train::GameSample::Visit* visit : sample.spread(count)) states.push_back(&visit->state);
  return states;
}

TEST(Network, BothPlayersSeeTheGameFromOneSide) {
  const Player player = bundled("breakthrough", {{"width", "3"}, {"height", "5"}});
  Untrained made(player);
  made.add_noise();
  const auto encoding = std::make_shared<const net::Encoding>(
      *player.game, net::parse_network(net::bytes_of(made.network)).interface);
  net::NetworkEvaluator evaluator(
      *player.game, std::make_shared<const net::Model>(encoding, made.network.weights, net::Provenance()));
  const std::vector<std::vector<Term>> images = {
      player.parse(
          "(pawn 1 2 white) (pawn 3 1 white) (pawn 2 4 black) (turn white) (move 1 2 1 3) (move 3 1 2 2)"),
      player.parse(
          "(pawn 1 4 black) (pawn 3 5 black) (pawn 2 2 white) (turn black) (move 1 4 1 3) (move 3 5 2 4)")};
  std::array<std::vector<float>, 2> leads, logits;
  for (const Role role : {0, 1}) {
    std::vector<Term> facts = player.game->initial_state().facts();
    std::erase_if(facts, [&](Term fact) { return !player.text({fact}).starts_with("(phase"); });
    facts.insert(facts.end(), images[role].begin(), images[role].end() - 2);
    const State state(facts, player.game->traits().vocabulary.get());
    evaluator.predict(std::array{&state}, leads[role]);
    evaluator.find_logits(std::array{eval::Decision{state.view(), role, std::span(images[role]).last(2), {}}},
                          logits[role]);
  }
  EXPECT_NE(leads[0][0], leads[0][1]);
  EXPECT_THAT(leads[1], ElementsAre(leads[0][1], leads[0][0]));
  EXPECT_NE(logits[0][0], logits[0][1]);
  EXPECT_EQ(logits[1], logits[0]);
}

TEST(Network, EachStepOfATurnMayHaveItsOwnFact) {
  const Player player(
      R"((role a) (role b) (init (aims a)) (init (count 0)) (other a b) (other b a) (side l) (side r)
    (after 0 1) (after 1 2) (after 2 3) (after 3 4) (after 4 5) (after 5 6) (after 6 7) (after 7 8)
    (<= (moves ?p) (or (true (aims ?p)) (true (fires ?p))))
    (<= (legal ?p ?s) (moves ?p) (side ?s)) (<= (legal ?p wait) (role ?p) (not (moves ?p)))
    (<= (next (fires ?p)) (true (aims ?p))) (<= (next (aims ?q)) (true (fires ?p)) (other ?p ?q))
    (<= (next (count ?n)) (true (count ?m)) (after ?m ?n))
    (<= terminal (true (count 8))) (goal a 50) (goal b 50))");
  EXPECT_THAT(Untrained(player).network.interface.turn_facts,
              ElementsAre("(aims a) (fires a)", "(aims b) (fires b)"));
}

void expect_the_same_values_anyhow(const Player& player) {
  Untrained made(player);
  made.add_noise();
  const std::vector<const State*> states = states_of(made.sample, 600);
  std::vector<float> together, alone, singly, relational;
  net::NetworkEvaluator(*player.game, made.model()).predict(states, together);
  net::NetworkEvaluator backwards(*player.game, made.model());
  for (const State* state : std::views::reverse(states)) {
    backwards.predict(std::array{state}, alone);
    singly.insert(singly.begin(), alone.begin(), alone.end());
  }
  EXPECT_EQ(singly, together);
  EXPECT_GT(std::ranges::max(together) - std::ranges::min(together), 0.2);

  const Player twin(player.game->traits().program);
  const auto encoding = std::make_shared<const net::Encoding>(
      *twin.game, net::parse_network(net::bytes_of(made.network)).interface);
  net::NetworkEvaluator of_twin(
      *twin.game, std::make_shared<const net::Model>(encoding, made.network.weights, net::Provenance()));
  of_twin.predict(states, relational);
  EXPECT_THAT(relational, Pointwise(FloatNear(0.01F), together));

  std::vector<eval::Decision> decisions;
  for (const train::GameSample::Visit* visit : made.sample.spread(50)) {
    for (const Role role : train::choosing_players(*player.game, visit->position))
      decisions.push_back({visit->state.view(), role, visit->position.choices[role].moves, {}});
  }
  backwards.find_logits(decisions, together);
  of_twin.find_logits(decisions, relational);
  EXPECT_THAT(relational, Pointwise(FloatNear(0.1F), together));
}

TEST(Network, ValuesAndPolicyDependOnNeitherTheBatchNorTheEngine) {
  expect_the_same_values_anyhow(bundled("reversi", {{"size", "6"}}));
  expect_the_same_values_anyhow(bundled("hex", {{"size", "5"}}));
}

void expect_true_gradient(const Player& player) {
  Untrained made(player, 32);
  made.add_noise();
  Random random(3);
  std::vector<train::Example> examples;
  for (const train::GameSample::Visit* visit : made.sample.spread(4)) {
    train::Example& example = examples.emplace_back(
        train::Example{visit->state, noise(player.game->role_count(), random), 0, {}, {}});
    for (const Role role : train::choosing_players(*player.game, visit->position)) {
      example.chooser = role;
      example.moves = visit->position.choices[role].moves;
      example.odds.assign(example.moves.size(), 0);
      example.odds.front() = example.odds.back() = 0.5F;
      if (made.network.interface.has_secrets) example.logits = noise(example.moves.size(), random);
    }
  }
  std::vector<const train::Example*> batch;
  for (const train::Example& example : examples) batch.push_back(&example);
  net::Weights& weights = made.network.weights;
  train::Gradient gradient(*player.game, *made.encoding, weights);
  const double loss = gradient.add(weights, batch, 0.7F);
  const net::Weights slopes = gradient.slopes;

  int bends = 0;
  for (const auto tensor : net::Weights::tensors) {
    const net::Floats& claimed = (slopes.*tensor).values;
    std::vector<std::size_t> places = {
        static_cast<std::size_t>(std::ranges::max_element(claimed) - claimed.begin()),
        static_cast<std::size_t>(std::ranges::min_element(claimed) - claimed.begin())};
    EXPECT_GT(claimed[places[0]] - claimed[places[1]], 0.004);
    while (places.size() < 20) places.push_back(random.below(claimed.size()));
    for (const std::size_t place : places) {
      constexpr float step = 5e-4F;
      float& weight = (weights.*tensor).values[place];
      weight += step;
      const double above = gradient.add(weights, batch, 0.7F);
      weight -= 2 * step;
      const double below = gradient.add(weights, batch, 0.7F);
      weight += step;
      const double tolerance = 0.001 + 0.01 * std::abs(claimed[place]);
      const double rise = (above - loss) / step;
      const double fall = (loss - below) / step;
      // Where a ReLU bends within the step, the two sides disagree, and only one has the slope.
      if (std::abs(rise - fall) > 4 * tolerance) {
        ++bends;
        EXPECT_THAT(claimed[place],
                    testing::AnyOf(FloatNear(static_cast<float>(rise), static_cast<float>(4 * tolerance)),
                                   FloatNear(static_cast<float>(fall), static_cast<float>(4 * tolerance))));
      } else {
        EXPECT_NEAR((rise + fall) / 2, claimed[place], tolerance);
      }
    }
  }
  EXPECT_LT(bends, 5);
}

TEST(Network, GradientsAgreeWithFiniteDifferences) {
  const Player hex = bundled("hex", {{"size", "5"}});
  EXPECT_FALSE(Untrained(hex).network.interface.board.empty());
  expect_true_gradient(hex);
  const Player pig = bundled("pig", {{"target", "20"}});
  expect_true_gradient(pig);
  expect_true_gradient(bundled("phantom_tic_tac_toe"));
  expect_true_gradient(Player(hex.game->traits().program));
}

TEST(Network, AWiderOneInheritsTheSameValues) {
  const Player player = bundled("hex", {{"size", "4"}});
  Untrained narrow(player, 32);
  narrow.add_noise();
  Untrained wide(player, 128);
  train::inherit(wide.network.weights, wide.network.interface, narrow.network);
  std::vector<float> before, after;
  net::NetworkEvaluator(*player.game, narrow.model()).predict(states_of(narrow.sample, 20), before);
  net::NetworkEvaluator(*player.game, wide.model()).predict(states_of(narrow.sample, 20), after);
  EXPECT_EQ(after, before);
}

TEST(Network, ItsFileComesBackWholeOrIsRefusedWithTheCause) {
  const Player player = bundled("tic_tac_toe");
  Untrained made(player, 32);
  made.add_noise();
  const std::string bytes = net::bytes_of(made.network);
  TemporaryFolder folder;
  const std::shared_ptr<const net::Network> read = net::read_network(folder.write("whole", bytes));
  EXPECT_EQ(net::bytes_of(*read), bytes);
  EXPECT_NEAR(read->weights.hidden.values[5], made.network.weights.hidden.values[5], 1e-3);

  std::size_t files = 0;
  const auto refusal = [&](const std::string& damaged) {
    return thrown<InputError>(
        [&] { return net::read_network(folder.write(std::to_string(++files), damaged)); });
  };
  EXPECT_THAT(refusal(""), HasSubstr("it is empty"));
  EXPECT_THAT(refusal("(role red) (role blue)"), HasSubstr("not a safetensors file"));
  EXPECT_THAT(refusal(bytes.substr(0, 100)), HasSubstr("cut short within its header"));
  EXPECT_THAT(refusal(bytes.substr(0, bytes.size() - 1)), HasSubstr("cut short"));
  for (std::size_t place = 0; place < bytes.size(); place += place < 1500 ? 13 : 997) {
    std::string flipped = bytes;
    flipped[place] ^= 2;
    EXPECT_THAT(refusal(flipped), HasSubstr("cannot use")) << place;
  }
  net::Safetensors other = net::Safetensors::parse(bytes);
  other.metadata["version"] = "2";
  EXPECT_THAT(refusal(other.serialise()), HasSubstr("format version 2"));
  other.metadata.clear();
  EXPECT_THAT(refusal(other.serialise()), HasSubstr("no network of Ludex's"));
}

}  // namespace
}  // namespace ludex::test
