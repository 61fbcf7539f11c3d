#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <vector>

#include "search/information_state.h"
#include "search/observation.h"

namespace ludex::regret {

// A probability for each move of each information set, and of chance.
using Profile = std::vector<double>;

enum class Payoff : bool { goal, score };

// Every way to play a small game, listed once so that solving it needs the rules no more. Histories of one
// length share a node if they reach one state and no player can tell them apart. Where nothing is hidden, the
// state is all that a player needs to know.
struct GameGraph {
  using Index = std::uint32_t;

  // An information set in which a player has two moves or more. A role is told its legal moves, so they are
  // part of what it knows.
  struct Set {
    Role role;
    InformationState known;
    Index first;  // in a Profile and in `moves`
    Index size;
    Index node;  // the first that lies in it
  };
  // A set as a best response sees it, which also recalls the legal moves of earlier steps. Or one of chance.
  struct Decision {
    Index role;
    Index first;  // in a Profile
    Index size;
    Index first_reply;  // of `replies`
  };
  struct Node {
    Index first_chooser;
    Index choosers;
    // A step for each joint move, with the last chooser's move changing fastest. None at an end.
    Index first_step;
    Index steps;
    Index parent;
  };

  [[nodiscard]] std::span<const Index> decisions_at(const Node& node) const {
    return std::span(choosers).subspan(node.first_chooser, node.choosers);
  }
  [[nodiscard]] std::span<const Move> moves_of(const Set& set) const {
    return std::span(moves).subspan(set.first, set.size);
  }
  // Null if no match comes to it.
  [[nodiscard]] const Set* find(InformationState known, std::span<const Move> legal) const;
  // The steps of one history that leads there.
  [[nodiscard]] std::vector<JointMove> path_to(Index node) const;

  // Calls visit(child, the index of the role's move, the probability of the others' moves) for each step.
  template <class Visit>
  void for_each_step(const Node& node, Role role, const Profile& profile, const Visit& visit) const {
    const Index* const child = children.data() + node.first_step;
    if (node.choosers == 1) {
      const Decision& only = decisions[choosers[node.first_chooser]];
      if (only.role == role) {
        for (Index step = 0; step < node.steps; ++step) visit(child[step], step, 1.0);
      } else {
        for (Index step = 0; step < node.steps; ++step)
          visit(child[step], Index{0}, profile[only.first + step]);
      }
      return;
    }
    for (Index step = 0; step < node.steps; ++step) {
      Index own = 0;
      double others = 1;
      for (Index rest = step, chooser = node.choosers; chooser-- > 0;) {
        const Decision& decision = decisions[choosers[node.first_chooser + chooser]];
        const Index move = rest % decision.size;
        rest /= decision.size;
        if (decision.role == role) {
          own = move;
        } else {
          others *= profile[decision.first + move];
        }
      }
      visit(child[step], own, others);
    }
  }
  // Null unless the role has a choice there.
  [[nodiscard]] const Decision* decision_of(Role role, const Node& node) const {
    for (const Index decision : decisions_at(node)) {
      if (decisions[decision].role == role) return &decisions[decision];
    }
    return nullptr;
  }

  std::size_t roles = 0;
  std::vector<Role> players;
  bool hides = false;

  std::vector<Node> nodes;      // by the length of their histories
  std::vector<Index> layers;    // the first node of each length, and then the number of nodes
  std::vector<Index> children;  // for each step
  std::vector<Index> choosers;  // the decisions of each node, in the order of the roles
  std::vector<Move> arrivals;   // for each node and role, the move that was made in its parent
  std::vector<Index> ends;
  std::vector<std::int32_t> payoffs;  // for each end and role, the goal and the score

  std::vector<Set> sets;
  absl::flat_hash_map<InformationState, Index> set_numbers;
  std::vector<Decision> decisions;
  Index replies = 0;  // the moves of all the players' decisions
  std::vector<Move> moves;
  Profile random_play;
};

// Where building a graph gives up.
struct GraphLimits {
  std::uint64_t steps = ~std::uint64_t{0};
  std::size_t bytes = std::size_t{2} << 30U;  // with those that solving it takes
  Deadline deadline = {};
};

// Throws LimitError for a game that passes these limits or is too large for any, Cancelled, and RuleFault.
GameGraph graph_of(const Game& game, const GraphLimits& limits = {});

// What some random games show. Working it out stops early in a game that is far too large for a graph.
struct GameSize {
  double histories = 0;       // about how many ways there are to play it through
  double goal_deviation = 0;  // the standard deviation of a player's goal, on average over the players
};
const GameSize& size_of(const Game& game);

}  // namespace ludex::regret
