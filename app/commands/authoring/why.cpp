#include <fmt/format.h>

#include "app/commands.h"
#include "app/commands/authoring/reasons_json.h"
#include "app/open_game.h"
#include "authoring/explain/wording.h"
#include "authoring/why/answer.h"
#include "base/json.h"
#include "interpreter/relational/relational_game.h"
#include "ui/view/table_view.h"

namespace ludex::app {
namespace {

struct WhyOptions {
  std::optional<std::string> moves_file;  // none for the initial state
  std::string fact;
  std::optional<std::string> role;
  std::optional<std::size_t> depth;
};

void print_as_json(const std::vector<why::Answer>& answers, const MatchHistory& history,
                   const gdl::Program& program, bool other_rules, std::ostream& out) {
  constexpr std::array kinds = {"relation", "fluent", "move"};
  Json list = Json::array();
  for (const why::Answer& answer : answers) {
    Json entry = {{"kind", kinds.at(static_cast<std::size_t>(answer.kind))},
                  {"atom", explain::TermWriter(program, false).atom(answer.atom)},
                  {"holds", answer.holds},
                  {"summary", answer.summary}};
    if (answer.step) entry["step"] = *answer.step;
    entry["because"] = reasons_as_json(answer.because, program);
    list.push_back(std::move(entry));
  }
  Json whole = {{"holds", std::ranges::any_of(answers, &why::Answer::holds)},
                {"steps", history.states.size() - 1},
                {"answers", list}};
  if (!history.fault.empty()) whole["fault"] = history.fault;
  if (other_rules) whole["other_rules"] = true;
  print_json(whole, out);
}

void run_why(const CommonOptions& common, const WhyOptions& options, Console& console) {
  const gdl::Source moves = options.moves_file ? gdl::Source::read(*options.moves_file) : gdl::Source("", "");
  const std::shared_ptr<gdl::Program> program = load_program(common, moves).program;
  const auto database = std::make_shared<const relational::Database>(program);
  const auto game = relational::make_relational_game(database);
  const bool other_rules = note_other_rules(moves, *game, console);
  const Setups setups(program, common.setups);
  print_notices(setups.notices(), console);
  // A fault of the rules is no error here, since it is what an author wants explained.
  const MatchHistory history(*game, moves, setups, MatchHistory::OnFault::break_off);

  why::WhyRequest request{view::question_from(options.fact, history), options.role, {}};
  if (options.depth) request.depths = {*options.depth, *options.depth, *options.depth};
  const std::vector<why::Answer> answers = why::answer(request, *database, history);
  if (common.json) return print_as_json(answers, history, *program, other_rules, console.out);
  if (!history.fault.empty()) console.err << "ludex: the match breaks off, since " << history.fault << '\n';
  console.out << view::as_text(answers, *program);
}

}  // namespace

void define_why(Command& command) {
  auto& options = command.keep<WhyOptions>();
  auto& second_argument = command.keep<std::optional<std::string>>();
  command.describe("Explain why a fact holds or a move is legal, or why not",
                   "tic_tac_toe match-0001.moves '(legal x (mark 1 1))'");
  command.add_game();
  command.add_text("MOVES", "", options.moves_file, "The match so far; leave it out for the initial state");
  command.add_text("FACT", "", second_argument,
                   "An atom, a move or a fluent, in KIF or infix, or a move's label; _ is any value");
  command.add_text("--role", "R", options.role, "Whose move, goal or percept is meant");
  command.add_count("--depth", options.depth, 1, limits::nesting,
                    "Levels of rules to show (default 25, and 3 of a failure)");
  command.add_state_file();
  command.on_run([&](const CommonOptions& common, Console& console) {
    if (!options.moves_file) throw UsageError("why needs a FACT to explain, such as terminal");
    options.fact = second_argument.value_or(*options.moves_file);
    if (!second_argument) options.moves_file.reset();
    run_why(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
