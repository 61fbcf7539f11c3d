#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands.h"
#include "app/commands/lab/stored_rules.h"
#include "app/open_game.h"
#include "base/json.h"
#include "interpreter/queries/advisor.h"
#include "match/moves_file.h"
#include "match/record_header.h"
#include "tournament/store/store.h"

namespace ludex::app {
namespace {

std::vector<std::string> sorted_texts(const std::vector<Term>& terms, const Game& game) {
  std::vector<std::string> texts;
  texts.reserve(terms.size());
  for (const Term term : terms) texts.push_back(game.terms().text(term));
  std::ranges::sort(texts);
  return texts;
}

Json weights_to_json(const std::vector<Move>& moves, const std::vector<std::uint32_t>& weights,
                     const Game& game) {
  Json by_move = Json::object();
  for (std::size_t move = 0; move < moves.size(); ++move)
    by_move[game.terms().text(moves[move])] = weights[move];
  return by_move;
}

Json to_json(const ReplayStep& step, const Game& game) {
  Json line = {{"step", step.number},
               {"state", sorted_texts(step.state.facts(), game)},
               {"terminal", step.position.terminal}};
  Json& by_role = line[step.position.terminal ? "goals" : "legal"] = Json::object();
  for (Role role = 0; role < game.role_count(); ++role) {
    if (step.position.terminal) {
      if (step.position.goals[role] != no_goal) by_role[game.role_name(role)] = step.position.goals[role];
    } else if (step.position.choices[role].moves.front() != no_move) {
      by_role[game.role_name(role)] = sorted_texts(step.position.choices[role].moves, game);
    }
  }
  for (Role role = 0; role < step.position.choices.size(); ++role) {
    const Choices& choices = step.position.choices[role];
    if (!choices.weights.empty())
      line["weights"][game.role_name(role)] = weights_to_json(choices.moves, choices.weights, game);
  }
  for (Role role = 0; role < step.position.scores.size(); ++role) {
    if (const auto score = step.position.scores[role]) line["scores"][game.role_name(role)] = *score;
  }
  if (step.moves == nullptr) return line;

  line["move"] = Json::array();
  for (const Move move : *step.moves) {
    if (move != no_move) line["move"].push_back(game.terms().text(move));
  }
  const bool has_percepts =
      game.traits().hidden_information || game.traits().program->defines(gdl::keyword::sees);
  for (Role role = 0; role < game.role_count() && has_percepts; ++role) {
    if (!game.is_chance(role))
      line["sees"][game.role_name(role)] = sorted_texts(step.successor->percepts[role], game);
  }
  return line;
}

void add_advice(const ReplayStep& step, StateMachine& machine, Advisor& advisor, Json& line) {
  const Game& game = machine.game();
  if (step.number == 0) line["display"] = sorted_texts(advisor.display(), game);
  for (Role role = 0; role < game.role_count(); ++role) {
    if (game.is_chance(role)) continue;
    if (const auto value = advisor.heuristic(step.state, role))
      line["heuristic"][game.role_name(role)] = *value;
    if (step.position.terminal || step.position.choices[role].moves.front() == no_move) continue;
    const std::vector<Move>& moves = step.position.choices[role].moves;
    line["playout_weights"][game.role_name(role)] =
        weights_to_json(moves, machine.advised_odds(step.state, role, moves), game);
  }
}

std::string as_words(const Json& value) {
  return value.is_array() ? fmt::to_string(fmt::join(value.get<std::vector<std::string>>(), " "))
                          : value.dump();
}

void print_replay_as_text(const Json& line, std::ostream& out) {
  out << "step " << line["step"] << (line["terminal"] == true ? ", game over\n" : "\n");
  for (const auto& [field, value] : line.items()) {
    if (value.is_array()) out << fmt::format("  {}: {}\n", field, as_words(value));
    if (!value.is_object()) continue;
    for (const auto& [role, of_role] : value.items())
      out << fmt::format("  {} ({}): {}\n", field, role, as_words(of_role));
  }
}

// What a saved match says of how to load the rules.
auto loading_of(const gdl::Source& match) {
  const RecordHeader header(match);
  return std::pair(header.parameters,
                   header.state ? std::optional<std::string>(header.state->text()) : std::nullopt);
}

struct ReplayOptions {
  std::vector<std::string> matches;
  std::optional<std::string> rules;
  bool with_advice = false;
};

// Saved matches that are all loaded alike.
void replay_all(std::span<const gdl::Source> matches, const CommonOptions& common, bool with_advice,
                bool with_names, Console& console, std::optional<std::uint64_t> only_step = std::nullopt) {
  const OpenGame opened = open_game(common, console, matches.front());
  const std::unique_ptr<StateMachine> machine = opened.game->make_machine();
  std::optional<Advisor> advisor;
  if (with_advice) advisor.emplace(opened.program);
  bool other_rules = opened.other_rules;
  const auto print = [&](const ReplayStep& step) {
    if (only_step.value_or(step.number) != step.number) return;
    Json line = to_json(step, *opened.game);
    if (advisor) add_advice(step, *machine, *advisor, line);
    if (other_rules) line["other_rules"] = true;
    (common.json ? print_json : print_replay_as_text)(line, console.out);
  };
  for (const gdl::Source& match : matches) {
    if (&match != &matches.front()) other_rules = note_other_rules(match, *opened.game, console);
    if (with_names) console.out << match.name() << '\n';
    replay(*machine, match, print, opened.setups);
  }
}

void replay_stored(CommonOptions common, const ReplayOptions& options, Console& console) {
  const std::filesystem::path database = common.game;
  const tournament::Store store(database, std::nullopt);
  for (const std::string& text : options.matches) {
    const auto id = tournament::RowId::read(text);
    const tournament::StoredRecord record = store.record(id);
    const gdl::Source moves(id.text(), record.moves);
    if (record.moves.empty())
      throw InputError(fmt::format(
          "{} has no moves, since its process was lost; `ludex tournament --rerun` plays it again",
          id.text()));
    if (const std::size_t steps = gdl::parse_kif_data(moves).size(); id.step > steps)
      throw InputError(
          fmt::format("there is no step {}, since that match ends at step {}", id.text(), steps));
    try {
      common.game = options.rules ? *options.rules : rules_of(record.game, database);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}; give their file with --rules", error.what()));
    }
    replay_all({&moves, 1}, common, options.with_advice, !common.json && options.matches.size() > 1, console,
               id.step);
  }
}

void run_replay(const CommonOptions& common, const ReplayOptions& options, Console& console) {
  if (tournament::is_database(common.game)) return replay_stored(common, options, console);
  if (options.rules) throw UsageError("--rules goes with a tournament's database");
  std::vector<gdl::Source> matches;
  matches.reserve(options.matches.size());
  for (const std::string& file : options.matches) matches.push_back(gdl::Source::read(file));
  for (auto first = matches.begin(); first != matches.end();) {
    const auto loading = loading_of(*first);
    const auto last = std::find_if(first, matches.end(),
                                   [&](const gdl::Source& match) { return loading_of(match) != loading; });
    replay_all({first, last}, common, options.with_advice, !common.json && matches.size() > 1, console);
    first = last;
  }
}

}  // namespace

void define_replay(Command& command) {
  auto& options = command.keep<ReplayOptions>();
  command.describe("Show every state of saved matches", "tic_tac_toe match-0001.moves");
  command.add_game();
  command.add_texts(
      "MOVES", "", options.matches,
      "Files with a line for each step; or, if GAME is a tournament's database, ids such as p1m0");
  command.add_text("--rules", "GAME", options.rules,
                   "With a database, the rules to use in place of those that it names");
  command.add_engine_options();
  command.add_state_file();
  command.add_flag("--advice", options.with_advice,
                   "Show the rule file's heuristic, playout weights and layout too");
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_replay(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
