#include "authoring/why/answer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "authoring/explain/explainer.h"
#include "authoring/explain/wording.h"
#include "base/spelling.h"
#include "match/automatic_steps.h"

namespace ludex::why {
namespace {

namespace keyword = gdl::keyword;
using explain::Atom;
using explain::Tuple;
using gdl::Pattern;
using Kind = Question::Kind;

bool is_about_a_role(gdl::RelationId relation) {
  constexpr std::array with_role_first = {keyword::does,      keyword::legal,      keyword::goal,
                                          keyword::sees,      keyword::input,      keyword::acts,
                                          keyword::weight,    keyword::score,      keyword::unmet,
                                          keyword::heuristic, keyword::preference, keyword::reply};
  return std::ranges::count(with_role_first, relation) > 0;
}

class Inquiry {
 public:
  Inquiry(const WhyRequest& request, const relational::Database& database, const MatchHistory& history)
      : request_(request),
        program_(database.program()),
        history_(history),
        last_(history.states.size() - 1),
        solver_(database, request.deadline),
        wording_(program_) {
    if (request.role) role_ = role_named(*request.role, program_);
  }

  std::vector<Answer> run() {
    solver_.set_state(history_.states.back());
    const bool state_may_be_at_fault = history_.moves.size() < history_.states.size();
    if (plain_name(request_.fact) == "fault" && state_may_be_at_fault && answer_faults_of_the_state())
      return std::move(answers_);
    std::vector<Move> legal_moves;
    for (const Tuple& legal : solver_.tuples({keyword::legal, {any(0), any(1)}}))
      legal_moves.push_back(legal[1]);
    for (Question& question : read_question({"FACT", request_.fact}, program_, history_, legal_moves)) {
      solver_.set_state(history_.states.back());
      if (role_ && is_about_a_role(question.atom.relation)) fill_in_role(question.atom, *role_);
      if (question.kind == Kind::relation) answer_relation(question.atom);
      if (question.kind == Kind::fluent) answer_fluent(question.atom);
      if (question.kind == Kind::move) answer_move(question.atom);
    }
    return std::move(answers_);
  }

 private:
  static Pattern any(gdl::Variable variable) { return Pattern::of_variable(variable); }

  void fill_in_role(Atom& atom, Role role) const {
    if (atom.arguments.front().kind == Pattern::Kind::variable)
      atom.arguments.front() = Pattern::of_term(program_.roles[role]);
  }

  [[nodiscard]] std::string now() const {
    const std::size_t steps = number_of(history_, last_);
    return steps == 0 ? "at the start" : "after " + explain::counted(steps, "step", "steps");
  }

  // Makes the solver's state and moves those of the step, and returns its description.
  std::string enter_step(std::size_t step) {
    solver_.set_state(history_.states[step - 1]);
    solver_.set_moves(history_.moves[step - 1]);
    const std::size_t number = number_of(history_, step);
    if (is_automatic(history_, step - 1))
      return "a step that nobody chooses, " +
             (number == 0 ? "at the start" : fmt::format("after step {}", number));
    return fmt::format("step {}, where {}", number, wording_.who_plays(history_.moves[step - 1]));
  }

  std::vector<explain::Explanation> reasons(const Atom& atom) {
    return explain::explain(atom, solver_, request_.depths);
  }

  // Narrows the atom to the first tuple that holds, and returns words for the others.
  std::string narrow(Answer& answer) {
    const std::vector<Tuple> found = solver_.tuples(answer.atom);
    answer.holds = !found.empty();
    if (!answer.holds) return "";
    answer.atom = Atom::of(answer.atom.relation, found.front());
    std::vector<std::string> others;
    for (std::size_t index = 1; index < found.size(); ++index) {
      others.push_back(answer.kind == Kind::relation
                           ? wording_.atom(Atom::of(answer.atom.relation, found[index]))
                           : wording_.term(found[index].back()));
    }
    return others.empty() ? "" : fmt::format(" (as well as {})", explain::list_briefly(others));
  }

  bool acts(Term role) {
    return !program_.defines(keyword::acts) || solver_.holds(Atom::of(keyword::acts, {role}));
  }

