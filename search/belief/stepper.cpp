#include "search/belief/stepper.h"

#include "gdl/program.h"

namespace ludex::belief {
namespace {

std::vector<Choices> possible_choices(std::vector<Choices> all) {
  for (Choices& choices : all) {
    if (choices.weights.empty()) continue;
    std::size_t kept = 0;
    for (std::size_t index = 0; index < choices.moves.size(); ++index) {
      if (choices.weights[index] > 0) choices.moves[kept++] = choices.moves[index];
    }
    choices.moves.resize(kept);
    std::erase(choices.weights, 0U);
  }
  return all;
}

}  // namespace

Stepper::Stepper(StateMachine& machine, Role role)
    : machine_(machine),
      role_(role),
      roles_may_rest_(game().traits().program->defines(gdl::keyword::acts)),
      expander_(machine) {}

bool Stepper::allows(const HistoryNode& node, const Observation& seen) const {
  return !node.choices.empty() &&
         (!is_known(role_, seen) || std::ranges::count(node.choices[role_].moves, seen.own_move) > 0);
}

double Stepper::probability_of(const HistoryNode& node, const JointMove& moves,
                               const Observation& seen) const {
  double probability = allows(node, seen) ? 1 : 0;
  for (Role role = 0; role < node.choices.size(); ++role) {
    if (is_known(role, seen)) continue;
    const std::size_t index = index_of(moves[role], node.choices[role]);
    if (index == node.choices[role].moves.size()) return 0;
    probability *= belief::probability_of(node.choices[role], index);
  }
  return probability;
}

bool Stepper::is_up_to_chance(const HistoryNode& node) const {
  const std::optional<Role> chance = game().traits().chance;
  if (!chance || node.choices.empty()) return false;
  // A bag with one kind of item left has one move, which shows by its weight.
  const Choices& choices = node.choices[*chance];
  return choices.moves.size() > 1 || (!choices.weights.empty() && choices.weights.front() > 1);
}

HistoryPointer Stepper::start(State state, ListsPointer lists) {
  const std::uint64_t hash = state.hash();
  return complete({{nullptr, {}, std::move(state), {}, hash, std::move(lists)}}).front();
}

std::vector<HistoryPointer> Stepper::complete(std::vector<HistoryNode> drafts) {
  std::vector<HistoryPointer> nodes(drafts.size());
  std::vector<const State*> states;
  for (const HistoryNode& draft : drafts) states.push_back(&draft.state);
  std::vector<StateInfo> positions;
  try {
    machine_.inspect_all(states, positions);
  } catch (const RuleFault&) {
    return nodes;
  }
  for (std::size_t index = 0; index < drafts.size(); ++index) {
    drafts[index].choices = possible_choices(std::move(positions[index].choices));
    nodes[index] = std::make_shared<const HistoryNode>(std::move(drafts[index]));
  }
  return nodes;
}

std::vector<HistoryPointer> Stepper::run(std::vector<Attempt>& attempts) {
  std::vector<HistoryPointer> reached(attempts.size());
  const std::size_t batch = std::max<std::size_t>(game().lanes(), 16);
  std::vector<std::size_t> matching;
  for (std::size_t first = 0; first < attempts.size(); first += batch) {
    const std::span<Attempt> some =
        std::span(attempts).subspan(first, std::min(batch, attempts.size() - first));
    expander_.clear();
    const HistoryNode* parent = nullptr;
    for (const Attempt& attempt : some) {
      if (attempt.from.get() != parent) expander_.from(attempt.from->state.view());
      parent = attempt.from.get();
      expander_.add(attempt.moves);
    }
    expander_.advance(Percepts::report);
    matching.clear();
    for (std::size_t step = 0; step < some.size(); ++step) {
      if (expander_.faulty(step)) continue;
      const std::vector<Term>& shown = expander_.percepts(step, role_);
      const std::vector<Term>& wanted = some[step].seen->percepts;
      if (shown == wanted) {
        matching.push_back(step);
      } else {
        some[step].percepts_matched = std::ranges::count_if(
            shown, [&](Term percept) { return std::ranges::count(wanted, percept) > 0; });
      }
    }
    expander_.inspect(matching);
    for (const std::size_t step : matching) {
      const StateInfo* position = expander_.position(step);
      if (position == nullptr || position->terminal != some[step].seen->ended) continue;
      std::uint64_t hash = some[step].from->history_hash;
      for (const Move move : some[step].moves) hash = hash_step(hash, move);
      reached[first + step] = std::make_shared<const HistoryNode>(
          HistoryNode{some[step].from, std::move(some[step].moves), expander_.state(step),
                      possible_choices(position->choices), hash, some[step].from->lists});
    }
  }
  return reached;
}

}  // namespace ludex::belief
