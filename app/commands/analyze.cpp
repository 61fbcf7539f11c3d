#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "match/automatic_steps.h"
#include "match/moves_file.h"
#include "match/study/analysis.h"

namespace ludex::app {
namespace {

struct AnalyzeOptions {
  std::optional<std::string> moves_file;
  std::string agent = "auto";
  std::optional<std::string> role;
  TimeControl control;
  std::size_t threads = 1;
};

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json move_to_json(Move move, const Game& game) {
  return move == no_move ? Json() : Json(game.terms().text(move));
}

// The chosen move first, then the best.
std::vector<SearchReport::OfMove> ranked_moves(const Analysis& analysis) {
  std::vector<SearchReport::OfMove> moves = analysis.report.moves;
  std::erase_if(moves, [](const SearchReport::OfMove& entry) { return entry.move == no_move; });
  std::ranges::stable_sort(moves, std::greater(), [&](const SearchReport::OfMove& entry) {
    return std::tuple(entry.move == analysis.move, entry.value, entry.visits);
  });
  return moves;
}

std::vector<std::string> main_line(const SearchReport& report, const Game& game) {
  std::vector<std::string> steps;
  steps.reserve(report.main_line.size());
  for (const JointMove& step : report.main_line) {
    if (!is_automatic(*game.traits().program, step)) steps.push_back(format_step(step, game.terms()));
  }
  return steps;
}

Json analysis_to_json(const Game& game, const AnalysisPlan& plan, const Analysis& analysis) {
  const SearchReport& report = analysis.report;
  Json moves = Json::array();
  for (const SearchReport::OfMove& entry : ranked_moves(analysis)) {
    moves.push_back({{"move", move_to_json(entry.move, game)},
                     {"value", or_null(entry.value)},
                     {"visits", entry.visits},
                     {"proved", entry.proved}});
    if (entry.probability) moves.back()["probability"] = *entry.probability;
  }
  return {{"move", move_to_json(analysis.move, game)},
          {"value", or_null(report.value)},
          {"solved", report.solved},
          {"nodes", report.nodes},
          {"playouts", report.playouts},
          {"depth", report.depth},
          {"role", game.role_name(analysis.role)},
          {"terminal", analysis.over},
          {"moves", moves},
          {"main_line", main_line(report, game)},
          {"note", report.note},
          {"seconds", analysis.elapsed.count()},
          {"agent", plan.agent.text()},
          {"engine", game.engine()},
          {"seed", plan.seed}};
}

void print_moves(const Game& game, const Analysis& analysis, std::ostream& out) {
  const std::vector<SearchReport::OfMove> moves = ranked_moves(analysis);
  if (moves.empty()) return;
  out << fmt::format("\n{:>6} {:>11}  move\n", "value", "visits");
  for (const SearchReport::OfMove& entry : moves) {
    out << fmt::format("{:>6} {:11}  {}{}{}\n", entry.value ? fmt::format("{:.1f}", *entry.value) : "?",
                       entry.visits, game.terms().text(entry.move), entry.proved ? "  proved" : "",
                       entry.probability ? fmt::format("  played {:.1f}%", 100 * *entry.probability) : "");
  }
}

void print_analyze_as_text(const Game& game, const AnalysisPlan& plan, const Analysis& analysis,
                           std::ostream& out) {
  const SearchReport& report = analysis.report;
  const std::string role = game.role_name(analysis.role);
  if (analysis.over) {
    out << fmt::format("The game is over, and {} has goal {}.\n", role, report.value.value_or(0));
    return;
  }
  out << (analysis.move == no_move ? role + " does not act"
                                   : fmt::format("{} plays {}", role, game.terms().text(analysis.move)));
  if (report.value)
    out << fmt::format(", value {:.1f} ({})", *report.value, report.solved ? "proved" : "estimated");
  out << fmt::format("\n{}: {} nodes, {} playouts, depth {}, {:.2f} s, seed {}\n", plan.agent.text(),
                     report.nodes, report.playouts, report.depth, analysis.elapsed.count(), plan.seed);
  if (!report.note.empty()) out << report.note << '\n';
  print_moves(game, analysis, out);
  if (!report.main_line.empty())
    out << fmt::format("\nmain line: {}\n", fmt::join(main_line(report, game), " "));
}

void run_analyze(const CommonOptions& common, const AnalyzeOptions& options, Console& console) {
  AnalysisPlan plan{AgentSpec(options.agent), options.role, options.control, options.threads,
                    seed_for(common)};
  const gdl::Source moves = options.moves_file ? gdl::Source::read(*options.moves_file) : gdl::Source("", "");
  const OpenGame opened = open_game(common, console, moves);
  plan.setups = opened.setups;
  const Analysis analysis = analyse(*opened.game, moves, plan);
  if (!common.json) return print_analyze_as_text(*opened.game, plan, analysis, console.out);
  Json result = analysis_to_json(*opened.game, plan, analysis);
  if (opened.other_rules) result["other_rules"] = true;
  print_json(result, console.out);
}

}  // namespace

void define_analyze(Command& command) {
  auto& options = command.keep<AnalyzeOptions>();
  command.describe("Show what an agent thinks of a position", "connect_four match-0001.moves --time 2s");
  command.add_game();
  command.add_text("MOVES", "", options.moves_file, "The match so far; leave it out for the initial state");
  command.add_text("--agent", "AGENT", options.agent, "The agent (default auto)");
  command.add_text("--role", "R", options.role, "Whose move and value to show; by default the role to move");
  command.add_time_control(options.control, "1s");
  command.add_count("--threads", options.threads, 1, Command::most_threads, "Threads (default 1)");
  command.add_engine_options();
  command.add_state_file();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_analyze(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
