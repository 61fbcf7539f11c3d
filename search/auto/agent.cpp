#include "search/auto/agent.h"

#include <absl/container/flat_hash_set.h>

#include "search/auto/challenge.h"
#include "search/auto/hidden_agent.h"
#include "search/auto/levels.h"
#include "search/auto/network_search.h"
#include "search/auto/teacher.h"
#include "search/hidden/believing_agent.h"
#include "search/net/net_option.h"
#include "search/net/network_file.h"

namespace ludex::automatic {
namespace {

class AutoAgent final : public Agent {
 public:
  AutoAgent(const Seat& seat, const OptionValues& options)
      : seat_(seat),
        random_(seat.seed),
        recipes_(seat.game, options.whole("memory")),
        may_learn_(!options.has("net")) {
    staff(search_with_network(seat.game.traits(), options, recipes_));
  }

  void prepare(const Budget& budget) override {
    constexpr double share_for_trials = 0.7;
    if (steps_ > 0) return;
    const bool learns = is_worth_learning(budget);
    if (solves(seat_.game.initial_state(), budget.share(learns ? share_before_learning : share_for_proofs)))
      return;
    if (learns) learn(budget.share(share_for_learning).deadline);
    // Training has held the trials for a network.
    const std::string winner =
        has_network_
            ? searcher_name_
            : winner_of_trials(seat_.game, recipes_, budget.share(share_for_trials).deadline, random_);
    if (winner != searcher_name_) hire(AgentSpec(winner));
    use_searcher([&] { searcher_->prepare(budget); });
  }

  Move choose(const Turn& turn, const Budget& budget) override {
    report_ = {};
    if (turn.legal_moves.size() == 1 && !turn.analyse) return turn.legal_moves.front();
    double share = share_for_the_prover(turn);
    const bool is_hopeful = is_worth_proving(*turn.state, budget.share(share));
    if (!is_hopeful) share = share_for_a_rout;
    const bool tries_proof = is_hopeful || (prover_ && is_enough_for_a_rout(*machine_, budget.share(share)));
    const std::optional<Move> proved = tries_proof ? prove(turn, budget.share(share)) : std::nullopt;
    if (is_hopeful && !recipes_.survey().looks_small) failures_ = proved ? 0 : failures_ + 1;
    if (proved && has_proof_) return best_of_the_proved(*proved, turn, budget);
    const Budget rest =
        tries_proof && budget.iterations != Budget::unlimited ? budget.share(1 - share) : budget;
    if (opener_ && !proved) {
      const Move move = opener_->choose(turn, rest);
      take_report(*opener_, opener_name_);
      return move;
    }
    Move move = no_move;
    use_searcher([&] { move = searcher_->choose(turn, for_the_searcher(rest)); });
    // A proof that lacks only the constant sum is still better than an estimate.
    if (proved && !searcher_->report().solved) {
      take_report(*prover_, recipes_.prover().value_or(""));
      report_.playouts += searcher_->report().playouts;
      return *proved;
    }
    take_report(*searcher_, searcher_name_);
    return move;
  }

  void observe(const Observation& observation) override {
    constexpr double share_that_opens = 1.0 / 16;
    if (static_cast<double>(++steps_) >= share_that_opens * recipes_.survey().mean_length) opener_ = nullptr;
    searcher_->observe(observation);
    if (prover_) prover_->observe(observation);
  }

  void ponder(const State* state, const Budget& budget) override {
    solves(*state, budget.share(share_for_proofs));
    use_searcher([&] { searcher_->ponder(state, budget); });
  }

 private:
  static constexpr double share_for_proofs = 0.6;
  static constexpr double share_in_analysis = 0.9;
  // A game may be decided long before random games end.
  static constexpr double share_for_a_rout = 0.03;
  // Random games may end far sooner than good ones do. The table keeps the work for the next move.
  static constexpr double share_after_a_failure = 0.2;
  static constexpr double share_for_taste = 0.1;
  static constexpr double share_before_learning = 0.1;
  static constexpr double share_for_learning = 0.95;

