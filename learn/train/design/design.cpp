#include "learn/train/design/design.h"

#include <cmath>
#include <filesystem>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/assert.h"
#include "base/digest.h"
#include "gdl/program.h"
#include "learn/train/design/board_choice.h"
#include "learn/train/design/orientations.h"
#include "learn/train/design/relation_choice.h"
#include "learn/train/design/secrets.h"
#include "learn/train/design/views.h"

namespace ludex::train {
namespace {

// How the features of some terms are used, over cases such as states.
class FeatureCensus {
 public:
  FeatureCensus(const TermStore& terms, const net::FeatureNames& names) : terms_(terms), names_(names) {}

  // Its features are worth having even if the sample lacks them, since good play goes elsewhere.
  void add_possible(Term term, std::size_t shift) {
    if (term == no_term) return;
    for (const auto& [number, amount] : features_of(term, shift)) uses_[number].is_possible = true;
  }

  void add_case(std::span<const Term> terms, std::size_t shift, std::size_t game) {
    ++cases_;
    std::unordered_map<std::size_t, double> amounts;
    for (const Term term : terms) {
      for (const auto& [number, amount] : features_of(term, shift)) amounts[number] += amount;
    }
    for (const auto& [number, amount] : amounts) {
      Use& use = uses_[number];
      use.is_of_one_game = use.cases == 0 || (use.is_of_one_game && use.game == game);
      use.game = game;
      ++use.cases;
      use.sum += amount;
      use.squares += amount * amount;
    }
  }

  // The commonest first.
  [[nodiscard]] net::FeatureList useful(double least_share) const {
    std::vector<const Use*> uses;
    for (const Use& use : uses_) {
      const bool is_constant = use.cases == cases_ && use.sum * use.sum == use.squares * cases_;
      const bool is_common = use.cases >= std::max(3.0, least_share * cases_);
      if ((use.is_possible || is_common) && (use.is_exact || !is_constant)) uses.push_back(&use);
    }
    std::ranges::sort(uses, {}, [](const Use* use) {
      return std::tuple(-use->cases, !use->is_exact, std::string_view(use->name));
    });
    net::FeatureList list;
    std::unordered_set<std::uint64_t> extents;
    const std::unordered_set<Term> endless = endless_kinds();
    for (const Use* use : uses) {
      if (!extents.insert(use->extent).second) continue;
      if (endless.contains(use->kind) && !use->is_a_players_count) continue;
      const double size = use->cases > 0 ? std::sqrt(use->squares / use->cases) : use->largest;
      list.names.push_back(use->name);
      list.units.push_back(static_cast<float>(1 / std::max(size, 1.0)));
    }
    return list;
  }

 private:
  struct Use {
    std::string name;
    Term kind = no_term;
    bool is_a_players_count = false;
    double cases = 0;
    double sum = 0;
    double squares = 0;
    double largest = 0;
    std::uint64_t extent = 0;  // a hash of the terms that have it, so that two alike are kept as one
    std::size_t game = 0;      // the last that had it
    bool is_of_one_game = false;
    bool is_exact = false;
    bool is_possible = false;
  };
  using Amounts = std::vector<std::pair<std::size_t, double>>;

  // The functors whose terms keep being new, as numbered things do on a table without an edge, and would
  // drown the rest in noise. The share of cases whose terms only one game had estimates how many the next
  // game will bring (Good, 1953).
  [[nodiscard]] std::unordered_set<Term> endless_kinds() const {
    constexpr double most_novelty = 0.2;
    constexpr std::size_t fewest_terms = 100;
    struct Count {
      std::size_t terms = 0;
      double cases = 0, novel_cases = 0;
    };
    std::unordered_map<Term, Count> counts;
    for (const Use& use : uses_) {
      if (!use.is_exact || use.is_possible) continue;
      Count& count = counts[use.kind];
      ++count.terms;
      count.cases += use.cases;
      count.novel_cases += use.is_of_one_game ? use.cases : 0;
    }
    std::unordered_set<Term> kinds;
    for (const auto& [kind, count] : counts) {
      if (count.terms >= fewest_terms && count.novel_cases > most_novelty * count.cases) kinds.insert(kind);
    }
    return kinds;
  }

  const Amounts& features_of(Term term, std::size_t shift) {
    const auto [known, is_new] = of_terms_.try_emplace(shift << 32U | bits_of(term));
    if (!is_new) return known->second;
    const std::vector<net::Feature> features = names_.of(term, shift);
    for (const net::Feature& feature : features) {
      const auto [place, added] = numbers_.try_emplace(feature.name, uses_.size());
      if (added) uses_.push_back({feature.name, terms_.functor(term), feature.is_a_players_count});
      known->second.emplace_back(place->second, feature.amount);
    }
    if (std::exchange(uses_[known->second.front().first].is_exact, true)) return known->second;
    for (const auto& [number, amount] : known->second) {
      uses_[number].extent += Digest().add(features.front().name).value();
      if (amount != 1) uses_[number].extent += 1;
      uses_[number].largest = std::max(uses_[number].largest, std::abs(amount));
    }
    return known->second;
  }

