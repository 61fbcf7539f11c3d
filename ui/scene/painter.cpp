#include "ui/scene/painter.h"

#include <algorithm>
#include <functional>
#include <list>
#include <set>

#include "gdl/analysis/dependencies.h"
#include "gdl/history.h"
#include "ui/scene/advised/advised_scene.h"
#include "ui/scene/decisive.h"
#include "ui/scene/grid/grid_scene.h"
#include "ui/scene/knowledge.h"
#include "ui/scene/looks.h"
#include "ui/scene/move_labels.h"
#include "ui/scene/text/narration.h"
#include "ui/scene/text/speller.h"

namespace ludex::scene {
namespace {

namespace keyword = gdl::keyword;

// The names of the facts that display rules and names read. What only legal moves rest on is not among them.
std::set<Term> names_read_by_display(gdl::Program program) {
  program.relations[keyword::legal].rules.clear();
  const std::vector<bool> beneath = gdl::relations_beneath(
      program,
      {keyword::display, gdl::text_relation(program, gdl::TextWord::name).value_or(keyword::display)});
  std::set<Term> names;
  for (const gdl::Rule& rule : program.rules) {
    if (!beneath[rule.head.relation] || rule.head.relation == keyword::legal) continue;
    for (const gdl::Literal& literal : rule.body) {
      if (literal.reads_relation() && literal.relation == keyword::is_true &&
          literal.arguments[0].kind != gdl::Pattern::Kind::variable)
        names.insert(program.terms->functor(literal.arguments[0].term));
    }
  }
  return names;
}

void add_row(Term fact, const DisplayAdvice& advice, std::vector<FactTable>& tables) {
  const std::span<const Term> parts = advice.arguments(fact);
  const std::string name = advice.plain_words(advice.terms().functor(fact));
  if (tables.empty() || tables.back().name != name || tables.back().rows.back().size() != parts.size())
    tables.push_back({name, {}});
  std::vector<std::string>& row = tables.back().rows.emplace_back();
  for (const Term part : parts) {
    const std::string own = is_integer(part) ? "" : advice.text(gdl::TextWord::name, part);
    row.push_back(own.empty() ? advice.plain_words(part) : own);
  }
}

// The facts of lists and bags that tell a player nothing.
class IdleFacts {
 public:
  explicit IdleFacts(const gdl::Program& program) : terms_(*program.terms) {
    // They are known by the relations that the front end makes for them.
    std::set<std::string> relations;
    for (const gdl::Relation& relation : program.relations) {
      if (relation.helper) relations.insert(relation.name);
    }
    for (const gdl::DeclaredVariable& variable : program.declared_variables) {
      const std::string name(terms_.text(variable.functor));
      if (!relations.contains(name + "_first_size")) continue;
      const bool is_list = relations.contains(name + "_bottom");
      counts_.insert(is_list ? name + "_shuffled" : name);
      if (is_list) undrawn_.insert(name + "_undrawn");
    }
  }

  [[nodiscard]] bool contains(Term fact) const {
    if (counts_.empty() || terms_.arguments(fact).empty()) return false;
    const std::string name(terms_.text(terms_.functor(fact)));
    return undrawn_.contains(name) ||
           (counts_.contains(name) && terms_.arguments(fact).back() == integer_term(0));
  }

 private:
  const TermStore& terms_;
  std::set<std::string> counts_;
  std::set<std::string> undrawn_;
};

FactBounds exactly(const State& state) { return {state.facts(), state.facts()}; }

Knowledge::StepBounds exactly(const OpenView& view) {
  Knowledge::StepBounds bounds{exactly(view.state)};
  if (view.before != nullptr) {
    bounds.before = exactly(*view.before);
    for (const Move move : view.moves) bounds.moves.push_back({move});
  }
  return bounds;
}

}  // namespace

struct Painter::Parts {
  Parts(const Game& played, std::stop_token stop)
      : game(played),
        program(*played.traits().program),
        deadline{Clock::time_point::max(), std::move(stop)},
        phrasebook(program, deadline) {
    FactBounds start = exactly(game.initial_state());
    std::ranges::copy(game.traits().setup_facts, std::back_inserter(start.may));
    start.may = State(start.may).facts();
    std::string ignored;
    labels.emplace(advice_for({start}, ignored));
    if (program.defines(keyword::display)) {
      names_read = names_read_by_display(program);
    } else {
      grids.emplace(game, deadline.stop);
    }
  }

