#include "search/regret/game_graph.h"

#include <fmt/format.h>

#include <cmath>

#include "search/belief/particle.h"
#include "search/per_game.h"
#include "search/random_games.h"
#include "search/regret/strategy.h"

namespace ludex::regret {
namespace {

using Index = GameGraph::Index;

constexpr std::size_t longest_history = 500;

// A step takes time and memory for each role.
std::uint64_t most_steps_in(const Game& game) {
  constexpr std::uint64_t most = 5'000'000;
  constexpr std::uint64_t usual_roles = 4;
  return most * usual_roles / std::max<std::uint64_t>(game.role_count(), usual_roles);
}

// Above this estimate a game is refused unseen. Where nothing is hidden, very many histories may share a
// node.
double most_histories_in(const Game& game) {
  const auto steps = static_cast<double>(most_steps_in(game));
  return game.traits().hidden_information ? 2 * steps : steps * steps;
}

[[noreturn]] void refuse_as_too_large(const std::string& excess) {
  throw LimitError("an exact measure walks every history, and this game " + excess);
}

[[noreturn]] void refuse_for_its_steps(const Game& game, std::uint64_t most) {
  refuse_as_too_large(fmt::format("of {} roles has over {} steps in all", game.role_count(), most));
}

// The mean of one over a random game's probability estimates the histories (Knuth, "Estimating the efficiency
// of backtrack programs", 1975).
GameSize estimate_size(const Game& game) {
  constexpr double games = 200;
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  const std::vector<Role> players = game.traits().players();
  Random random(1);
  GameSize size;
  std::vector<double> means(game.role_count());
  std::vector<double> mean_squares(game.role_count());
  for (int played = 0; played < games && size.histories <= most_histories_in(game); ++played) {
    double histories = 1;
    const auto line = random_game(*machine, game.initial_state(), longest_history, random);
    for (const RandomGames::Walk& walk : line) {
      for (Role role = 0; role < walk.moves.size(); ++role) {
        const Choices& choices = walk.position.choices[role];
        histories /= belief::probability_of(choices, belief::index_of(walk.moves[role], choices));
      }
    }
    size.histories += histories / games;
    if (line.empty() || !line.back().position.terminal) continue;
    for (const Role role : players) {
      const double goal = line.back().position.goals[role];
      means[role] += goal / games;
      mean_squares[role] += goal * goal / games;
    }
  }
  for (const Role role : players) {
    size.goal_deviation += std::sqrt(std::max(mean_squares[role] - means[role] * means[role], 0.0)) /
                           static_cast<double>(players.size());
  }
  return size;
}

// Goes breadth first, and keeps the states of two layers only.
class GraphBuilder {
 public:
  GraphBuilder(const Game& game, const GraphLimits& limits)
      : game_(game), limits_(limits), machine_(game.make_machine()), roles_(game.role_count()) {
    limits_.steps = std::min(limits.steps, most_steps_in(game));
    machine_->set_deadline(limits.deadline);
    graph_.roles = roles_;
    graph_.players = game.traits().players();
    graph_.hides = game.traits().hidden_information;
  }

  GameGraph build() {
    const State& start = game_.initial_state();
    for (Role role = 0; role < roles_; ++role) {
      const InformationState known = initial_information_state(game_.traits(), role, start);
      arriving_.push_back({known, known});
    }
    graph_.layers.push_back(0);
    add_node(0, JointMove(roles_, no_move), start, machine_->inspect(start));
    while (!next_.nodes.empty()) {
      if (graph_.layers.size() > longest_history)
        refuse_as_too_large(fmt::format("has one of over {} steps", longest_history));
      graph_.layers.push_back(static_cast<Index>(graph_.nodes.size()));
      current_ = std::exchange(next_, {});
      current_.node_numbers = {};
      current_.decision_numbers = {};
      for (std::size_t open = 0; open < current_.nodes.size(); ++open) list_steps(open);
      make_steps();
    }
    graph_.layers.push_back(static_cast<Index>(graph_.nodes.size()));
    return std::move(graph_);
  }

 private:
  // One role's, in one node.
  struct View {
    InformationState known;
    InformationState recalled;  // with the legal moves of each step
    Index first_move = 0;       // in the layer's moves
    Index moves = 0;
  };
  // All but the maps hold only the nodes that are not ends.
  struct Layer {
    std::vector<Index> nodes;
    std::vector<State> states;
    std::vector<View> views;
    std::vector<Move> moves;
    absl::flat_hash_map<std::uint64_t, Index> node_numbers;
    absl::flat_hash_map<InformationState, Index> decision_numbers;
    std::size_t state_bytes = 0;
  };

