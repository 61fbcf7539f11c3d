#include "learn/train/design/secrets.h"

#include <map>
#include <unordered_map>

#include "search/belief/belief.h"
#include "search/net/inputs/derived.h"
#include "search/net/inputs/features.h"
#include "search/setup_parts.h"

namespace ludex::train {
namespace {

// Features are judged by the family, since few games show most of them. That of (hand ?me+1 (card 3 ?)) is
// (hand ?me+1 (card * ?)).
std::string family_of(std::string_view feature, const std::vector<std::string>& players) {
  std::string family;
  for (std::size_t place = 0; place < feature.size();) {
    const std::size_t end =
        std::max(std::min(feature.find_first_of(" ()", place), feature.size()), place + 1);
    const std::string_view word = feature.substr(place, end - place);
    const bool is_argument = place > 0 && feature[place - 1] == ' ' && word != "(";
    const bool stays = word.starts_with('?') || word == "#" || std::ranges::count(players, word) > 0;
    family += is_argument && !stays ? "*" : word;
    place = end;
  }
  return family;
}

class SecretCensus {
 public:
  SecretCensus(const Game& game, const GameSample& sample, const net::Interface& interface)
      : game_(game),
        sample_(sample),
        interface_(interface),
        index_({game.traits(), interface}, interface.inputs),
        finder_(game.traits(), interface.relations) {
    std::vector<std::string> players;
    for (const Role role : game.traits().players()) players.push_back(game.role_name(role));
    std::map<std::string, std::size_t> numbers;
    for (const std::string& name : interface.inputs.names)
      family_.push_back(numbers.try_emplace(family_of(name, players), numbers.size()).first->second);
    doubt_.resize(numbers.size());
    spread_.resize(numbers.size());
  }

  // Returns at how many of the player's choices it had a belief to compare.
  std::size_t follow(std::size_t number, std::size_t viewer) {
    constexpr std::size_t particles = 32;
    constexpr std::uint64_t repairs = 8;
    const Role role = game_.traits().players()[viewer];
    const std::vector<GameSample::Visit>& line = sample_.games[number];
    const std::vector<GameSample::Visit>& other = sample_.games[(number + 1) % sample_.games.size()];
    belief::Belief belief(
        {game_, role, number, 1, own_part(setup_in(game_, line.front().state), game_, role)}, {particles, 0});
    Random random(number);
    std::size_t choices = 0;
    for (std::size_t step = 0; step < line.size() && !line[step].position.terminal; ++step) {
      if (step > 0)
        belief.observe(observation_of(game_.traits(), role, line[step - 1].moves, line[step].percepts));
      if (line[step].position.choices[role].moves.size() == 1) continue;
      if (!belief.catch_up({{}, repairs})) break;
      ++choices;
      const std::size_t shift = interface_.shift_of(viewer);
      const std::vector<float> truth = amounts_in(line[step].state, shift);
      add_distances(truth, amounts_in(resample(belief.particles(), 1, random)[0].now->state, shift), doubt_);
      add_distances(truth, amounts_in(other[std::min(step, other.size() - 1)].state, shift), spread_);
    }
    return choices;
  }

  // A family that a player nearly always knows, such as which cards are still in some hand, is worth its
  // small lapses. They are measured against how far it differs from game to game.
  [[nodiscard]] std::vector<std::uint8_t> secrets() const {
    constexpr double lapses = 0.12;
    std::vector<std::uint8_t> flags;
    for (const std::size_t family : family_)
      flags.push_back(doubt_[family] > lapses * spread_[family] ? 1 : 0);
    return flags;
  }

 private:
  std::vector<float> amounts_in(const State& state, std::size_t shift) {
    std::vector<Term> terms = state.facts();
    finder_.set_state(state);
    for (std::size_t relation = 0; relation < interface_.relations.size(); ++relation)
      finder_.find(relation, terms);
    std::vector<float> amounts(family_.size());
    for (const Term term : terms) {
      const auto [known, is_new] = features_.try_emplace(shift << 32U | bits_of(term));
      if (is_new) known->second = index_.of(term, shift);
      for (const net::ScaledRow& feature : known->second) amounts[feature.row] += feature.scale;
    }
    return amounts;
  }

  void add_distances(const std::vector<float>& one, const std::vector<float>& other,
                     std::vector<double>& sums) {
    for (std::size_t feature = 0; feature < family_.size(); ++feature)
      sums[family_[feature]] += std::abs(one[feature] - other[feature]);
  }

  const Game& game_;
  const GameSample& sample_;
  const net::Interface& interface_;
  net::FeatureIndex index_;
  net::TupleFinder finder_;
  std::unordered_map<std::uint64_t, std::vector<net::ScaledRow>> features_;
  std::vector<std::size_t> family_;  // of each feature
  // For each family, the summed distances from the truth to a particle, and to another game.
  std::vector<double> doubt_, spread_;
};

}  // namespace

std::vector<std::uint8_t> find_secret_inputs(const Game& game, const GameSample& sample,
                                             const net::Interface& interface) {
  constexpr std::size_t fewest_games = 2;
  constexpr std::size_t enough_choices = 60;
  SecretCensus census(game, sample, interface);
  for (std::size_t viewer = 0; viewer < interface.players; ++viewer) {
    std::size_t choices = 0;
    for (std::size_t number = 0;
         number < sample.games.size() && (number < fewest_games || choices < enough_choices); ++number)
      choices += census.follow((number + viewer * fewest_games) % sample.games.size(), viewer);
  }
  return census.secrets();
}

}  // namespace ludex::train
