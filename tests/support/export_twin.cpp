#include "tests/support/export_twin.h"

#include <fmt/format.h>

#include <cctype>
#include <numeric>
#include <set>

namespace ludex::test {
namespace {

std::shared_ptr<const gdl::Program> read_back(const Exported& exported) {
  if (exported.diagnostics.has_errors())
    throw std::runtime_error(exported.diagnostics.all().begin()->message);
  const gdl::Checked checked = gdl::check_rules({"export.kif", exported.kif});
  if (checked.diagnostics.all().empty()) return checked.program;
  throw std::runtime_error(render(*checked.diagnostics.all().begin(), *checked.source));
}

void require(bool condition, const char* difference) {
  if (!condition) throw std::runtime_error(difference);
}

// Steps like an odometer, and returns false when it has gone round.
template <class Options>
bool next_combination(std::vector<std::size_t>& picks, const Options& options) {
  for (std::size_t role = 0; role < picks.size(); ++role) {
    if (++picks[role] < options[role].size()) return true;
    picks[role] = 0;
  }
  return false;
}

}  // namespace

ExportTwin::ExportTwin(const std::shared_ptr<const gdl::Program>& program, const ExportLimits& limits)
    : exported(export_kif(*program, limits)),
      original(program),
      read_back_(read_back(exported)),
      twin(read_back_),
      declarations_(read_back_) {
  const GameTraits& wanted = original.game->traits();
  const GameTraits& found = twin.game->traits();
  require(translate(wanted.roles) == found.roles && wanted.chance == found.chance, "the roles differ");
  require(wanted.hidden_information == found.hidden_information, "only one of the games hides information");
  require(translate(wanted.initial_state) == found.initial_state, "the initial states differ");
}

Term ExportTwin::translate(Term term) {
  if (const auto known = translations_.find(term); known != translations_.end()) return known->second;
  TermStore& to = twin.game->terms();
  if (term == no_move) return to.symbol(exported.idle_move);
  const TermStore& from = original.game->terms();
  const std::vector<Term> arguments = translate({from.arguments(term).begin(), from.arguments(term).end()});
  const std::string own_name = from.text(from.functor(term));
  std::string name = own_name;
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  for (const Exported::Renaming& renaming : exported.renamed) {
    if (renaming.from == own_name && renaming.arity == arguments.size()) name = renaming.to;
  }
  return translations_[term] = to.compound(to.symbol(name), arguments);
}

std::vector<Term> ExportTwin::translate(const std::vector<Term>& terms) {
  std::vector<Term> translated;
  for (const Term term : terms) translated.push_back(translate(term));
  return translated;
}

std::vector<std::pair<Move, Move>> ExportTwin::compare_choices(Role role, const Choices& wanted,
                                                               const Choices& found) {
  std::map<Move, Move> originals;
  std::map<Move, std::uint64_t> weights;
  std::uint64_t total_weight = 0;
  for (std::size_t index = 0; index < wanted.moves.size(); ++index) {
    originals[translate(wanted.moves[index])] = wanted.moves[index];
    total_weight += weights[wanted.moves[index]] = wanted.weights.empty() ? 1 : wanted.weights[index];
  }
  const TermStore& terms = twin.game->terms();
  std::vector<std::pair<Move, Move>> options;
  std::map<Move, std::uint64_t> copies;
  for (const Move move : found.moves) {
    require(!declarations_.omits_move(role, move), "input lacks a legal move");
    const bool is_copy =
        twin.game->is_chance(role) && terms.text(terms.functor(move)) == exported.copy_function;
    const auto meant = originals.find(is_copy ? terms.arguments(move).front() : move);
    require(meant != originals.end(), "the export allows a move that the original does not");
    options.emplace_back(move, meant->second);
    ++copies[meant->second];
  }
  for (const auto& [move, weight] : weights)
    require(weight * found.moves.size() == copies[move] * total_weight,
            "a move is missing, or has other odds");
  return options;
}

ExportTwin::Options ExportTwin::compare_state(const State& state) try {
  const State same_state = translate(state);
  for (const Term fact : same_state.facts()) require(!declarations_.omits_fact(fact), "base lacks a fluent");
  const StateInfo wanted = original.machine->inspect(state);
  const StateInfo found = twin.machine->inspect(same_state);
  require(wanted.terminal == found.terminal, "only one of the games is over");
  for (Role role = 0; role < wanted.goals.size(); ++role)
    require(found.goals[role] == std::max(wanted.goals[role], 0), "the goals differ");
  Options options;
  for (Role role = 0; role < wanted.choices.size(); ++role)
    options.push_back(compare_choices(role, wanted.choices[role], found.choices[role]));
  return options;
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("{} in the state {}", error.what(), original.facts(state)));
}

std::optional<State> ExportTwin::compare_step(const State& state, const Options& options,
                                              const std::vector<std::size_t>& picks) {
  JointMove moves;
  JointMove twin_moves;
  for (Role role = 0; role < picks.size(); ++role) {
    twin_moves.push_back(options[role][picks[role]].first);
    moves.push_back(options[role][picks[role]].second);
  }
  Successor wanted;
  try {
    wanted = original.machine->advance(state, moves, Percepts::report);
  } catch (const RuleFault&) {
    return std::nullopt;
  }
  const Successor found = twin.machine->advance(translate(state), twin_moves, Percepts::report);
  bool same = translate(wanted.state) == found.state;
  for (Role role = 0; role < picks.size() && original.game->traits().hidden_information; ++role)
    same = same && State(translate(wanted.percepts[role])) == State(found.percepts[role]);
  if (same) return std::move(wanted.state);
  throw std::runtime_error(fmt::format("the next states or the percepts differ after {} in the state {}",
                                       twin.text(twin_moves), original.facts(state)));
}

std::size_t ExportTwin::compare_everywhere() {
  std::vector<State> waiting = {original.game->initial_state()};
  std::set<std::vector<Term>> seen = {waiting.front().facts()};
  while (!waiting.empty()) {
    const State state = std::move(waiting.back());
    waiting.pop_back();
    const Options options = compare_state(state);
    std::vector<std::size_t> picks(options.size());
    for (bool more = !options.empty(); more; more = next_combination(picks, options)) {
      std::optional<State> next = compare_step(state, options, picks);
      if (next && seen.insert(next->facts()).second) waiting.push_back(std::move(*next));
    }
  }
  return seen.size();
}

std::size_t ExportTwin::compare_random_matches(int matches, Random& random) {
  std::size_t states = 0;
  for (int match = 0; match < matches; ++match) {
    for (std::optional<State> state = original.game->initial_state(); state;) {
      const Options options = compare_state(*state);
      ++states;
      if (options.empty()) break;
      std::vector<std::size_t> picks;
      for (const auto& moves : options) picks.push_back(random.below(moves.size()));
      state = compare_step(*state, options, picks);
    }
  }
  return states;
}

}  // namespace ludex::test
