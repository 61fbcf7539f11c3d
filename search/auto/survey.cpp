#include "search/auto/survey.h"

#include <absl/container/flat_hash_set.h>

#include "search/expander.h"

namespace ludex::automatic {
namespace {

struct Ratio {
  double part = 0;
  double whole = 0;

  [[nodiscard]] double value() const { return whole > 0 ? part / whole : 0; }
};

// One random game.
struct Walk {
  State state;
  Position position;
  std::vector<std::vector<Move>> first_choices;  // for each role
  std::vector<std::vector<Move>> made;           // for each role
};

class Surveyor {
 public:
  Surveyor(const Game& game, Random& random)
      : game_(game), machine_(game.make_machine()), expander_(*machine_), random_(random) {}

  Survey run() {
    constexpr std::size_t longest = 300;
    const std::vector<std::vector<Move>> none(game_.role_count());
    const Position first = machine_->inspect(game_.initial_state());
    if (first.terminal) return survey_;
    walks_.assign(game_.lanes(), {game_.initial_state(), first, none, none});
    survey_.looks_small = true;
    double steps = 0;
    for (std::size_t depth = 0; depth < longest && !walks_.empty(); ++depth) {
      steps += static_cast<double>(walks_.size());
      step();
      if (survey_.looks_small && walks_.size() >= game_.lanes() / 2) survey_.looks_small = some_meet();
    }
    survey_.mean_length = steps / static_cast<double>(game_.lanes());
    survey_.openness = openness_.value();
    survey_.repetition = repetition_.value();
    return survey_;
  }

 private:
  void step() {
    constexpr std::size_t closely_watched = 16;
    expander_.clear();
    for (Walk& walk : walks_) {
      JointMove moves;
      for (const Choices& choices : walk.position.choices)
        moves.push_back(choices.moves[choices.draw(random_)]);
      expander_.from(walk.state.facts());
      if (expander_.add(moves) < closely_watched) watch(walk, moves);
    }
    expander_.advance_and_inspect();
    std::size_t kept = 0;
    for (std::size_t index = 0; index < walks_.size(); ++index) {
      const Position* position = expander_.position(index);
      if (position == nullptr || position->terminal) continue;
      std::swap(walks_[kept], walks_[index]);
      walks_[kept].state = expander_.state(index);
      walks_[kept++].position = *position;
    }
    walks_.resize(kept);
  }

  void watch(Walk& walk, const JointMove& moves) {
    std::size_t choosing = 0;
    for (const Role role : game_.traits().players()) {
      const std::vector<Move>& legal = walk.position.choices[role].moves;
      if (legal.size() == 1) continue;
      ++choosing;
      survey_.most_moves = std::max(survey_.most_moves, legal.size());
      if (walk.made[role].size() < 2) std::ranges::copy(legal, std::back_inserter(walk.first_choices[role]));
      openness_.part += std::ranges::count(walk.first_choices[role], moves[role]) > 0 ? 1 : 0;
      openness_.whole += 1;
      repetition_.part += std::ranges::count(walk.made[role], moves[role]) > 0 ? 1 : 0;
      repetition_.whole += 1;
      walk.made[role].push_back(moves[role]);
    }
    survey_.has_simultaneous_moves |= choosing > 1;
  }

  [[nodiscard]] bool some_meet() const {
    absl::flat_hash_set<std::uint64_t> states;
    return std::ranges::any_of(
        walks_, [&](const Walk& walk) { return !states.insert(quick_hash(walk.state.facts())).second; });
  }

  const Game& game_;
  std::unique_ptr<StateMachine> machine_;
  Expander expander_;
  Random& random_;
  std::vector<Walk> walks_;
  Survey survey_;
  Ratio openness_;
  Ratio repetition_;
};

}  // namespace

Survey survey(const Game& game, Random& random) {
  // Without its set-ups, the initial state is not one that play can reach.
  const bool can_play = game.lanes() > 1 && game.traits().setup_facts.empty();
  return can_play ? Surveyor(game, random).run() : Survey{};
}

}  // namespace ludex::automatic