  // What keeps a move from being played although the rules for legal allow it.
  std::string obstacle(const Atom& legal) {
    if (solver_.holds({keyword::terminal, {}})) return "; the game is over";
    const Pattern& role = legal.arguments.front();
    if (role.kind != Pattern::Kind::ground || acts(role.term)) return "";
    return fmt::format("; {} does not act in this step", wording_.term(role.term));
  }

  // What keeps the match from going on, or from ending, in its last state. False if nothing does.
  bool answer_faults_of_the_state() {
    const auto blame = [&](const Atom& atom, const std::string& cause) {
      answers_.push_back(
          {Kind::relation, atom, true, fmt::format("fault holds {}: {}", now(), cause), {}, reasons(atom)});
    };
    const bool is_over = solver_.holds({keyword::terminal, {}});
    if (is_automatic(program_, history_.position())) return false;
    if (!is_over && std::ranges::none_of(program_.roles, [&](Term role) { return acts(role); }))
      blame({keyword::acts, {any(0)}}, "nobody acts");
    for (const Term role : program_.roles) {
      const std::string name = wording_.term(role);
      const Atom moves{keyword::legal, {Pattern::of_term(role), any(0)}};
      if (!is_over && acts(role) && !solver_.holds(moves)) blame(moves, name + " has no legal move");
      if (!is_over || role == program_.chance) continue;
      const Atom goal{keyword::goal, {Pattern::of_term(role), any(0)}};
      const std::vector<Tuple> goals = solver_.tuples(goal);
      if (goals.empty()) blame(goal, name + " has no goal");
      for (const Tuple& found : goals) {
        if (goals.size() == 1 && gdl::goal_value(found[1], *program_.terms)) break;
        blame(Atom::of(keyword::goal, found),
              fmt::format("{} must have one goal from 0 to 100, and has {}", name, wording_.term(found[1])));
      }
    }
    return !answers_.empty();
  }

  // The last step that somebody chose, unless the atom holds in an automatic one after it.
  std::size_t last_step_for(const Atom& atom) {
    std::size_t step = history_.moves.size();
    for (; step > 1 && is_automatic(history_, step - 1); --step) {
      enter_step(step);
      if (solver_.holds(atom)) break;
    }
    return step;
  }

  void answer_relation(const Atom& atom) {
    Answer answer{Kind::relation, atom, false, {}, {}, {}};
    std::string when = now();
    if (program_.relations[atom.relation].timing == gdl::Timing::per_move) {
      if (history_.moves.empty()) {
        throw InputError(
            fmt::format("{} depends on the moves of a step, so it needs a MOVES file with at least one",
                        wording_.atom(atom)));
      }
      const std::size_t step = last_step_for(atom);
      answer.step = number_of(history_, step);
      when = "in " + enter_step(step);
    }
    const std::string others = narrow(answer);
    answer.summary =
        fmt::format("{} {} {}{}{}", wording_.atom(answer.atom), answer.holds ? "holds" : "does not hold",
                    when, others, atom.relation == keyword::legal ? obstacle(answer.atom) : "");
    answer.because = reasons(answer.atom);
    answers_.push_back(std::move(answer));
  }

  // Those that may make the move. Failing that, those with a choice to make, since in KIF a waiting role acts
  // too.
  std::vector<Role> roles_concerned(const Atom& legal) {
    std::vector<Role> all, acting, choosing, allowed;
    for (Role role = 0; role < program_.roles.size(); ++role) {
      const Pattern name = Pattern::of_term(program_.roles[role]);
      all.push_back(role);
      if (!acts(name.term)) continue;
      acting.push_back(role);
      if (solver_.tuples({keyword::legal, {name, any(0)}}).size() != 1) choosing.push_back(role);
      if (solver_.holds({keyword::legal, {name, legal.arguments[1]}})) allowed.push_back(role);
    }
    for (const std::vector<Role>* roles : {&allowed, &choosing, &acting}) {
      if (!roles->empty()) return *roles;
    }
    return all;
  }

