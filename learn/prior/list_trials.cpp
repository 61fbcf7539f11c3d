#include "learn/prior/list_trials.h"

#include <atomic>
#include <future>

#include "match/seats.h"
#include "search/agent_spec.h"
#include "search/eval/rollout_evaluator.h"
#include "search/mcts/settings.h"

namespace ludex::learn {
namespace {

// One list in one seat.
struct ListTrial {
  std::size_t list;
  Role seat;
  State start;
  std::uint64_t goals = 0;
  std::uint64_t games = 0;
};

// A policy that learns does so in a few games first, and then stays as it is, so that all lists meet the
// same.
PlayoutStyle style_of(const Game& game, std::string policy, const std::vector<ListTrial>& trials,
                      Random& random) {
  constexpr int batches_to_learn = 12;
  if (policy.empty()) policy = game.traits().has_playout_advice ? "advice" : "mast";
  if (policy == "advice" && !game.traits().has_playout_advice)
    throw InputError("the rule file has no advice for playouts; use --policy mast or uniform");
  if (policy != "mast") return {.advice = policy == "advice", .ranking = {}, .weights = {}};

  const OptionValues options = AgentSpec("mcts:mast=1").options();
  const mcts::MctsSettings settings({game}, options);
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  eval::RolloutEvaluator evaluator(*machine, settings, options, random);
  std::vector<double> values;
  std::vector<const State*> starts(std::max<std::size_t>(settings.leaves, 16));
  for (int batch = 0; batch < batches_to_learn; ++batch) {
    for (const State*& start : starts) start = &trials[random.below(trials.size())].start;
    evaluator.evaluate(starts, values);
  }
  return evaluator.plan().style;
}

void play(StateMachine& machine, std::span<ListTrial> trials, const PlayoutPlan& plan, Random random) {
  std::vector<const State*> starts;
  for (const ListTrial& trial : trials) starts.push_back(&trial.start);
  const PlayoutResults results = machine.play_out(starts, plan, random);
  for (std::size_t start = 0; start < trials.size(); ++start) {
    trials[start].goals = results.goal_sum(start, trials[start].seat);
    trials[start].games = results.finished(start);
  }
}

// Each part has its own seed, so the threads change nothing.
void play_all(const Game& game, std::span<ListTrial> trials, const PlayoutPlan& plan, std::size_t threads,
              std::uint64_t seed) {
  const std::size_t part = std::max<std::size_t>(32 * game.lanes() / plan.playouts_per_start, 1);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    const std::unique_ptr<StateMachine> machine = game.make_machine();
    try {
      for (std::size_t first = 0; (first = next.fetch_add(part)) < trials.size();) {
        play(*machine, trials.subspan(first, std::min(part, trials.size() - first)), plan,
             Random(seed + first));
      }
    } catch (...) {
      next = trials.size();
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < threads) helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace

ListTrials::ListTrials(const Game& game, const std::vector<Role>& seats, Setup reference, TrialsPlan plan)
    : game_(game), reference_(std::move(reference)), plan_(std::move(plan)) {
  for (const Role seat : seats)
    spaces_.emplace_back(
        game.traits(), seat,
        std::vector<prior::Counts>{prior::counts_of(game.traits(), own_part(reference_, game, seat))});
}

Setup ListTrials::opposition(Role seat, const prior::Counts* rival) {
  Setup facts = reference_;
  const auto clear = [&](Role role) {
    std::erase_if(facts,
                  [&](Term fact) { return game_.terms().arguments(fact)[0] == game_.traits().roles[role]; });
  };
  clear(seat);
  for (prior::ListSpace& space : spaces_) {
    if (rival == nullptr || space.role() == seat || !space.allows(*rival)) continue;
    clear(space.role());
    space.add_facts(*rival, facts);
  }
  return facts;
}

std::vector<double> ListTrials::rate(const std::vector<prior::Counts>& lists,
                                     const std::vector<prior::Counts>& rivals, Random& random) {
  const std::size_t meetings = std::max<std::size_t>(rivals.size(), 1);
  std::vector<ListTrial> trials;
  for (prior::ListSpace& space : spaces_) {
    std::vector<Setup> oppositions;
    while (oppositions.size() < meetings)
      oppositions.push_back(opposition(space.role(), rivals.empty() ? nullptr : &rivals[oppositions.size()]));
    for (std::size_t list = 0; list < lists.size(); ++list) {
      if (!space.allows(lists[list])) continue;
      for (Setup facts : oppositions) {
        space.add_facts(lists[list], facts);
        trials.push_back({list, space.role(), with_setup(game_.initial_state(), facts)});
      }
    }
  }
  if (!style_) style_ = style_of(game_, plan_.policy, trials, random);
  PlayoutPlan playouts;
  const std::size_t starts = spaces_.size() * meetings;
  playouts.playouts_per_start = (plan_.games + starts - 1) / starts;
  playouts.style = *style_;
  play_all(game_, trials, playouts, plan_.threads, random.bits());

  std::vector<double> games(lists.size());
  std::vector<double> mean_goals(lists.size());
  for (const ListTrial& trial : trials) games[trial.list] += static_cast<double>(trial.games);
  for (const ListTrial& trial : trials)
    mean_goals[trial.list] += static_cast<double>(trial.goals) / games[trial.list];
  return mean_goals;
}

}  // namespace ludex::learn