  // Only what must be displayed is, so no advice can show what is in doubt.
  DisplayAdvice advice_for(const Knowledge::StepBounds& bounds, std::string& note) {
    const StateText text(phrasebook, bounds.facts);
    if (!program.defines(keyword::display)) return {program, text, {}};
    try {
      if (!display) display.emplace(program, std::array<gdl::RelationId, 1>{keyword::display}, deadline);
      std::vector<Term> of_step;
      if (!bounds.moves.empty()) {
        display->assume(bounds.before, bounds.moves);
        of_step = display->ask(keyword::display, Bound::must);
      }
      display->assume(bounds.facts);
      return {program, text, display->ask(keyword::display, Bound::must), of_step};
    } catch (const InputError& error) {
      note = std::string("the display advice cannot be worked out: ") + error.what();
      return {program, text, {}};
    }
  }

  [[nodiscard]] const DisplayAdvice& latest_advice() const { return latest ? *latest : *labels; }

  const Knowledge::StepBounds& after(const ObservationHistory& observations) {
    if (!knowledge) knowledge.emplace(game.traits());
    return knowledge->after(observations);
  }

  Scene paint(const Knowledge::StepBounds& bounds, std::optional<Role> role,
              std::span<const Move> legal_moves) {
    std::string note;
    DisplayAdvice& advice = latest.emplace(advice_for(bounds, note));
    std::vector<Term> facts = bounds.facts.must;
    const Term history = game.terms().symbol(gdl::name_of_history);
    std::erase_if(facts, [&](Term fact) { return game.terms().functor(fact) == history; });
    game.terms().sort(facts);
    latest_facts = bounds.facts;
    drawn.clear();
    Scene scene = grids ? grids->scene(advice, facts, role, legal_moves, drawn)
                        : build_scene(advice, facts, role, legal_moves, layouts, drawn);
    for (const Term fact : facts) {
      const bool is_read = note.empty() && names_read.contains(game.terms().functor(fact));
      add_row(fact, advice,
              is_read || idle_facts.contains(fact) || drawn.contains(fact) ? scene.drawn_facts : scene.facts);
    }
    scene.advised = !grids && note.empty();
    add_text(scene, advice, facts, role);
    if (note.empty() && !advice.text().trouble().empty())
      note = "the text cannot be worked out: " + advice.text().trouble();
    const std::vector<Mistake>& mistakes = advice.mistakes();
    scene.note = mistakes.empty() ? note : "the display advice has a mistake: " + mistakes.front().message;
    return scene;
  }

  // The bounds are costly, so they are worked out only for a game with text. If they cannot be, it has none.
  Story tell(const std::function<Knowledge::StepBounds()>& bounds, std::span<const Term> things) {
    try {
      if (phrasebook.has(gdl::TextWord::log) || phrasebook.has(gdl::TextWord::name))
        return story_of(bounds(), things, phrasebook, *labels);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the scene's note or `check` tells why
    }
    Story story;
    for (const Term thing : things) story.names.push_back(labels->words(thing));
    return story;
  }

  std::string result(const std::function<FactBounds()>& bounds, std::span<const int> goals) {
    try {
      return phrasebook.has(gdl::TextWord::result) ? result_in(bounds(), goals, phrasebook, *labels) : "";
    } catch (const InputError&) {
      return "";
    }
  }

