#include "tournament/tournament.h"

#include <fmt/format.h>

#include <set>

#include "base/build.h"
#include "base/digest.h"
#include "gdl/load.h"
#include "match/seats.h"
#include "match/state_file.h"
#include "protocols/exec/exec_agent.h"
#include "search/net/net_option.h"
#include "tournament/definitions.h"
#include "tournament/networks.h"
#include "tournament/opening.h"
#include "tournament/pairings.h"

namespace ludex::tournament {
namespace {

// Such an agent is one player elsewhere, which the referee asks itself.
bool is_remote(const ReadyAgent& agent) { return agent.spec.kind().name == "remote"; }

// The same agent, with its files taken from `folder`.
AgentSpec located_in(const std::filesystem::path& folder, AgentSpec spec) {
  const OptionValues options = spec.options();
  for (const AgentOption& option : spec.kind().options) {
    if (!options.has(option.name)) continue;
    const std::string& value = options.text(option.name);
    if (net::gives_a_path(option, options)) spec = spec.with(option.name, (folder / value).string());
    if (option.name != inner_agent_option) continue;
    const AgentSpec inner(value);
    const AgentSpec located = located_in(folder, inner);
    if (located.options().all() != inner.options().all()) spec = spec.with(option.name, agent_text(located));
  }
  return spec;
}

class Preparation {
 public:
  Preparation(const Spec& spec, const Rulesets& rulesets) : spec_(spec), rulesets_(rulesets) {
    ready_.plan.title = spec.title;
    ready_.plan.seed = spec.seed;
    ready_.plan.sprt = spec.sprt;
    ready_.timeout = spec.timeout;
  }

  Tournament run(const Progress& progress) && {
    // What is quick to check comes before any compiling.
    for (const AgentEntry& entry : spec_.agents) at(entry.span, [&] { add_agent(entry); });
    for (const GameEntry& entry : spec_.games) at(entry.span, [&] { load(entry); });
    stop_at_errors();
    for (std::size_t game = 0; game < spec_.games.size(); ++game) {
      progress(static_cast<double>(game) / static_cast<double>(spec_.games.size()));
      at(spec_.games[game].span, [&] { add_game(game); });
    }
    stop_at_errors();
    return std::move(ready_);
  }

 private:
  template <class Action>
  void at(gdl::Span span, const Action& action, const std::string& context = "") {
    try {
      action();
    } catch (const gdl::SourceError& error) {
      diagnostics_.error(span, "{}a file that this names has errors", context);
      others_errors_.insert(error.what());
    } catch (const InputError& error) {
      diagnostics_.error(span, "{}{}", context, error.what());
    } catch (const UsageError& error) {
      diagnostics_.error(span, "{}{}", context, error.what());
    }
  }

  void stop_at_errors() {
    if (!diagnostics_.has_errors()) return;
    if (others_errors_.empty()) throw gdl::SourceError(diagnostics_, spec_.source);
    std::string message = gdl::SourceError(diagnostics_, spec_.source).what();
    for (const std::string& errors : others_errors_) message += "\n" + errors;
    throw InputError(message);
  }

  void add_agent(const AgentEntry& entry) {
    ReadyAgent agent{located_in(spec_.folder, entry.spec), entry.budget, entry.threads};
    const OptionValues& options = entry.spec.options();
    if (entry.spec.kind().name == exec::kind_name) {
      const std::filesystem::path folder =
          spec_.folder / (options.has("folder") ? options.text("folder") : ".");
      agent.spec = agent.spec.with("folder", folder.string());
      if (spec_.timeout && !options.has("timeout"))
        agent.spec = agent.spec.with("timeout", fmt::format("{}s", spec_.timeout->count()));
    }
    if (is_remote(agent) && agent.budget) throw InputError("a remote agent takes its clock from the game");
    ready_.plan.agents.push_back(define_agent(entry, agent));
    ready_.agents.push_back(std::move(agent));
  }

  void load(const GameEntry& entry) {
    const std::shared_ptr<gdl::Program> program =
        gdl::load_rules(rulesets_.read(entry.rules, spec_.folder), rulesets_.load_options(entry.parameters));
    if (entry.state_file) start_from(*program, gdl::Source::read(spec_.folder / *entry.state_file));
    programs_.push_back(program);
  }

  std::shared_ptr<const Game> compiled(std::size_t index) {
    const GameEntry& entry = spec_.games[index];
    std::shared_ptr<const Game>& game =
        compiled_[{entry.rules, entry.parameters, entry.state_file, entry.engine}];
    if (game) return game;
    CompileOptions how;
    how.engine = entry.engine;
    const Compiled result = compile(programs_[index], how);
    if (!result.fallback_reason.empty()) {
      ready_.notices.push_back(
          fmt::format("{} uses the relational engine, since {}", entry.name, result.fallback_reason));
    }
    return game = result.game;
  }

