#include "ui/web/site.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "protocols/exec/exec_agent.h"
#include "protocols/ggp/remote/remote_agent.h"
#include "ui/scene/advised/display_check.h"

namespace ludex::web {
namespace {

using Manner = Sessions::Manner;
using Stop = const std::stop_token&;

constexpr double longest_move_seconds = 600;

// Bytes that are not UTF-8, as from a Latin-1 rule file, become replacement characters.
Reply reply_with(const Json& value, Status status = Status::ok) {
  return {status, "application/json", value.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

Reply failure(Status status, const std::string& message) { return reply_with({{"error", message}}, status); }

Json parse(const std::string& body) {
  constexpr int deepest = 8;
  return Json::parse(body, [](int depth, Json::parse_event_t, Json&) {
    if (depth > deepest) throw InputError("the request is nested too deeply");
    return true;
  });
}

EditedRules draft_in(const Json& asked) {
  const Json& rules = asked.at("rules");
  return {rules.value("file", ""), rules.value("name", "rules.gdl"), rules.at("text"),
          rules.value("parameters", std::map<std::string, std::string>())};
}

// What the page may ask of a match. An action that returns null is answered with a snapshot.
struct Action {
  Manner manner;
  Json (*run)(Session&, const Json&, Stop);
};

const std::map<std::string, Action>& actions() {
  // clang-format off
  static const std::map<std::string, Action> all = {
      {"show", {Manner::interrupt, [](Session&, const Json&, Stop) { return Json(); }}},
      {"step", {Manner::wait, [](Session& match, const Json& asked, Stop stop) {
         return match.step(asked.at("step"), stop), Json(); }}},
      {"play", {Manner::interrupt, [](Session& match, const Json& asked, Stop) {
         return match.play(asked.at("step"), asked.at("move")), Json(); }}},
      {"undo", {Manner::interrupt, [](Session& match, const Json&, Stop) { return match.undo(), Json(); }}},
      {"go", {Manner::interrupt, [](Session& match, const Json& asked, Stop) {
         return match.go_to(asked.at("step")), Json(); }}},
      {"look", {Manner::interrupt, [](Session& match, const Json& asked, Stop) {
         const Json& role = asked.at("role");
         return match.look_as(role.is_null() ? std::nullopt : std::optional(role.get<Role>())), Json(); }}},
      {"reveal", {Manner::interrupt, [](Session& match, const Json&, Stop) { return match.reveal(), Json(); }}},
      {"hint", {Manner::wait, [](Session& match, const Json&, Stop stop) {
         return json_of(match.hint(stop), match); }}},
      {"beliefs", {Manner::wait, [](Session& match, const Json& asked, Stop stop) {
         return json_of(match.beliefs(asked.at("role"), stop)); }}},
      {"why", {Manner::wait, [](Session& match, const Json& asked, Stop) {
         return json_of(match.why(asked.at("question")), *match.game().traits().program); }}},
      {"save", {Manner::wait, [](Session& match, const Json&, Stop) { return Json{{"text", match.save()}}; }}},
  };
  // clang-format on
  return all;
}

bool suits(const AgentSpec& agent, const GameTraits& game) {
  try {
    agent.check_suits(game);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::string type_of(const std::string& file) {
  if (file.ends_with(".html")) return "text/html; charset=utf-8";
  if (file.ends_with(".css")) return "text/css; charset=utf-8";
  return file.ends_with(".js") ? "text/javascript; charset=utf-8" : "image/svg+xml";
}

}  // namespace

Site::Site(SiteSettings settings)
    : settings_(std::move(settings)), folders_(settings_.folders), workshop_(folders_, settings_.compiling) {
  if (!settings_.game.empty() && !folders_.allows(settings_.game))
    throw InputError(fmt::format("{} must be a file named .gdl, .kif or .hrf", settings_.game.string()));
  for (const AgentKind& kind : agent_kinds()) {
    const bool is_outside = kind.name == exec::kind_name || kind.name == ggp::remote_agent_kind().name;
    if (!is_outside && std::ranges::count(settings_.agents, kind.name, &AgentSpec::text) == 0)
      settings_.agents.emplace_back(kind.name);
  }
}

Reply Site::answer(const Request& request, Stop stop) {
  try {
    check_sender(request);
    return route(request, stop);
  } catch (const Refusal& refusal) {
    return failure(refusal.status, refusal.what());
  } catch (const InputError& error) {
    return failure(Status::bad_request, error.what());
  } catch (const UsageError& error) {
    return failure(Status::bad_request, error.what());
  } catch (const Json::exception& error) {
    return failure(Status::bad_request,
                   fmt::format("the request is not as the page would send it: {}", error.what()));
  } catch (const Cancelled&) {
    return failure(Status::conflict, "that was interrupted");
  } catch (const std::exception& error) {
    return failure(Status::internal_error, fmt::format("internal error: {}", error.what()));
  }
}

Reply Site::route(const Request& request, Stop stop) {
  constexpr std::string_view prefix = "/api/";
  if (request.method == "GET" && request.path.starts_with('/')) {
    const auto file = settings_.page.find(request.path == "/" ? "index.html" : request.path.substr(1));
    if (file != settings_.page.end()) return {Status::ok, type_of(file->first), std::string(file->second)};
  }
  if (request.method != "POST" || !request.path.starts_with(prefix))
    throw Refusal(Status::not_found, "there is no such page");
  const std::string name = request.path.substr(prefix.size());
  const Json asked = parse(request.body);
  if (name == "files") return reply_with(list_files());
  if (name == "read")
    return reply_with({{"text", gdl::Source::read(folders_.find(asked.at("file"))).text()}});
  if (name == "glimpse") {
    const auto [game, scene] = workshop_.glimpse(asked.at("file"), stop);
    return reply_with(json_of(scene, game->terms()));
  }
  if (name == "check") return reply_with(check(draft_in(asked)));
  if (name == "start") return reply_with(start(asked, stop));
  const auto action = actions().find(name);
  if (action == actions().end()) throw Refusal(Status::not_found, "there is no such request");
  Json result;
  sessions_.visit(asked.at("match"), action->second.manner, stop, [&](Session& match, Stop interruption) {
    result = action->second.run(match, asked, interruption);
    if (result.is_null()) result = json_of(match.snapshot(), match);
  });
  return reply_with(result);
}

Json Site::list_files() const {
  Json files = Json::array();
  for (const Folders::File& file : folders_.list()) {
    files.push_back({{"id", file.id},
                     {"isMatch", file.is_match},
                     {"summary", file.is_match ? "" : summary_of(file.path)}});
  }
  const TimeControl& control = settings_.control;
  return {{"files", files},
          {"game", folders_.id_of(settings_.game)},
          {"parameters", settings_.parameters},
          {"setups", settings_.setups},
          {"hasBudget", control.per_move || control.per_game || control.iterations}};
}

std::vector<std::string> Site::lists_for(const std::shared_ptr<const gdl::Program>& program) const {
  if (!program->defines(gdl::keyword::setup)) return {};
  std::vector<std::string> lists = pool_lists(program);
  for (const auto& [role, list] : settings_.setups) {
    if (std::ranges::count(lists, list) == 0) lists.push_back(list);
  }
  return lists;
}

Json Site::check(const EditedRules& draft) const {
  gdl::Checked checked = workshop_.check(draft);
  Json game;
  if (checked.program) {
    scene::check_display(checked.program, false, checked.diagnostics);
    const relational::Database rules(checked.program);
    game = {{"players", Json::array()}, {"agents", Json::array()}, {"lists", lists_for(checked.program)}};
    for (const Role role : rules.traits().players())
      game["players"].push_back(checked.program->terms->text(checked.program->roles[role]));
    for (const AgentSpec& agent : settings_.agents) {
      if (suits(agent, rules.traits())) game["agents"].push_back(agent.text());
    }
  }
  return {{"diagnostics", json_of(checked.diagnostics, *checked.source)}, {"game", game}};
}

table::TablePlan Site::plan_for(const Json& asked, const Game& game) {
  table::TablePlan plan;
  const std::vector<Role> players = game.traits().players();
  const std::vector<std::string> seats = asked.at("seats");
  if (seats.size() != players.size()) throw InputError(fmt::format("the game has {} seats", players.size()));
  for (std::size_t seat = 0; seat < seats.size(); ++seat) {
    if (seats[seat] == "human") continue;
    const auto agent = std::ranges::find(settings_.agents, seats[seat], &AgentSpec::text);
    if (agent == settings_.agents.end())
      throw Refusal(Status::forbidden,
                    fmt::format("{} was not given to `ludex web` with --agent", seats[seat]));
    plan.agents.emplace(players[seat], *agent);
  }
  const auto setups = asked.value("setups", std::map<std::string, std::string>());
  for (const auto& [role, list] : setups) {
    if (std::ranges::count(lists_for(game.traits().program), list) == 0)
      throw Refusal(Status::forbidden, fmt::format("{} is neither in the pool nor given with --setup", list));
  }
  plan.setups = Setups(game.traits().program, setups);
  plan.control = settings_.control;
  if (!plan.control.per_move && !plan.control.per_game && !plan.control.iterations)
    plan.control.per_move = Seconds(std::clamp(asked.value("seconds", 1.0), 0.001, longest_move_seconds));
  plan.threads = settings_.threads;
  plan.seed = settings_.seed ? *settings_.seed + matches_++ : std::random_device()();
  return plan;
}

Json Site::start(const Json& asked, Stop stop) {
  const std::shared_ptr<const Game> game = workshop_.compile(draft_in(asked), stop);
  std::optional<gdl::Source> saved;
  if (asked.contains("saved"))
    saved.emplace(asked["saved"].at("name"), asked["saved"].at("text").get<std::string>());
  auto session = std::make_unique<Session>(game, plan_for(asked, *game), saved);
  Json snapshot = json_of(session->snapshot(), *session);
  sessions_.remove(asked.value("replaces", ""));
  return {{"match", sessions_.add(std::move(session))}, {"snapshot", std::move(snapshot)}};
}

}  // namespace ludex::web
