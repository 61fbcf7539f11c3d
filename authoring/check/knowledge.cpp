#include "authoring/check/knowledge.h"

#include "authoring/check/places.h"
#include "authoring/explain/wording.h"
#include "gdl/infix/steps/automatic.h"
#include "match/automatic_steps.h"

namespace ludex::check {
namespace {

// Bounds the memory. Later views are still compared with these.
constexpr std::size_t most_views = 1'000'000;

std::vector<Move> moves_at_end(const PlayedLine& line, Role role, StateMachine& machine) {
  State state = with_setup(machine.game().initial_state(), line.setup);
  for (const JointMove& moves : line.steps) state = machine.advance(state, moves).state;
  return machine.inspect(state).choices[role].moves;
}

// Generated rules for sees may be nowhere in the file.
gdl::Span place_of_visibility(const gdl::Program& program, Role role) {
  const gdl::Span place = first_rule_for(program, gdl::keyword::sees, role);
  return place.length > 0 ? place : first_rule_for(program, gdl::keyword::legal, role);
}

std::vector<Move> without(std::vector<Move> moves, const std::vector<Move>& others) {
  std::erase_if(moves, [&](Move move) { return std::ranges::count(others, move) > 0; });
  return moves;
}

}  // namespace

KnowledgeCheck::KnowledgeCheck(const gdl::Program& program, const GameTraits& traits)
    : program_(program), traits_(traits), shortest_(traits.roles.size()) {}

KnowledgeCheck::Views KnowledgeCheck::at_start(const Setup& setup) const {
  Views views;
  if (!traits_.hidden_information) return views;
  for (Role role = 0; role < traits_.roles.size(); ++role) {
    Setup own = setup;
    std::erase_if(own,
                  [&](Term fact) { return traits_.terms->arguments(fact).front() != traits_.roles[role]; });
    views.push_back(with_terms(with_terms(0, {&traits_.roles[role], 1}), own));
  }
  return views;
}

void KnowledgeCheck::observe(Views& views, const JointMove& moves, const Successor& successor) const {
  for (Role role = 0; role < views.size(); ++role) {
    if (role != traits_.chance) views[role] = after_step(views[role], moves[role], successor.percepts[role]);
  }
}

void KnowledgeCheck::compare(const Views& views, const std::shared_ptr<const PlayedLine>& line,
                             const StateInfo& position) {
  for (Role role = 0; role < views.size(); ++role) {
    std::optional<Clash>& shortest = shortest_[role];
    if (role == traits_.chance || (shortest && shortest->steps <= line->steps.size())) continue;
    const std::uint64_t moves_hash =
        with_terms(is_automatic(program_, position) ? 1 : 0, position.choices[role].moves);
    const auto earlier = seen_.find(views[role]);
    if (earlier == seen_.end()) {
      if (seen_.size() < most_views) seen_.emplace(views[role], FirstVisit{moves_hash, line});
    } else if (earlier->second.moves_hash != moves_hash) {
      shortest = Clash{line->steps.size(), earlier->second.line, line};
    }
  }
}

Finding KnowledgeCheck::describe(Role role, const Clash& clash, StateMachine& machine) const {
  std::vector<PlayedLine> lines = {*clash.first, *clash.second};
  for (PlayedLine& line : lines) line.steps.resize(clash.steps);
  std::vector<Move> first = moves_at_end(lines[0], role, machine);
  std::vector<Move> second = moves_at_end(lines[1], role, machine);
  if (first.front() == no_move || without(first, second).empty()) {
    std::swap(lines[0], lines[1]);
    std::swap(first, second);
  }
  const explain::TermWriter wording(program_);
  if (first == second) return describe_leak(role, std::move(lines));
  const bool of_acting = second.front() == no_move;
  const std::vector<Move> extra = without(first, second);
  const std::string message =
      fmt::format("{} cannot know {}: it {} {}, but not {}, though it has done and seen the same in both",
                  wording.term(traits_.roles[role]), of_acting ? "whether it must act" : "its legal moves",
                  of_acting ? "must" : "may play " + wording.some(extra), wording.after(lines[0].steps),
                  lines[0].steps == lines[1].steps ? "when the others bring other set-ups"
                                                   : wording.after(lines[1].steps));

  const gdl::Span place = place_of_visibility(program_, role);
  return {"unknown_moves", {place, gdl::Severity::warning, message}, role, std::move(lines)};
}

// Agents are told of every step, so one that comes only in some cases says which case it is.
Finding KnowledgeCheck::describe_leak(Role role, std::vector<PlayedLine> lines) const {
  const explain::TermWriter wording(program_);
  const gdl::RelationId running = gdl::automatic_steps_of(program_).value();
  const std::string message = fmt::format(
      "{} can learn a secret by counting steps: it has done and seen the same {} and {}, but a step that "
      "nobody "
      "chooses follows in only one case",
      wording.term(traits_.roles[role]), wording.after(lines[0].steps), wording.after(lines[1].steps));
  return {"telling_step",
          {first_rule_for(program_, running), gdl::Severity::warning, message},
          role,
          std::move(lines)};
}

void KnowledgeCheck::report(StateMachine& machine, std::vector<Finding>& findings) const {
  for (Role role = 0; role < shortest_.size(); ++role) {
    if (const std::optional<Clash>& clash = shortest_[role])
      findings.push_back(describe(role, *clash, machine));
  }
}

}  // namespace ludex::check