  const TermStore& terms_;
  const net::FeatureNames& names_;
  std::vector<Use> uses_;
  std::unordered_map<std::string, std::size_t> numbers_;
  std::unordered_map<std::uint64_t, Amounts> of_terms_;
  double cases_ = 0;
};

net::FeatureList input_features(const Game& game, const GameSample& sample, const net::Interface& interface,
                                const net::Chains& chains) {
  const net::FeatureNames names(game.traits(), interface);
  FeatureCensus census(game.terms(), names);
  const Vocabulary* vocabulary = game.traits().vocabulary.get();
  const bool is_listed =
      vocabulary != nullptr && vocabulary->facts().terms().size() <= net::Encoding::most_listed;
  for (std::size_t shift = 0; is_listed && shift < interface.shifts(); ++shift) {
    for (const Term fact : vocabulary->facts().terms()) census.add_possible(fact, shift);
    for (const Term tuple : chains.tuples()) census.add_possible(tuple, shift);
  }
  net::TupleFinder finder(game.traits(), interface.relations);
  const net::Orienter orienter(game.traits(), interface);
  const auto states = static_cast<std::size_t>(std::clamp(150'000 / (sample.mean_facts + 1), 100.0, 2000.0));
  for (const GameSample::Visit* visit : sample.spread(states)) {
    const State state = orienter.turned(visit->state);
    std::vector<Term> terms = state.facts();
    finder.set_state(state);
    for (std::size_t relation = 0; relation < interface.relations.size(); ++relation)
      finder.find(relation, terms);
    for (const std::size_t tuple : chains.tuples_in(state.view())) terms.push_back(chains.tuples()[tuple]);
    census.add_case(terms, interface.shift_of(orienter.viewer_of(state.view())), visit->number);
  }
  // Among facts without bound, a rare one would only tell which game a state came from.
  return census.useful(is_listed ? 0 : 0.05);
}

net::FeatureList move_features(const Game& game, const GameSample& sample, const net::Interface& interface,
                               const net::Chains& chains) {
  constexpr std::size_t most_cases = 50'000;
  const net::FeatureNames names(game.traits(), interface);
  const std::vector<Role> players = game.traits().players();
  const Vocabulary* vocabulary = game.traits().vocabulary.get();
  FeatureCensus census(game.terms(), names);
  const net::Orienter orienter(game.traits(), interface);
  const auto shift_of = [&](Role role) {
    return interface.shift_of(std::ranges::find(players, role) - players.begin());
  };
  std::vector<std::size_t> cases(game.role_count());
  for (const GameSample::Visit* visit : sample.spread(2000)) {
    const std::size_t orientation = orienter.orientation_of(visit->state.view());
    for (const Role role : choosing_players(game, visit->position)) {
      const Role chooser = orienter.turned(orientation, role);
      if (cases[chooser] > most_cases) continue;
      for (const Move move : visit->position.choices[role].moves) {
        census.add_case(std::array{names.term_of_move(chooser, orienter.turned(orientation, role, move))},
                        shift_of(chooser), visit->number);
        ++cases[chooser];
      }
    }
  }
  for (const Role role : players) {
    for (const Term mark : chains.marks()) census.add_possible(mark, shift_of(role));
    if (cases[role] == 0 || vocabulary == nullptr ||
        vocabulary->moves(role).terms().size() > net::Encoding::most_listed)
      continue;
    for (const Move move : vocabulary->moves(role).terms()) {
      if (move != no_move) census.add_possible(names.term_of_move(role, move), shift_of(role));
    }
  }
  return census.useful(0.001);
}

// Keeps the first that fit, and returns their bytes.
std::size_t cut_to(net::FeatureList& list, std::size_t width, std::size_t most_bytes) {
  std::size_t bytes = 0;
  std::size_t kept = 0;
  for (; kept < list.names.size(); ++kept) {
    const std::size_t more = 2 * width + sizeof(float) + list.names[kept].size() + 2;
    if (bytes + more > most_bytes) break;
    bytes += more;
  }
  list.names.resize(kept);
  list.units.resize(kept);
  return bytes;
}

void fill_at_random(net::Tensor& tensor, double deviation, Random& random) {
  for (std::size_t index = 0; index < tensor.rows * tensor.width; ++index)
    tensor.values[index] = static_cast<float>((2 * random.fraction() - 1) * std::sqrt(3.0) * deviation);
}

std::size_t inherit_rows(net::Tensor& rows, const net::FeatureList& list, const net::Tensor& earlier_rows,
                         const net::FeatureList& earlier_list) {
  std::unordered_map<std::string_view, std::size_t> earlier;
  for (std::size_t row = 0; row < earlier_list.names.size(); ++row) earlier[earlier_list.names[row]] = row;
  std::size_t shared = 0;
  for (std::size_t row = 0; row < list.names.size(); ++row) {
    const auto found = earlier.find(list.names[row]);
    if (found == earlier.end()) continue;
    ++shared;
    const float scale = earlier_list.units[found->second] / list.units[row];
    for (std::size_t unit = 0; unit < earlier_rows.width; ++unit)
      rows.row(row)[unit] = earlier_rows.row(found->second)[unit] * scale;
  }
  return shared;
}

void confine_secrets(net::Weights& weights, const net::Interface& interface) {
  for (std::size_t row = 0; row < interface.secret_inputs.size(); ++row) {
    if (interface.secret_inputs[row] != 0) weights.confine_secret(row);
  }
  for (std::size_t row = 0; interface.has_secrets && row < weights.policy.rows; ++row)
    weights.confine_policy(row);
}

}  // namespace

std::shared_ptr<const net::Encoding> design_encoding(StateMachine& machine, const GameSample& sample,
                                                     std::size_t width) {
  const Game& game = machine.game();
  net::Interface interface;
  interface.players = game.traits().players().size();
  interface.seats_are_alike = seats_are_alike(machine, sample);
  interface.turn_facts = find_turn_facts(game, sample);
  interface.has_secrets = game.traits().hidden_information;
  if (!interface.has_secrets) interface.orientations = choose_orientations(game, sample, interface);
  if (!interface.orientations.empty()) interface.seats_are_alike = false;
  const ChosenRelations relations = choose_relations(game, sample, {game.traits(), interface});
  interface.relations = relations.names;
  interface.board = choose_board(game, sample);
  const net::Chains chains(game.traits(), interface.board);
  interface.inputs = input_features(game, sample, interface, chains);
  interface.moves = move_features(game, sample, interface, chains);

  std::size_t for_the_rest = 20'000 + bytes_in(interface.orientations);
  for (const std::string& sentence : interface.board) for_the_rest += sentence.size() + 1;
  const std::size_t for_heads =
      2 * interface.heads() * (width + interface.players + 1) * net::Weights::second_width;
  const std::size_t room = most_file_bytes - std::min(for_heads + for_the_rest, most_file_bytes / 2);
  net::FeatureList fewest_moves = interface.moves;
  const std::size_t for_inputs =
      cut_to(interface.inputs, width, room - cut_to(fewest_moves, width, room / 3));
  cut_to(interface.moves, width, room - for_inputs);
  if (interface.has_secrets) interface.secret_inputs = find_secret_inputs(game, sample, interface);
  return std::make_shared<const net::Encoding>(game, std::move(interface), relations.circuit);
}

net::Network untrained_network(const GameTraits& game, const net::Interface& interface, std::size_t width,
                               std::uint64_t seed) {
  net::Network network{interface, {interface, width}, {}};
  network.provenance.game = std::filesystem::path(game.program->source->name()).filename().string();
  network.provenance.fingerprint = game.fingerprint;
  net::Weights& weights = network.weights;
  Random random(seed);
  fill_at_random(weights.input, 0.02, random);
  std::ranges::fill(weights.input_bias.values, 0.05F);
  fill_at_random(weights.hidden, std::sqrt(2.0 / static_cast<double>(width)), random);
  std::ranges::fill(weights.hidden_bias.values, 0.1F);
  confine_secrets(weights, interface);
  // The values start at nothing, so that those of two players stay opposite if their goals are.
  return network;
}

std::size_t inherit(net::Weights& weights, const net::Interface& interface, const net::Network& earlier) {
  const net::Weights& old = earlier.weights;
  LUDEX_ASSERT(old.width() <= weights.width());
  const std::size_t shared =
      inherit_rows(weights.input, interface.inputs, old.input, earlier.interface.inputs) +
      inherit_rows(weights.policy, interface.moves, old.policy, earlier.interface.moves);
  std::copy_n(old.input_bias.row(0), old.width(), weights.input_bias.row(0));
  // New units have no say at first.
  std::ranges::fill(weights.hidden.values, 0);
  constexpr std::size_t second = net::Weights::second_width;
  for (std::size_t head = 0; head < interface.heads(); ++head) {
    const std::size_t from = head % earlier.interface.heads();
    std::copy_n(old.hidden.row(from * old.width()), old.width() * second,
                weights.hidden.row(head * weights.width()));
    std::copy_n(old.hidden_bias.row(from), second, weights.hidden_bias.row(head));
    for (std::size_t player = 0; player < interface.players; ++player) {
      const std::size_t like = std::min(player, earlier.interface.players - 1);
      std::copy_n(old.value.row(from * earlier.interface.players + like), second,
                  weights.value.row(head * interface.players + player));
      weights.value_bias.row(head)[player] = old.value_bias.row(from)[like];
    }
  }
  confine_secrets(weights, interface);
  return shared;
}

}  // namespace ludex::train
