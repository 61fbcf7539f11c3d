#include "ui/scene/advised/display_check.h"

#include <algorithm>
#include <set>

#include "authoring/explain/atom.h"
#include "authoring/explain/wording.h"
#include "base/spelling.h"
#include "gdl/formula.h"
#include "interpreter/compile.h"
#include "match/setups.h"
#include "ui/scene/painter.h"
#include "ui/scene/samples.h"

namespace ludex::scene {
namespace {

namespace keyword = gdl::keyword;
using gdl::Pattern;

constexpr std::size_t states_to_draw = 120;

class DisplayCheck {
 public:
  DisplayCheck(const gdl::Program& program, gdl::Diagnostics& diagnostics)
      : program_(program), terms_(*program.terms), diagnostics_(diagnostics) {
    for (const std::size_t index : program.relations[keyword::display].rules)
      rules_.push_back(&program.rules[index]);
  }

  void check_text() {
    for (const gdl::Rule* rule : rules_) check_term(*rule, rule->head.arguments.front(), false);
  }

  void check_scenes(const Game& game, const std::vector<Sample>& samples, const std::stop_token& stop) {
    Painter painter(game, stop);
    const Sample* before = nullptr;
    for (const Sample& sample : samples) {
      const OpenView view =
          before != nullptr ? OpenView{sample.state, &before->state, before->moves} : OpenView{sample.state};
      report(painter.paint(view, std::nullopt, {}), painter);
      for (Role role = 0; role < sample.position.choices.size(); ++role) {
        const std::vector<Move>& moves = sample.position.choices[role].moves;
        if (!game.is_chance(role) && moves.front() != no_move)
          report(painter.paint(view, role, moves), painter);
      }
      before = sample.moves.empty() ? nullptr : &sample;
    }
  }

 private:
  // A sentence may give hundreds of terms, so only its first mistake is told.
  void warn(const gdl::Rule& rule, gdl::Span span, const std::string& message) {
    if (faulted_.insert(rule.span.offset).second)
      diagnostics_.add(gdl::Severity::warning, span.length > 0 ? span : rule.head.span, message);
  }

  void check_term(const gdl::Rule& rule, const Pattern& term, bool of_step) {
    if (term.kind == Pattern::Kind::variable) return;
    const std::string name = terms_.text(terms_.functor(term.term));
    const std::vector<Pattern> parts = gdl::arguments_of(term, terms_);
    const std::optional<Word> word = word_for(name, parts.size());
    if (!word) return warn(rule, term.span, complaint_about(name, parts.size()));
    if (word == Word::just) return check_term(rule, parts.front(), true);
    const auto reads_moves = [&](const gdl::Literal& literal) {
      return literal.kind == gdl::Literal::Kind::holds &&
             program_.relations[literal.relation].timing == gdl::Timing::per_move;
    };
    if (!of_step && std::ranges::any_of(rule.body, reads_moves))
      warn(rule, term.span, "this depends on the moves of a step, so it is drawn only inside just(...)");
    if (parts.back().kind != Pattern::Kind::ground) return;
    const std::string last = explain::TermWriter(program_).term(parts.back().term);
    if (const auto* choices = choices_for(*word);
        choices != nullptr && std::ranges::count(*choices, last) == 0)
      warn(rule, parts.back().span, complaint_about_choice(*word, last));
    const bool names_a_var = word == Word::pieces || (word == Word::grid && parts.size() == 3) ||
                             ((word == Word::hex_rhombus || word == Word::hex_triangle) && parts.size() == 2);
    if (names_a_var) check_var(rule, parts.back().span, last);
  }

  void check_var(const gdl::Rule& rule, gdl::Span span, const std::string& name) {
    std::vector<std::string> names;
    const auto add = [&](const gdl::Literal& literal) {
      const bool holds_a_fact = literal.relation == keyword::is_true || literal.relation == keyword::init ||
                                literal.relation == keyword::next || literal.relation == keyword::added;
      if (literal.reads_relation() && holds_a_fact && literal.arguments[0].kind != Pattern::Kind::variable)
        names.push_back(terms_.text(terms_.functor(literal.arguments[0].term)));
    };
    for (const gdl::Rule& other : program_.rules) {
      add(other.head);
      std::ranges::for_each(other.body, add);
    }
    if (std::ranges::count(names, name) == 0)
      warn(rule, span, fmt::format("{} is not a var{}", name, did_you_mean(name, names)));
  }

  void report(const Scene& scene, const Painter& painter) {
    if (!scene.note.empty() && painter.mistakes().empty()) warn(*rules_.front(), {}, scene.note);
    for (const Mistake& mistake : painter.mistakes()) {
      if (seen_.insert(mistake.term).second) warn(source_of(mistake.term), {}, mistake.message);
    }
  }

  // Of the rules whose heads fit, the one with the fewest variables.
  const gdl::Rule& source_of(Term term) {
    const Term of_step = terms_.compound(terms_.symbol("just"), std::array{term});
    return **std::ranges::min_element(rules_, {}, [&](const gdl::Rule* rule) {
      const explain::Atom head{keyword::display, rule->head.arguments};
      const bool fits = head.fits({term}, terms_) || head.fits({of_step}, terms_);
      const bool fits_anything = rule->head.arguments.front().kind == Pattern::Kind::variable;
      return std::tuple(!fits, fits_anything, rule->head.needs.size());
    });
  }

  const gdl::Program& program_;
  TermStore& terms_;
  gdl::Diagnostics& diagnostics_;
  std::vector<const gdl::Rule*> rules_;
  std::set<std::uint32_t> faulted_;
  std::set<Term> seen_;
};

}  // namespace

void check_display(const std::shared_ptr<const gdl::Program>& program, bool in_play,
                   gdl::Diagnostics& diagnostics, const std::stop_token& stop) {
  if (!program->defines(keyword::display)) return;
  DisplayCheck check(*program, diagnostics);
  check.check_text();
  try {
    CompileOptions options;
    options.engine = Engine::relational;
    options.deadline.stop = stop;
    const std::shared_ptr<const Game> game = compile(program, options).game;
    const State start = with_setup(game->initial_state(), Setups(program, {}).first());
    check.check_scenes(*game, sample_play(*game, start, in_play ? states_to_draw : 1, stop), stop);
  } catch (const InputError&) {
    // The game itself cannot be started, which is for other checks to say.
    return;
  }
}

}  // namespace ludex::scene
