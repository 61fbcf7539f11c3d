#include "ui/table/table.h"

#include <fmt/format.h>

#include <stdexcept>

#include "interpreter/faults.h"
#include "match/automatic_steps.h"
#include "match/moves_file.h"
#include "match/seats.h"
#include "search/hidden/kinds.h"

namespace ludex::table {
namespace {

// Separate streams of one seed, so that no draw depends on how many came before it.
enum class SeedStream : std::uint8_t { setup, agent, chance };

Random random_for(std::uint64_t seed, SeedStream stream, std::uint64_t index = 0) {
  return Random(Random(seed).bits() + 3 * index + static_cast<std::uint64_t>(stream));
}

Setup draw_setup(const TablePlan& plan) {
  Random random = random_for(plan.seed, SeedStream::setup);
  return plan.setups.draw(random);
}

// The table never stops before a step that nobody chooses.
void take_automatic_steps(Match& match) {
  const Game& game = match.history().game;
  while (is_automatic(*game.traits().program, match.history().position()))
    match.step(JointMove(game.role_count(), no_move));
}

}  // namespace

Table::Table(const Game& game, TablePlan plan)
    : plan_(std::move(plan)),
      machine_(game.make_machine()),
      match_(*machine_, MatchHistory(*machine_, draw_setup(plan_))) {
  take_automatic_steps(match_);
  step_ = length();
  thoughts_.resize(step_);
  seat_agents();
}

Table::Table(const Game& game, TablePlan plan, const gdl::Source& moves)
    : plan_(std::move(plan)),
      machine_(game.make_machine()),
      match_(*machine_, MatchHistory(game, moves, plan_.setups)),
      thoughts_(length()),
      step_(length()) {
  seat_agents();
  read_chosen(moves);
}

void Table::seat_agents() {
  for (const auto& [role, spec] : plan_.agents) {
    if (role >= game().role_count() || game().is_chance(role))
      throw UsageError(fmt::format("{} has no player's seat", spec.text()));
    agents_[role] = &seat(spec, role);
  }
}

SeatedAgent& Table::seat(const AgentSpec& spec, Role role) {
  if (!spec.kind().takes_a_book)
    throw UsageError(fmt::format("{} can only play whole matches, as in `ludex match`", spec.kind().name));
  const std::uint64_t seed = random_for(plan_.seed, SeedStream::agent, role).bits();
  return match_.seat(spec, {game(), role, seed, plan_.threads, {}, plan_.public_seed}, plan_.control);
}

// These lines are matched as text. One that no longer fits, as after steps were added by hand, is a mere
// comment.
void Table::read_chosen(const gdl::Source& moves) {
  const std::string text = std::string(moves.text()) + "\n";
  if (text.find(chosen_prefix) == std::string::npos) return;
  for (const Role role : people_to_move()) {
    for (const Move move : legal_moves(role)) {
      const std::string line = fmt::format("{}{} {} {}\n", chosen_prefix, step_, game().role_name(role),
                                           game().terms().text(move));
      if (text.find(line) != std::string::npos) submit(role, move);
    }
  }
}

std::string Table::save(std::vector<std::string> players) const {
  while (players.size() < game().role_count())
    players.push_back(player_name(static_cast<Role>(players.size())));
  std::string text = format_match({history().setup, history().moves, {}}, game(), players);
  for (const auto& [role, choice] : chosen_) {
    if (step_ < length() || !is_person(role)) continue;
    text += fmt::format("{}{} {} {}\n", chosen_prefix, step_, game().role_name(role),
                        game().terms().text(choice.move));
  }
  return text;
}

bool Table::is_person(Role role) const { return !game().is_chance(role) && !plan_.agents.contains(role); }

std::vector<Role> Table::people() const {
  std::vector<Role> roles = game().traits().players();
  std::erase_if(roles, [&](Role role) { return !is_person(role); });
  return roles;
}

std::string Table::player_name(Role role) const {
  return game().is_chance(role) ? "chance" : is_person(role) ? "human" : plan_.agents.at(role).text();
}

const State* Table::visible_state() const { return game().traits().hidden_information ? nullptr : &state(); }

Observation Table::observation(std::size_t step, Role role) const {
  return history().observation(step, role);
}

Setup Table::own_setup(Role role) const { return own_part(history().setup, game(), role); }

std::span<const Move> Table::legal_moves(Role role) const {
  if (over() || position().choices.at(role).moves.front() == no_move) return {};
  return position().choices[role].moves;
}

std::optional<Move> Table::chosen(Role role) const {
  const auto found = chosen_.find(role);
  return found == chosen_.end() ? std::nullopt : std::optional(found->second.move);
}

std::vector<Role> Table::to_move(bool people) const {
  std::vector<Role> roles = game().traits().players();
  std::erase_if(roles, [&](Role role) {
    return is_person(role) != people || legal_moves(role).size() < 2 || chosen_.contains(role);
  });
  return roles;
}

void Table::check_acts(Role role) const {
  if (over()) throw InputError("the game is over");
  if (game().is_chance(role)) throw InputError("nobody chooses the moves of random");
  if (legal_moves(role).empty()) throw InputError(game().role_name(role) + " does not act in this step");
}

Thought Table::think(Role role, const std::stop_token& stop) {
  check_acts(role);
  Seconds used{};
  for (std::size_t step = 0; step < step_; ++step) {
    for (const Thought& thought : thoughts_[step]) used += thought.role == role ? thought.elapsed : Seconds();
  }
  return agents_.at(role)->think(step_, used, false, stop);
}

Thought Table::hint(Role role, const std::stop_token& stop) {
  check_acts(role);
  if (game().traits().hidden_information && plan_.adviser.kind().name == hidden::cheat_agent_kind().name)
    throw InputError("cheat gives no hints, since it would use what the role may not know");
  if (!advisers_.contains(role)) advisers_.emplace(role, &seat(plan_.adviser, role));
  return advisers_.at(role)->think(step_, {}, true, stop);
}

void Table::submit(Role role, Move move) { submit({role, move}); }

void Table::submit(Thought thought) {
  const Role role = thought.role;
  check_acts(role);
  const std::span<const Move> legal = legal_moves(role);
  if (std::ranges::count(legal, thought.move) == 0) {
    throw InputError(fmt::format("that is not a legal move for {} here; the legal moves are {}",
                                 game().role_name(role),
                                 faults::list_some({legal.begin(), legal.end()}, game().terms())));
  }
  chosen_[role] = std::move(thought);
}

void Table::advance() {
  if (over()) throw InputError("the game is over");
  if (!people_to_move().empty() || !agents_to_move().empty())
    throw std::logic_error("the step was made before every role had chosen");
  std::map<Role, Move> moves;
  std::vector<Thought> thoughts;
  for (auto& [role, choice] : chosen_) {
    moves[role] = choice.move;
    if (!is_person(role)) thoughts.push_back(std::move(choice));
  }
  drop_later_steps();
  Random chance = random_for(plan_.seed, SeedStream::chance, step_);
  const JointMove joint_move = match_.joint_move(moves, chance);
  try {
    match_.step(joint_move);
    take_automatic_steps(match_);
  } catch (...) {
    faulty_step_ = joint_move;
    match_.take_back_to(step_);
    throw;
  }
  thoughts_.push_back(std::move(thoughts));
  step_ = length();
  thoughts_.resize(step_);
}

void Table::drop_later_steps() {
  chosen_.clear();
  faulty_step_.clear();
  match_.take_back_to(step_);
  thoughts_.resize(step_);
}

std::optional<std::size_t> Table::step_to_undo(std::optional<Role> role) const {
  const std::vector<Role> roles = role ? std::vector{*role} : people();
  if (std::ranges::any_of(roles, [&](Role each) { return chosen_.contains(each); })) return step_;
  for (std::size_t step = step_; step-- > 0;) {
    const auto had_a_choice = [&](Role each) {
      return history().positions[step].choices[each].moves.size() > 1;
    };
    if (std::ranges::any_of(roles, had_a_choice)) return step;
  }
  return std::nullopt;
}

bool Table::can_undo(std::optional<Role> role) const { return step_to_undo(role).has_value(); }

bool Table::undo(std::optional<Role> role) {
  const std::optional<std::size_t> step = step_to_undo(role);
  if (!step) return false;
  step_ = *step;
  drop_later_steps();
  return true;
}

// The step is counted as people count them.
void Table::go_to(std::size_t step) {
  const std::size_t last = number_of(history(), length());
  if (step > last) throw InputError(fmt::format("there is no step {}; the match has {}", step, last));
  step_ = state_numbered(history(), step);
  chosen_.clear();
}

}  // namespace ludex::table