  std::string words_in(const FactBounds& facts, Term term) {
    constexpr std::size_t most_kept = 8;
    auto text = std::ranges::find(named, facts, &StateText::facts);
    if (text == named.end()) text = named.emplace(named.begin(), phrasebook, facts);
    if (named.size() > most_kept) named.pop_back();
    return Speller(*labels, *text).words(term);
  }

  const Game& game;
  const gdl::Program& program;
  Deadline deadline;
  Phrasebook phrasebook;
  std::optional<BoundsEvaluator> display;
  std::optional<DisplayAdvice> labels;  // as at the start
  std::optional<DisplayAdvice> latest;
  FactBounds latest_facts;
  DrawnFacts drawn;  // on the latest scene
  DecisivePieces decisive{program, deadline};
  std::list<StateText> named;  // the latest few that were asked for, since each remembers its answers
  std::set<Term> names_read;
  IdleFacts idle_facts{program};
  LayoutCache layouts;
  std::optional<GuessedBoards> grids;  // if there is no advice
  std::optional<Knowledge> knowledge;
};

Painter::Painter(const Game& game, std::stop_token stop)
    : parts_(std::make_unique<Parts>(game, std::move(stop))) {}

Painter::~Painter() = default;

Scene Painter::paint(const OpenView& view, std::optional<Role> role, std::span<const Move> legal_moves) {
  return parts_->paint(exactly(view), role, legal_moves);
}

Scene Painter::paint(const ObservationHistory& observations, std::span<const Move> legal_moves) {
  try {
    return parts_->paint(parts_->after(observations), observations.role, legal_moves);
  } catch (const LimitError& limit) {
    parts_->latest.reset();
    parts_->drawn.clear();
    Scene scene;
    scene.role_colours = role_colours();
    for (const Move move : legal_moves) scene.moves.push_back({move, words(move)});
    scene.note = std::string("too much is hidden to work out what is certain: ") + limit.what();
    return scene;
  }
}

void Painter::mark_the_end(Scene& scene) {
  parts_->decisive.mark(parts_->latest_facts, parts_->drawn, scene);
}

State Painter::known_facts(const ObservationHistory& observations) {
  return State(parts_->after(observations).facts.must);
}

Story Painter::tell(const OpenView& view, std::span<const Term> things) {
  return parts_->tell([&] { return exactly(view); }, things);
}

Story Painter::tell(const ObservationHistory& observations, std::span<const Term> things) {
  return parts_->tell([&] { return parts_->after(observations); }, things);
}

std::string Painter::result(const OpenView& view, std::span<const int> goals) {
  return parts_->result([&] { return exactly(view.state); }, goals);
}

std::string Painter::result(const ObservationHistory& observations, std::span<const int> goals) {
  return parts_->result([&] { return parts_->after(observations).facts; }, goals);
}

Caption Painter::caption() const {
  Caption caption = caption_of(parts_->game.terms().symbol(gdl::no_subject), *parts_->labels);
  if (caption.description.empty()) caption.description = opening_comment(*parts_->program.source);
  return caption;
}

std::string Painter::words(const State& state, Term term) { return parts_->words_in(exactly(state), term); }

std::string Painter::words(const ObservationHistory& observations, Term term) {
  try {
    return parts_->words_in(parts_->after(observations).facts, term);
  } catch (const LimitError&) {
    return words(term);
  }
}

std::string Painter::present_words(Term term) const { return parts_->latest_advice().words(term); }

std::vector<std::string> Painter::role_colours() const { return scene::role_colours(*parts_->labels); }

std::string Painter::words(Term term) const { return parts_->labels->words(term); }

std::optional<Move> Painter::move_called(std::string_view text) const {
  return read_move_label(text, parts_->latest_advice());
}

const std::vector<Mistake>& Painter::mistakes() const { return parts_->latest_advice().mistakes(); }

}  // namespace ludex::scene