  void add_game(std::size_t index) {
    const GameEntry& entry = spec_.games[index];
    const std::shared_ptr<const Game> game = compiled(index);
    ReadyGame ready{game, game->traits().players(), SetupPools(*game, entry, spec_.folder), 0, entry.control};
    if (ready.seats.empty()) throw InputError("this game has no role but random, so no agent can play it");
    for (const std::string& notice : ready.setups.notices()) {
      if (std::ranges::count(ready_.notices, notice) == 0) ready_.notices.push_back(notice);
    }

    std::set<std::size_t> players;
    std::vector<Pairing> pairings = pairings_for(spec_, index, ready.seats.size(), diagnostics_);
    for (const Pairing& pairing : pairings) players.insert(pairing.lineup.begin(), pairing.lineup.end());
    bool has_remote = false;
    for (const std::size_t agent : players) {
      has_remote = has_remote || is_remote(ready_.agents[agent]);
      at(
          spec_.agents[agent].span, [&] { try_out(ready_.agents[agent], ready); }, "in " + entry.name + ", ");
    }
    if (has_remote && entry.opening.value_or(0) > 0) throw InputError("a remote agent needs opening = 0");
    if (!has_remote) ready.opening = entry.opening ? *entry.opening : suitable_opening(ready);
    check_opening(ready);
    if (entry.matches % ready.seats.size() != 0) {
      ready_.notices.push_back(fmt::format("{} has {} seats, which {} matches cannot share out evenly",
                                           entry.name, ready.seats.size(), entry.matches));
    }
    ready_.plan.games.push_back(define_game(entry.name, ready, spec_.seed));
    ready_.plan.games.back().details = {{"rules", entry.rules},
                                        {"folder", absolute(spec_.folder / ".").string()}};
    ready_.games.push_back(std::move(ready));
    // After an error in an earlier game, the numbers no longer fit.
    if (diagnostics_.has_errors()) return;
    for (Pairing& pairing : pairings) ready_.add_pairing(std::move(pairing));
  }

  // An agent reads its files when it is made, and may find that they are for another game.
  static void try_out(const ReadyAgent& agent, const ReadyGame& ready) {
    const Game& game = *ready.game;
    agent.spec.check_suits(game.traits());
    const auto is_read = [&](const AgentOption& option) {
      return net::gives_a_path(option, agent.spec.options());
    };
    if (agent.spec.kind().name == exec::kind_name || std::ranges::none_of(agent.spec.kind().options, is_read))
      return;
    Random random(0);
    const Role role = ready.seats.front();
    static_cast<void>(
        agent.spec.create({game, role, 0, 1, own_part(ready.setups.draw(game, random), game, role)}));
  }

  const Spec& spec_;
  const Rulesets& rulesets_;
  gdl::Diagnostics diagnostics_;
  std::set<std::string> others_errors_;
  std::vector<std::shared_ptr<const gdl::Program>> programs_;
  using Rules =
      std::tuple<std::string, std::map<std::string, std::string>, std::optional<std::string>, Engine>;
  std::map<Rules, std::shared_ptr<const Game>> compiled_;
  Tournament ready_;
};

}  // namespace

void Tournament::add_pairing(Pairing pairing) {
  if (seeks_network(pairing)) {
    std::optional<std::string>& network = games[pairing.game].network;
    if (!network) network = own_network_hash(games[pairing.game].game->traits());
    pairing.network = *network;
  }
  plan.pairings.push_back(std::move(pairing));
}

bool Tournament::seeks_network(const Pairing& pairing) const {
  return std::ranges::any_of(pairing.lineup,
                             [&](std::size_t agent) { return looks_for_a_network(agents[agent].spec); });
}

bool Tournament::is_timed(const Pairing& pairing) const {
  const TimeControl& of_game = games[pairing.game].control;
  return of_game.start_clock || std::ranges::any_of(pairing.lineup, [&](std::size_t agent) {
           const TimeControl control = agents[agent].budget.value_or(of_game);
           return control.per_move || control.per_game;
         });
}

bool Tournament::is_timed() const {
  return std::ranges::any_of(plan.pairings, [&](const Pairing& pairing) { return is_timed(pairing); });
}

bool Tournament::is_serial() const { return std::ranges::any_of(agents, is_remote); }

std::size_t Tournament::threads_per_match() const {
  return std::ranges::max_element(agents, {}, &ReadyAgent::threads)->threads;
}

std::uint64_t Tournament::digest() const {
  Digest digest;
  digest.add(program_build());
  for (const PlannedGame& game : plan.games) digest.add(game.name).add(joined(game.definition));
  for (const PlannedAgent& agent : plan.agents) digest.add(agent.name).add(joined(agent.definition));
  for (const Pairing& pairing : plan.pairings) {
    digest.add(pairing.game).add(pairing.network);
    for (const std::size_t agent : pairing.lineup) digest.add(agent);
  }
  return digest.value();
}

Tournament prepare(const Spec& spec, const Rulesets& rulesets, const Progress& progress) {
  return Preparation(spec, rulesets).run(progress);
}

}  // namespace ludex::tournament
