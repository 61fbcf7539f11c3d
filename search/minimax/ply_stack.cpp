#include "search/minimax/ply_stack.h"

#include "base/assert.h"

namespace ludex::minimax {
namespace {

constexpr std::size_t plies_per_allowance = 64;

}  // namespace

PlyStack::PlyStack(StateMachine& machine, Role us, eval::Evaluator& evaluator, const SearchAids& aids)
    : machine_(machine),
      game_(machine.game()),
      us_(us),
      evaluator_(evaluator),
      aids_(aids),
      scout_(machine, aids.tactics()),
      has_costly_leaves_(evaluator.is_costly()),
      roles_(game_.role_count()),
      lanes_(game_.lanes()),
      batch_(game_.has_cheap_single_steps() ? 1 : lanes_),
      moves_(roles_) {
  plies_.push_back(std::make_unique<Ply>());
}

void PlyStack::start(const State& root, const Budget& budget) {
  deadline_ = budget.deadline;
  machine_.set_deadline(deadline_);
  plies_allowed_for_ = plies_per_allowance;
  visits_ = 0;
  most_visits_ = budget.iterations;
  plies_.front()->nodes = {Node{root, {}, {}}};
}

// Cancelling a very deep search takes milliseconds, since the exception passes through every ply.
void PlyStack::allow_for_unwinding() {
  constexpr std::chrono::microseconds time_per_ply(15);
  plies_allowed_for_ += plies_per_allowance;
  if (deadline_.time == Clock::time_point::max()) return;
  deadline_.time -= time_per_ply * static_cast<int>(plies_per_allowance);
  machine_.set_deadline(deadline_);
}

const StepShape& PlyStack::open(NodeAddress place) {
  if (place.ply >= plies_allowed_for_) allow_for_unwinding();
  if (plies_.size() == place.ply + 1) plies_.push_back(std::make_unique<Ply>());
  Ply& below = *plies_[place.ply + 1];
  below.shape.describe(game_, us_, position(place));
  below.parent = &node(place).state;
  below.size = below.shape.children();
  ++below.opening;
  return below.shape;
}

template <class Wanted>
void PlyStack::gather(Ply& ply, std::size_t index, std::size_t batch, const Wanted& wanted) {
  const std::size_t first = batch == 1 ? index : index - index % batch;
  const std::size_t end = std::min(first + batch, ply.size);
  chosen_.clear();
  states_.clear();
  for (std::size_t sibling = first; sibling < end; ++sibling) {
    if (sibling != index && !wanted(ply.nodes[sibling])) continue;
    chosen_.push_back(sibling);
    states_.push_back(&ply.nodes[sibling].state);
  }
}

[[gnu::noinline]] void PlyStack::make_room(Ply& ply, std::size_t nodes) { ply.nodes.resize(nodes); }

inline void PlyStack::note_made(const Ply& ply, Node& made) {
  made.key.hash = 0;
  made.opening = ply.opening;
  made.inspected = made.estimated = made.put_off = false;
}

void PlyStack::make(Ply& ply, std::size_t index, std::size_t batch) {
  if (!has_lanes()) {
    if (ply.nodes.size() <= index) make_room(ply, index + 1);
    ply.shape.write_moves(index, moves_);
    machine_.advance_into(*ply.parent, moves_, ply.nodes[index].state);
    return note_made(ply, ply.nodes[index]);
  }
  make_in_the_lanes(ply, index, batch);
}

[[gnu::noinline]] void PlyStack::make_in_the_lanes(Ply& ply, std::size_t index, std::size_t batch) {
  const std::size_t room = std::min(index - index % batch_ + batch_, ply.size);
  if (ply.nodes.size() < room) make_room(ply, room);
  gather(ply, index, batch, [&](const Node& sibling) { return !ply.has_made(sibling); });
  moves_.resize(chosen_.size() * roles_);
  transitions_.clear();
  for (std::size_t lane = 0; lane < chosen_.size(); ++lane) {
    const std::span<Move> moves = std::span(moves_).subspan(lane * roles_, roles_);
    ply.shape.write_moves(chosen_[lane], moves);
    transitions_.push_back({ply.parent, moves});
  }
  machine_.advance_all(transitions_, Percepts::skip, successors_);
  for (std::size_t lane = 0; lane < chosen_.size(); ++lane) {
    Node& made = ply.nodes[chosen_[lane]];
    std::swap(made.state, successors_[lane].state);
    note_made(ply, made);
  }
}

void PlyStack::inspect(NodeAddress place, Node& asked) {
  if (!has_lanes()) {
    machine_.inspect_into(asked.state, asked.position);
    asked.inspected = true;
    if (asked.position.terminal) sums_.note(game_, asked.position);
    return;
  }
  inspect_in_the_lanes(place);
}

[[gnu::noinline]] void PlyStack::inspect_in_the_lanes(NodeAddress place) {
  Ply& ply = *plies_[place.ply];
  gather(ply, place.index, batch_, [&](const Node& sibling) {
    return ply.has_made(sibling) && !sibling.inspected && !sibling.put_off;
  });
  // The machine fills the nodes' old positions, which saves it from allocating.
  const auto swap_positions = [&] {
    for (std::size_t lane = 0; lane < chosen_.size(); ++lane)
      std::swap(positions_[lane], ply.nodes[chosen_[lane]].position);
  };
  positions_.resize(chosen_.size());
  swap_positions();
  machine_.inspect_all(states_, positions_);
  swap_positions();
  for (const std::size_t index : chosen_) {
    Node& inspected = ply.nodes[index];
    inspected.inspected = true;
    if (inspected.position.terminal) sums_.note(game_, inspected.position);
  }
}

void PlyStack::rate_moves(NodeAddress place, std::vector<float>& priors) {
  const StepShape& shape = plies_[place.ply + 1]->shape;
  const std::span<Move> first_moves = std::span(moves_).first(roles_);
  shape.write_moves(0, first_moves);
  evaluator_.rate_moves(std::array{eval::Decision{state(place).view(), shape.role_on_turn(),
                                                  shape.moves_on_turn(), first_moves}},
                        priors);
}

Value PlyStack::our_estimate(NodeAddress place) {
  if (has_lanes() && !has_costly_leaves_) return estimates(place)[us_];
  evaluator_.evaluate(std::array<const State*, 1>{&node(place).state}, values_);
  return in_millionths(values_[us_]);
}

[[gnu::noinline]] std::span<const Value> PlyStack::estimates(NodeAddress place) {
  Ply& ply = *plies_[place.ply];
  Node& asked = node(place);
  if (!asked.estimated) {
    gather(ply, place.index, has_costly_leaves_ ? 1 : batch_, [&](const Node& sibling) {
      return ply.has_made(sibling) && !sibling.estimated && !(sibling.inspected && sibling.position.terminal);
    });
    evaluator_.evaluate(states_, values_);
    if (ply.estimates.size() < ply.size * roles_) ply.estimates.resize(ply.size * roles_);
    for (std::size_t lane = 0; lane < chosen_.size(); ++lane) {
      for (Role role = 0; role < roles_; ++role) {
        const Value value = in_millionths(values_[lane * roles_ + role]);
        LUDEX_ASSERT(value >= 0 && value <= top);
        ply.estimates[chosen_[lane] * roles_ + role] = value;
      }
      ply.nodes[chosen_[lane]].estimated = true;
    }
  }
  return std::span(ply.estimates).subspan(place.index * roles_, roles_);
}

}  // namespace ludex::minimax
