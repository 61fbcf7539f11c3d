#include "search/minimax/search_team.h"

#include <future>
#include <numeric>

namespace ludex::minimax {
namespace {

TranspositionTable table_for(const MinimaxSettings& settings) {
  // Even with the table off, a small one keeps the best moves, for the main line.
  constexpr std::size_t bytes_for_moves = std::size_t{1} << 20U;
  if (!settings.table) return {bytes_for_moves, TranspositionTable::Reuse::moves_only};
  return {settings.table_bytes,
          settings.depth ? TranspositionTable::Reuse::same_depth : TranspositionTable::Reuse::any_deeper};
}

}  // namespace

SearchTeam::Member::Member(const Seat& seat, SearchTeam& team, const EvaluatorMaker& make_evaluator)
    : machine(seat.game.make_machine()),
      evaluator(make_evaluator(*machine)),
      tree(*machine, seat.role, *evaluator, team.aids_),
      searcher((team.settings_.max_n ? make_max_n : make_negamax)(team.settings_, tree, team.table_)) {
  if (team.proof_table_)
    prover = std::make_unique<RootProver>(*machine, tree, team.settings_, *team.proof_table_,
                                          team.members_.size());
}

SearchTeam::SearchTeam(const Seat& seat, const MinimaxSettings& settings,
                       const EvaluatorMaker& make_evaluator)
    : settings_(settings),
      aids_(seat.game, {settings.symmetries, settings.decisive || settings.fewest_replies}),
      table_(table_for(settings)) {
  if (settings.proof_numbers) proof_table_.emplace(settings.table_bytes);
  members_.emplace_back(seat, *this, make_evaluator);
  // Learned values would differ between threads, and max-n's entries for one state must be read together.
  if (!settings.table || settings.max_n || leader().evaluator->trains()) return;
  while (members_.size() < seat.threads) members_.emplace_back(seat, *this, make_evaluator);
}

void SearchTeam::start(const State& root, const Budget& budget) {
  // Other keys would lose the proof.
  if (!has_proof_) aids_.suit_keys_to(root);
  leader().tree.start(root, budget);
  table_.begin_search();
}

RootSearch SearchTeam::search_by(Member& member, std::vector<std::size_t> order) {
  return {settings_, member.tree, *member.searcher, member.prover.get(), std::move(order)};
}

void SearchTeam::help(Member& helper, std::size_t moves, std::uint64_t seed) {
  std::vector<std::size_t> order(moves);
  std::iota(order.begin(), order.end(), 0);
  Random random(seed);
  for (std::size_t left = moves; left > 1; --left) std::swap(order[left - 1], order[random.below(left)]);
  try {
    search_by(helper, std::move(order)).run([] {});
  } catch (const InputError&) {
    return;  // the leader reports a fault in the rules if its own search reaches it
  }
}

void SearchTeam::run(RootSearch& search, const std::function<void()>& on_finished_depth) {
  PlyStack& tree = leader().tree;
  const std::size_t helpers = tree.budget_left().iterations == Budget::unlimited ? members_.size() - 1 : 0;
  std::stop_source enough;
  std::vector<std::future<void>> runs;
  try {
    for (std::size_t index = 1; index <= helpers; ++index) {
      members_[index].tree.start(tree.state({}), {{tree.deadline().time, enough.get_token()}});
      runs.push_back(std::async(std::launch::async, &SearchTeam::help, this, std::ref(members_[index]),
                                search.move_count(), index));
    }
    search.run(on_finished_depth);
  } catch (...) {
    enough.request_stop();
    throw;
  }
  enough.request_stop();
  has_proof_ = search.finding().value.is_proved();
  helpers_nodes_ = 0;
  for (std::size_t index = 1; index <= helpers; ++index) {
    runs[index - 1].get();
    helpers_nodes_ += members_[index].tree.visits();
    tree.sums().add(members_[index].tree.sums());
  }
}

std::uint64_t SearchTeam::playouts() const {
  std::uint64_t total = 0;
  for (const Member& member : members_) total += member.evaluator->playouts();
  return total;
}

bool SearchTeam::resample() {
  bool changed = false;
  for (Member& member : members_) changed |= member.evaluator->resample();
  return changed;
}

}  // namespace ludex::minimax
