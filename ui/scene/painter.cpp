#include "ui/scene/painter.h"

#include <algorithm>
#include <set>

#include "gdl/analysis/dependencies.h"
#include "ui/scene/advised/advised_scene.h"
#include "ui/scene/grid/grid_scene.h"
#include "ui/scene/knowledge.h"
#include "ui/scene/looks.h"
#include "ui/scene/move_labels.h"

namespace ludex::scene {
namespace {

namespace keyword = gdl::keyword;

// The names of the facts that display rules read. What only legal moves rest on is not among them.
std::set<Term> names_read_by_display(gdl::Program program) {
  program.relations[keyword::legal].rules.clear();
  const std::vector<bool> beneath = gdl::relations_beneath(program, {keyword::display});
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

Grids grids_of(const Game& game, const std::stop_token& stop) {
  const std::size_t states = game.lanes() > 1 ? 600 : 200;
  TermStore& terms = game.terms();
  std::vector<Sample> samples = sample_play(game, game.initial_state(), states, stop);
  std::vector<Grid> grids = recognise_grids(samples, terms);
  SquareNames names;
  if (grids.empty()) {
    names = SquareNames(samples, terms);
    for (Sample& sample : samples) names.spread(sample, terms);
    grids = recognise_grids(samples, terms);
  }
  Grids found = find_move_coordinates(std::move(grids), samples, terms);
  found.names = std::move(names);
  return found;
}

void add_row(Term fact, const DisplayAdvice& advice, std::vector<FactTable>& tables) {
  const std::span<const Term> parts = advice.arguments(fact);
  const std::string name = advice.plain_words(advice.terms().functor(fact));
  if (tables.empty() || tables.back().name != name || tables.back().rows.back().size() != parts.size())
    tables.push_back({name, {}});
  std::vector<std::string>& row = tables.back().rows.emplace_back();
  for (const Term part : parts) row.push_back(advice.plain_words(part));
}

FactBounds exactly(const State& state) { return {state.facts(), state.facts()}; }

}  // namespace

struct Painter::Parts {
  Parts(const Game& played, std::stop_token stop)
      : game(played), program(*played.traits().program), deadline{Clock::time_point::max(), std::move(stop)} {
    FactBounds start = exactly(game.initial_state());
    std::ranges::copy(game.traits().setup_facts, std::back_inserter(start.may));
    start.may = State(start.may).facts();
    std::string ignored;
    labels.emplace(advice_for({start}, ignored));
    if (program.defines(keyword::display)) {
      names_read = names_read_by_display(program);
    } else {
      grids = grids_of(game, deadline.stop);
    }
  }

  // Only what must be displayed is, so no advice can show what is in doubt.
  DisplayAdvice advice_for(const Knowledge::StepBounds& bounds, std::string& note) {
    if (!program.defines(keyword::display)) return {program, {}};
    try {
      if (!display) display.emplace(program, std::array<gdl::RelationId, 1>{keyword::display}, deadline);
      std::vector<Term> of_step;
      if (!bounds.moves.empty()) {
        display->assume(bounds.before, bounds.moves);
        of_step = display->ask(keyword::display, Bound::must);
      }
      display->assume(bounds.facts);
      return {program, display->ask(keyword::display, Bound::must), of_step};
    } catch (const InputError& error) {
      note = std::string("the display advice cannot be worked out: ") + error.what();
      return {program, {}};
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
    game.terms().sort(facts);
    std::vector<Term> drawn;
    Scene scene = grids ? build_grid_scene(*grids, advice, facts, legal_moves, drawn)
                        : build_scene(advice, facts, role, legal_moves, layouts, drawn);
    std::ranges::sort(drawn);
    for (const Term fact : facts) {
      const bool is_read = note.empty() && names_read.contains(game.terms().functor(fact));
      add_row(fact, advice,
              is_read || std::ranges::binary_search(drawn, fact) ? scene.drawn_facts : scene.facts);
    }
    scene.advised = !grids && note.empty();
    const std::vector<Mistake>& mistakes = advice.mistakes();
    scene.note = mistakes.empty() ? note : "the display advice has a mistake: " + mistakes.front().message;
    return scene;
  }

  const Game& game;
  const gdl::Program& program;
  Deadline deadline;
  std::optional<BoundsEvaluator> display;
  std::optional<DisplayAdvice> labels;  // as at the start
  std::optional<DisplayAdvice> latest;
  std::set<Term> names_read;
  LayoutCache layouts;
  std::optional<Grids> grids;  // if there is no advice
  std::optional<Knowledge> knowledge;
};

Painter::Painter(const Game& game, std::stop_token stop)
    : parts_(std::make_unique<Parts>(game, std::move(stop))) {}

Painter::~Painter() = default;

Scene Painter::paint(const OpenView& view, std::optional<Role> role, std::span<const Move> legal_moves) {
  Knowledge::StepBounds bounds{exactly(view.state)};
  if (view.before != nullptr) {
    bounds.before = exactly(*view.before);
    for (const Move move : view.moves) bounds.moves.push_back({move});
  }
  return parts_->paint(bounds, role, legal_moves);
}

Scene Painter::paint(const ObservationHistory& observations, std::span<const Move> legal_moves) {
  try {
    return parts_->paint(parts_->after(observations), observations.role, legal_moves);
  } catch (const LimitError& limit) {
    parts_->latest.reset();
    Scene scene;
    scene.role_colours = role_colours();
    for (const Move move : legal_moves) scene.moves.push_back({move, words(move)});
    scene.note = std::string("too much is hidden to work out what is certain: ") + limit.what();
    return scene;
  }
}

State Painter::known_facts(const ObservationHistory& observations) {
  return State(parts_->after(observations).facts.must);
}

std::vector<std::string> Painter::role_colours() const { return scene::role_colours(*parts_->labels); }

std::string Painter::words(Term term) const { return parts_->labels->words(term); }

std::optional<Move> Painter::move_called(std::string_view text) const {
  return read_move_label(text, parts_->latest_advice());
}

const std::vector<Mistake>& Painter::mistakes() const { return parts_->latest_advice().mistakes(); }

}  // namespace ludex::scene
