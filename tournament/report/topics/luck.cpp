#include "tournament/report/topics/luck.h"

#include <map>

#include "base/statistics/control_variate.h"
#include "match/moves_file.h"
#include "search/expander.h"
#include "search/net/network_evaluator.h"

namespace ludex::report {
namespace {

class LuckMeter {
 public:
  explicit LuckMeter(LuckJudge judge)
      : judge_(std::move(judge)), evaluator_(game_, net::model_for(game_, judge_.network)) {}

  // For each player, in goals: what chance's moves were worth to it, less what they would be on average. So
  // its expectation is zero, however poor the network.
  std::vector<double> luck_in(const gdl::Source& match) {
    std::vector<double> luck(players_.size());
    const auto add = [&](const ReplayStep& step) {
      if (step.moves != nullptr && step.position.choices[chance_].moves.size() > 1) add_step(step, luck);
    };
    replay(*machine_, match, add, judge_.setups);
    return luck;
  }

 private:
  void add_step(const ReplayStep& step, std::vector<double>& luck) {
    const Choices& outcomes = step.position.choices[chance_];
    JointMove moves = *step.moves;
    expander_.clear();
    expander_.from(step.state.view());
    double total = 0;
    const auto weight = [&](std::size_t outcome) {
      return outcomes.weights.empty() ? 1 : outcomes.weights[outcome];
    };
    for (const Move move : outcomes.moves) {
      moves[chance_] = move;
      total += weight(expander_.add(moves));
    }
    expander_.advance_and_inspect();
    for (std::size_t outcome = 0; outcome < outcomes.moves.size(); ++outcome) {
      const double surprise =
          (outcomes.moves[outcome] == (*step.moves)[chance_] ? 1 : 0) - weight(outcome) / total;
      const std::vector<double> values = values_after(outcome);
      for (std::size_t seat = 0; seat < luck.size(); ++seat) luck[seat] += surprise * values[players_[seat]];
    }
  }

  std::vector<double> values_after(std::size_t outcome) {
    const StateInfo* position = expander_.position(outcome);
    if (position != nullptr && position->terminal) return {position->goals.begin(), position->goals.end()};
    std::vector<double> values(game_.role_count(), 50);
    if (position != nullptr) evaluator_.evaluate(std::array{&expander_.state(outcome)}, values);
    return values;
  }

  LuckJudge judge_;
  const Game& game_ = *judge_.game;
  Role chance_ = game_.traits().chance.value_or(0);
  std::vector<Role> players_ = game_.traits().players();
  std::unique_ptr<StateMachine> machine_ = game_.make_machine();
  Expander expander_{*machine_};
  net::NetworkEvaluator evaluator_;
};

// The mean over the agent's seats less that over the others, on the scale of a score.
double lead_of_agent(const tournament::MatchResult& match, std::size_t agent, const auto& by_seat) {
  const auto own =
      static_cast<double>(std::ranges::count(match.seats, agent, &tournament::SeatResult::agent));
  const double others = static_cast<double>(match.seats.size()) - own;
  double lead = 0;
  for (std::size_t seat = 0; seat < match.seats.size(); ++seat)
    lead += by_seat[seat] / (match.seats[seat].agent == agent ? own : -others);
  return lead / 200;
}

class LuckTable {
 public:
  LuckTable(const tournament::Store& store, const LuckJudges& judges) : store_(store), judges_(judges) {}

  void add_pairing(std::size_t index, ReportTable& table) {
    const tournament::Pairing& pairing = plan_.pairings[index];
    const std::vector<std::size_t> agents = pairing.agents();
    if (agents.size() < 2) return;
    std::vector<statistics::ControlVariate> sums(agents.size());
    std::vector<tournament::MatchResult> round;
    store_.read(index, [&](const tournament::MatchResult& match) {
      if (!round.empty() &&
          round[0].id.number / pairing.round_size() != match.id.number / pairing.round_size())
        round.clear();
      if (!match.is_void()) round.push_back(match);
      return round.size() < pairing.round_size() || add_round(pairing, round, sums);
    });
    if (!meters_.contains(pairing.game) || !meters_[pairing.game]) return;
    for (std::size_t agent = 0; agent < agents.size() && sums[agent].rounds() > 0; ++agent) {
      table.rows.push_back({plan_.games[pairing.game].name, plan_.lineup_text(pairing),
                            plan_.agents[agents[agent]].name, sums[agent].rounds(), sums[agent].plain(),
                            sums[agent].adjusted(), sums[agent].share_explained()});
    }
  }

 private:
  // Returns false if the game has no judge.
  bool add_round(const tournament::Pairing& pairing, std::span<const tournament::MatchResult> round,
                 std::vector<statistics::ControlVariate>& sums) {
    const std::vector<std::size_t> agents = pairing.agents();
    const auto count = static_cast<double>(round.size());
    std::vector<double> scores(agents.size(), 0.5), lucks(agents.size());
    for (const tournament::MatchResult& match : round) {
      std::vector<double> luck(match.seats.size());
      if (!match.moves.empty()) {
        const gdl::Source moves(store_.row_id(match.id).text(), match.moves);
        LuckMeter* meter = meter_for(pairing.game, moves);
        if (meter == nullptr) return false;
        luck = meter->luck_in(moves);
      }
      for (std::size_t agent = 0; agent < agents.size(); ++agent) {
        scores[agent] += lead_of_agent(match, agents[agent], match.goals()) / count;
        lucks[agent] += lead_of_agent(match, agents[agent], luck) / count;
      }
    }
    for (std::size_t agent = 0; agent < agents.size(); ++agent)
      sums[agent].add_round(scores[agent], lucks[agent]);
    return true;
  }

  LuckMeter* meter_for(std::size_t game, const gdl::Source& match) {
    const auto [known, is_new] = meters_.try_emplace(game);
    if (std::optional<LuckJudge> judge = is_new ? judges_(plan_.games[game], match) : std::nullopt)
      known->second = std::make_unique<LuckMeter>(std::move(*judge));
    return known->second.get();
  }

  const tournament::Store& store_;
  const tournament::Plan& plan_ = store_.plan();
  const LuckJudges& judges_;
  std::map<std::size_t, std::unique_ptr<LuckMeter>> meters_;
};

}  // namespace

ReportTable luck_table(const tournament::Store& store, const LuckJudges& judges) {
  ReportTable table{
      "Scores without luck",
      {Column::text("game", "game"), Column::text("lineup", "pairing"), Column::text("agent", "agent"),
       Column::count("rounds", "rounds"), Column::share("score", "score"),
       Column::share("without_luck", "without luck"), Column::number("explained", "% of variance", 0, 100)}};
  LuckTable rows(store, judges);
  for (std::size_t pairing = 0; pairing < store.plan().pairings.size(); ++pairing)
    rows.add_pairing(pairing, table);
  return table;
}

}  // namespace ludex::report