  void list_steps(std::size_t open) {
    constexpr std::size_t least_batch = 16;
    const Index steps = graph_.nodes[current_.nodes[open]].steps;
    for (Index step = 0; step < steps; ++step) {
      origins_.push_back(open);
      joint_moves_.resize(origins_.size() * roles_);
      Index rest = step;
      for (Role role = roles_; role-- > 0;) {
        const View& view = current_.views[open * roles_ + role];
        joint_moves_[joint_moves_.size() - roles_ + role] =
            current_.moves[view.first_move + rest % view.moves];
        rest /= view.moves;
      }
      if (origins_.size() >= std::max(game_.lanes(), least_batch)) make_steps();
    }
  }

  void make_steps() {
    if (origins_.empty()) return;
    limits_.deadline.check();
    std::vector<Transition> transitions;
    transitions.reserve(origins_.size());
    for (const std::size_t open : origins_) {
      transitions.push_back(
          {&current_.states[open], std::span(joint_moves_).subspan(transitions.size() * roles_, roles_)});
    }
    machine_->advance_all(transitions, graph_.hides ? Percepts::report : Percepts::skip, successors_);
    machine_->inspect_all(addresses_of(successors_), positions_);
    for (std::size_t step = 0; step < origins_.size(); ++step)
      graph_.children.push_back(
          arrive(origins_[step], transitions[step].moves, successors_[step], positions_[step]));
    origins_.clear();
    if (bytes() > limits_.bytes) refuse_as_too_large(fmt::format("needs over {} MiB", limits_.bytes >> 20U));
  }

  Index arrive(std::size_t from, std::span<const Move> moves, const Successor& after,
               const StateInfo& position) {
    std::uint64_t key = position.terminal ? 0 : after.state.hash();
    const auto mix = [&](std::uint64_t value) { key = with_terms(key ^ value, {}); };
    for (const Role role : graph_.players) {
      if (position.terminal) {
        mix(position.goals[role]);
        mix(score_in(position, role));
        continue;
      }
      const View& before = current_.views[from * roles_ + role];
      const std::span<const Term> percepts = graph_.hides ? after.percepts[role] : std::span<const Term>();
      const auto stepped = [&](InformationState known) {
        return information_state_after(game_.traits(), role, known, moves[role], percepts, after.state);
      };
      arriving_[role] = {stepped(before.known), stepped(before.recalled)};
      mix(arriving_[role].recalled);
    }
    const auto [place, is_new] = next_.node_numbers.try_emplace(key, static_cast<Index>(graph_.nodes.size()));
    if (is_new) add_node(current_.nodes[from], moves, after.state, position);
    return place->second;
  }

  static std::int32_t score_in(const StateInfo& position, Role role) {
    return position.scores.empty() ? 0 : position.scores[role].value_or(0);
  }

  void add_node(Index parent, std::span<const Move> moves, const State& state, const StateInfo& position) {
    const auto number = static_cast<Index>(graph_.nodes.size());
    GameGraph::Node node{static_cast<Index>(graph_.choosers.size()), 0, static_cast<Index>(steps_), 0,
                         parent};
    graph_.arrivals.insert(graph_.arrivals.end(), moves.begin(), moves.end());
    if (position.terminal) {
      graph_.ends.push_back(number);
      for (Role role = 0; role < roles_; ++role)
        graph_.payoffs.insert(graph_.payoffs.end(), {position.goals[role], score_in(position, role)});
    } else {
      std::uint64_t steps = 1;
      for (Role role = 0; role < roles_; ++role) {
        steps *= add_view(role, position.choices[role]);
        // They are counted long before they are made, so that too many are refused before they fill the
        // memory.
        if (steps_ + steps > limits_.steps) refuse_for_its_steps(game_, limits_.steps);
      }
      steps_ += steps;
      node.steps = static_cast<Index>(steps);
      node.choosers = static_cast<Index>(graph_.choosers.size()) - node.first_chooser;
      next_.nodes.push_back(number);
      next_.states.push_back(state);
      next_.state_bytes += state.words().size_bytes();
    }
    graph_.nodes.push_back(node);
  }

  // Returns how many moves the role may make.
  Index add_view(Role role, const Choices& choices) {
    View view = arriving_[role];
    view.recalled = with_terms(view.recalled, choices.moves);
    view.first_move = static_cast<Index>(next_.moves.size());
    for (std::size_t move = 0; move < choices.moves.size(); ++move) {
      if (choices.weights.empty() || choices.weights[move] > 0) next_.moves.push_back(choices.moves[move]);
    }
    view.moves = static_cast<Index>(next_.moves.size()) - view.first_move;
    next_.views.push_back(view);
    if (view.moves > 1)
      graph_.choosers.push_back(game_.is_chance(role) ? draw_of(role, choices)
                                                      : decision_of(role, view, choices));
    return view.moves;
  }

