#include "ui/web/session.h"

#include <fmt/format.h>

#include <algorithm>

#include "match/automatic_steps.h"
#include "match/moves_file.h"
#include "ui/web/http.h"

namespace ludex::web {
namespace {

Refusal secret(const std::string& what) {
  return {Status::forbidden,
          what + " would show what is hidden from you, so it must wait until the match is over"};
}

bool is_among(const std::vector<Role>& roles, std::optional<Role> role) {
  return role && std::ranges::count(roles, *role) > 0;
}

// The page knows only the steps that somebody chose.
std::size_t step_of(const table::Table& table) { return number_of(table.history(), table.step()); }
std::size_t length_of(const table::Table& table) { return number_of(table.history(), table.length()); }

}  // namespace

Session::Session(std::shared_ptr<const Game> game, MatchSettings settings, table::TablePlan plan,
                 const std::optional<gdl::Source>& saved)
    : game_(std::move(game)),
      settings_(std::move(settings)),
      table_(saved ? std::make_unique<table::Table>(*game_, std::move(plan), *saved)
                   : std::make_unique<table::Table>(*game_, std::move(plan))),
      view_(*table_),
      players_(saved ? recorded_players(*saved, *game_) : std::vector<std::string>(game_->role_count())),
      keeps_secrets_(is_hidden() && !saved && !table_->people().empty()) {
  if (saved && length_of(*table_) == 0 && saved->text().find("; ludex ") == std::string_view::npos)
    throw InputError(fmt::format("{} has no moves in it, so it is no saved match", saved->name()));
  if (length_of(*table_) == 0) note_players(0);
  if (keeps_secrets_) looking_as_ = table_->people().front();
  go_to(0);
  lower_curtain();
}

Session::Session(std::shared_ptr<const Game> game, MatchSettings settings, table::TablePlan plan,
                 const MatchProgress& progress)
    : game_(std::move(game)),
      settings_(std::move(settings)),
      table_(
          std::make_unique<table::Table>(*game_, std::move(plan), gdl::Source("the match", progress.moves))),
      view_(*table_),
      players_(recorded_players({"the match", progress.moves}, *game_)),
      keeps_secrets_(progress.keeps_secrets),
      played_(progress.played),
      looking_as_(progress.viewer) {
  go_to(progress.step);
  lower_curtain();
}

MatchProgress Session::progress() const {
  return {table_->save(players_), step_of(*table_), length_of(*table_), looking_as_, keeps_secrets_, played_};
}

// At an earlier step, where nobody has begun another line of play.
bool Session::is_reviewing() const {
  return table_->step() < table_->length() &&
         std::ranges::none_of(table_->people(), [&](Role role) { return table_->chosen(role).has_value(); });
}

view::Viewpoint Session::viewpoint() const {
  if (looking_as_) return {looking_as_, !is_hidden()};
  const std::vector<Role> waiting = table_->people_to_move();
  const std::vector<Role> people = waiting.empty() ? table_->people() : waiting;
  return {people.empty() ? std::nullopt : std::optional(people.front())};
}

// The people for whom the match is waiting. Looking back at another's turn does not hand the screen to them.
std::vector<Role> Session::awaited() const {
  if (!is_reviewing()) return table_->people_to_move();
  const StateInfo& last = table_->history().position();
  std::vector<Role> people = table_->people();
  std::erase_if(people, [&](Role role) { return last.terminal || last.choices[role].moves.size() < 2; });
  return people;
}

std::optional<Role> Session::next_viewer() const {
  const std::vector<Role> people = awaited();
  if (is_among(people, looking_as_) || (people.empty() && has_ended())) return looking_as_;
  return people.empty() ? std::nullopt : std::optional(people.front());
}

Snapshot Session::snapshot() {
  Snapshot shot;
  shot.caption = view_.caption();
  shot.step = step_of(*table_);
  shot.length = length_of(*table_);
  shot.players = players_;
  shot.keeps_secrets = keeps_secrets_;
  shot.people_to_move = table_->people_to_move();
  shot.over = table_->over();
  shot.finished = table_->history().position().terminal;
  shot.played = played_;
  if (shot.over) {
    shot.goals = table_->position().goals;
    shot.scores = table_->position().scores;
  }
  shot.can_undo = table_->can_undo(keeps_secrets_ ? looking_as_ : std::nullopt);
  if (!fault_.empty() && shot.step == shot.length)
    shot.fault = keeps_secrets_ ? "the next step breaks the rules; reveal the match to see how" : fault_;
  if (curtain_) {
    shot.curtain = true;
    shot.next_viewer = next_viewer();
    shot.viewpoint.sees_all = false;
    shot.scene.role_colours = view_.painter().role_colours();
    return shot;
  }

  shot.viewpoint = viewpoint();
  const std::optional<Role> viewer = shot.viewpoint.role;
  shot.scene = view_.scene(shot.viewpoint, viewer && is_among(shot.people_to_move, viewer)
                                               ? table_->legal_moves(*viewer)
                                               : std::span<const Move>());
  shot.log = view_.log(shot.viewpoint, 0, table_->length(), false);
  shot.result = view_.result(shot.viewpoint);
  add_thoughts(shot);
  return shot;
}

ToldThought Session::tell(const table::Thought& thought, std::size_t state) {
  ToldThought told{thought, {}, {}};
  const auto label = [&](Move move) {
    if (move != no_move && !told.labels.contains(move))
      told.labels[move] = view_.words_at(state, viewpoint(), move);
  };
  label(thought.move);
  for (const SearchReport::OfMove& one : thought.report.moves) label(one.move);
  for (const JointMove& moves : thought.report.main_line) std::ranges::for_each(moves, label);
  return told;
}

void Session::add_thoughts(Snapshot& snapshot) {
  std::vector<bool> told(game_->role_count());
  for (std::size_t step = table_->step(); step-- > 0;) {
    for (const table::Thought& thought : table_->thoughts(step)) {
      if (told[thought.role] || (!snapshot.viewpoint.sees_all && thought.role != looking_as_)) continue;
      told[thought.role] = true;
      snapshot.thoughts.emplace_back(tell(thought, step)).step = number_of(table_->history(), step + 1);
    }
  }
}

void Session::check_curtain_is_up() const {
  if (curtain_) throw Refusal(Status::forbidden, "nobody's view is shown, so that must wait");
}

void Session::check_may_drop(LaterSteps later) const {
  if (later == LaterSteps::keep && is_reviewing())
    throw Refusal(Status::conflict, "that would drop the later steps of the match");
}

// Those at the table have made the moves from that step on.
void Session::note_players(std::size_t first_step) {
  for (Role role = 0; role < players_.size(); ++role) {
    const std::string seated = table_->player_name(role);
    std::string& name = players_[role];
    if (first_step == 0 || name.empty() || game_->is_chance(role)) {
      name = seated;
    } else if (name != seated && !name.ends_with(", then " + seated)) {
      name += ", then " + seated;
    }
  }
}

void Session::hand_over_if_due() {
  if (const std::vector<Role> people = awaited(); !people.empty() && !is_among(people, looking_as_))
    lower_curtain();
}

void Session::advance() {
  if (table_->people_to_move().empty() && table_->agents_to_move().empty()) {
    fault_.clear();
    try {
      table_->advance();
      note_players(step_of(*table_) - 1);
    } catch (const InputError& fault) {
      fault_ = fault.what();
    }
  }
  hand_over_if_due();
}

void Session::step(std::size_t step, const std::stop_token& stop) {
  if (step != step_of(*table_) || table_->over() || !table_->people_to_move().empty()) return;
  if (is_reviewing()) return table_->go_to(step + 1);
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

void Session::play(std::size_t step, const std::string& move, LaterSteps later) {
  check_curtain_is_up();
  const std::optional<Role> role = viewpoint().role;
  if (step != step_of(*table_)) throw Refusal(Status::conflict, "the match has moved on since that scene");
  if (!role || !table_->is_person(*role)) throw InputError("you have no seat in this match");
  check_may_drop(later);
  for (const Move legal : table_->legal_moves(*role)) {
    if (game_->terms().text(legal) != move) continue;
    table_->submit(*role, legal);
    played_ = true;
    return advance();
  }
  throw InputError(fmt::format("{} is not a legal move for {} here", move, game_->role_name(*role)));
}

// Behind the curtain it is for whoever last had the screen, and the curtain stays down.
void Session::undo(LaterSteps later) {
  check_may_drop(later);
  if (!table_->undo(keeps_secrets_ ? looking_as_ : std::nullopt))
    throw InputError("there is no move to take back");
  fault_.clear();
}

void Session::go_to(std::size_t step) {
  check_curtain_is_up();
  // Leaving a step drops the moves that were submitted for it.
  if (step != step_of(*table_)) table_->go_to(step);
  hand_over_if_due();
}

void Session::look_as(std::optional<Role> role) {
  if (role && (*role >= game_->role_count() || game_->is_chance(*role)))
    throw InputError("that is not a player");
  const bool is_allowed = has_ended() ? is_among(table_->people(), role)
                                      : role && role == (curtain_ ? next_viewer() : looking_as_);
  if (keeps_secrets_ && !is_allowed) throw secret("another view");
  looking_as_ = role;
  curtain_ = false;
}

void Session::reveal() {
  if (keeps_secrets_ && !has_ended()) throw secret("that");
  keeps_secrets_ = false;
  curtain_ = false;
  looking_as_.reset();
}

std::vector<scene::Board> Session::boards_at(std::size_t step) {
  check_curtain_is_up();
  if (step > length_of(*table_)) throw InputError(fmt::format("there is no step {}", step));
  return view_.scene_at(state_numbered(table_->history(), step), viewpoint(), {}).boards;
}

ToldThought Session::hint(const std::stop_token& stop) {
  check_curtain_is_up();
  std::vector<Role> roles = table_->people_to_move();
  if (!keeps_secrets_) std::ranges::copy(table_->agents_to_move(), std::back_inserter(roles));
  if (looking_as_) std::erase_if(roles, [&](Role role) { return role != looking_as_; });
  if (roles.empty()) throw InputError("there is no choice to think about here");
  const table::Thought thought = table_->hint(roles.front(), stop);
  view::check_is_advice(thought);
  return tell(thought, table_->step());
}

BeliefView Session::beliefs(Role role, const std::stop_token& stop) {
  check_curtain_is_up();
  if (!is_hidden()) throw InputError("nothing is hidden in this game");
  if (role >= game_->role_count() || game_->is_chance(role)) throw InputError("that is not a player");
  const Role knower = looking_as_.value_or(role);
  scene::ObservationHistory known = view_.observations(knower);
  // Nobody acts on what the last step showed.
  if (table_->over() && !known.steps.empty()) known.steps.pop_back();
  return knower == role ? own_beliefs(*game_, known, view_.painter(), stop)
                        : guess_beliefs(*game_, known, role, view_.painter(), stop);
}

std::vector<why::Answer> Session::why(const std::string& question, const std::stop_token& stop) {
  check_curtain_is_up();
  return view_.why(viewpoint(), question, stop);
}

Session::Finished Session::to_review(Role role) const {
  check_curtain_is_up();
  if (role >= game_->role_count() || game_->is_chance(role)) throw InputError("that is not a player");
  if (!table_->history().position().terminal) throw InputError("a match can be reviewed when it is over");
  if (const view::Viewpoint viewer = viewpoint(); !viewer.sees_all && viewer.role != role)
    throw Refusal(Status::forbidden, "a review of another player's moves would show what they knew");
  return {game_, table_->history()};
}

std::string Session::save() const {
  if (keeps_secrets_ && !table_->history().position().terminal) throw secret("a saved match");
  return table_->save(players_);
}

}  // namespace ludex::web
