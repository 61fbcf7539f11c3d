#include "learn/train/design/relation_choice.h"

#include <functional>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/digest.h"

namespace ludex::train {
namespace {

// The states in which a term held.
struct Occurrences {
  void add(std::size_t state) {
    hash += Digest().add(state).value();
    ++count;
  }

  std::uint64_t hash = 0;
  std::size_t count = 0;
};

struct RelationSample {
  // Returns false once it is clearly too large.
  bool add(const TermStore& terms, std::size_t state, const std::vector<Term>& found, double most_per_state) {
    std::set<std::vector<Term>> keys_here;
    for (const Term tuple : found) {
      tuples[tuple].add(state);
      const std::span<const Term> arguments = terms.arguments(tuple);
      is_function = is_function && !arguments.empty() && is_integer(arguments.back()) &&
                    keys_here.emplace(arguments.begin(), arguments.end() - 1).second;
      if (is_function) values.insert(arguments.back());
    }
    keys.merge(keys_here);
    total += found.size();
    return static_cast<double>(total) <= most_per_state * static_cast<double>(state + 4);
  }

  [[nodiscard]] bool is_number() const { return is_function && values.size() > 8; }
  [[nodiscard]] std::size_t size() const { return is_number() ? keys.size() : tuples.size(); }

  std::string name;
  std::unordered_map<Term, Occurrences> tuples = {};
  std::size_t total = 0;
  bool is_function = true;  // its last argument is a number that the others settle
  std::set<std::vector<Term>> keys = {};
  std::set<Term> values = {};
  bool is_too_large = false;
};

std::vector<RelationSample> sample_relations(const Game& game, std::span<const State> states,
                                             double most_per_state) {
  // The relational engine pays for each tuple, where a circuit has them almost for nothing.
  const std::size_t largest = game.circuit() != nullptr ? 320 : 16;
  const std::vector<std::string> names = net::derived_relations(*game.traits().program);
  std::vector<RelationSample> relations;
  for (const std::string& name : names) relations.push_back({name});
  net::TupleFinder finder(game.traits(), names);
  std::vector<Term> found;
  for (std::size_t state = 0; state < states.size(); ++state) {
    finder.set_state(states[state]);
    for (std::size_t index = 0; index < relations.size(); ++index) {
      RelationSample& relation = relations[index];
      if (relation.is_too_large) continue;
      found.clear();
      try {
        finder.find(index, found);
        relation.is_too_large =
            !relation.add(game.terms(), state, found, most_per_state) ||
            (relation.is_function ? relation.keys.size() : relation.tuples.size()) > largest;
      } catch (const InputError&) {
        relation.is_too_large = true;
      }
    }
  }
  std::erase_if(relations, [&](const RelationSample& relation) {
    return relation.is_too_large || relation.size() > largest;
  });
  std::ranges::stable_sort(relations, {}, &RelationSample::total);
  return relations;
}

std::vector<std::string> telling_relations(const std::vector<RelationSample>& relations,
                                           std::span<const State> states, double most_per_state) {
  constexpr std::size_t most_tuples = 768;
  Occurrences always;
  std::unordered_map<Term, Occurrences> facts;
  for (std::size_t state = 0; state < states.size(); ++state) {
    always.add(state);
    states[state].view().for_each_fact([&](Term fact) { facts[fact].add(state); });
  }
  std::unordered_set<std::uint64_t> known = {always.hash};
  for (const auto& [fact, occurrences] : facts) known.insert(occurrences.hash);

  std::vector<std::string> names;
  double room = most_per_state * static_cast<double>(states.size());
  std::size_t tuples = 0;
  for (const RelationSample& relation : relations) {
    std::size_t news = 0;
    for (const auto& [tuple, occurrences] : relation.tuples)
      news += known.contains(occurrences.hash) ? 0 : occurrences.count;
    if (news * 4 <= relation.total || static_cast<double>(relation.total) > room ||
        tuples + relation.size() > most_tuples)
      continue;
    room -= static_cast<double>(relation.total);
    tuples += relation.size();
    for (const auto& [tuple, occurrences] : relation.tuples) known.insert(occurrences.hash);
    names.push_back(relation.name);
  }
  std::ranges::sort(names);
  return names;
}

std::shared_ptr<const net::TupleCircuit> circuit_if_small(const Game& game,
                                                          const std::vector<std::string>& names) try {
  constexpr std::size_t most_tuples = 4096;
  auto circuit = std::make_shared<const net::TupleCircuit>(game, names);
  return circuit->tuples().size() <= most_tuples ? circuit : nullptr;
} catch (const InputError&) {
  return nullptr;
}

}  // namespace

ChosenRelations choose_relations(const Game& game, const GameSample& sample, const net::Orienter& orienter) {
  const double most_per_state = 16 + 1.25 * sample.mean_facts;
  std::vector<State> states;
  for (const GameSample::Visit* visit : sample.spread(256)) states.push_back(orienter.turned(visit->state));
  std::vector<RelationSample> relations = sample_relations(game, states, most_per_state);
  if (game.circuit() == nullptr) return {telling_relations(relations, states, most_per_state), nullptr};
  // A circuit has a signal for each value of a number, which would take longer than a single step does.
  for (const bool with_numbers : {true, false}) {
    if (with_numbers && game.has_cheap_single_steps()) continue;
    if (!with_numbers) std::erase_if(relations, std::mem_fn(&RelationSample::is_number));
    ChosenRelations chosen{telling_relations(relations, states, most_per_state), nullptr};
    if (!chosen.names.empty()) chosen.circuit = circuit_if_small(game, chosen.names);
    if (chosen.circuit) return chosen;
  }
  return {};
}

}  // namespace ludex::train