  void staff(const std::optional<NetworkSearch>& with_network) {
    has_network_ = with_network && !with_network->only_opens;
    hire(has_network_ ? with_network->agent : AgentSpec(recipes_.favourite()));
    if (with_network && with_network->only_opens) {
      opener_ = with_network->agent.create(seat_);
      opener_name_ = with_network->agent.text();
    }
    // Without a network, a puzzle's searcher is its prover.
    if (const std::optional<std::string> prover = recipes_.prover();
        prover && (has_network_ || !is_a_puzzle()))
      prover_ = AgentSpec(*prover).create(seat_);
  }

  [[nodiscard]] bool is_a_puzzle() const { return seat_.game.role_count() == 1; }

  [[nodiscard]] bool is_worth_learning(const Budget& budget) const {
    // What a clock of a minute leaves, after the margin and compiling.
    constexpr Seconds shortest(45);
    return may_learn_ && !is_a_puzzle() && !has_network_ && !opener_ && teacher != nullptr &&
           !recipes_.survey().looks_small && budget.deadline.time != Clock::time_point::max() &&
           budget.deadline.time - Clock::now() >= shortest;
  }

  // The searches give up their memory meanwhile.
  void learn(const Deadline& deadline) {
    searcher_ = nullptr;
    tree_search_ = nullptr;
    prover_ = nullptr;
    std::optional<net::Network> network =
        teacher.load()(seat_.game, {deadline, seat_.threads, recipes_.memory_mib(), random_.bits()});
    if (!network) return staff(std::nullopt);
    const std::string search = network->provenance.search;
    staff(search_named(search, learned_.emplace(std::move(*network)).path(), recipes_));
  }

  [[nodiscard]] double share_for_the_prover(const Turn& turn) const {
    if (has_proof_) return 1 - share_for_taste;
    if (failures_ > 0) return share_after_a_failure / std::min(failures_, 3);
    // In a match a failure costs the move its search, but an analysis of an endgame is after the proof.
    return turn.analyse && !recipes_.survey().looks_small ? share_in_analysis : share_for_proofs;
  }

  void hire(const AgentSpec& spec) {
    searcher_ = spec.create(seat_);
    searcher_name_ = spec.text();
    const bool is_depth_first = spec.options().has("deepening");
    tree_search_ = is_depth_first ? AgentSpec(recipes_.tree_search()).create(seat_) : nullptr;
  }

  // A fault of the rules stops alpha-beta, but a tree search goes on.
  void use_searcher(const std::function<void()>& use) {
    try {
      return use();
    } catch (const RuleFault&) {
      if (!tree_search_) throw;
    }
    searcher_ = std::move(tree_search_);
    searcher_name_ = recipes_.tree_search();
    use();
  }

  // In the time of an iteration of mcts, alphabeta counts the pieces at about ten nodes.
  [[nodiscard]] Budget for_the_searcher(Budget budget) const {
    constexpr std::uint64_t nodes = 10;
    if (tree_search_ && !has_network_ && budget.iterations < Budget::unlimited / nodes)
      budget.iterations *= nodes;
    return budget;
  }

  void take_report(const Agent& agent, const std::string& name) {
    report_ = agent.report();
    report_.note = "by " + name + (report_.note.empty() ? "" : "; " + report_.note);
  }

  // A game whose rules are at fault somewhere has no value to prove, but can still be played.
  std::optional<Move> prove(const Turn& turn, Budget budget) {
    // Until it has a proof, its moves are blind.
    budget.suggest = nullptr;
    has_proof_ = false;
    try {
      const Move move = prover_->choose(turn, budget);
      has_proof_ = prover_->report().solved;
      if (has_proof_ || prover_->report().looks_solved) return move;
    } catch (const RuleFault&) {
      prover_.reset();
    }
    return std::nullopt;
  }

  bool is_worth_proving(const State& state, const Budget& budget) {
    if (!prover_) return false;
    try {
      return has_proof_ || is_a_puzzle() || recipes_.survey().looks_small ||
             is_near_the_end(*machine_, state, budget, random_);
    } catch (const RuleFault&) {
      return false;
    }
  }

