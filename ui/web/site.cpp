#include "ui/web/site.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/fresh_seed.h"
#include "interpreter/faults.h"
#include "protocols/exec/exec_agent.h"
#include "protocols/ggp/remote/remote_agent.h"
#include "search/auto/levels.h"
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

EditedRules rules_in(const Json& asked) {
  const Json& rules = asked.at("rules");
  return {rules.value("file", ""), rules.value("name", "rules.gdl"), rules.at("text"),
          rules.value("parameters", Assignments())};
}

Session::LaterSteps later_steps_in(const Json& asked) {
  return asked.value("dropLater", false) ? Session::LaterSteps::drop : Session::LaterSteps::keep;
}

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

// What the page may ask of a match. An action that returns null is answered with a snapshot.
struct Action {
  Manner manner;
  Json (*run)(Session&, const Json&, Stop);
};

const std::map<std::string, Action>& actions() {
  // clang-format off
  static const std::map<std::string, Action> all = {
      {"show", {Manner::interrupt, [](Session&, const Json&, Stop) { return Json(); }}},
      {"resume", {Manner::interrupt, [](Session& match, const Json&, Stop) {
         return match.lower_curtain(), Json(); }}},
      {"step", {Manner::wait, [](Session& match, const Json& asked, Stop stop) {
         return match.step(asked.at("step"), stop), Json(); }}},
      {"play", {Manner::interrupt, [](Session& match, const Json& asked, Stop) {
         return match.play(asked.at("step"), asked.at("move"), later_steps_in(asked)), Json(); }}},
      {"undo", {Manner::interrupt, [](Session& match, const Json& asked, Stop) {
         return match.undo(later_steps_in(asked)), Json(); }}},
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
      {"why", {Manner::wait, [](Session& match, const Json& asked, Stop stop) {
         return json_of(match.why(asked.at("question"), stop), *match.game().traits().program); }}},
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
    : settings_(std::move(settings)),
      folders_(settings_.folders),
      loader_(folders_, settings_.compiling),
      store_(settings_.store),
      sessions_(store_, std::bind_front(&Site::restore, this)) {
  if (!settings_.game.empty() && !folders_.allows(settings_.game))
    throw InputError(fmt::format("{} must be a file named .gdl, .kif or .hrf", settings_.game.string()));
  const auto offer = [&](const std::string& agent) {
    if (std::ranges::count(settings_.agents, agent, &AgentSpec::text) == 0)
      settings_.agents.emplace_back(agent);
  };
  offer("auto");
  for (const automatic::PlayingLevel& level : automatic::levels_below_full)
    offer(fmt::format("auto:level={}", level.name));
  for (const AgentKind& kind : agent_kinds()) {
    if (kind.name != exec::kind_name && kind.name != ggp::remote_agent_kind().name) offer(kind.name);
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
  constexpr std::string_view api = "api/";
  const std::string root = path();
  if (!is_same_token(std::string_view(request.path).substr(0, root.size()), root)) {
    throw Refusal(Status::forbidden,
                  "open the whole address that `ludex web` printed; it changes each time the server starts");
  }
  const std::string rest = request.path.substr(root.size());
  if (request.method == "GET") {
    const auto file = settings_.page.find(rest.empty() ? "index.html" : rest);
    if (file != settings_.page.end()) return {Status::ok, type_of(file->first), std::string(file->second)};
  }
  if (request.method != "POST" || !rest.starts_with(api))
    throw Refusal(Status::not_found, "there is no such page");
  const std::string name = rest.substr(api.size());
  const Json asked = parse(request.body);
  return reply_with(actions().contains(name) ? answer_about_a_match(name, asked, stop)
                                             : answer_about_a_game(name, asked, stop));
}

Json Site::answer_about_a_game(const std::string& name, const Json& asked, Stop stop) {
  if (name == "files") return list_files();
  if (name == "read") return {{"text", gdl::Source::read(folders_.find(asked.at("file"))).text()}};
  if (name == "thumbnail") {
    const auto [game, scene] = loader_.thumbnail(asked.at("file"), stop);
    return json_of(scene, game->terms());
  }
  if (name == "recall") return recall(store_key(asked.at("game")));
  if (name == "keep") return keep(store_key(asked.at("game")), asked);
  if (name == "forget") return forget(store_key(asked.at("game"))), Json::object();
  if (name == "whole") return {{"text", loader_.whole_text(rules_in(asked))}};
  if (name == "check") return check(rules_in(asked), stop);
  if (name == "start") return start(asked, stop);
  throw Refusal(Status::not_found, "there is no such request");
}

Json Site::answer_about_a_match(const std::string& name, const Json& asked, Stop stop) {
  const std::string id = asked.at("match");
  const Action& action = actions().at(name);
  Json result;
  std::optional<MatchSettings> resumed;
  const std::string failure =
      sessions_.visit(id, action.manner, stop, [&](Session& match, Stop interruption) {
        result = action.run(match, asked, interruption);
        if (result.is_null()) result = json_of(match.snapshot(), match);
        if (name == "resume") resumed = match.settings();
      });
  if (result.contains("unstored")) result["unstored"] = failure;
  if (!resumed) return result;
  store_.mark_resumed(id);
  return introduce(id, *resumed, std::move(result));
}

Json Site::list_files() const {
  Json files = Json::array();
  for (const Folders::File& file : folders_.list()) {
    files.push_back({{"id", file.id},
                     {"isMatch", file.is_match},
                     {"summary", file.is_match ? "" : summary_of(file.path)}});
  }
  // These are in no folder: they were opened in the page, or their files have gone.
  std::vector<std::string> loose;
  for (const std::filesystem::path key : store_.games_with_drafts()) {
    std::error_code ignored;
    if (key.is_relative() || !std::filesystem::exists(key, ignored)) loose.push_back("+" + key.string());
  }
  const TimeControl& control = settings_.control;
  return {{"files", files},
          {"loose", loose},
          {"game", folders_.id_of(settings_.game)},
          {"parameters", settings_.parameters},
          {"setups", settings_.setups},
          {"hasBudget", control.per_move || control.per_game || control.iterations}};
}

// A file's id depends on the folders that were given, so the store goes by its path.
std::string Site::store_key(const std::string& game) const {
  if (game.starts_with('+')) return game.substr(1);
  std::error_code ignored;
  return std::filesystem::weakly_canonical(folders_.path_of(game), ignored);
}

std::string Site::command_line_for(const std::string& key) const {
  const Assignments parameters = key == settings_.game.string() ? settings_.parameters : Assignments();
  if (parameters.empty() && settings_.setups.empty()) return "";
  return reply_with(Json::array({parameters, settings_.setups})).body;
}

// A match of an earlier run goes on, unless it had not begun or the command line now asks for another.
Json Site::recall(const std::string& key) {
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

Json Site::keep(const std::string& key, const Json& asked) {
  std::optional<RuleDraft> draft;
  if (const Json& given = asked.at("draft"); !given.is_null())
    draft = {given.at("text"), given.at("original")};
  std::optional<std::string> expected;
  if (asked.contains("expected")) expected = asked["expected"].get<std::string>();
  return {{"kept", store_.put_draft(key, draft, expected)}};
}

void Site::forget(const std::string& key) {
  store_.put_draft(key, std::nullopt, std::nullopt);
  for (const MatchListing& match : store_.matches_of(key)) sessions_.remove(match.id);
}

std::vector<std::string> Site::lists_for(const std::shared_ptr<const gdl::Program>& program) const {
  if (!program->defines(gdl::keyword::setup)) return {};
  std::vector<std::string> lists = pool_lists(program);
  for (const auto& [role, list] : settings_.setups) {
    if (std::ranges::count(lists, list) == 0) lists.push_back(list);
  }
  return lists;
}

Json Site::check(const EditedRules& rules, Stop stop) const {
  const Deadline deadline{Clock::time_point::max(), stop};
  gdl::Checked checked = loader_.check(rules);
  Json game;
  std::optional<relational::Database> database;
  try {
    if (checked.program) database.emplace(checked.program, deadline);
  } catch (const faults::ErrorPlace& error) {
    checked.diagnostics.add(gdl::Severity::error, error.span, error.cause);
  }
  if (database) {
    scene::check_display(checked.program, false, checked.diagnostics, stop);
    deadline.check();
    for (const auto& [name, span] : parameter_sentences(*checked.source)) {
      if (!rules.parameters.contains(name)) continue;
      checked.diagnostics.add(
          gdl::Severity::note, span,
          fmt::format("{} is {}, as set on the Match tab", name, rules.parameters.at(name)));
    }
    game = {{"players", Json::array()}, {"agents", Json::array()}, {"lists", lists_for(checked.program)}};
    for (const Role role : database->traits().players())
      game["players"].push_back(checked.program->terms->text(checked.program->roles[role]));
    for (const AgentSpec& agent : settings_.agents) {
      if (suits(agent, database->traits())) game["agents"].push_back(agent.text());
    }
  }
  return {{"diagnostics", json_of(checked.diagnostics, *checked.source)}, {"game", game}};
}

void Site::check_is_offered(const MatchSettings& match, const Game& game) const {
  for (const std::string& seat : match.seats) {
    if (seat != "human" && std::ranges::count(settings_.agents, seat, &AgentSpec::text) == 0)
      throw Refusal(Status::forbidden, fmt::format("{} was not given to `ludex web` with --agent", seat));
  }
  for (const auto& [role, list] : match.setups) {
    if (std::ranges::count(lists_for(game.traits().program), list) == 0)
      throw Refusal(Status::forbidden, fmt::format("{} is neither in the pool nor given with --setup", list));
  }
}

// Without the set-ups, since a match that has begun holds its own.
table::TablePlan Site::plan_for(const MatchSettings& match, const Game& game) const {
  table::TablePlan plan;
  const std::vector<Role> players = game.traits().players();
  if (match.seats.size() != players.size())
    throw InputError(fmt::format("the game has {} seats", players.size()));
  for (std::size_t seat = 0; seat < players.size(); ++seat) {
    if (match.seats[seat] == "human") continue;
    const auto offered = std::ranges::find(settings_.agents, match.seats[seat], &AgentSpec::text);
    plan.agents.emplace(players[seat],
                        offered != settings_.agents.end() ? *offered : AgentSpec(match.seats[seat]));
  }
  plan.control = settings_.control;
  if (!plan.control.per_move && !plan.control.per_game && !plan.control.iterations)
    plan.control.per_move = Seconds(match.seconds);
  plan.threads = settings_.threads;
  plan.seed = match.seed;
  plan.public_seed = settings_.seed ? matches_.load() : fresh_seed();
  return plan;
}

Json Site::start(const Json& asked, Stop stop) {
  EditedRules rules = rules_in(asked);
  const std::string key = store_key(rules.file.empty() ? "+" + rules.name : rules.file);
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
EditedRules Site::rules_of(const MatchSettings& match) const {
  const bool is_a_path = std::filesystem::path(match.game).is_absolute();
  EditedRules rules{is_a_path ? folders_.id_of(match.game) : "", match.game, match.text, match.parameters};
  if (loader_.whole_text(rules) != match.whole_text) rules.text = match.whole_text;
  return rules;
}

std::unique_ptr<Session> Site::restore(const StoredMatch& match, Stop stop) {
  EditedRules rules = rules_of(match.settings);
  rules.state = RecordHeader({"the match", match.progress.moves}).state;
  const std::shared_ptr<const Game> game = loader_.compile(rules, stop);
  table::TablePlan plan = plan_for(match.settings, *game);
  plan.setups = Setups(game->traits().program, {});
  return std::make_unique<Session>(game, match.settings, std::move(plan), match.progress);
}

Json Site::introduce(const std::string& id, const MatchSettings& match, Json snapshot) const {
  Json others = Json::array();
  for (const MatchListing& other : store_.matches_of(match.game)) {
    if (other.played && other.id != id)
      others.push_back({{"match", other.id}, {"started", other.started}, {"length", other.length}});
  }
  return {{"match", id},
          {"snapshot", std::move(snapshot)},
          {"text", rules_of(match).text},
          {"parameters", match.parameters},
          {"seating", {{"seats", match.seats}, {"setups", match.setups}, {"seconds", match.seconds}}},
          {"notices", Json::array()},
          {"others", others}};
}

}  // namespace ludex::web