  Index draw_of(Role chance, const Choices& choices) {
    std::vector<double> odds;
    for (std::size_t move = 0; move < choices.moves.size(); ++move) {
      if (const double probability = belief::probability_of(choices, move); probability > 0)
        odds.push_back(probability);
    }
    const auto [place, is_new] = draws_.try_emplace(odds, static_cast<Index>(graph_.decisions.size()));
    if (is_new) {
      graph_.decisions.push_back({static_cast<Index>(chance), static_cast<Index>(graph_.moves.size()),
                                  static_cast<Index>(odds.size()), 0});
      graph_.random_play.insert(graph_.random_play.end(), odds.begin(), odds.end());
      graph_.moves.resize(graph_.random_play.size(), no_move);
    }
    return place->second;
  }

  Index decision_of(Role role, const View& view, const Choices& choices) {
    const auto [decision, is_new] =
        next_.decision_numbers.try_emplace(view.recalled, static_cast<Index>(graph_.decisions.size()));
    if (!is_new) return decision->second;
    const auto [set, is_a_new_set] = graph_.set_numbers.try_emplace(with_terms(view.known, choices.moves),
                                                                    static_cast<Index>(graph_.sets.size()));
    if (is_a_new_set) {
      graph_.sets.push_back({role, view.known, static_cast<Index>(graph_.moves.size()), view.moves,
                             static_cast<Index>(graph_.nodes.size())});
      graph_.moves.insert(graph_.moves.end(), choices.moves.begin(), choices.moves.end());
      graph_.random_play.resize(graph_.moves.size(), 1.0 / view.moves);
    }
    graph_.decisions.push_back(
        {static_cast<Index>(role), graph_.sets[set->second].first, view.moves, graph_.replies});
    graph_.replies += view.moves;
    return decision->second;
  }

  // A table takes up to three times its size while it grows. Solving adds numbers for each node and move.
  [[nodiscard]] std::size_t bytes() const {
    constexpr std::size_t growth = 3;
    constexpr std::size_t for_a_state = 32;
    constexpr std::size_t numbers_for_a_node = 4;
    constexpr std::size_t numbers_for_a_move = 10;
    const auto size = [](const auto&... tables) { return ((tables.size() * sizeof(*tables.begin())) + ...); };
    std::size_t total =
        growth * size(graph_.nodes, graph_.children, graph_.choosers, graph_.arrivals, graph_.payoffs,
                      graph_.sets, graph_.set_numbers, graph_.decisions, graph_.moves, graph_.random_play);
    for (const Layer* layer : {&current_, &next_}) {
      total += growth * size(layer->nodes, layer->states, layer->views, layer->moves, layer->node_numbers,
                             layer->decision_numbers) +
               layer->state_bytes + for_a_state * layer->states.size();
    }
    return total + sizeof(double) * (numbers_for_a_node * graph_.nodes.size() + graph_.replies +
                                     numbers_for_a_move * graph_.moves.size());
  }

  const Game& game_;
  GraphLimits limits_;
  std::unique_ptr<StateMachine> machine_;
  std::size_t roles_;
  GameGraph graph_;
  std::uint64_t steps_ = 0;  // from the nodes so far
  Layer current_;
  Layer next_;
  std::map<std::vector<double>, Index> draws_;  // chance's decisions, by their odds

  // Of the batch in hand:
  std::vector<std::size_t> origins_;
  std::vector<Move> joint_moves_;
  std::vector<Successor> successors_;
  std::vector<StateInfo> positions_;
  std::vector<View> arriving_;  // for each role
};

}  // namespace

const GameGraph::Set* GameGraph::find(InformationState known, std::span<const Move> legal) const {
  const auto found = set_numbers.find(with_terms(known, legal));
  return found == set_numbers.end() ? nullptr : &sets[found->second];
}

std::vector<JointMove> GameGraph::path_to(Index node) const {
  std::vector<JointMove> path;
  for (; node != 0; node = nodes[node].parent) {
    const std::span<const Move> step = std::span(arrivals).subspan(node * roles, roles);
    path.emplace_back(step.begin(), step.end());
  }
  std::ranges::reverse(path);
  return path;
}

GameGraph graph_of(const Game& game, const GraphLimits& limits) {
  if (size_of(game).histories > most_histories_in(game)) refuse_for_its_steps(game, most_steps_in(game));
  return GraphBuilder(game, limits).build();
}

const GameSize& size_of(const Game& game) {
  static PerGame<GameSize> known;
  return known.get(game, std::string(game.engine()), [&] { return estimate_size(game); });
}

}  // namespace ludex::regret
