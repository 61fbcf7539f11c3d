#include "match/study/beliefs.h"

#include <fmt/format.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "match/seats.h"
#include "match/study/calibration.h"
#include "search/prior/prior_file.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

struct BeliefsOptions {
  std::optional<std::string> moves_file;
  std::optional<std::string> role;
  std::optional<std::uint64_t> matches;  // to calibrate on
  BeliefPlan plan;
};

Json beliefs_to_json(const MatchHistory& history, const BeliefPlan& plan, const Beliefs& beliefs) {
  const Game& game = history.game;
  Json facts = Json::object();
  for (const auto& [fact, probability] : beliefs.facts) facts[game.terms().text(fact)] = probability;
  Json result = {
      {"facts", facts},         {"role", game.role_name(plan.role)}, {"states", beliefs.states},
      {"exact", beliefs.exact}, {"repairs", beliefs.repairs},        {"steps_behind", beliefs.steps_behind},
      {"seed", plan.seed}};
  const std::vector<Term> items = prior::items_of(game.traits());
  for (const ListEstimate& estimate : beliefs.estimates) {
    Json counts = Json::object();
    for (std::size_t item = 0; item < items.size(); ++item)
      counts[game.terms().text(items[item])] = estimate.counts[item];
    result["lists"][game.role_name(estimate.role)] = counts;
    result["list_history"].push_back(
        {{"step", estimate.step}, {"role", game.role_name(estimate.role)}, {"counts", counts}});
  }
  return result;
}

void print_estimates(const MatchHistory& history, Role viewer, Role owner, const Beliefs& beliefs,
                     std::ostream& out) {
  const TermStore& terms = history.game.terms();
  const std::vector<Term> items = prior::items_of(history.game.traits());
  const auto width_of = [&](Term item) { return std::max<std::size_t>(terms.text(item).size(), 4); };
  out << fmt::format("\nThe mean counts in the list that {} brought\nstep", history.game.role_name(owner));
  for (const Term item : items) out << fmt::format(" {:>{}}", terms.text(item), width_of(item));
  out << "  after seeing\n";
  for (const ListEstimate& estimate : beliefs.estimates) {
    if (estimate.role != owner) continue;
    out << fmt::format("{:4}", estimate.step);
    for (std::size_t item = 0; item < items.size(); ++item)
      out << fmt::format(" {:{}.1f}", estimate.counts[item], width_of(items[item]));
    for (const Term percept :
         estimate.step > 0 ? history.percepts[estimate.step - 1][viewer] : std::vector<Term>())
      out << "  " << terms.text(percept);
    out << '\n';
  }
}

void print_beliefs_as_text(const MatchHistory& history, const BeliefPlan& plan, const Beliefs& beliefs,
                           std::ostream& out) {
  const Game& game = history.game;
  out << fmt::format("{} may be in {} state{}", game.role_name(plan.role), beliefs.states,
                     beliefs.states == 1 ? "" : "s")
      << (beliefs.exact ? "\n" : fmt::format(" of a sample, seed {}\n", plan.seed));
  if (beliefs.repairs > 0)
    out << fmt::format("Histories had to be mended at {} step{}, so these figures may be rough.\n",
                       beliefs.repairs, beliefs.repairs == 1 ? "" : "s");
  if (beliefs.steps_behind > 0)
    out << fmt::format("No consistent history was found, so these are the beliefs of {} steps earlier.\n",
                       beliefs.steps_behind);
  for (const auto& [fact, probability] : beliefs.facts)
    out << fmt::format("{:6.3f}  {}\n", probability, game.terms().text(fact));
  for (Role role = 0; role < game.role_count(); ++role) {
    if (std::ranges::count(beliefs.estimates, role, &ListEstimate::role) > 0)
      print_estimates(history, plan.role, role, beliefs, out);
  }
}

