#include "learn/prior/pipeline.h"

#include <atomic>
#include <future>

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

std::vector<ListTrial> trials_of(const GameTraits& game, const std::vector<RatedList>& lists,
                                 const std::vector<Role>& seats, const Setup& reference) {
  std::vector<ListTrial> trials;
  for (const Role seat : seats) {
    Setup others = reference;
    std::erase_if(others, [&](Term fact) { return game.terms->arguments(fact)[0] == game.roles[seat]; });
    Setup own = reference;
    std::erase_if(own, [&](Term fact) { return std::ranges::count(others, fact) > 0; });
    prior::ListSpace space(game, seat, {prior::counts_of(game, own)});
    for (std::size_t list = 0; list < lists.size(); ++list) {
      if (!space.allows(lists[list].counts)) continue;
      Setup facts = others;
      space.add_facts(lists[list].counts, facts);
      trials.push_back({list, seat, with_setup(game.initial_state, facts)});
    }
  }
  return trials;
}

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
              std::uint64_t seed, const Progress& progress) {
  const std::size_t part = std::max<std::size_t>(32 * game.lanes() / plan.playouts_per_start, 1);
  std::atomic<std::size_t> next = 0;
  const auto work = [&](bool reports) {
    const std::unique_ptr<StateMachine> machine = game.make_machine();
    try {
      for (std::size_t first = 0; (first = next.fetch_add(part)) < trials.size();) {
        if (reports) progress(static_cast<double>(first) / static_cast<double>(trials.size()));
        play(*machine, trials.subspan(first, std::min(part, trials.size() - first)), plan,
             Random(seed + first));
      }
    } catch (...) {
      next = trials.size();
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < threads) helpers.push_back(std::async(std::launch::async, work, false));
  work(true);
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace

std::vector<RatedList> rate_lists(const Game& game, prior::ListSampler& sampler,
                                  const std::vector<Role>& seats, const Setup& reference,
                                  const PipelinePlan& plan, Random& random, const Progress& progress) {
  std::vector<RatedList> lists;
  while (lists.size() < plan.lists) lists.push_back({sampler.draw(random)});
  std::vector<ListTrial> trials = trials_of(game.traits(), lists, seats, reference);

  PlayoutPlan playouts;
  playouts.playouts_per_start = (plan.games + seats.size() - 1) / seats.size();
  playouts.style = style_of(game, plan.policy, trials, random);
  play_all(game, trials, playouts, plan.threads, random.bits(), progress);

  std::vector<double> games(lists.size());
  for (const ListTrial& trial : trials) games[trial.list] += static_cast<double>(trial.games);
  for (const ListTrial& trial : trials)
    lists[trial.list].mean_goal += static_cast<double>(trial.goals) / games[trial.list];
  std::ranges::stable_sort(lists, std::greater(), &RatedList::mean_goal);
  return lists;
}

}  // namespace ludex::learn
