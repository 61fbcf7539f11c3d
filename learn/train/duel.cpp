#include "learn/train/duel.h"

#include <functional>
#include <ranges>

#include "learn/train/recipe.h"
#include "search/odds.h"

namespace ludex::train {
namespace {

// A game of a duel. Those of a round have the same random numbers, and so the same opening and luck.
struct Bout {
  Role seat = 0;  // of the first network
  Random random;
  State state;
  StateInfo position;
  JointMove moves = {};
  std::size_t choices = 0;
  net::TurnTree tree = {};
};

class Duellist {
 public:
  using Asked = std::vector<std::pair<Bout*, Role>>;

  Duellist(const Game& game, std::shared_ptr<const net::Model> model, std::uint64_t seed)
      : game_(game), random_(seed), evaluator_(game, std::move(model)) {}

  // Replaces the moves of the roles that it `plays`.
  void choose(std::span<Bout* const> bouts, const std::function<bool(const Bout&, Role)>& plays,
              const Deadline& deadline) {
    Asked asked;
    for (Bout* bout : bouts) {
      for (const Role role : choosing_players(game_, bout->position)) {
        if (plays(*bout, role)) asked.emplace_back(bout, role);
      }
    }
    if (asked.empty()) return;
    if (game_.traits().hidden_information) return follow_the_policy(asked);
    look_ahead(asked, deadline);
  }

 private:
  void follow_the_policy(const Asked& asked) {
    std::vector<eval::Decision> decisions;
    for (const auto& [bout, role] : asked)
      decisions.push_back({bout->state.view(), role, bout->position.choices[role].moves, {}});
    const std::vector<Move> moves = evaluator_.draw_moves(decisions, random_);
    for (std::size_t index = 0; index < asked.size(); ++index)
      asked[index].first->moves[asked[index].second] = moves[index];
  }

  void look_ahead(const Asked& asked, const Deadline& deadline) {
    std::vector<net::TurnSearch::Tip> tips;
    for (const auto& [bout, role] : asked) {
      if (!tips.empty() && tips.back().tree == &bout->tree) continue;
      bout->tree.reset(bout->state.view(), game_.role_count(), game_.traits().chance);
      tips.push_back({&bout->tree});
    }
    search_.grow(tips, {.moves = 32, .cells = 64, .beam = 8}, deadline);
    for (const auto& [bout, role] : asked) {
      const net::TurnTree::Node& root = bout->tree[net::TurnTree::root];
      const std::span<const net::TurnTree::Option> options = bout->tree.options(net::TurnTree::root, role);
      const std::size_t picked =
          root.step == net::TurnTree::Step::choice
              ? root.best
              : pick_by_odds(std::views::transform(options, &net::TurnTree::Option::odds),
                             random_.fraction());
      bout->moves[role] = options[picked].move;
    }
  }

  const Game& game_;
  Random random_;
  std::unique_ptr<StateMachine> machine_ = game_.make_machine();
  net::NetworkEvaluator evaluator_;
  net::TurnSearch search_{*machine_, evaluator_, random_};
};

class Duel {
 public:
  Duel(const Game& game, const GameSample& sample, std::shared_ptr<const net::Model> first,
       std::shared_ptr<const net::Model> second, std::uint64_t seed)
      : game_(game),
        sample_(sample),
        opening_(sample.random_opening()),
        first_(game, std::move(first), seed),
        second_(game, std::move(second), seed + 1) {}

  void play(std::vector<Bout>& bouts, const Deadline& deadline) {
    std::vector<Bout*> live;
    for (Bout& bout : bouts) live.push_back(&bout);
    for (std::size_t step = 0; !live.empty() && step < sample_.most_steps(); ++step) {
      deadline.check();
      choose(live, deadline);
      expander_.clear();
      for (const Bout* bout : live) {
        expander_.from(bout->state.view());
        expander_.add(bout->moves);
      }
      expander_.advance_and_inspect();
      std::size_t kept = 0;
      for (std::size_t index = 0; index < live.size(); ++index) {
        if (expander_.faulty(index)) continue;
        live[index]->state = expander_.state(index);
        live[index]->position = *expander_.position(index);
        if (!live[index]->position.terminal) live[kept++] = live[index];
      }
      live.resize(kept);
    }
  }

 private:
  void choose(std::span<Bout* const> live, const Deadline& deadline) {
    std::vector<Bout*> thinking;
    for (Bout* bout : live) {
      bout->moves.clear();
      for (Role role = 0; role < game_.role_count(); ++role) {
        const Choices& choices = bout->position.choices[role];
        const bool is_drawn = game_.is_chance(role) || bout->choices < opening_;
        bout->moves.push_back(choices.moves[is_drawn ? choices.draw(bout->random) : 0]);
      }
      if (bout->choices >= opening_) thinking.push_back(bout);
      bout->choices += choosing_players(game_, bout->position).size();
    }
    const auto is_first = [&](const Bout& bout, Role role) {
      return sample_.is_one_team || role == bout.seat;
    };
    first_.choose(thinking, is_first, deadline);
    second_.choose(thinking, std::not_fn(is_first), deadline);
  }

  const Game& game_;
  const GameSample& sample_;
  std::size_t opening_;
  Duellist first_, second_;
  std::unique_ptr<StateMachine> machine_ = game_.make_machine();
  Expander expander_{*machine_};
};

}  // namespace

statistics::Tally duel(const Game& game, const GameSample& sample, std::shared_ptr<const net::Model> first,
                       std::shared_ptr<const net::Model> second, std::size_t rounds, std::uint64_t seed,
                       const Deadline& deadline) {
  const std::vector<Role> players = game.traits().players();
  Duel duel(game, sample, std::move(first), std::move(second), seed);
  Random seeds(seed);
  statistics::Tally tally;
  // Batches start small, so that a near deadline leaves something.
  for (std::size_t done = 0, batch = 0; done < rounds; done += batch) {
    batch = std::min({game.lanes() > 1 ? std::max<std::size_t>(done, 4) : 1, std::size_t{64}, rounds - done});
    std::vector<Bout> bouts;
    for (std::size_t round = 0; round < batch; ++round) {
      const Random luck = seeds.fork();
      const GameSample::Visit& start = sample.draw_start(seeds);
      for (const Role seat : players) bouts.push_back({seat, luck, start.state, start.position});
    }
    try {
      duel.play(bouts, deadline);
    } catch (const Cancelled&) {
      break;
    }
    for (std::size_t round = 0; round < batch; ++round) {
      double goals = 0;
      for (const Bout& bout : std::span(bouts).subspan(round * players.size(), players.size())) {
        // A game with no end counts as even, or as nothing for a team.
        goals += bout.position.terminal ? bout.position.goals[bout.seat] : sample.is_one_team ? 0 : 50;
      }
      tally.add_round(goals / 100, static_cast<double>(players.size()));
    }
  }
  return tally;
}

}  // namespace ludex::train
