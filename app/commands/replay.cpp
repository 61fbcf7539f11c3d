#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "interpreter/queries/advisor.h"
#include "match/moves_file.h"
#include "match/record_header.h"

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

// Saved matches that are all loaded alike.
void replay_all(std::span<const gdl::Source> matches, const CommonOptions& common, bool with_advice,
                bool with_names, Console& console) {
  const OpenGame opened = open_game(common, console, matches.front());
  const std::unique_ptr<StateMachine> machine = opened.game->make_machine();
  std::optional<Advisor> advisor;
  if (with_advice) advisor.emplace(opened.program);
  bool other_rules = opened.other_rules;
  const auto print = [&](const ReplayStep& step) {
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

void run_replay(const CommonOptions& common, const std::vector<std::string>& moves_files, bool with_advice,
                Console& console) {
  std::vector<gdl::Source> matches;
  matches.reserve(moves_files.size());
  for (const std::string& file : moves_files) matches.push_back(gdl::Source::read(file));
  for (auto first = matches.begin(); first != matches.end();) {
    const auto loading = loading_of(*first);
    const auto last = std::find_if(first, matches.end(),
                                   [&](const gdl::Source& match) { return loading_of(match) != loading; });
    replay_all({first, last}, common, with_advice, !common.json && matches.size() > 1, console);
    first = last;
  }
}

}  // namespace

void define_replay(Command& command) {
  auto& moves_files = command.keep<std::vector<std::string>>();
  auto& with_advice = command.keep<bool>();
  command.describe("Show every state of saved matches", "tic_tac_toe match-0001.moves");
  command.add_game();
  command.add_texts("MOVES", "", moves_files, "Files with a line for each step, such as ((mark 1 1) noop)");
  command.add_engine_options();
  command.add_state_file();
  command.add_flag("--advice", with_advice, "Show the rule file's heuristic, playout weights and layout too");
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_replay(common, moves_files, with_advice, console);
    return done;
  });
}

}  // namespace ludex::app
