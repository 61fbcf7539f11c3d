#include "ui/web/lobby.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/fresh_seed.h"
#include "protocols/exec/exec_agent.h"
#include "protocols/ggp/remote/remote_agent.h"
#include "search/auto/levels.h"
#include "ui/web/http.h"
#include "ui/web/project/job_board.h"

namespace ludex::web {
namespace {

constexpr double longest_move_seconds = 600;

// Of a parameter that was set for the old match, and a `param` sentence edited since, the edit counts.
void unset_edited_parameters(const MatchSettings& old, MatchSettings& match) {
  const auto sentences_in = [](const std::string& text) {
    const gdl::Source source("", text);
    Assignments sentences;
    for (const auto& [name, span] : parameter_sentences(source)) sentences[name] = source.text(span);
    return sentences;
  };
  Assignments before = sentences_in(old.whole_text);
  Assignments after = sentences_in(match.whole_text);
  for (const auto& [name, value] : old.parameters) {
    const auto set = match.parameters.find(name);
    if (set != match.parameters.end() && set->second == value && before[name] != after[name])
      match.parameters.erase(set);
  }
}

bool suits(const AgentSpec& agent, const GameTraits& game) {
  try {
    agent.check_suits(game);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Lobby::Lobby(const SiteSettings& settings, const Folders& folders, GameLoader& loader, WorkStore& store)
    : settings_(settings),
      folders_(folders),
      loader_(loader),
      store_(store),
      agents_(settings.agents),
      sessions_(store_, std::bind_front(&Lobby::restore, this)) {
  const auto offer = [&](const std::string& agent) {
    if (std::ranges::count(agents_, agent, &AgentSpec::text) == 0) agents_.emplace_back(agent);
  };
  offer("auto");
  for (const automatic::PlayingLevel& level : automatic::levels_below_full)
    offer(fmt::format("auto:level={}", level.name));
  for (const AgentKind& kind : agent_kinds()) {
    if (kind.name != exec::kind_name && kind.name != ggp::remote_agent_kind().name) offer(kind.name);
  }
}

std::vector<AgentSpec> Lobby::agents_for(const GameTraits& game) const {
  std::vector<AgentSpec> agents = agents_;
  std::ranges::move(trained_agents(settings_, game), std::back_inserter(agents));
  return agents;
}

Json Lobby::choices_for(const GameTraits& game) const {
  Json choices = {{"players", Json::array()}, {"agents", Json::array()}, {"lists", lists_for(game.program)}};
  for (const Role role : game.players()) choices["players"].push_back(game.terms->text(game.roles[role]));
  for (const AgentSpec& agent : agents_for(game)) {
    if (suits(agent, game)) choices["agents"].push_back(agent.text());
  }
  return choices;
}

std::string Lobby::command_line_for(const std::string& key) const {
  const Assignments parameters = key == settings_.game.string() ? settings_.parameters : Assignments();
  if (parameters.empty() && settings_.setups.empty()) return "";
  return Json::array({parameters, settings_.setups}).dump(-1, ' ', false, Json::error_handler_t::replace);
}

// A match of an earlier run goes on, unless it had not begun or the command line now asks for another.
Json Lobby::recall(const std::string& key) {
  Json kept = {{"draft", nullptr}, {"match", ""}, {"resumes", false}};
  if (const std::optional<RuleDraft> draft = store_.draft(key))
    kept["draft"] = {{"text", draft->text}, {"original", draft->original}};
  const std::vector<MatchListing> matches = store_.matches_of(key);
  const std::optional<StoredMatch> latest = matches.empty() ? std::nullopt : store_.match(matches.front().id);
  if (!latest) return kept;
  const std::string command_line = command_line_for(key);
  const bool has_begun = latest->progress.played || latest->progress.length > 0;
  kept["match"] = matches.front().id;
  kept["resumes"] = sessions_.is_in_memory(matches.front().id) ||
                    (has_begun && (command_line.empty() || command_line == latest->settings.command_line));
  return kept;
}

void Lobby::forget(const std::string& key) {
  store_.put_draft(key, std::nullopt, std::nullopt);
  store_.remove_results(key);
  for (const MatchListing& match : store_.matches_of(key)) sessions_.remove(match.id);
}

std::vector<std::string> Lobby::lists_for(const std::shared_ptr<const gdl::Program>& program) const {
  if (!program->defines(gdl::keyword::setup)) return {};
  std::vector<std::string> lists = pool_lists(program);
  for (const auto& [role, list] : settings_.setups) {
    if (std::ranges::count(lists, list) == 0) lists.push_back(list);
  }
  return lists;
}

void Lobby::check_is_offered(const MatchSettings& match, const Game& game) const {
  const std::vector<AgentSpec> agents = agents_for(game.traits());
  for (const std::string& seat : match.seats) {
    if (seat != "human" && std::ranges::count(agents, seat, &AgentSpec::text) == 0)
      throw Refusal(Status::forbidden, fmt::format("{} was not given to `ludex web` with --agent", seat));
  }
  for (const auto& [role, list] : match.setups) {
    if (std::ranges::count(lists_for(game.traits().program), list) == 0)
      throw Refusal(Status::forbidden, fmt::format("{} is neither in the pool nor given with --setup", list));
  }
}

// Without the set-ups, since a match that has begun holds its own.
table::TablePlan Lobby::plan_for(const MatchSettings& match, const Game& game) const {
  table::TablePlan plan;
  const std::vector<AgentSpec> agents = agents_for(game.traits());
  const std::vector<Role> players = game.traits().players();
  if (match.seats.size() != players.size())
    throw InputError(fmt::format("the game has {} seats", players.size()));
  for (std::size_t seat = 0; seat < players.size(); ++seat) {
    if (match.seats[seat] == "human") continue;
    const auto offered = std::ranges::find(agents, match.seats[seat], &AgentSpec::text);
    plan.agents.emplace(players[seat], offered != agents.end() ? *offered : AgentSpec(match.seats[seat]));
  }
  plan.control = settings_.control;
  if (!plan.control.per_move && !plan.control.per_game && !plan.control.iterations)
    plan.control.per_move = Seconds(match.seconds);
  plan.threads = settings_.threads;
  plan.seed = match.seed;
  plan.public_seed = settings_.seed ? matches_.load() : fresh_seed();
  return plan;
}

Json Lobby::start(const Json& asked, const std::stop_token& stop) {
  EditedRules rules = rules_in(asked);
  const std::string key = folders_.key_of(rules.file.empty() ? "+" + rules.name : rules.file);
  MatchSettings match{key,
                      rules.text,
                      loader_.whole_text(rules),
                      rules.parameters,
                      asked.at("seats"),
                      asked.value("setups", Assignments()),
                      std::clamp(asked.value("seconds", 1.0), 0.001, longest_move_seconds),
                      settings_.seed ? *settings_.seed + matches_++ : fresh_seed(),
                      command_line_for(key)};
  const std::string replaces = asked.value("replaces", "");
  const std::optional<StoredMatch> old = store_.match(replaces);
  if (old && sessions_.is_in_memory(replaces)) unset_edited_parameters(old->settings, match);
  std::optional<gdl::Source> saved;
  std::optional<RecordHeader> header;
  if (asked.contains("saved")) {
    header.emplace(saved.emplace(asked["saved"].at("name"), asked["saved"].at("text").get<std::string>()));
    match.parameters = loader_.parameters_for(rules, *header);
    rules.state = header->state;
  }

  rules.parameters = match.parameters;
  const std::shared_ptr<const Game> game = loader_.compile(rules, stop);
  check_is_offered(match, *game);
  table::TablePlan plan = plan_for(match, *game);
  plan.setups = Setups(game->traits().program, match.setups);
  Notices notices = plan.setups.notices();
  if (const auto notice = header ? header->notice_of_other_rules(game->traits()) : std::nullopt)
    notices.insert(*notice);
  auto session = std::make_unique<Session>(game, match, std::move(plan), saved);
  Json snapshot = json_of(session->snapshot(), *session);
  const std::string id = sessions_.add(std::move(session));
  // Read again, since a person may have moved in it meanwhile.
  if (const std::optional<StoredMatch> last = store_.match(replaces); last && !last->progress.played)
    sessions_.remove(replaces);
  Json opened = introduce(id, match, std::move(snapshot));
  opened["notices"] = notices;
  return opened;
}

// Those with which it began, whatever has become of their files.
EditedRules Lobby::rules_of(const MatchSettings& match) const {
  const bool is_a_path = std::filesystem::path(match.game).is_absolute();
  EditedRules rules{is_a_path ? folders_.id_of(match.game) : "", match.game, match.text, match.parameters};
  if (loader_.whole_text(rules) != match.whole_text) rules.text = match.whole_text;
  return rules;
}

std::unique_ptr<Session> Lobby::restore(const StoredMatch& match, const std::stop_token& stop) {
  EditedRules rules = rules_of(match.settings);
  rules.state = RecordHeader({"the match", match.progress.moves}).state;
  const std::shared_ptr<const Game> game = loader_.compile(rules, stop);
  table::TablePlan plan = plan_for(match.settings, *game);
  plan.setups = Setups(game->traits().program, {});
  return std::make_unique<Session>(game, match.settings, std::move(plan), match.progress);
}

Json Lobby::introduce(const std::string& id, const MatchSettings& match, Json snapshot) const {
  Json others = Json::array();
  for (const MatchListing& other : store_.matches_of(match.game)) {
    if (other.played && other.id != id)
      others.push_back({{"match", other.id}, {"started", other.started}, {"length", other.length}});
  }
  return {{"match", id},
          {"snapshot", std::move(snapshot)},
          {"version", version_of(match.whole_text)},
          {"parameters", match.parameters},
          {"seating", {{"seats", match.seats}, {"setups", match.setups}, {"seconds", match.seconds}}},
          {"notices", Json::array()},
          {"others", others}};
}

}  // namespace ludex::web
