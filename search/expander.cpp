#include "search/expander.h"

#include <numeric>

namespace ludex {

void Expander::clear() {
  parent_count_ = 0;
  origins_.clear();
  moves_.clear();
}

void Expander::from(StateView state) {
  if (parent_count_ == parents_.size()) parents_.emplace_back();
  parents_[parent_count_++].assign(state);
}

std::size_t Expander::add(std::span<const Move> moves) {
  origins_.push_back(parent_count_ - 1);
  moves_.insert(moves_.end(), moves.begin(), moves.end());
  return origins_.size() - 1;
}

void Expander::advance(Percepts percepts) {
  transitions_.clear();
  for (std::size_t step = 0; step < size(); ++step)
    transitions_.push_back({&parents_[origins_[step]], std::span(moves_).subspan(step * roles_, roles_)});
  faulty_.assign(size(), false);
  try {
    machine_.advance_all(transitions_, percepts, successors_);
  } catch (const RuleFault&) {
    successors_.resize(size());
    for (std::size_t step = 0; step < size(); ++step) {
      try {
        successors_[step] = machine_.advance(*transitions_[step].state, transitions_[step].moves, percepts);
      } catch (const RuleFault&) {
        successors_[step] = {};
        faulty_[step] = true;
      }
    }
  }
}

void Expander::inspect(std::span<const std::size_t> steps) {
  inspected_.clear();
  inspected_as_.assign(size(), not_inspected);
  for (const std::size_t step : steps) {
    if (faulty_[step]) continue;
    inspected_as_[step] = inspected_.size();
    inspected_.push_back(&state(step));
  }
  try {
    machine_.inspect_all(inspected_, positions_);
  } catch (const RuleFault&) {
    positions_.resize(inspected_.size());
    for (const std::size_t step : steps) {
      try {
        if (!faulty_[step]) positions_[inspected_as_[step]] = machine_.inspect(state(step));
      } catch (const RuleFault&) {
        faulty_[step] = true;
      }
    }
  }
}

void Expander::advance_and_inspect(Percepts percepts) {
  advance(percepts);
  steps_.resize(size());
  std::iota(steps_.begin(), steps_.end(), 0);
  inspect(steps_);
}

}  // namespace ludex
