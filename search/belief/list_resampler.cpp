#include "search/belief/list_resampler.h"

#include <cmath>

namespace ludex::belief {
namespace {

using prior::Counts;

// That of drawing what the bag lost, in some one order.
double probability_of_draws(Counts bag, const Counts& left) {
  double probability = 1;
  int size = prior::size_of(bag);
  for (std::size_t item = 0; item < bag.size(); ++item) {
    for (; bag[item] > left[item]; --bag[item]) probability *= static_cast<double>(bag[item]) / size--;
  }
  return probability;
}

}  // namespace

void ListResampler::resample(Particles& particles, std::span<const Observation> seen, Hints* hints) {
  if (!works_) return;
  suffices_ = true;
  std::vector<std::pair<const HistoryNode*, ListsPointer>> changes;
  std::vector<Particle*> owners;
  for (Particle& particle : particles) {
    ListsPointer lists = draw_for(*particle.now, random_.below(2) == 0 ? hints : nullptr);
    if (*lists == *particle.now->lists) continue;
    changes.emplace_back(particle.now.get(), std::move(lists));
    owners.push_back(&particle);
  }
  if (changes.empty()) return;
  std::vector<HistoryPointer> changed = with_lists(changes);
  works_ = works_ && std::ranges::count(changed, nullptr) == 0 && audit(changed, seen);
  for (std::size_t index = 0; works_ && index < owners.size(); ++index)
    owners[index]->now = std::move(changed[index]);
}

ListsPointer ListResampler::draw_for(const HistoryNode& now, Hints* hints) {
  Lists lists = *now.lists;
  for (std::size_t index = 0; index < lists.size(); ++index) {
    prior::ListSampler& sampler = setups_.samplers()[index];
    const Counts left = sampler.space().counts_in(now.state);
    Counts taken(left.size());
    std::ranges::transform(lists[index], left, taken.begin(), std::minus());
    works_ &= std::ranges::min(taken) >= 0;
    suffices_ &= prior::size_of(left) > 0 && sampler.space().has_fixed_totals();
    if (!works_ || prior::size_of(left) == 0) continue;
    if (const auto item = hints != nullptr ? setups_.hinted_item(*hints) : std::nullopt) ++taken[*item];
    std::optional<Counts> list = sampler.draw_given(taken, lists[index], random_);
    // Tight limits turn most draws away.
    suffices_ &= list.has_value() || hints != nullptr;
    if (list && (prior::size_of(*list) > prior::size_of(taken) || hints != nullptr))
      lists[index] = std::move(*list);
  }
  return std::make_shared<const Lists>(std::move(lists));
}

std::optional<State> ListResampler::state_with(const HistoryNode& node, const Lists& lists) const {
  std::vector<Term> facts = node.state.facts();
  for (std::size_t index = 0; index < lists.size(); ++index) {
    if (!setups_.samplers()[index].space().shift(facts, (*node.lists)[index], lists[index]))
      return std::nullopt;
  }
  return State(std::move(facts), node.state.vocabulary());
}

std::vector<HistoryPointer> ListResampler::with_lists(
    const std::vector<std::pair<const HistoryNode*, ListsPointer>>& changes) {
  std::vector<HistoryNode> drafts;
  std::vector<std::size_t> places;
  for (std::size_t index = 0; index < changes.size(); ++index) {
    const auto& [node, lists] = changes[index];
    std::optional<State> state = state_with(*node, *lists);
    if (!state) continue;
    const std::uint64_t hash = hash_step(node->history_hash, no_term) ^ state->hash();
    drafts.push_back({node->before, node->moves, std::move(*state), {}, hash, lists});
    places.push_back(index);
  }
  std::vector<HistoryPointer> nodes(changes.size());
  std::vector<HistoryPointer> completed = stepper_.complete(std::move(drafts));
  for (std::size_t draft = 0; draft < places.size(); ++draft) {
    if (completed[draft] &&
        completed[draft]->choices.empty() == changes[places[draft]].first->choices.empty())
      nodes[places[draft]] = std::move(completed[draft]);
  }
  return nodes;
}

bool ListResampler::audit(const std::vector<HistoryPointer>& changed, std::span<const Observation> seen) {
  constexpr std::size_t fewest_particles = 16;
  constexpr std::size_t steps_to_try = 256;
  if (steps_audited_ == seen.size()) return true;
  const std::size_t particles =
      std::min(changed.size(), std::max(fewest_particles, steps_to_try / (seen.size() - steps_audited_)));
  std::vector<std::pair<const HistoryNode*, ListsPointer>> starts;
  std::vector<std::pair<const HistoryNode*, const Observation*>> steps;
  for (std::size_t particle = 0; particle < particles; ++particle) {
    const HistoryPointer& now = changed[particle * changed.size() / particles];
    const HistoryNode* after = now.get();
    for (std::size_t step = seen.size(); step > steps_audited_; --step, after = after->before.get()) {
      starts.emplace_back(after->before.get(), now->lists);
      steps.emplace_back(after, &seen[step - 1]);
    }
  }
  const std::vector<HistoryPointer> fresh = with_lists(starts);
  std::vector<Stepper::Attempt> attempts;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const auto [after, observation] = steps[index];
    if (!fresh[index] || stepper_.probability_of(*fresh[index], after->moves, *observation) == 0)
      return false;
    attempts.push_back({fresh[index], after->moves, observation});
  }
  const std::vector<HistoryPointer> reached = stepper_.run(attempts);
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (!goes_alike(*steps[index].first, reached[index].get(), *steps[index].second)) return false;
  }
  steps_audited_ = seen.size();
  return true;
}

// The step must lead to the same state but for the lists, and its probability change as a draw's would.
bool ListResampler::goes_alike(const HistoryNode& old, const HistoryNode* fresh,
                               const Observation& seen) const {
  if (fresh == nullptr || state_with(old, *fresh->lists) != fresh->state) return false;
  const auto apart_from_draws = [&](const HistoryNode& before, const State& after) {
    double probability = stepper_.probability_of(before, old.moves, seen);
    for (const prior::ListSampler& sampler : setups_.samplers())
      probability /=
          probability_of_draws(sampler.space().counts_in(before.state), sampler.space().counts_in(after));
    return probability;
  };
  const std::optional<State> as_it_was = state_with(old, *old.before->lists);
  return as_it_was &&
         std::abs(apart_from_draws(*old.before, *as_it_was) / apart_from_draws(*fresh->before, fresh->state) -
                  1) < 1e-9;
}

}  // namespace ludex::belief