  bool solves(const State& state, const Budget& budget) {
    if (!is_worth_proving(state, budget)) return false;
    const StateInfo position = machine_->inspect(state);
    if (position.terminal) return true;
    return prove({position.choices[seat_.role].moves, &state, true}, budget) && has_proof_;
  }

  // Moves that are equal under best play differ against an opponent who errs, so playouts choose among them.
  Move best_of_the_proved(Move proved, const Turn& turn, const Budget& budget) {
    constexpr std::uint64_t enough_iterations = 10'000;
    take_report(*prover_, recipes_.prover().value_or(""));
    if (budget.suggest) budget.suggest(proved);
    const auto is_as_good = [&](const SearchReport::OfMove& move) {
      return move.proved && !move.probability && move.value == report_.value;
    };
    // The prover's move is the quickest, so it is the one that finishes a won game or leaves a circle.
    const bool must_finish = report_.value == seat_.game.traits().highest_goal(seat_.role) ||
                             !met_.insert(turn.state->hash()).second;
    if (must_finish || turn.analyse || std::ranges::count_if(report_.moves, is_as_good) < 2) return proved;

    Budget brief{budget.deadline, std::min(budget.share(share_for_taste).iterations, enough_iterations)};
    Agent& taster = tree_search_ ? *tree_search_ : *searcher_;
    taster.choose(turn, brief);
    report_.playouts += taster.report().playouts;
    const std::vector<SearchReport::OfMove>& tastes = taster.report().moves;
    Move best = proved;
    std::uint64_t most_visits = 0;
    for (std::size_t move = 0; move < tastes.size(); ++move) {
      if (!is_as_good(report_.moves[move]) || tastes[move].visits <= most_visits) continue;
      best = tastes[move].move;
      most_visits = tastes[move].visits;
    }
    if (best != proved) report_.main_line.clear();
    return best;
  }

  Seat seat_;
  Random random_;
  Recipes recipes_;
  bool may_learn_;
  std::optional<net::LentNetwork> learned_;
  std::unique_ptr<StateMachine> machine_ = seat_.game.make_machine();
  std::unique_ptr<Agent> searcher_;
  std::string searcher_name_;
  std::unique_ptr<Agent> tree_search_;  // in reserve, if the searcher is alpha-beta
  std::unique_ptr<Agent> opener_;       // until the opening is over
  std::string opener_name_;
  std::unique_ptr<Agent> prover_;
  absl::flat_hash_set<std::uint64_t> met_;  // the states in which it has had a proof
  bool has_network_ = false;
  bool has_proof_ = false;
  int failures_ = 0;  // in a row, to prove what looked like an endgame
  std::size_t steps_ = 0;
};

std::unique_ptr<Agent> create(const Seat& seat, const OptionValues& options) {
  if (seat.game.traits().hidden_information) return make_hidden_agent(seat, options);
  return std::make_unique<AutoAgent>(seat, options);
}

std::optional<std::string> objection(const GameTraits& game, const OptionValues& options) {
  net::check_network(game, options);
  const std::string& use = options.text("use");
  if (game.hidden_information && needs_the_true_state(use))
    return "use=" + use + " searches from the true state, which this game hides";
  return hidden::BelievingAgent::objection(game, options);
}

}  // namespace

AgentKind auto_agent_kind() {
  return {
      "auto",
      "picks its search by the game's traits and by trials in the start clock, and solves what it can",
      "any game",
      {AgentOption::whole("memory", 1024, 1, 1 << 20, "MiB for its trees and tables"),
       AgentOption::choice("level", level_names(), "how strongly it plays"),
       AgentOption::file("prior", "what opponents tend to bring, from `ludex learn`"),
       net::net_option("a network from `ludex train`, or none; by default the one beside the rule file"),
       network_search_option()},
      [](const Seat& seat, const OptionValues& options) { return create_at_level(seat, options, create); },
      false,
      objection};
}

}  // namespace ludex::automatic
