#include "ui/view/match_log.h"

#include <algorithm>

#include "gdl/infix/text/text.h"
#include "match/automatic_steps.h"

namespace ludex::view {
namespace {

// A move, or a percept that is none.
struct Happening {
  std::optional<Role> role;
  Term term = no_term;
  bool is_news = true;
};

// Such as noop, where there was nothing else to do.
bool idles(const MatchHistory& history, std::size_t step, Role role) {
  const std::vector<Move>& moves = history.positions[step].choices[role].moves;
  return moves.size() == 1 &&
         (moves.front() == no_move ||
          (!is_integer(moves.front()) && history.game.terms().arguments(moves.front()).empty()));
}

std::vector<Happening> all_moves(const MatchHistory& history, std::size_t step) {
  const JointMove& moves = history.moves[step];
  std::vector<Happening> active;
  std::vector<Happening> idle;
  for (Role role = 0; role < moves.size(); ++role) {
    if (moves[role] != no_move) (idles(history, step, role) ? idle : active).push_back({role, moves[role]});
  }
  return active.empty() ? idle : active;
}

// In a game with public moves, another role's move is seen as did(Role, Move).
Happening happening_for(Term percept, const Game& game) {
  const TermStore& terms = game.terms();
  const std::span<const Term> parts = terms.arguments(percept);
  const std::vector<Term>& roles = game.traits().roles;
  if (parts.size() == 2 && terms.text(terms.functor(percept)) == "did") {
    if (const auto role = std::ranges::find(roles, parts[0]); role != roles.end())
      return {static_cast<Role>(role - roles.begin()), parts[1]};
  }
  return {std::nullopt, percept};
}

// Whether the percept is a fact that `show` gives at every step, as opposed to what an effect tells once.
bool is_shown_fact(Term percept, const gdl::Program& program) {
  const TermStore& terms = *program.terms;
  if (is_integer(percept)) return false;
  return std::ranges::any_of(program.relations[gdl::keyword::sees].rules, [&](std::size_t number) {
    const gdl::Rule& rule = program.rules[number];
    const gdl::Pattern& shown = rule.head.arguments[1];
    const bool fits = shown.kind == gdl::Pattern::Kind::compound
                          ? shown.term == terms.functor(percept) &&
                                shown.arguments.size() == terms.arguments(percept).size()
                          : shown.term == percept;
    return fits && std::ranges::any_of(rule.body, [&](const gdl::Literal& literal) {
             return literal.reads_relation() && literal.relation == gdl::keyword::added &&
                    literal.arguments.front() == shown;
           });
  });
}

// A hidden move may be seen both whole and in outline, as deal(north, ace) and deal(north).
bool outlines(const Happening& part, const Happening& whole, const TermStore& terms) {
  const std::span<const Term> few = terms.arguments(part.term);
  const std::span<const Term> all = terms.arguments(whole.term);
  return part.role && part.role == whole.role && terms.functor(part.term) == terms.functor(whole.term) &&
         few.size() < all.size() && std::ranges::equal(few, all.first(few.size()));
}

std::vector<Happening> seen_last(const scene::ObservationHistory& observations, bool is_idle,
                                 const Game& game) {
  const Observation& now = observations.steps.back();
  std::vector<Happening> seen;
  if (!is_idle) seen.push_back({observations.role, now.own_move});
  for (const Term percept : now.percepts) {
    Happening& next = seen.emplace_back(happening_for(percept, game));
    if (!next.role && observations.steps.size() > 1)
      next.is_news = std::ranges::count(observations.steps.end()[-2].percepts, percept) == 0;
  }
  std::vector<Happening> kept;
  std::ranges::copy_if(seen, std::back_inserter(kept), [&](const Happening& part) {
    return std::ranges::none_of(seen,
                                [&](const Happening& whole) { return outlines(part, whole, game.terms()); });
  });
  std::ranges::stable_partition(kept, [](const Happening& one) { return one.role.has_value(); });
  return kept;
}

}  // namespace

std::string phrase_for(const LogEntry& entry, const Game& game) {
  return entry.is_sentence ? entry.words
                           : (entry.role ? game.role_name(*entry.role) : "seen") + ": " + entry.words;
}

std::vector<MatchLog::Line> MatchLog::tell(const MatchHistory& history, scene::Painter& painter,
                                           std::size_t step) const {
  const std::vector<Happening> happenings =
      role_ ? seen_last(observations_, idles(history, step, *role_), history.game) : all_moves(history, step);
  std::vector<Term> things;
  for (const Happening& one : happenings) things.push_back(one.term);
  const scene::Story story =
      role_ ? painter.tell(observations_, things)
            : painter.tell({history.states[step + 1], &history.states[step], history.moves[step]}, things);

  // What happens in an automatic step is told with the step before it.
  const std::size_t number = number_of(history, step + 1);
  const bool follows_on = is_automatic(history, step);
  std::vector<Line> lines;
  for (const auto& [role, sentence] : story.sentences) {
    if (!sentence.empty()) lines.push_back({{number, role, sentence, true}});
  }
  // Where the author has told every move, bare percepts would only say it again.
  bool is_told = !story.sentences.empty();
  const gdl::Program& program = *history.game.traits().program;
  const bool has_log = gdl::text_relation(program, gdl::TextWord::log).has_value();
  for (std::size_t index = 0; index < happenings.size(); ++index) {
    const Happening& one = happenings[index];
    if (one.role ? story.sentences.contains(*one.role) : is_told) continue;
    if (follows_on && !one.is_news) continue;
    // The view has these facts.
    if (has_log && !one.role && (follows_on || !one.is_news) && is_shown_fact(one.term, program)) continue;
    is_told = false;
    lines.push_back({{number, one.role, story.names[index]}, one.is_news});
  }
  for (const std::string& event : story.events) lines.push_back({{number, std::nullopt, event, true}});
  return lines;
}

std::vector<LogEntry> MatchLog::entries(const MatchHistory& history, scene::Painter& painter,
                                        std::size_t first, std::size_t last, bool only_news) {
  const auto alike = static_cast<std::size_t>(
      std::ranges::mismatch(told_, history.moves, {}, &ToldStep::moves).in1 - told_.begin());
  told_.resize(alike);
  if (role_) observations_ = scene::observations_of(history, *role_, alike);
  for (std::size_t step = alike; step < last; ++step) {
    if (role_) observations_.steps.push_back(history.observation(step, *role_));
    told_.push_back({history.moves[step], tell(history, painter, step)});
  }
  std::vector<LogEntry> found;
  for (std::size_t step = first; step < last; ++step) {
    for (const Line& line : told_[step].lines) {
      if (line.is_news || !only_news) found.push_back(line.entry);
    }
  }
  return found;
}

}  // namespace ludex::view