void print_calibration(const Calibration& found, std::uint64_t seed, bool as_json, std::ostream& out) {
  Json result = {{"decisions", found.decisions}, {"consistent_decisions", found.consistent_decisions},
                 {"error", found.error()},       {"ruled_out", found.share_ruled_out()},
                 {"bins", Json::array()},        {"seed", seed}};
  std::string table = "probability  frequency      facts\n";
  for (const Calibration::Bin& bin : found.bins) {
    if (bin.facts == 0) continue;
    const double probability = bin.expected / static_cast<double>(bin.facts);
    const double frequency = static_cast<double>(bin.held) / static_cast<double>(bin.facts);
    result["bins"].push_back({{"probability", probability}, {"frequency", frequency}, {"facts", bin.facts}});
    table += fmt::format("{:11.3f} {:10.3f} {:10}\n", probability, frequency, bin.facts);
  }
  if (as_json) return print_json(result, out);
  out << table
      << fmt::format(
             "The mean error is {:.3f}, and {:.2f}% of the hidden facts that held were ruled out.\n"
             "A consistent world was found at {} of {} decisions, seed {}\n",
             found.error(), 100 * found.share_ruled_out(), found.consistent_decisions, found.decisions, seed);
}

void run_beliefs(const CommonOptions& common, const BeliefsOptions& options, Console& console) {
  if (!options.plan.model.empty() && !options.plan.prior_file) throw UsageError("--model needs --prior");
  if (options.matches && (options.moves_file || options.role))
    throw UsageError(
        "--calibrate plays matches of its own for every role, so it takes neither MOVES nor --role");
  const gdl::Source moves = options.moves_file ? gdl::Source::read(*options.moves_file) : gdl::Source("", "");
  const OpenGame opened = open_game(common, console, moves);
  const Game& game = *opened.game;
  BeliefPlan plan = options.plan;
  plan.seed = seed_for(common);
  if (options.matches) {
    const Calibration found = [&] {
      const ProgressBar bar(console, "playing");
      return measure_calibration(game, opened.setups, plan, *options.matches);
    }();
    return print_calibration(found, plan.seed, common.json, console.out);
  }
  const std::vector<Role> players = game.traits().players();
  if (!options.role && players.size() != 1) throw UsageError("beliefs needs --role, to say whose they are");
  plan.role = options.role ? player_named(game.traits(), *options.role) : players.front();
  const MatchHistory history(game, moves, opened.setups);
  const Beliefs beliefs = [&] {
    const ProgressBar bar(console, "sampling");
    return find_beliefs(history, plan);
  }();
  if (!common.json) return print_beliefs_as_text(history, plan, beliefs, console.out);
  Json result = beliefs_to_json(history, plan, beliefs);
  if (opened.other_rules) result["other_rules"] = true;
  print_json(result, console.out);
}

}  // namespace

void define_beliefs(Command& command) {
  auto& options = command.keep<BeliefsOptions>();
  command.describe("Show each fact's probability, given only what one role did and saw",
                   "kuhn_poker match-0001.moves --role first");
  command.add_game();
  command.add_text("MOVES", "", options.moves_file, "The match so far; leave it out for the initial state");
  command.add_text("--role", "R", options.role, "Whose beliefs; needed if there are several players");
  command.add_count("--worlds", options.plan.worlds, 1, 10'000'000,
                    "Histories in a sample (default 128 to 65536, by the size of the match)");
  command.add_count("--exact", options.plan.exact, 0, 10'000'000,
                    "List every state while there are at most this many (default 20000); 0 always samples");
  command.add_count(
      "--calibrate", options.matches, 1, Command::very_many,
      "Play this many random matches, and show how often facts hold by an agent's belief in them");
  command.add_text("--prior", "FILE", options.plan.prior_file,
                   "What other roles tend to bring, from `ludex learn`");
  command.add_choice("--model", prior::model_names(), options.plan.model,
                     "Which of its models; the mixture, if it has one");
  command.add_text("--net", "FILE", options.plan.network_file,
                   "Take the others to follow this network's policy, as all then do under --calibrate");
  command.add_engine_options();
  command.add_state_file();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_beliefs(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
