#include "authoring/balance/balance.h"

#include "base/process/cores.h"
#include "gdl/infix/text/text.h"
#include "match/history.h"
#include "tournament/assembly.h"

namespace ludex::balance {
namespace {

using tournament::MatchResult;

constexpr std::uint64_t fewest_matches = 20;

// Without what an agent prepares once for all its matches.
Seconds thought_in_a_match(const BalancePlan& plan) {
  tournament::Assembly trial(plan.seed);
  trial.add_game("a trial", tournament::ready_game(plan.game, plan.setups, plan.control, plan.opening));
  trial.add_self_play(0, trial.add_agent("the agent", plan.agent), 1);
  Seconds thought{};
  const auto add_up = [&](const MatchResult& match) {
    for (const tournament::SeatResult& seat : match.seats) thought += Seconds(seat.seconds);
  };
  tournament::run(trial.tournament(), add_up, {.jobs = 1});
  return thought;
}

std::map<Term, std::string> plain_names(const std::shared_ptr<const gdl::Program>& program) {
  const std::optional<gdl::RelationId> relation = gdl::text_relation(*program, gdl::TextWord::name);
  if (!relation) return {};
  const TermStore& terms = *program->terms;
  std::map<Term, std::string> names;
  try {
    RuleQueries queries(program);
    queries.set_state(queries.initial_state());
    for (const std::vector<Term>& tuple : queries.ask(*relation)) {
      const std::span<const Term> entry = terms.arguments(tuple.front());
      const std::optional<std::string> text = gdl::string_in(entry[2], terms);
      if (text && terms.arguments(entry[2]).empty()) names.try_emplace(entry[0], *text);
    }
  } catch (const LimitError&) {
    return {};  // Terms will do.
  }
  return names;
}

class BalanceStudy {
 public:
  BalanceStudy(const BalancePlan& plan, const tournament::RunOptions& options)
      : plan_(plan),
        options_(options),
        game_(tournament::ready_game(plan.game, plan.setups, plan.control, plan.opening)),
        machine_(plan.game->make_machine()),
        seats_(*plan.game),
        usage_(*plan.game),
        leads_(*machine_, plan.seed),
        rules_(plan.game->traits().program) {
    balance_.game = plan.game;
    if (plan.thinks_less) balance_.lowered_iterations = plan.control.iterations;
    balance_.names = plain_names(plan.game->traits().program);
  }

  Balance run() && {
    constexpr double end_of_self_play = 0.65;
    tournament::Assembly self_play = assembly();
    self_play.add_self_play(0, self_play.add_agent("the agent", plan_.agent), plan_.matches);
    balance_.network = self_play.tournament().plan.pairings.front().network;
    balance_.matches = plan_.matches;
    try {
      play(self_play, 0, end_of_self_play, [&](const MatchResult& match) { study(match); });
    } catch (const Cancelled&) {
      balance_.was_cut_short = true;
    }
    if (seats_.goals().empty()) return std::move(balance_);
    balance_.fairness = seats_.result();
    balance_.uses = usage_.result(balance_.fairness.is_contest);
    if (balance_.fairness.is_contest) balance_.leads = leads_.result();

    rules_.end_self_play();
    tournament::Assembly others = assembly();
    SkillTrials trials(others, plan_.agent, seats_.goals(), balance_.fairness.is_contest);
    play(others, end_of_self_play, 1, [&](const MatchResult& match) {
      trials.add(match);
      watch_rules(match);
    });
    balance_.skill = trials.result();
    balance_.rules = rules_.result();
    return std::move(balance_);
  }

 private:
  // All have the same seed and name for the game, and so the same deals.
  [[nodiscard]] tournament::Assembly assembly() const {
    tournament::Assembly assembly(plan_.seed);
    assembly.add_game("the game", game_);
    return assembly;
  }

  // `from` and `to` are its part of the progress.
  void play(const tournament::Assembly& assembly, double from, double to,
            const std::function<void(const MatchResult&)>& take) {
    constexpr std::size_t most_kept = 10;
    const auto take_if_ended = [&](const MatchResult& match) {
      if (match.status == tournament::MatchStatus::played) return take(match);
      if (balance_.broken++ < most_kept) balance_.first_broken.push_back(match);
    };
    tournament::RunOptions options = options_;
    options.progress = [&](double share) {
      options_.progress(std::lerp(from, to, from == 0 ? share_of_self_play(share) : share));
    };
    tournament::run(assembly.tournament(), take_if_ended, options);
  }

  // A history has every step, even those that a record leaves out.
  void watch_rules(const MatchResult& match) {
    if (!rules_.begin_match()) return;
    const MatchHistory history(*plan_.game, gdl::Source("a match", match.moves), plan_.setups);
    for (std::size_t step = 0; step < history.states.size(); ++step)
      rules_.watch(history.states[step], step < history.moves.size() ? &history.moves[step] : nullptr);
  }

  [[nodiscard]] double share_of_patience() const {
    return plan_.patience ? (Clock::now() - start_) / *plan_.patience : 0;
  }

  // It ends with the plan's matches, or else once it has used its patience and has the fewest.
  [[nodiscard]] double share_of_self_play(double share_of_matches) const {
    const double share_of_fewest = share_of_matches * static_cast<double>(plan_.matches) / fewest_matches;
    return std::max(share_of_matches, std::min({share_of_patience(), share_of_fewest, 1.0}));
  }

  void study(const MatchResult& match) {
    std::vector<State> turns;
    const auto visit = [&](const ReplayStep& step) {
      const auto has_a_choice = [&](Role role) { return step.position.choices[role].moves.size() > 1; };
      if (step.position.terminal || std::ranges::any_of(game_.seats, has_a_choice))
        turns.push_back(step.state);
      if (step.moves != nullptr) usage_.add_step(step, turns.size() > plan_.opening);
    };
    replay(*machine_, gdl::Source("a match", match.moves), visit, plan_.setups);
    watch_rules(match);
    seats_.add(match, turns.size() - 1);
    usage_.end_match(match.goals());
    leads_.add(turns, match.goals());
    const std::uint64_t played = match.id.number + 1;
    if (played >= fewest_matches && played < plan_.matches && share_of_patience() >= 1) {
      balance_.matches = played;
      throw Cancelled();
    }
  }

  const BalancePlan& plan_;
  const tournament::RunOptions& options_;
  tournament::ReadyGame game_;
  std::unique_ptr<StateMachine> machine_;
  SeatCounter seats_;
  UsageCounter usage_;
  LeadTracker leads_;
  RuleWatcher rules_;
  Balance balance_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

std::uint64_t affordable_iterations(BalancePlan plan, const tournament::RunOptions& options) {
  const std::size_t cores = process::available_cores().usable;
  const Seconds allowed =
      plan.patience.value() * std::min(options.jobs.value_or(cores), cores) / fewest_matches;
  const std::uint64_t wanted = plan.control.iterations.value();
  std::uint64_t iterations = std::max<std::uint64_t>(wanted / 8, 1);
  // From below, so that no trial is long.
  for (; iterations < wanted; iterations *= 2) {
    plan.control.iterations = iterations;
    if (2 * thought_in_a_match(plan) > allowed) break;
  }
  return std::min(iterations, wanted);
}

Balance measure(const BalancePlan& plan, const tournament::RunOptions& options) {
  return BalanceStudy(plan, options).run();
}

}  // namespace ludex::balance
