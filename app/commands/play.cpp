#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/fresh_seed.h"
#include "base/spelling.h"
#include "match/seats.h"
#include "search/auto/levels.h"
#include "ui/terminal/session.h"

namespace ludex::app {
namespace {

struct PlayOptions {
  std::vector<std::string> players;
  std::vector<std::string> roles;
  std::string agent = "auto";
  std::string level;
  std::optional<std::string> resume_file;
  std::optional<std::string> save_file;
  TimeControl control;
  std::size_t threads = 1;
};

// None for a person.
std::optional<AgentSpec> player_from(const std::string& text) {
  if (lower_case(text) == "human") return std::nullopt;
  return AgentSpec(text);
}

void set_level(std::vector<std::optional<AgentSpec>>& players, const std::string& level) {
  for (std::optional<AgentSpec>& player : players) {
    if (!player) continue;
    if (!player->options().has("level"))
      throw UsageError(fmt::format("--level is for auto, and {} has no levels", player->text()));
    player = AgentSpec(player->text() + (player->text().find(':') == std::string::npos ? ':' : ',') +
                       "level=" + level);
  }
}

std::map<Role, AgentSpec> seat_agents(const Game& game, const PlayOptions& options) {
  std::vector<Role> open = game.traits().players();
  if (open.empty()) throw InputError("this game has no role but random, so nobody can play it");
  for (const std::string& name : options.roles) std::erase(open, player_named(game.traits(), name));
  if (options.players.size() > open.size()) {
    std::vector<std::string> names;
    for (const Role role : open) names.push_back(game.role_name(role));
    throw UsageError(fmt::format("there are more players than roles left for them ({})",
                                 names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
  }
  std::vector<std::optional<AgentSpec>> players;
  for (const std::string& text : options.players) players.push_back(player_from(text));
  const bool has_a_person =
      !options.roles.empty() || !std::ranges::all_of(players, &std::optional<AgentSpec>::has_value);
  if (!has_a_person && players.size() < open.size()) open.erase(open.begin());
  while (players.size() < open.size()) players.push_back(player_from(options.agent));

  if (!options.level.empty()) set_level(players, options.level);

  std::map<Role, AgentSpec> agents;
  for (std::size_t seat = 0; seat < open.size(); ++seat) {
    if (players[seat]) agents.emplace(open[seat], *players[seat]);
  }
  return agents;
}

terminal::Style style_for(const Console& console) {
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  terminal::Style style;
  if (!console.out_is_terminal) return style;
  style.coloured = setting("NO_COLOR").empty() && setting("TERM") != "dumb";
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    style.width = size.ws_col;
  return style;
}

void run_play(const CommonOptions& common, const PlayOptions& options, Console& console) {
  // Before the game is compiled, which can take seconds.
  for (const std::string& text : options.players) player_from(text);
  player_from(options.agent);
  std::optional<gdl::Source> resumed;
  if (options.resume_file) resumed = gdl::Source::read(*options.resume_file);

  const OpenGame opened = open_game(common, console, resumed.value_or(gdl::Source("", "")));
  const Game& game = *opened.game;
  table::TablePlan plan{seat_agents(game, options), options.control, AgentSpec("auto"), options.threads,
                        seed_for(common),           opened.setups};
  plan.public_seed = common.seed ? 0 : fresh_seed();
  table::Table table = resumed ? table::Table(game, plan, *resumed) : table::Table(game, plan);
  const std::unique_ptr<terminal::Display> display =
      common.json ? terminal::json_display(table, opened.other_rules, console.out)
                  : terminal::text_display(table, style_for(console), console.out);
  terminal::Saver saver(common.game, resumed ? &*resumed : nullptr);
  terminal::run_session(table, *display, saver, {options.save_file, common.json}, console);
}

}  // namespace

void define_play(Command& command) {
  auto& options = command.keep<PlayOptions>();
  command.describe("Play a game in the terminal", "connect_four human mcts --time 500ms");
  command.add_game();
  command.add_optional_texts("PLAYER", "", options.players,
                             "human or an agent, for each role in order; by default you play the first");
  command.add_optional_texts("--role", "R", options.roles,
                             "A role that a person plays; give it once for each");
  command.add_text("--agent", "AGENT", options.agent, "The agent for the roles that are left (default auto)");
  command.add_choice("--level", automatic::level_names(), options.level,
                     "How strongly auto plays (default full)");
  command.add_text("--resume", "FILE", options.resume_file, "Go on from the end of this MOVES file");
  command.add_text("--save", "FILE", options.save_file, "Keep the match in this file as it goes on");
  command.add_time_control(options.control, "1s");
  command.add_count("--threads", options.threads, 1, Command::most_threads,
                    "Threads for each agent (default 1)");
  command.add_engine_options();
  command.add_state_file();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_play(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
