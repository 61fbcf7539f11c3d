#include "ui/view/table_view.h"

#include <algorithm>

#include "base/assert.h"
#include "interpreter/faults.h"
#include "match/automatic_steps.h"
#include "ui/scene/decisive.h"
#include "ui/scene/move_labels.h"

namespace ludex::view {
namespace {

std::string reasons_as_text(const std::vector<explain::Explanation>& nodes, std::size_t depth,
                            const gdl::Program& program) {
  std::string text;
  for (const explain::Explanation& node : nodes) {
    const char* verdict = node.kind != explain::Explanation::Kind::condition ? ""
                          : node.holds                                       ? "yes "
                                                                             : "no  ";
    text += std::string(2 * depth, ' ') + verdict + why::words_for(node, program) + '\n';
    text += reasons_as_text(node.because, depth + 1, program);
  }
  return text;
}

std::string as_question(const std::string& text, std::optional<Move> named, const TermStore& terms) {
  if (named) return terms.text(*named);
  const bool is_in_words =
      text.find_first_of("()=") == std::string::npos && scene::tokens_of(text).size() > 1;
  return is_in_words ? "(" + text + ")" : text;
}

}  // namespace

scene::ObservationHistory TableView::observations(Role role) const {
  return scene::observations_of(table_.history(), role, table_.step());
}

scene::OpenView TableView::open_view(std::size_t step) const {
  const MatchHistory& history = table_.history();
  const std::size_t number = number_of(history, step);
  if (number == 0) return {history.states[step]};
  const std::size_t before = state_numbered(history, number - 1);
  return {history.states[step], &history.states[before], history.moves[before]};
}

scene::Scene TableView::scene_at(std::size_t step, Viewpoint viewpoint, std::span<const Move> moves) {
  const MatchHistory& history = table_.history();
  scene::Scene scene =
      viewpoint.sees_all
          ? painter_.paint(open_view(step), viewpoint.role, moves)
          : painter_.paint(scene::observations_of(history, viewpoint.role.value(), step), moves);
  if (history.positions[step].terminal) painter_.mark_the_end(scene);
  return scene;
}

std::string TableView::words_at(std::size_t step, Viewpoint viewpoint, Term term) {
  const MatchHistory& history = table_.history();
  if (!gdl::text_relation(*history.game.traits().program, gdl::TextWord::name)) return words(term);
  return viewpoint.sees_all
             ? painter_.words(history.states[step], term)
             : painter_.words(scene::observations_of(history, viewpoint.role.value(), step), term);
}

std::vector<LogEntry> TableView::log(Viewpoint viewpoint, std::size_t first, std::size_t last,
                                     bool only_news) {
  LUDEX_ASSERT(viewpoint.sees_all || viewpoint.role);
  const std::optional<Role> role = viewpoint.sees_all ? std::nullopt : viewpoint.role;
  return logs_.try_emplace(role, role)
      .first->second.entries(table_.history(), painter_, first, last, only_news);
}

std::string TableView::result(Viewpoint viewpoint) {
  if (!table_.over()) return "";
  const std::vector<int>& goals = table_.position().goals;
  const std::string told = viewpoint.sees_all ? painter_.result(open_view(table_.step()), goals)
                                              : painter_.result(observations(viewpoint.role.value()), goals);
  return told.empty() ? scene::evident_result(scene(viewpoint, {}), *table_.game().traits().program) : told;
}

std::vector<why::Answer> TableView::why(Viewpoint viewpoint, const std::string& question,
                                        const std::stop_token& stop) {
  const Game& game = table_.game();
  scene(viewpoint, {});  // for its labels
  why::WhyRequest request{
      as_question(question, painter_.move_called(question), game.terms()), std::nullopt, {}};
  request.deadline.stop = stop;
  const relational::Database rules(game.traits().program, request.deadline);
  MatchHistory history = table_.history();
  history.cut_after(table_.step());
  if (viewpoint.sees_all) {
    try {
      if (table_.step() == table_.length() && !table_.faulty_step().empty()) {
        const std::unique_ptr<StateMachine> machine = game.make_machine();
        history.add(*machine, table_.faulty_step());
        settle(history, *machine);
      }
    } catch (const RuleFault& fault) {
      history.fault = fault.what();
    }
    return why::answer(request, rules, history);
  }

  // The explainer gets the facts that the viewer knows in place of each state, and none of the moves.
  const Role role = viewpoint.role.value();
  request.role = game.role_name(role);
  history.setup.clear();
  history.percepts.clear();
  std::ranges::fill(history.states, painter_.known_facts(observations(role)));
  std::ranges::fill(history.positions, StateInfo());
  std::ranges::fill(history.moves, JointMove(game.role_count(), no_move));
  std::vector<why::Answer> answers = why::answer(request, rules, history);
  std::erase_if(answers, [](const why::Answer& answer) { return answer.kind != why::Question::Kind::move; });
  if (answers.empty())
    throw InputError("while part of the game is hidden from you, ask only about your moves");
  return answers;
}

std::string question_from(const std::string& text, const MatchHistory& history) {
  const Game& game = history.game;
  const gdl::Program& program = *game.traits().program;
  if (!program.defines(gdl::keyword::display) && !gdl::text_relation(program, gdl::TextWord::name))
    return as_question(text, {}, game.terms());
  scene::Painter painter(game);
  painter.paint({history.last()}, std::nullopt, {});  // for its labels
  return as_question(text, painter.move_called(text), game.terms());
}

std::string as_text(const std::vector<why::Answer>& answers, const gdl::Program& program) {
  std::string text;
  for (const why::Answer& answer : answers)
    text += answer.summary + '\n' + reasons_as_text(answer.because, 1, program);
  return text;
}

void check_is_advice(const table::Thought& hint) {
  const auto is_weighed = [](const SearchReport::OfMove& move) { return move.value || move.probability; };
  if (!hint.report.value && std::ranges::none_of(hint.report.moves, is_weighed))
    throw InputError("There is no hint: the search ran out of time before it had weighed any move.");
}

}  // namespace ludex::view
