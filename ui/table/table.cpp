#include "ui/table/table.h"

#include <fmt/format.h>

#include <stdexcept>

#include "interpreter/faults.h"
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

}  // namespace

Table::Table(const Game& game, TablePlan plan)
    : plan_(std::move(plan)), machine_(game.make_machine()), history_(*machine_, draw_setup(plan_)) {
  seat_agents();
}

Table::Table(const Game& game, TablePlan plan, const gdl::Source& moves)
    : plan_(std::move(plan)),
      machine_(game.make_machine()),
      history_(game, moves, plan_.setups),
      thoughts_(length()),
      step_(length()) {
  seat_agents();
  read_chosen(moves);
}

void Table::seat_agents() {
  for (const auto& [role, spec] : plan_.agents) {
    if (role >= game().role_count() || game().is_chance(role))
      throw UsageError(fmt::format("{} has no player's seat", spec.text()));
    agents_.try_emplace(role, spec, history_, role, seed_for(role), plan_.threads, plan_.control);
  }
}

std::uint64_t Table::seed_for(Role role) const {
  return random_for(plan_.seed, SeedStream::agent, role).bits();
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
  std::string text = format_match({history_.setup, history_.moves, {}}, game(), players);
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

Observation Table::observation(std::size_t step, Role role) const { return history_.observation(step, role); }

Setup Table::own_setup(Role role) const { return own_part(history_.setup, game(), role); }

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
  return agents_.at(role).think(step_, used, false, stop);
}

Thought Table::hint(Role role, const std::stop_token& stop) {
  check_acts(role);
  if (game().traits().hidden_information && plan_.adviser.kind().name == hidden::cheat_agent_kind().name)
    throw InputError("cheat gives no hints, since it would use what the role may not know");
  const auto adviser = advisers_.try_emplace(role, plan_.adviser, history_, role, seed_for(role),
                                             plan_.threads, plan_.control);
  return adviser.first->second.think(step_, {}, true, stop);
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
  Random chance = random_for(plan_.seed, SeedStream::chance, step_);
  JointMove moves;
  std::vector<Thought> thoughts;
  for (Role role = 0; role < game().role_count(); ++role) {
    const Choices& choices = position().choices[role];
    const std::optional<Move> move = chosen(role);
    moves.push_back(move ? *move : choices.moves[choices.draw(chance)]);
    if (move && !is_person(role)) thoughts.push_back(std::move(chosen_[role]));
  }
  drop_later_steps();
  try {
    history_.add(*machine_, moves);
  } catch (...) {
    faulty_step_ = std::move(moves);
    history_.cut_after(step_);
    throw;
  }
  thoughts_.push_back(std::move(thoughts));
  ++step_;
}

void Table::drop_later_steps() {
  chosen_.clear();
  faulty_step_.clear();
  history_.cut_after(step_);
  thoughts_.resize(step_);
  for (auto& [role, agent] : agents_) agent.forget_from(step_);
  for (auto& [role, adviser] : advisers_) adviser.forget_from(step_);
}

std::optional<std::size_t> Table::step_to_undo(std::optional<Role> role) const {
  const std::vector<Role> roles = role ? std::vector{*role} : people();
  if (std::ranges::any_of(roles, [&](Role each) { return chosen_.contains(each); })) return step_;
  for (std::size_t step = step_; step-- > 0;) {
    const auto had_a_choice = [&](Role each) {
      return history_.positions[step].choices[each].moves.size() > 1;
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

void Table::go_to(std::size_t step) {
  if (step > length()) throw InputError(fmt::format("there is no step {}; the match has {}", step, length()));
  step_ = step;
  chosen_.clear();
}

}  // namespace ludex::table
