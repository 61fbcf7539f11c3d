#include "match/series.h"

#include <fmt/format.h>

#include "match/automatic_steps.h"
#include "match/moves_file.h"
#include "match/seats.h"

namespace ludex {
namespace {

// `goals` has one for each agent.
void add_result(const std::vector<int>& goals, std::vector<Standing>& standings) {
  for (std::size_t agent = 0; agent < goals.size(); ++agent) {
    Standing& standing = standings[agent];
    const Result result = result_of(goals, agent);
    ++(result == Result::win ? standing.wins : result == Result::loss ? standing.losses : standing.draws);
    standing.goal_sum += static_cast<std::uint64_t>(goals[agent]);
  }
}

// Saves the matches of a series, if its plan says so.
class Recorder {
 public:
  Recorder(StateMachine& machine, const SeriesPlan& plan) : machine_(machine), plan_(plan) {
    if (plan.record_folder) folder_.emplace(*plan.record_folder);
  }

  std::optional<std::filesystem::path> save(std::uint64_t number, const std::vector<std::string>& players,
                                            const MatchRecord& record) {
    if (!folder_) return std::nullopt;
    // The states of a match that broke off may be past working out.
    const bool has_extras = plan_.extra_records && !record.goals.empty();
    const RecordExtras extras =
        has_extras ? plan_.extra_records(machine_, number, players, record) : RecordExtras{};
    return folder_->save(machine_.game(), players, record, extras);
  }

 private:
  StateMachine& machine_;
  const SeriesPlan& plan_;
  std::optional<RecordFolder> folder_;
};

}  // namespace

void check_line_up(const std::vector<AgentSpec>& agents, const GameTraits& game) {
  const std::vector<Role> seats = game.players();
  if (seats.empty()) throw InputError("this game has no role but random, so no agent can play it");
  if (agents.size() != seats.size()) {
    std::string names;
    for (const Role role : seats) names += (names.empty() ? "" : ", ") + game.terms->text(game.roles[role]);
    throw UsageError(fmt::format("this game needs {} agent{}, for {}, but got {}", seats.size(),
                                 seats.size() == 1 ? "" : "s", names, agents.size()));
  }
  for (const AgentSpec& agent : agents) agent.check_suits(game);
}

std::vector<Standing> play_series(const Game& game, const SeriesPlan& plan, const Progress& progress) {
  check_line_up(plan.agents, game.traits());
  const std::vector<Role> seats = game.traits().players();
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  Recorder recorder(*machine, plan);
  std::vector<Standing> standings(seats.size());
  Random seeds(plan.seed);

  for (std::uint64_t number = 0; number < plan.games; ++number) {
    progress(static_cast<double>(number) / static_cast<double>(plan.games));
    const auto role_of = [&](std::size_t agent) { return seats[(agent + number) % seats.size()]; };
    Random chance = seeds.fork();
    MatchRecord record;
    record.setup = plan.setups.draw(chance);
    std::vector<std::unique_ptr<Agent>> agents(game.role_count());
    std::vector<std::string> names(game.role_count(), "chance");
    for (std::size_t agent = 0; agent < seats.size(); ++agent) {
      const Role role = role_of(agent);
      agents[role] = plan.agents[agent].create(
          {game, role, seeds.bits(), plan.threads, own_part(record.setup, game, role), number});
      names[role] = plan.agents[agent].text();
    }

    try {
      play_match(*machine, agents, plan.control, chance, record, plan.stop);
    } catch (const RuleFault& fault) {
      const std::optional<std::filesystem::path> saved = recorder.save(number, names, record);
      const std::string where = saved ? "; its moves are in " + saved->string() : "";
      throw RuleFault(fmt::format("game {}, step {}: {}{}", number + 1,
                                  count_chosen(*game.traits().program, record.moves), fault.what(), where));
    }
    recorder.save(number, names, record);

    std::vector<int> goals;
    for (std::size_t agent = 0; agent < seats.size(); ++agent) {
      goals.push_back(record.goals[role_of(agent)]);
      standings[agent].substituted += record.efforts[role_of(agent)].substituted;
      standings[agent].consistency += hidden::consistency_of(*agents[role_of(agent)]);
      if (!record.scores.empty()) standings[agent].score_sum += record.scores[role_of(agent)].value_or(0);
    }
    add_result(goals, standings);
  }
  return standings;
}

}  // namespace ludex
