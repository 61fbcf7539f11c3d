#include "search/minimax/kinds.h"

#include "search/eval/evaluators.h"
#include "search/minimax/minimax_agent.h"
#include "search/net/net_option.h"
#include "search/net/network_evaluator.h"

namespace ludex::minimax {
namespace {

using Options = std::vector<AgentOption>;

Options leaf_options() {
  return {
      AgentOption::choice(
          "leaves", {"auto", "heuristic", "playouts", "material", "learned", "none"},
          "what values a state at the horizon; auto is the rule file's heuristic, or else playouts"),
      AgentOption::whole("playouts", std::nullopt, 1, 1e6,
                         "random games for each leaf; by default 256, or 4 on the relational engine"),
      AgentOption::number(
          "scale", std::nullopt, 0.001, 1e9,
          "the heuristic's lead that is half-way from even to won; by default from random games"),
      net::net_option("a network from `ludex train`, which then values the leaves"),
  };
}

// `own` are the options that not all of the family have.
Options search_options(const Options& own, bool table_by_default = true) {
  Options options = {
      AgentOption::whole("depth", std::nullopt, 1, TranspositionTable::deepest,
                         "steps to look ahead; by default as many as the budget allows"),
      AgentOption::flag("deepening", true, "search to each depth in turn"),
      AgentOption::flag("table", table_by_default, "keep a transposition table"),
      AgentOption::whole("memory", 256, 1, 1 << 20, "MiB for the table"),
      AgentOption::flag("every_move", false, "find the value of each move, and not only of the best"),
  };
  options.insert(options.end(), own.begin(), own.end());
  for (AgentOption& option : leaf_options()) options.push_back(std::move(option));
  return options;
}

AgentOption ordering() { return AgentOption::flag("ordering", true, "try the likeliest moves first"); }

AgentOption proof_numbers() {
  return AgentOption::flag("proof_numbers", false,
                           "after the first depths, try to solve the state by proof-number search");
}

// The options of the agents that prune. Those that are off by default are not in the textbook.
Options pruning_options(Options options) {
  options.insert(
      options.end(),
      {AgentOption::flag("symmetries", false, "search only one of the states that are images of each other"),
       AgentOption::flag("decisive", false, "see a win in one move without trying the moves"),
       AgentOption::flag("fewest_replies", false, "try first the moves that leave the opponent least choice"),
       AgentOption::number("reductions", 0, 0, 100,
                           "with a network, first search a ply less for each this much by which a move's "
                           "logit trails; 0 is off")});
  return search_options(options);
}

AgentOption aspiration() {
  return AgentOption::number(
      "aspiration", 0, 0, 100,
      "first search this many goal points either side of the last depth's value; 0 is off");
}

AgentOption opponents() {
  return AgentOption::choice("opponents", {"paranoid", "maxn"},
                             "whether the others all play against this role, or each for its own goal");
}

AgentOption simultaneous() {
  return AgentOption::choice(
      "simultaneous", {"double_oracle", "full"},
      "how to solve a step in which both sides choose: by best responses, or cell by cell");
}

bool is_set_to(const OptionValues& values, const std::string& name, std::string_view value) {
  return values.has(name) && values.text(name) == value;
}

MinimaxSettings with_options(MinimaxSettings settings, const OptionValues& values) {
  if (!values.has("table")) return settings;
  if (values.has("depth")) settings.depth = values.whole("depth");
  settings.deepening = values.flag("deepening");
  settings.table = values.flag("table");
  settings.table_bytes = values.whole("memory") << 20U;
  settings.only_proves = values.text("leaves") == "none";
  settings.every_move = values.flag("every_move");
  settings.ordering = is_set_to(values, "ordering", "1");
  settings.max_n = is_set_to(values, "opponents", "maxn");
  settings.proof_numbers =
      is_set_to(values, "proof_numbers", "1") && settings.deepening && !settings.max_n && !settings.depth;
  settings.symmetries = is_set_to(values, "symmetries", "1") && !settings.max_n;
  settings.decisive = is_set_to(values, "decisive", "1");
  settings.fewest_replies = is_set_to(values, "fewest_replies", "1");
  settings.has_policy = settings.ordering && net::named_network(values);
  if (values.has("reductions")) settings.reductions = static_cast<float>(values.number("reductions"));
  if (settings.proof_numbers) settings.table_bytes /= 2;
  settings.double_oracle = is_set_to(values, "simultaneous", "double_oracle");
  if (values.has("aspiration"))
    settings.aspiration = static_cast<Value>(values.number("aspiration") * per_goal);
  if (is_set_to(values, "pruning", "star1")) settings.chance = ChancePruning::star1;
  if (is_set_to(values, "pruning", "star2")) settings.chance = ChancePruning::star2;
  if (is_set_to(values, "pruning", "none")) settings.pruning = Pruning::none;
  return settings;
}

std::unique_ptr<eval::Evaluator> make_evaluator(StateMachine& machine, const OptionValues& values,
                                                std::uint64_t seed) {
  if (const std::optional<std::filesystem::path> file = net::named_network(values))
    return std::make_unique<net::NetworkEvaluator>(machine.game(), net::model_for(machine.game(), *file));
  const std::string& kind = values.text("leaves");
  if (kind == "none") return eval::constant_evaluator(machine.game());
  if (kind == "material") {
    std::unique_ptr<eval::Evaluator> pieces = eval::material_evaluator(machine.game());
    if (!pieces)
      throw InputError("leaves=material needs pieces that get taken, and random games showed none");
    return pieces;
  }
  if (kind == "learned") return eval::td_evaluator(machine, seed);
  if (kind == "playouts" || !machine.game().traits().has_heuristic)
    return eval::seeded_playout_evaluator(
        machine, values.has("playouts") ? std::optional(values.whole("playouts")) : std::nullopt);
  return eval::heuristic_evaluator(
      machine, values.has("scale") ? std::optional(values.number("scale")) : std::nullopt);
}

enum class Chance : bool { refused, handled };

AgentKind kind_of(std::string name, std::string summary, Chance chance, const MinimaxSettings& settings,
                  Options options) {
  AgentKind kind{std::move(name), std::move(summary),
                 chance == Chance::handled ? "any game without hidden information"
                                           : "games without chance or hidden information",
                 std::move(options), [settings](const Seat& seat, const OptionValues& values) {
                   return make_minimax_agent(
                       seat, with_options(settings, values),
                       [&](StateMachine& machine) { return make_evaluator(machine, values, seat.seed); });
                 }};
  kind.objection = [chance](const GameTraits& game,
                            const OptionValues& values) -> std::optional<std::string> {
    if (game.chance && chance == Chance::refused) return "it has no chance nodes, so use expectimax";
    if (values.text("leaves") == "heuristic" && !game.has_heuristic)
      return "the rule file has no heuristic, so use leaves=playouts or leaves=learned";
    if (net::named_network(values) && values.text("leaves") != "auto")
      return "both net and leaves say how to value a leaf, so leave one out";
    if (values.has("reductions") && values.number("reductions") > 0 &&
        !(net::named_network(values) && values.flag("ordering")))
      return "reductions go by a network's policy, so they need net=FILE and ordering=1";
    net::check_network(game, values);
    return std::nullopt;
  };
  return kind;
}

MinimaxSettings pruned_by(Pruning pruning) {
  MinimaxSettings settings;
  settings.pruning = pruning;
  return settings;
}

}  // namespace

AgentKind greedy_agent_kind() {
  MinimaxSettings settings = pruned_by(Pruning::none);
  settings.depth = 1;
  settings.table = settings.ordering = settings.double_oracle = false;
  return kind_of("greedy", "the move whose next state looks best", Chance::handled, settings, leaf_options());
}

AgentKind minimax_agent_kind() {
  return kind_of("minimax", "plain minimax, which visits every node", Chance::refused,
                 pruned_by(Pruning::none), search_options({opponents()}, false));
}

AgentKind alphabeta_agent_kind() {
  return kind_of("alphabeta", "fail-soft alpha-beta, in negamax form", Chance::refused,
                 pruned_by(Pruning::alpha_beta),
                 pruning_options({ordering(), aspiration(), opponents(), simultaneous(), proof_numbers()}));
}

AgentKind negascout_agent_kind() {
  return kind_of("negascout", "alpha-beta that tests every move but the first with a null window",
                 Chance::refused, pruned_by(Pruning::scout),
                 pruning_options({ordering(), aspiration(), simultaneous()}));
}

AgentKind mtdf_agent_kind() {
  MinimaxSettings settings = pruned_by(Pruning::alpha_beta);
  settings.null_windows = true;
  return kind_of("mtdf", "MTD(f): null-window searches that close in on the value", Chance::refused, settings,
                 pruning_options({ordering(), simultaneous()}));
}

AgentKind expectimax_agent_kind() {
  const AgentOption pruning =
      AgentOption::choice("pruning", {"star2", "star1", "none"},
                          "Star1 cuts off at chance nodes, and Star2 probes their outcomes first");
  return kind_of("expectimax", "alpha-beta with weighted chance nodes", Chance::handled,
                 pruned_by(Pruning::alpha_beta),
                 pruning_options({pruning, ordering(), aspiration(), opponents(), simultaneous()}));
}

}  // namespace ludex::minimax
