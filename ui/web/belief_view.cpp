#include "ui/web/belief_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "match/history.h"
#include "search/belief/belief.h"

namespace ludex::web {
namespace {

constexpr Seconds belief_time{6};
constexpr std::size_t particles_to_draw = 192;
constexpr std::size_t histories_to_try = 6;

// Sums the scenes of weighted particles.
class SceneSum {
 public:
  SceneSum(scene::Painter& painter, BeliefView& view) : painter_(painter), view_(view) {}

  // Only what differs between the particles of one belief is a doubt.
  void add(const belief::Particles& particles, double share) {
    if (!particles.empty()) total_ += share;
    std::map<Key, double> chances;
    for (const belief::Particle& particle : particles) {
      const scene::Scene scene = painter_.paint({particle.now->state}, std::nullopt, {});
      const auto count = [&](const std::string& id, const BeliefView::Place& place,
                             std::vector<scene::Piece> pieces) {
        places_.try_emplace(id, place);
        for (scene::Piece& piece : pieces) {
          piece.count = 1;
          chances[{id, piece.id}] += particle.weight;
          pieces_.try_emplace({id, piece.id}, std::move(piece));
        }
      };
      for (const scene::Zone& zone : scene.zones)
        count("1" + zone.id, {zone.title, zone.owner, true, {}}, zone.pieces);
      for (const scene::Board& board : scene.boards) {
        for (const scene::Cell& cell : board.cells)
          count("2" + cell.id, {cell.name, {}, true, {}}, cell.pieces);
      }
      for (const scene::FactTable& table : scene.facts)
        count("3" + table.name, {table.name, {}, false, {}}, rows_of(table));
    }
    for (const auto& [key, chance] : chances) {
      sums_[key].first += share * chance;
      sums_[key].second |= chance < 1 - 1e-6;
    }
  }

  void finish() {
    constexpr std::size_t most_in_a_place = 60;
    view_.found = total_ > 0;
    for (const auto& [key, sum] : sums_) {
      if (sum.second) places_.at(key.first).chances.push_back({pieces_.at(key), sum.first / total_});
    }
    for (auto& [id, place] : places_) {
      std::ranges::stable_sort(place.chances, std::greater(), &BeliefView::Chance::probability);
      place.chances.resize(std::min(place.chances.size(), most_in_a_place));
      if (!place.chances.empty()) view_.places.push_back(std::move(place));
    }
  }

 private:
  using Key = std::pair<std::string, std::string>;  // of a place and a piece

  static std::vector<scene::Piece> rows_of(const scene::FactTable& table) {
    std::vector<scene::Piece> rows;
    for (const std::vector<std::string>& row : table.rows) {
      scene::Piece& piece = rows.emplace_back();
      piece.id = piece.name = row.empty() ? table.name : fmt::format("{}", fmt::join(row, " "));
    }
    return rows;
  }

  scene::Painter& painter_;
  BeliefView& view_;
  double total_ = 0;
  std::map<std::string, BeliefView::Place> places_;
  std::map<Key, scene::Piece> pieces_;
  std::map<Key, std::pair<double, bool>> sums_;  // with whether it was ever in doubt
};

belief::Belief first_belief(const Game& game, const scene::ObservationHistory& observations) {
  return {{game, observations.role, 0, 1, observations.setup}, {belief::usual_particles(game)}};
}

// None if no history that fits was found in time.
belief::Particles particles_after(belief::Belief& belief, const scene::ObservationHistory& observations,
                                  std::size_t most, const Deadline& deadline, BeliefView& view) {
  constexpr std::uint64_t most_repairs = 2000;
  constexpr double share_for_rejuvenation = 0.1;
  constexpr std::uint64_t rejuvenations = 16;
  for (const Observation& step : observations.steps) belief.observe(step);
  const Budget budget{deadline, most_repairs};
  if (!belief.catch_up(budget)) return {};
  belief.rejuvenate({budget.share(share_for_rejuvenation).deadline, rejuvenations});
  view.exact &= belief.is_exact() && belief.particles().size() <= most;
  Random random(0);
  return belief.particles().size() <= most ? belief.particles()
                                           : belief::resample(belief.particles(), most, random);
}

scene::ObservationHistory observations_in(const belief::Particle& particle, Setup setup, const Game& game,
                                          Role role) {
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  MatchHistory history(*machine, std::move(setup));
  const auto roles = static_cast<std::ptrdiff_t>(game.role_count());
  for (auto move = particle.now->moves.begin(); move != particle.now->moves.end(); move += roles)
    history.add(*machine, {move, move + roles});
  return scene::observations_of(history, role, history.moves.size());
}

Deadline deadline_for(const std::stop_token& stop) { return {Deadline::after(belief_time).time, stop}; }

}  // namespace

BeliefView own_beliefs(const Game& game, const scene::ObservationHistory& observations,
                       scene::Painter& painter, const std::stop_token& stop) {
  BeliefView view;
  view.role = observations.role;
  SceneSum tally(painter, view);
  belief::Belief own = first_belief(game, observations);
  tally.add(particles_after(own, observations, particles_to_draw, deadline_for(stop), view), 1);
  tally.finish();
  return view;
}

BeliefView guess_beliefs(const Game& game, const scene::ObservationHistory& observations, Role other,
                         scene::Painter& painter, const std::stop_token& stop) {
  BeliefView view;
  view.role = other;
  view.guessed = true;
  SceneSum tally(painter, view);
  const Deadline deadline = deadline_for(stop);
  belief::Belief own = first_belief(game, observations);
  for (const belief::Particle& particle :
       particles_after(own, observations, histories_to_try, deadline, view)) {
    if (deadline.passed()) break;
    const scene::ObservationHistory theirs = observations_in(particle, own.setup_of(particle), game, other);
    belief::Belief guessed = first_belief(game, theirs);
    tally.add(particles_after(guessed, theirs, particles_to_draw / 3, deadline, view), particle.weight);
  }
  tally.finish();
  return view;
}

}  // namespace ludex::web