  void answer_move(const Atom& legal) {
    for (const Role role : role_ ? std::vector{*role_} : roles_concerned(legal)) {
      Answer answer{Kind::move, legal, false, {}, {}, {}};
      fill_in_role(answer.atom, role);
      const std::string others = narrow(answer);
      const Term name = program_.roles[role];
      const bool only_waits = answer.holds && !acts(name);
      answer.holds &= !only_waits;
      answer.summary = fmt::format("{} is {} for {} {}{}{}", wording_.pattern(answer.atom.arguments[1]),
                                   answer.holds ? "legal" : "not legal", wording_.term(name), now(),
                                   only_waits ? "" : others, obstacle(answer.atom));
      answer.because = reasons(only_waits ? Atom::of(keyword::acts, {name}) : answer.atom);
      answers_.push_back(std::move(answer));
    }
  }

  [[nodiscard]] std::optional<Term> fact_in(std::size_t state, const Atom& fluent) const {
    for (const Term fact : history_.states[state].facts()) {
      if (fluent.fits({fact}, *program_.terms)) return fact;
    }
    return std::nullopt;
  }

  void answer_fluent(const Atom& fluent) {
    Answer answer{Kind::fluent, fluent, false, {}, {}, {}};
    const std::string others = narrow(answer);
    std::size_t since = last_;
    while (since > 0 && fact_in(since - 1, answer.atom).has_value() == answer.holds) --since;
    answer.summary = fmt::format("{} is {} {}{}", wording_.pattern(answer.atom.arguments.front()),
                                 answer.holds ? "true" : "not true", now(), others);
    if (since > 0) {
      tell_of_change(answer, since);
    } else if (answer.holds || last_ == 0) {
      tell_of_start(answer);
    } else {
      answer.step = number_of(history_, last_);
      answer.summary += fmt::format("; it never was, and it does not come from {}", enter_step(last_));
      answer.because = reasons({program_.persistent ? keyword::added : keyword::next, answer.atom.arguments});
    }
    answers_.push_back(std::move(answer));
  }

  void tell_of_start(Answer& answer) {
    answer.step = 0;
    const Atom initial{keyword::init, answer.atom.arguments};
    if (answer.holds && !solver_.holds(initial)) {
      answer.summary += "; it comes from the set-up";
      return;
    }
    if (last_ > 0) answer.summary += "; it has been since the start";
    answer.because = reasons(initial);
  }

  void tell_of_change(Answer& answer, std::size_t step) {
    answer.step = number_of(history_, step);
    const Term fact = fact_in(answer.holds ? step : step - 1, answer.atom).value_or(no_term);
    const bool ground = answer.atom.arguments.front().kind == Pattern::Kind::ground;
    answer.summary += fmt::format("; {} {} in {}", ground ? "it" : wording_.term(fact),
                                  answer.holds ? "became true" : "was removed", enter_step(step));
    const gdl::RelationId effect = answer.holds ? keyword::added : keyword::deleted;
    answer.because = reasons(Atom::of(program_.persistent ? effect : keyword::next, {fact}));
  }

  const WhyRequest& request_;
  const gdl::Program& program_;
  const MatchHistory& history_;
  std::size_t last_;
  explain::GoalSolver solver_;
  explain::TermWriter wording_;
  std::optional<Role> role_;
  std::vector<Answer> answers_;
};

}  // namespace

std::vector<Answer> answer(const WhyRequest& request, const relational::Database& database,
                           const MatchHistory& history) {
  return Inquiry(request, database, history).run();
}

std::string words_for(const explain::Explanation& node, const gdl::Program& program) {
  if (node.kind == explain::Explanation::Kind::remark) return node.remark;
  std::string line;
  if (node.kind == explain::Explanation::Kind::rule) {
    line = fmt::format(
        "{}:{}: ", std::filesystem::path(program.source->file_name(node.span)).filename().string(),
        program.source->line_number(node.span));
  }
  line += node.words;
  std::vector<std::string> values;
  for (const auto& [name, value] : node.values)
    values.push_back(fmt::format("{} = {}", name, explain::TermWriter(program).term(value)));
  if (!values.empty()) line += fmt::format("  with {}", fmt::join(values, ", "));
  return line + (node.remark.empty() || node.words.empty() ? "" : "  -- ") + node.remark;
}

}  // namespace ludex::why
