#include "search/regret/strategy_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <fstream>
#include <map>
#include <mutex>

#include "base/build.h"
#include "base/digest.h"
#include "base/write_file.h"
#include "gdl/program.h"
#include "search/field_reader.h"

namespace ludex::regret {
namespace {

namespace fs = std::filesystem;

constexpr FieldReader::Format strategy_format{"strategy", "a strategy", "solve --output", 1};

// In the order of their text, which does not depend on the engine.
std::string text_of_terms(std::span<const Term> terms, const TermStore& store) {
  std::vector<std::string> texts;
  for (const Term term : terms) texts.push_back(store.text(term));
  std::ranges::sort(texts);
  return fmt::format("{}", fmt::join(texts, " "));
}

// The facts of the state, or in a game that hides them, the role's move and percepts in each step.
std::string name_of_set(const GameTraits& game, std::span<const Observation> seen, const State* state) {
  if (!game.hidden_information) return text_of_terms(state->facts(), *game.terms);
  std::vector<std::string> steps;
  for (const Observation& step : seen) {
    steps.push_back(step.own_move == no_move ? "-" : game.terms->text(step.own_move));
    if (!step.percepts.empty()) steps.back() += " " + text_of_terms(step.percepts, *game.terms);
  }
  return fmt::format("{}", fmt::join(steps, " / "));
}

std::string line_of_set(StateMachine& machine, const GameGraph& graph, const GameGraph::Set& set,
                        const Profile& profile) {
  const Game& game = machine.game();
  Successor now{game.initial_state(), {}};
  std::vector<Observation> seen;
  for (const JointMove& moves : graph.path_to(set.node)) {
    now = machine.advance(now.state, moves, graph.hides ? Percepts::report : Percepts::skip);
    seen.push_back(observation_of(game.traits(), set.role, moves, now.percepts));
  }
  std::string line =
      fmt::format("set\t{}\t{}", game.role_name(set.role), name_of_set(game.traits(), seen, &now.state));
  for (std::size_t move = set.first; move < set.first + set.size; ++move)
    line += fmt::format("\t{}\t{:.9g}", game.terms().text(graph.moves[move]), profile[move]);
  return line;
}

}  // namespace

StoredStrategy::StoredStrategy(const fs::path& path) {
  constexpr double rounding = 1e-6;
  FieldReader file(path, strategy_format);
  Digest checksum;
  checksum.add(file.next_line());
  file.expect_keyword("game");
  file.expect_fields(3);
  fingerprint_ = file.number<std::uint64_t>(0, 0, ~std::uint64_t{0}, 16);
  settings_ = file.fields()[1];
  while (file.comes("set")) {
    checksum.add(file.next_line());
    const std::vector<std::string_view>& fields = file.fields();
    if (fields.size() < 4 || fields.size() % 2 != 0)
      file.fail("a set needs a role, a name, and a probability after each move");
    Digest key = Digest().add(fields[0]).add(fields[1]);
    std::vector<double> odds;
    double total = 0;
    for (std::size_t field = 2; field < fields.size(); field += 2) {
      key.add(fields[field]);
      total += odds.emplace_back(file.number(field + 1, 0.0, 1.0));
    }
    if (std::abs(total - 1) > rounding) file.fail(fmt::format("these probabilities add up to {:.7g}", total));
    for (double& probability : odds) probability /= total;
    if (!sets_.try_emplace(key.value(), std::move(odds)).second) file.fail("this set is listed twice");
  }
  file.next_line();
  file.expect_keyword("end");
  file.expect_fields(2);
  if (const auto count = file.number<std::size_t>(0, 0, ~std::size_t{0}); count != sets_.size())
    file.fail(fmt::format("it should have {} sets, but has {}", count, sets_.size()));
  if (file.fields()[1] != in_hex(checksum.value())) file.fail("the lines above do not match this checksum");
  file.expect_no_more();
}

std::shared_ptr<const StoredStrategy> StoredStrategy::open(const fs::path& path, const GameTraits& game) {
  using Stamp = std::pair<fs::file_time_type, std::uintmax_t>;
  static std::mutex reading;
  static std::map<fs::path, std::pair<Stamp, std::shared_ptr<const StoredStrategy>>> opened;
  const std::scoped_lock lock(reading);
  std::error_code ignored;  // Reading says what is wrong.
  const Stamp now(fs::last_write_time(path, ignored), fs::file_size(path, ignored));
  auto& [stamp, strategy] = opened[fs::absolute(path, ignored)];
  if (!strategy || stamp != now) strategy = std::make_shared<const StoredStrategy>(path);
  stamp = now;
  if (strategy->fingerprint_ == game.rules_fingerprint) return strategy;

  const std::string settings = gdl::settings_of(*game.program);
  const bool differs_in_settings =
      settings != strategy->settings_ && !settings.empty() && !strategy->settings_.empty();
  throw InputError(fmt::format(
      "{}:2: this strategy is for another game, or for other rules or parameters: {}", path.string(),
      differs_in_settings
          ? fmt::format("it was made with {}, and this game has {}", strategy->settings_, settings)
          : fmt::format("its fingerprint is {}, and this game's is {}", in_hex(strategy->fingerprint_),
                        in_hex(game.rules_fingerprint))));
}

std::vector<double> StoredStrategy::odds(const GameTraits& game, Role role, std::span<const Observation> seen,
                                         const Turn& turn) const {
  Digest key = Digest().add(game.terms->text(game.roles[role])).add(name_of_set(game, seen, turn.state));
  for (const Move move : turn.legal_moves) key.add(game.terms->text(move));
  const auto found = sets_.find(key.value());
  return found == sets_.end() ? std::vector<double>() : found->second;
}

void save_strategy(const Game& game, const GameGraph& graph, const Profile& profile, const fs::path& path) {
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  std::string text = strategy_format.first_line();
  Digest checksum;
  const auto add = [&](const std::string& line) {
    checksum.add(line);
    text += line + '\n';
  };
  add(fmt::format("game\t{}\t{}\t{}", in_hex(game.traits().rules_fingerprint),
                  gdl::settings_of(*game.traits().program), program_build()));
  for (const GameGraph::Set& set : graph.sets) add(line_of_set(*machine, graph, set, profile));
  text += fmt::format("end\t{}\t{}\n", graph.sets.size(), in_hex(checksum.value()));
  if (text.size() > FieldReader::most_bytes)
    throw LimitError(
        fmt::format("cannot write {}: a strategy of over 1 GiB could not be read", path.string()));
  replace_file(path, text);
}

bool is_a_strategy_file(const fs::path& path) {
  std::ifstream file(path);
  std::string program;
  std::string kind;
  return file >> program >> kind && program == "ludex" && kind == strategy_format.kind;
}

}  // namespace ludex::regret
