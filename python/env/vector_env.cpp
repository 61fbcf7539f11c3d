#include "python/env/vector_env.h"

#include <fmt/format.h>

#include "python/env/observation_layout.h"

namespace ludex::env {

VectorEnv::Batch::Batch(const LanePlan& plan, LaneTools& tools, std::size_t first_game)
    : first(first_game),
      size(std::min(native::lane_count, plan.options.games - first)),
      used(Lanes::first(size)),
      games(plan, tools),
      spares(plan, tools),
      turn_of(plan.callers_roles.size()) {}

VectorEnv::VectorEnv(const Playable& playable, EnvOptions options, std::uint64_t seed,
                     const Deadline& deadline)
    : plan_(playable, std::move(options), deadline),
      tools_(plan_, seed),
      sampler_(~seed),
      moves_(plan_.options.games),
      observations_(plan_.options.entries.size()),
      masks_(playable.numbers().actions.terms().size()) {
  for (std::size_t first = 0; first < plan_.options.games; first += native::lane_count) {
    deadline.check();
    batches_.emplace_back(plan_, tools_, first);
  }
}

void VectorEnv::reset(std::optional<std::uint64_t> seed, const StepArrays& results,
                      const Deadline& deadline) {
  is_started_ = false;
  tools_.deadline = deadline;
  if (seed) {
    tools_.random = Random(*seed);
    sampler_ = Random(~*seed);
  }
  for (Batch& batch : batches_) {
    batch.has_spare = {};
    restart(batch, batch.used);
    report(batch, {}, results);
  }
  is_started_ = true;
}

void VectorEnv::step(const std::int64_t* actions, const StepArrays& results, const Deadline& deadline) {
  check_started();
  for (const Batch& batch : batches_) check_actions(batch, actions + batch.first);
  is_started_ = false;
  tools_.deadline = deadline;
  for (Batch& batch : batches_) {
    for (std::size_t index = 0; index < batch.turn_of.size(); ++index) {
      const Role role = plan_.callers_roles[index];
      batch.turn_of[index].for_each(
          [&](std::size_t lane) { batch.games.choose(role, moves_[batch.first + lane], lane); });
      batch.games.has_chosen(role, batch.turn_of[index]);
    }
    report(batch, batch.games.play_on(batch.used), results);
  }
  is_started_ = true;
}

void VectorEnv::sample(std::int64_t* actions) {
  check_started();
  for (const Batch& batch : batches_) {
    for (std::size_t index = 0; index < batch.turn_of.size(); ++index) {
      const Role role = plan_.callers_roles[index];
      batch.games.draw(role, batch.turn_of[index], sampler_, [&](Slot move, const Lanes& drawn) {
        const std::int64_t action = plan_.roles[role].action_of_move[move];
        drawn.for_each([&, own = actions + batch.first](std::size_t lane) { own[lane] = action; });
      });
    }
  }
}

void VectorEnv::check_started() const {
  if (!is_started_) throw UsageError("call reset first, and again after a step that broke off");
}

void VectorEnv::check_actions(const Batch& batch, const std::int64_t* actions) {
  for (std::size_t index = 0; index < batch.turn_of.size(); ++index) {
    const Role role = plan_.callers_roles[index];
    const std::span<const std::uint32_t> move_of_action = plan_.roles[role].move_of_action;
    const Slot first_legal = plan_.layout.roles[role].legal.first;
    batch.turn_of[index].for_each([&](std::size_t lane) {
      const std::int64_t action = actions[lane];
      const Slot move = static_cast<std::uint64_t>(action) < move_of_action.size() ? move_of_action[action]
                                                                                   : Numbering::absent;
      if (move == Numbering::absent || !batch.games.planes().test(first_legal + move, lane))
        refuse(batch, role, lane, action);
      moves_[batch.first + lane] = move;
    });
  }
}

void VectorEnv::refuse(const Batch& batch, Role role, std::size_t lane, std::int64_t action) const {
  const Playable& playable = plan_.playable;
  const std::vector<Move>& actions = playable.numbers().actions.terms();
  if (action < 0 || action >= std::ssize(actions)) {
    throw IllegalMove(fmt::format("game {} got the action {}, but actions go from 0 to {}",
                                  batch.first + lane, action, actions.size() - 1));
  }
  throw IllegalMove(fmt::format("game {} got the action {}, {}, which is not legal for {} there",
                                batch.first + lane, action, playable.terms().text(actions[action]),
                                playable.game().role_name(role)));
}

void VectorEnv::restart(Batch& batch, const Lanes& lanes) {
  constexpr int most_tries = 1000;
  if ((lanes & ~batch.has_spare).any()) {
    // An agent thinks for each game apart, so nothing is saved by starting more than are needed.
    Lanes wanted = (plan_.has_agents ? lanes : batch.used) & ~batch.has_spare;
    batch.has_spare = batch.has_spare | wanted;
    for (int tries = 0; wanted.any(); ++tries) {
      tools_.deadline.check();
      if (tries == most_tries && !has_ever_asked_)
        throw InputError(fmt::format("in {} games, none of your roles ever had to choose", most_tries));
      const Lanes over = batch.spares.start(wanted);
      has_ever_asked_ |= (wanted & ~over).any();
      wanted = over;
    }
  }
  batch.games.take(batch.spares, lanes);
  batch.has_spare = batch.has_spare & ~lanes;
}

// Starts the games that are over again.
void VectorEnv::report(Batch& batch, const Lanes& over, const StepArrays& results) {
  const std::size_t players = plan_.playable.players().size();
  std::fill_n(results.done + batch.first, batch.size, 0);
  std::fill_n(results.goals + batch.first * players, batch.size * players, 0.0F);
  if (over.any()) {
    over.for_each([&](std::size_t lane) { results.done[batch.first + lane] = 1; });
    batch.games.read_goals(over, results.goals + batch.first * players);
    restart(batch, over);
  }

  const native::Planes& planes = batch.games.planes();
  Lanes rest = batch.used;
  for (std::size_t index = 0; index < batch.turn_of.size(); ++index) {
    const Role role = plan_.callers_roles[index];
    const int player = plan_.roles[role].player;
    const Lanes turn = batch.turn_of[index] = rest & planes.get(plan_.roles[role].to_move);
    rest = rest & ~turn;
    turn.for_each([&](std::size_t lane) { results.player[batch.first + lane] = player; });
    if (plan_.options.keys)
      turn.for_each([&](std::size_t lane) { results.key[batch.first + lane] = batch.games.key(role, lane); });
  }

  const std::size_t actions = plan_.playable.numbers().actions.terms().size();
  for (std::size_t action = 0; action < actions; ++action) {
    Lanes legal;
    for (std::size_t index = 0; index < batch.turn_of.size(); ++index) {
      const Role role = plan_.callers_roles[index];
      if (const Slot move = plan_.roles[role].move_of_action[action]; move != Numbering::absent)
        legal = legal | (batch.turn_of[index] & planes.get(plan_.layout.roles[role].legal.first + move));
    }
    masks_.set_column(action, legal);
  }
  masks_.write(batch.size, results.legal + batch.first * actions);

  const std::vector<std::int32_t>& entries = plan_.options.entries;
  for (std::size_t column = 0; column < entries.size(); ++column)
    observations_.set_column(column, entry_of(batch, entries[column]));
  observations_.write(batch.size, results.observation + batch.first * entries.size());
}

// The games in which this entry of the observation is 1.
Lanes VectorEnv::entry_of(const Batch& batch, std::int32_t entry) const {
  if (entry < 0) return {};
  const ObservationLayout& layout = plan_.observation;
  const native::Planes& planes = batch.games.planes();
  const auto number = static_cast<std::size_t>(entry);
  Lanes lanes;
  for (std::size_t index = 0; index < batch.turn_of.size(); ++index) {
    const Role role = plan_.callers_roles[index];
    const int player = plan_.roles[role].player;
    Lanes holds;
    if (number < layout.first_player()) {
      if (layout.knows(player, number)) holds = planes.get(plan_.slot_of_fact[number]);
    } else if (number < layout.first_event()) {
      if (number == layout.first_player() + player) holds = ~holds;
    } else {
      holds = planes.get(plan_.roles[role].memory + static_cast<Slot>(number - layout.first_event()));
    }
    lanes = lanes | (holds & batch.turn_of[index]);
  }
  return lanes;
}

}  // namespace ludex::env
