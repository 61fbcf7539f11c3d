#include "ui/web/session.h"

#include <fmt/format.h>

#include <algorithm>

#include "ui/web/http.h"

namespace ludex::web {
namespace {

Refusal secret(const std::string& what) {
  return {Status::forbidden,
          what + " would show what is hidden from you, so it must wait until the match is over"};
}

// In a game with public moves, another role's move is seen as did(Role, Move).
LogEntry entry_for(Term percept, std::size_t step, const Game& game, const scene::Painter& painter) {
  const std::span<const Term> parts = game.terms().arguments(percept);
  const std::vector<Term>& roles = game.traits().roles;
  if (parts.size() == 2 && game.terms().text(game.terms().functor(percept)) == "did") {
    if (const auto role = std::ranges::find(roles, parts[0]); role != roles.end())
      return {step, static_cast<Role>(role - roles.begin()), painter.words(parts[1])};
  }
  return {step, std::nullopt, painter.words(percept)};
}

}  // namespace

Session::Session(std::shared_ptr<const Game> game, table::TablePlan plan,
                 const std::optional<gdl::Source>& saved)
    : game_(std::move(game)),
      table_(saved ? std::make_unique<table::Table>(*game_, std::move(plan), *saved)
                   : std::make_unique<table::Table>(*game_, std::move(plan))),
      painter_(*game_),
      keeps_secrets_(is_hidden() && !saved && !table_->people().empty()) {
  if (keeps_secrets_) looking_as_ = table_->people().front();
  table_->go_to(0);
}

std::optional<Role> Session::viewer() const {
  if (looking_as_) return looking_as_;
  if (const std::vector<Role> waiting = table_->people_to_move(); !waiting.empty()) return waiting.front();
  const std::vector<Role> people = table_->people();
  return people.empty() ? std::nullopt : std::optional(people.front());
}

scene::Experience Session::experience(Role role) const {
  return scene::experience_of(table_->history(), role, table_->step());
}

Snapshot Session::snapshot() {
  const MatchHistory& history = table_->history();
  Snapshot shot;
  shot.step = table_->step();
  shot.length = table_->length();
  for (Role role = 0; role < game_->role_count(); ++role) shot.players.push_back(table_->player_name(role));
  shot.viewer = viewer();
  shot.sees_all = sees_all();
  shot.keeps_secrets = keeps_secrets_;
  shot.people_to_move = table_->people_to_move();
  shot.over = table_->over();
  shot.goals = table_->position().goals;
  shot.scores = table_->position().scores;
  shot.can_undo = table_->can_undo(keeps_secrets_ ? looking_as_ : std::nullopt);
  if (!fault_.empty() && shot.step == shot.length)
    shot.fault = keeps_secrets_ ? "the next step breaks the rules; reveal the match to see how" : fault_;

  const bool is_to_move = shot.viewer && std::ranges::count(shot.people_to_move, *shot.viewer) > 0;
  const std::span<const Move> moves =
      is_to_move ? table_->legal_moves(*shot.viewer) : std::span<const Move>();
  if (!sees_all()) {
    shot.scene = painter_.paint(experience(*looking_as_), moves);
  } else if (shot.step == 0) {
    shot.scene = painter_.paint({table_->state()}, shot.viewer, moves);
  } else {
    shot.scene = painter_.paint(
        {table_->state(), &history.states[shot.step - 1], history.moves[shot.step - 1]}, shot.viewer, moves);
  }
  for (std::size_t step = 0; step < shot.length; ++step) add_to_log(step, shot.log);
  add_thoughts(shot);
  return shot;
}

void Session::add_to_log(std::size_t step, std::vector<LogEntry>& log) const {
  const MatchHistory& history = table_->history();
  std::vector<LogEntry> entries;
  std::vector<LogEntry> forced;
  for (Role role = 0; role < game_->role_count(); ++role) {
    const Move move = history.moves[step][role];
    if (move == no_move || (!sees_all() && role != looking_as_)) continue;
    // In KIF, a role that waits makes a move such as noop.
    const bool waits = !game_->traits().program->persistent && game_->terms().arguments(move).empty() &&
                       history.positions[step].choices[role].moves.size() == 1;
    (waits ? forced : entries).push_back({step + 1, role, words(move)});
  }
  if (!sees_all()) {
    for (const Term percept : history.percepts[step][*looking_as_])
      entries.push_back(entry_for(percept, step + 1, *game_, painter_));
  }
  for (const LogEntry& entry : entries.empty() && sees_all() ? forced : entries) {
    // A move that is shown in full is seen in its disguise too.
    const auto says_more = [&](const LogEntry& other) {
      return entry.role && other.role == entry.role && other.words.starts_with(entry.words + " ");
    };
    if (std::ranges::none_of(entries, says_more)) log.push_back(entry);
  }
}

void Session::add_thoughts(Snapshot& snapshot) const {
  std::vector<bool> told(game_->role_count());
  for (std::size_t step = snapshot.step; step-- > 0;) {
    for (const table::Thought& thought : table_->thoughts(step)) {
      if (told[thought.role] || (!sees_all() && thought.role != looking_as_)) continue;
      told[thought.role] = true;
      snapshot.thoughts.emplace_back(step + 1, thought);
    }
  }
}

void Session::advance() {
  if (!table_->people_to_move().empty() || !table_->agents_to_move().empty()) return;
  fault_.clear();
  try {
    table_->advance();
  } catch (const InputError& fault) {
    fault_ = fault.what();
  }
}

void Session::step(std::size_t step, const std::stop_token& stop) {
  if (step != table_->step() || table_->over() || !table_->people_to_move().empty()) return;
  try {
    for (const Role role : table_->agents_to_move()) {
      table::Thought thought = table_->think(role, stop);
      if (stop.stop_requested()) return;
      table_->submit(std::move(thought));
    }
  } catch (const InputError& fault) {
    // An agent that meets a fault may quote the state.
    if (!keeps_secrets_) throw;
    fault_ = fault.what();
    return;
  }
  advance();
}

void Session::play(std::size_t step, const std::string& move) {
  const std::optional<Role> role = viewer();
  if (step != table_->step()) throw Refusal(Status::conflict, "the match has moved on since that scene");
  if (!role || !table_->is_person(*role)) throw InputError("you have no seat in this match");
  for (const Move legal : table_->legal_moves(*role)) {
    if (game_->terms().text(legal) != move) continue;
    table_->submit(*role, legal);
    return advance();
  }
  throw InputError(fmt::format("{} is not a legal move for {} here", move, game_->role_name(*role)));
}

void Session::undo() {
  if (!table_->undo(keeps_secrets_ ? looking_as_ : std::nullopt))
    throw InputError("there is no move to take back");
  fault_.clear();
}

void Session::go_to(std::size_t step) { table_->go_to(step); }

void Session::look_as(std::optional<Role> role) {
  if (role && (*role >= game_->role_count() || game_->is_chance(*role)))
    throw InputError("that is not a player");
  if (keeps_secrets_ && !(role && table_->is_person(*role))) throw secret("another view");
  looking_as_ = role;
}

void Session::reveal() {
  if (keeps_secrets_ && !table_->history().position().terminal && fault_.empty()) throw secret("that");
  keeps_secrets_ = false;
  looking_as_.reset();
}

table::Thought Session::hint(const std::stop_token& stop) {
  std::vector<Role> roles = table_->people_to_move();
  if (!keeps_secrets_) std::ranges::copy(table_->agents_to_move(), std::back_inserter(roles));
  if (looking_as_) std::erase_if(roles, [&](Role role) { return role != looking_as_; });
  if (roles.empty()) throw InputError("there is no choice to think about here");
  return table_->hint(roles.front(), stop);
}

BeliefView Session::beliefs(Role role, const std::stop_token& stop) {
  if (!is_hidden()) throw InputError("nothing is hidden in this game");
  if (role >= game_->role_count() || game_->is_chance(role)) throw InputError("that is not a player");
  const bool must_guess = !sees_all() && role != looking_as_;
  scene::Experience known = experience(must_guess ? *looking_as_ : role);
  // Nobody acts on what the last step showed.
  if (table_->over() && !known.steps.empty()) known.steps.pop_back();
  return must_guess ? guess_beliefs(*game_, known, role, painter_, stop)
                    : own_beliefs(*game_, known, painter_, stop);
}

std::vector<why::Answer> Session::why(const std::string& question) {
  MatchHistory history = table_->history();
  history.cut_after(table_->step());
  why::WhyRequest request{question, std::nullopt, {}};
  const relational::Database rules(game_->traits().program);
  if (sees_all()) return why::answer(request, rules, history);

  // The explainer gets the facts that the viewer knows in place of each state, and none of the moves.
  request.role = game_->role_name(*looking_as_);
  history.setup.clear();
  history.percepts.clear();
  std::ranges::fill(history.states, painter_.known_facts(experience(*looking_as_)));
  std::ranges::fill(history.positions, StateInfo());
  std::ranges::fill(history.moves, JointMove(game_->role_count(), no_move));
  std::vector<why::Answer> answers = why::answer(request, rules, history);
  std::erase_if(answers, [](const why::Answer& answer) { return answer.kind != why::Question::Kind::move; });
  if (answers.empty())
    throw InputError("while part of the game is hidden from you, ask only about your moves");
  return answers;
}

std::string Session::save() const {
  if (keeps_secrets_ && !table_->history().position().terminal) throw secret("a saved match");
  return table_->save();
}

}  // namespace ludex::web
