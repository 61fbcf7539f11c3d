#include "python/env/observation_layout.h"

#include <fmt/format.h>

#include "interpreter/cache/compile_cache.h"
#include "interpreter/native/compiled_rules.h"
#include "python/env/known_facts.h"

namespace ludex::env {
namespace {

std::vector<Term> percepts_of_players(const Playable& playable) {
  std::vector<Term> percepts;
  for (const Role role : playable.players())
    std::ranges::copy(playable.traits().vocabulary->percepts(role).terms(), std::back_inserter(percepts));
  playable.terms().sort(percepts);
  percepts.erase(std::unique(percepts.begin(), percepts.end()), percepts.end());
  return percepts;
}

}  // namespace

ObservationLayout::ObservationLayout(const Playable& playable, const Deadline& deadline)
    : playable_(playable), numbers_(playable.numbers()), percepts_(percepts_of_players(playable)) {
  if (!playable.traits().hidden_information) return;
  events_ = numbers_.actions.terms().size() + percepts_.terms().size();
  const native::CompiledRules& rules = *playable.game().circuit();
  const CompileCache cache(*playable.traits().program, {}, rules.backend().target);
  for (const Role role : playable.players()) {
    const auto prove = [&] { return facts_known_to(role, rules.ground_game(), playable.traits(), deadline); };
    std::vector<bool>& known = known_.emplace_back(first_player());
    for (const Term fact : cache.find_or_build(fmt::format("known to {}", role), prove))
      known[numbers_.facts[fact]] = true;
  }
}

std::vector<std::string> ObservationLayout::names() const {
  const TermStore& terms = playable_.terms();
  std::vector<std::string> names;
  for (const Term fact : numbers_.facts.terms()) names.push_back(terms.text(fact));
  for (const Role role : playable_.players()) names.push_back("you: " + playable_.game().role_name(role));
  if (events_ == 0) return names;
  for (const std::string_view when : {"", "just "}) {
    for (const Move move : numbers_.actions.terms())
      names.push_back(fmt::format("{}chose: {}", when, terms.text(move)));
    for (const Term percept : percepts_.terms())
      names.push_back(fmt::format("{}saw: {}", when, terms.text(percept)));
  }
  return names;
}

void ObservationLayout::write(int player, StateView state, const scene::ObservationHistory* history,
                              std::span<std::uint8_t> observation) const {
  std::ranges::fill(observation, 0);
  state.for_each_fact([&](Term fact) {
    const std::size_t number = numbers_.facts[fact];
    observation[number] = knows(player, number) ? 1 : 0;
  });
  if (player != Playable::chance) observation[first_player() + player] = 1;
  if (events_ == 0) return;
  bool is_recent = true;
  const auto note = [&](std::size_t event) {
    observation[first_event() + event] = 1;
    if (is_recent) observation[first_recent() + event] = 1;
  };
  for (auto step = history->steps.rbegin(); step != history->steps.rend(); ++step) {
    for (const Term percept : step->percepts) note(event_of_percept(percept));
    if (playable_.is_idle(step->own_move)) continue;
    note(numbers_.actions[step->own_move]);
    is_recent = false;
  }
}

void write_mask(const GameNumbers& numbers, std::span<const Move> legal_moves, std::span<std::uint8_t> mask) {
  std::ranges::fill(mask, 0);
  for (const Move move : legal_moves) mask[numbers.actions[move]] = 1;
}

}  // namespace ludex::env
