#include "ui/view/table_view.h"

#include <algorithm>

#include "interpreter/faults.h"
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

scene::Scene TableView::scene(Viewpoint viewpoint, std::span<const Move> moves) {
  if (!viewpoint.sees_all) return painter_.paint(observations(viewpoint.role.value()), moves);
  scene::OpenView open{table_.state()};
  if (const std::size_t step = table_.step(); step > 0) {
    open.before = &table_.history().states[step - 1];
    open.moves = table_.history().moves[step - 1];
  }
  return painter_.paint(open, viewpoint.role, moves);
}

// Such as noop, where there was nothing else to do.
bool TableView::idles(std::size_t step, Role role) const {
  const std::vector<Move>& moves = table_.history().positions[step].choices[role].moves;
  return moves.size() == 1 &&
         (moves.front() == no_move ||
          (!is_integer(moves.front()) && table_.game().terms().arguments(moves.front()).empty()));
}

std::vector<LogEntry> TableView::open_log(std::size_t step) const {
  const JointMove& moves = table_.history().moves[step];
  std::vector<LogEntry> active;
  std::vector<LogEntry> idle;
  for (Role role = 0; role < moves.size(); ++role) {
    if (moves[role] != no_move)
      (idles(step, role) ? idle : active).push_back({step + 1, role, words(moves[role])});
  }
  return active.empty() ? idle : active;
}

// In a game with public moves, another role's move is seen as did(Role, Move).
LogEntry TableView::entry_for(Term percept, std::size_t step) const {
  const TermStore& terms = table_.game().terms();
  const std::span<const Term> parts = terms.arguments(percept);
  const std::vector<Term>& roles = table_.game().traits().roles;
  if (parts.size() == 2 && terms.text(terms.functor(percept)) == "did") {
    if (const auto role = std::ranges::find(roles, parts[0]); role != roles.end())
      return {step + 1, static_cast<Role>(role - roles.begin()), words(parts[1])};
  }
  return {step + 1, std::nullopt, words(percept)};
}

std::vector<LogEntry> TableView::log(Viewpoint viewpoint, std::size_t step, bool only_news) const {
  if (viewpoint.sees_all) return open_log(step);
  const Role role = viewpoint.role.value();
  const Observation now = table_.observation(step, role);
  const std::vector<Term> old =
      only_news && step > 0 ? table_.observation(step - 1, role).percepts : std::vector<Term>();
  std::vector<LogEntry> entries;
  if (!idles(step, role)) entries.push_back({step + 1, role, words(now.own_move)});
  for (const Term percept : now.percepts) {
    LogEntry entry = entry_for(percept, step);
    if (entry.role || std::ranges::count(old, percept) == 0) entries.push_back(std::move(entry));
  }
  std::ranges::stable_partition(entries, [](const LogEntry& entry) { return entry.role.has_value(); });

  // A hidden move may be seen both whole and in outline.
  std::vector<LogEntry> told;
  std::ranges::copy_if(entries, std::back_inserter(told), [&](const LogEntry& entry) {
    return std::ranges::none_of(entries, [&](const LogEntry& other) {
      return entry.role && other.role == entry.role && other.words.starts_with(entry.words + " ");
    });
  });
  return told;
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
      if (table_.step() == table_.length() && !table_.faulty_step().empty())
        history.add(*game.make_machine(), table_.faulty_step());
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
  if (!game.traits().program->defines(gdl::keyword::display)) return as_question(text, {}, game.terms());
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
