#include <fmt/format.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/build.h"
#include "base/json.h"
#include "learn/book/book_builder.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

struct BookOptions {
  std::string output;
  std::string agent = "auto";
  std::uint64_t games = 100;
  std::size_t depth = 12;
  TimeControl control;
  std::size_t threads = 1;
};

// The moves tried in the initial state, the advised ones first.
std::vector<book::Option> first_moves(const Game& game, const book::Book& book, Role role) {
  const book::Entry* start = book.find(game.initial_state().key(game.terms()));
  std::vector<book::Option> options = start != nullptr ? start->options[role] : std::vector<book::Option>();
  std::ranges::stable_sort(options, std::greater(),
                           [](const book::Option& option) { return std::pair(option.odds, option.games); });
  return options;
}

void print_book_as_json(const Game& game, const BookPlan& plan, const BuiltBook& built, std::ostream& out) {
  Json moves = Json::array();
  for (Role role = 0; role < game.role_count(); ++role) {
    for (const book::Option& option : first_moves(game, built.book, role)) {
      moves.push_back({{"role", game.role_name(role)},
                       {"move", option.move},
                       {"value", option.value},
                       {"games", option.games},
                       {"probability", option.odds}});
    }
  }
  print_json({{"output", plan.file.string()},
              {"games", built.book.games},
              {"games_added", built.games_added},
              {"positions", built.book.entries.size()},
              {"advised_positions", built.book.advised_positions()},
              {"games_by_build", built.book.games_by_build},
              {"first_moves", moves},
              {"agent", plan.agent.text()},
              {"seed", plan.seed}},
             out);
}

void print_book_as_text(const Game& game, const BookPlan& plan, const BuiltBook& built, std::ostream& out) {
  out << fmt::format("{} holds {} game{} and {} positions, and has a move in {} of them\n",
                     plan.file.string(), built.book.games, built.book.games == 1 ? "" : "s",
                     built.book.entries.size(), built.book.advised_positions())
      << (built.games_added == 0 ? "No game was added; raise --games to extend it\n"
                                 : fmt::format("{} played {} of the games now, with seed {}\n",
                                               plan.agent.text(), built.games_added, plan.seed));
  for (const auto& [build, games] : built.book.games_by_build) {
    if (build != program_build()) out << fmt::format("Another build, {}, played {} of them\n", build, games);
  }
  for (Role role = 0; role < game.role_count(); ++role) {
    const std::vector<book::Option> options = first_moves(game, built.book, role);
    if (!options.empty())
      out << fmt::format("\n value   games  played  first move of {}\n", game.role_name(role));
    for (const book::Option& option : options)
      out << fmt::format("{:6.1f} {:7} {:6.0f}%  {}\n", option.value, option.games, 100 * option.odds,
                         option.move);
  }
}

void run_book(const CommonOptions& common, const BookOptions& options, Console& console) {
  if (options.output.empty()) throw UsageError("book needs --output FILE, the book to make or to extend");
  BookPlan plan{AgentSpec(options.agent), options.output,  options.games,   options.depth,
                options.control,          options.threads, seed_for(common)};
  const OpenGame opened = open_game(common, console);
  const BuiltBook built = build_book(*opened.game, plan, ProgressBar(console, "playing").callback());
  (common.json ? print_book_as_json : print_book_as_text)(*opened.game, plan, built, console.out);
}

}  // namespace

void define_book(Command& command) {
  auto& options = command.keep<BookOptions>();
  command.describe("Build an opening book by self-play, or extend one",
                   "connect_four --output connect_four.book --games 200 --threads 2");
  command.add_game();
  command.add_text("--output", "FILE", options.output, "The book; an agent uses it through book=FILE");
  command.add_text("--agent", "AGENT", options.agent, "The agent that plays every role (default auto)");
  command.add_count("--games", options.games, 1, Command::very_many,
                    "Games that the book should hold, with those that it has (default 100)");
  command.add_count("--depth", options.depth, 1, limits::match_steps,
                    "Steps of each game to keep (default 12)");
  command.add_time_control(options.control, "20ms");
  command.add_count("--threads", options.threads, 1, Command::most_threads,
                    "Games to play at a time (default 1)");
  command.add_engine_options();
  command.add_state_file();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_book(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
