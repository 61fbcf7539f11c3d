#include "search/mcts/settings.h"

#include "search/eval/playout_policies.h"
#include "search/material/material.h"

namespace ludex::mcts {
namespace {

// In the order of their enumerations.
std::vector<std::string> reward_names() { return {"goal", "score", "margin"}; }
std::vector<std::string> amaf_names() { return {"off", "amaf", "rave", "grave"}; }

template <class Enumeration>
Enumeration named(const std::vector<std::string>& names, const std::string& name) {
  return static_cast<Enumeration>(std::ranges::find(names, name) - names.begin());
}

template <class Rule>
std::vector<std::string> names_of(const std::vector<Rule>& rules, std::vector<std::string> names = {}) {
  for (const Rule& rule : rules) names.push_back(rule.name);
  return names;
}

template <class Rule>
const Rule* rule_named(const std::vector<Rule>& rules, const std::string& name) {
  const auto rule = std::ranges::find(rules, name, &Rule::name);
  return rule == rules.end() ? nullptr : &*rule;
}

}  // namespace

MctsSettings::MctsSettings(const Seat& seat, const OptionValues& options) {
  const auto number = [&](const std::string& name) { return static_cast<float>(options.number(name)); };
  const std::size_t lanes = std::min(options.whole("lanes"), seat.game.lanes());
  playouts = std::min(options.whole("playouts"), lanes);
  leaves = options.has("leaves") ? options.whole("leaves") : lanes / playouts;
  leaves_are_fixed = options.has("leaves");
  trees = options.whole("trees");
  threads = seat.threads;
  memory_bytes = options.whole("memory") << 20U;

  reward = named<eval::RewardKind>(reward_names(), options.text("reward"));
  scale = number("scale");

  selection = rule_named(selection_rules(), options.text("select"));
  mixing = rule_named(mixing_rules(), options.text("simultaneous"));
  amaf = named<Amaf>(amaf_names(), options.text("amaf"));
  // A mean of several playouts is less noisy than one, and AMAF less still, so they need less exploring.
  const float steadiness = std::sqrt(static_cast<float>(playouts)) * (amaf == Amaf::off ? 1.0F : 3.0F);
  // Counting pieces adds no noise.
  const bool counts = options.has("material") && !material::material_of(seat.game).pieces.empty();
  const float noisy_share = counts ? std::max(1 - number("material"), 0.3F) : 1;
  exploration = options.has("c") ? number("c") : selection->default_exploration * noisy_share / steadiness;
  explores_for_playouts = !options.has("c") && playouts > 1 && selection->default_exploration > 0;
  epsilon = number("epsilon");
  temperature = number("temperature");
  decay = number("decay");
  gamma = number("gamma");
  bias = number("bias");
  widening = number("widening");

  amaf_weight = number("amaf_weight");
  amaf_bias = number("amaf_bias");
  amaf_ref = amaf == Amaf::grave ? number("amaf_ref") : 0;

  solves = options.flag("solver");
  const std::size_t players = seat.game.traits().players().size();
  if (solves && players == 2 && reward == eval::RewardKind::margin) total_reward = 1;
  if (solves && players == 2 && reward == eval::RewardKind::goal && seat.game.constant_sum())
    total_reward = static_cast<float>(*seat.game.constant_sum()) / 100;
  ties_matter = !total_reward && players > 1;
  sees_wins = options.flag("wins_in_one") && total_reward && reward == eval::RewardKind::goal;
  transpositions = options.flag("transpositions");
  reuses = options.flag("reuse") && trees == 1;
}

Bandit MctsSettings::bandit_for(std::uint64_t iteration) const {
  const float fading = decay > 0 ? rounded_power(static_cast<double>(iteration), -decay) : 1;
  return {{}, 0, exploration * fading, epsilon * fading, temperature};
}

std::vector<AgentOption> agent_options() {
  using Option = AgentOption;
  std::vector<Option> options = {
      Option::whole("lanes", 512, 1, 512, "playouts at a time; 1 gives one playout to an iteration"),
      Option::whole("playouts", 8, 1, 512, "playouts for each leaf, if there are that many lanes"),
      Option::whole("leaves", std::nullopt, 1, 512,
                    "descents in a batch; by default up to lanes/playouts, as the budget allows"),
      Option::choice("reward", reward_names(), "what each role maximises"),
      Option::number("scale", 100, 1e-6, 1e9, "the points of score or margin that count as a goal of 100"),
      Option::number("material", std::nullopt, 0, 1,
                     "the share of a leaf's reward that goes by its pieces, if the game has captures"),
      Option::number("mobility", std::nullopt, 0, 1,
                     "the share of a leaf's reward that goes by who has more moves"),
      Option::choice("select", names_of(selection_rules()), "how a descent picks a move"),
      Option::number("c", std::nullopt, 0, 1000,
                     "exploration, for rewards from 0 to 1; for ucb1, by default 0.6/sqrt(playouts)"),
      Option::number("epsilon", 0.3, 0, 1, "how often epsilon_greedy picks at random"),
      Option::number("temperature", 0.15, 1e-6, 1e6, "of boltzmann"),
      Option::number("decay", 0, 0, 10, "c and epsilon are divided by this power of the iteration's number"),
      Option::choice("simultaneous", names_of(mixing_rules(), {"decoupled"}),
                     "how players who move at once pick"),
      Option::number("gamma", 0.1, 1e-6, 1, "how often those players pick at random"),
      Option::choice("amaf", amaf_names(), "also value a move by the playouts that make it later"),
      Option::number("amaf_weight", 0.75, 0, 1, "the fixed share of that value with amaf=amaf"),
      Option::number("amaf_bias", 0.001, 0, 1000,
                     "the larger, the sooner rave and grave trust a move's own mean"),
      Option::whole("amaf_ref", 50, 0, 1e9,
                    "the playouts that a node needs before grave uses its own values"),
      Option::number("bias", 0, 0, 1000,
                     "progressive bias: add this times the move's prior, over its visits + 1"),
      Option::number("widening", 0, 0, 1,
                     "progressive widening: try the best 1 + visits^this moves by their priors"),
      Option::flag("solver", true, "prove bounds on values, and skip moves that cannot matter"),
      Option::flag("wins_in_one", false, "the solver sees a win in one move without trying the moves"),
      Option::flag("transpositions", false, "give a state one node, however it is reached"),
      Option::flag("reuse", true, "keep the tree from move to move"),
      Option::whole("trees", 1, 1, 1024,
                    "an ensemble: trees that each fix one run of chance, share the budget and vote"),
      Option::choice("final", {"visits", "mean"}, "which move to play"),
      Option::whole("memory", 1024, 1, 1 << 20,
                    "MiB for the trees; when it is full, their least visited parts go"),
  };
  for (const eval::PolicyKind& policy : eval::policy_kinds())
    std::ranges::copy(policy.options, std::back_inserter(options));
  return options;
}

}  // namespace ludex::mcts
