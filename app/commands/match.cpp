#include <fmt/format.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "match/series.h"
#include "protocols/ggp/remote/remote_agent.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

struct MatchArguments {
  std::vector<std::string> agents;
  std::uint64_t games = 1;
  TimeControl control;
  std::size_t threads = 1;
  std::optional<std::string> record_folder;
  bool ggp_json = false;
};

void print_match_as_json(const Game& game, const SeriesPlan& plan, const std::vector<Standing>& standings,
                         std::ostream& out) {
  Json agents = Json::array();
  for (std::size_t agent = 0; agent < standings.size(); ++agent) {
    const Standing& standing = standings[agent];
    agents.push_back({{"name", plan.agents[agent].text()},
                      {"mean_goal", standing.mean_goal()},
                      {"wins", standing.wins},
                      {"draws", standing.draws},
                      {"losses", standing.losses},
                      {"substituted", standing.substituted}});
    if (game.traits().keeps_score) agents.back()["mean_score"] = standing.mean_score();
    if (standing.consistency.decisions == 0) continue;
    agents.back()["decisions"] = standing.consistency.decisions;
    agents.back()["consistent_decisions"] = standing.consistency.consistent;
  }
  print_json({{"agents", agents},
              {"games", plan.games},
              {"engine", game.engine()},
              {"isa", game.instruction_set()},
              {"seed", plan.seed}},
             out);
}

void print_match_as_text(const Game& game, const SeriesPlan& plan, const std::vector<Standing>& standings,
                         std::ostream& out) {
  std::size_t width = std::string_view("agent").size();
  for (const AgentSpec& agent : plan.agents) width = std::max(width, agent.text().size());
  out << fmt::format("{} game{} on the {}, seed {}\n", plan.games, plan.games == 1 ? "" : "s",
                     describe_engine(game), plan.seed)
      << fmt::format("{:<{}}  mean goal    wins   draws  losses{}\n", "agent", width,
                     game.traits().keeps_score ? "  mean score" : "");
  for (std::size_t agent = 0; agent < standings.size(); ++agent) {
    const Standing& standing = standings[agent];
    out << fmt::format("{:<{}}  {:9.1f} {:7} {:7} {:7}{}\n", plan.agents[agent].text(), width,
                       standing.mean_goal(), standing.wins, standing.draws, standing.losses,
                       game.traits().keeps_score ? fmt::format("{:12.2f}", standing.mean_score()) : "");
  }
  for (std::size_t agent = 0; agent < standings.size(); ++agent) {
    if (const auto [decisions, consistent] = standings[agent].consistency; decisions > 0) {
      out << fmt::format("{} had a consistent world at {} of {} decisions\n", plan.agents[agent].text(),
                         consistent, decisions);
    }
    const std::uint64_t count = standings[agent].substituted;
    if (count == 0) continue;
    out << fmt::format("{} missed {} move{}, which the referee made at random\n", plan.agents[agent].text(),
                       count, count == 1 ? "" : "s");
  }
}

ExtraRecords ggp_records(const Game& game, const SeriesPlan& plan) {
  return [&plan, wording = ggp::publish(*game.traits().program).wording](
             StateMachine& machine, std::uint64_t number, const std::vector<std::string>& players,
             const MatchRecord& record) {
    ggp::MatchHeading heading = ggp::heading_for(plan.agents, plan.control);
    heading.id =
        fmt::format("ludex.{}.{}", std::chrono::system_clock::to_time_t(record.times.front()), number + 1);
    heading.players = players;
    return RecordExtras{.files = {{".json", ggp::base_record(machine, wording, heading, record)}}};
  };
}

void run_match(const CommonOptions& common, const MatchArguments& options, Console& console) {
  SeriesPlan plan{
      {}, options.games, options.control, options.threads, seed_for(common), options.record_folder};
  if (options.ggp_json && !options.record_folder) throw UsageError("--ggp-json needs --record");
  for (const std::string& agent : options.agents) plan.agents.emplace_back(agent);

  const OpenGame opened = open_game(common, console);
  const std::shared_ptr<const Game>& game = opened.game;
  plan.setups = opened.setups;
  if (options.ggp_json) plan.extra_records = ggp_records(*game, plan);
  const std::vector<Standing> standings =
      play_series(*game, plan, ProgressBar(console, "playing").callback());
  (common.json ? print_match_as_json : print_match_as_text)(*game, plan, standings, console.out);
}

}  // namespace

void define_match(Command& command) {
  auto& options = command.keep<MatchArguments>();
  command.describe("Play agents against each other, rotating the seats",
                   "connect_four mcts:c=0.5 flat --games 10 --time 100ms");
  command.add_game();
  command.add_texts("AGENT", "", options.agents, "One for each role but random; `ludex agents` lists them");
  command.add_count("--games", options.games, 1, Command::very_many, "Games to play (default 1)");
  command.add_time_control(options.control, "100ms");
  command.add_count("--threads", options.threads, 1, Command::most_threads,
                    "Threads for each agent (default 1)");
  command.add_text("--record", "FOLDER", options.record_folder, "Save each match in this folder");
  command.add_flag("--ggp-json", options.ggp_json, "Save each match in ggp-base's JSON form too");
  command.add_engine_options();
  command.add_state_file();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_match(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
