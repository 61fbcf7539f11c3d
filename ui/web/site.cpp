#include "ui/web/site.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "gdl/infix/includes.h"
#include "ui/web/project/places.h"

namespace ludex::web {
namespace {

using Manner = Sessions::Manner;
using Stop = const std::stop_token&;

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

Session::LaterSteps later_steps_in(const Json& asked) {
  return asked.value("dropLater", false) ? Session::LaterSteps::drop : Session::LaterSteps::keep;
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
      {"boards", {Manner::wait, [](Session& match, const Json& asked, Stop) {
         return json_of(match.boards_at(asked.at("step"))); }}},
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

std::string type_of(const std::string& file) {
  if (file.ends_with(".html")) return "text/html; charset=utf-8";
  if (file.ends_with(".css")) return "text/css; charset=utf-8";
  return file.ends_with(".js") ? "text/javascript; charset=utf-8" : "image/svg+xml";
}

}  // namespace

Site::Site(SiteSettings settings)
    : settings_(std::move(settings)),
      folders_(settings_.folders),
      store_(settings_.store),
      loader_(folders_, store_, settings_.compiling),
      lobby_(settings_, folders_, loader_, store_),
      workshop_(settings_, folders_, loader_, store_, lobby_),
      reviews_(settings_, lobby_.sessions()) {
  if (!settings_.game.empty() && (!folders_.allows(settings_.game) || gdl::infix::is_table(settings_.game)))
    throw InputError(fmt::format("{} must be a file named .gdl, .kif or .hrf", settings_.game.string()));
}

Reply Site::answer(const Request& request, Stop stop) {
  try {
    check_sender(request);
    return route(request, stop);
  } catch (const Refusal& refusal) {
    // A person reads the reply to a GET, as after reloading a tab of an earlier server.
    if (request.method == "GET") return {refusal.status, "text/plain; charset=utf-8", refusal.what()};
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
  if (name == "start") return lobby_.start(asked, stop);
  if (name == "review") return reviews_.answer(asked, stop);
  if (name == "recall") return lobby_.recall(folders_.key_of(asked.at("game")));
  if (name == "forget") return lobby_.forget(folders_.key_of(asked.at("game"))), Json::object();
  return workshop_.answer(name, asked, stop);
}

Json Site::answer_about_a_match(const std::string& name, const Json& asked, Stop stop) {
  const std::string id = asked.at("match");
  const Action& action = actions().at(name);
  Json result;
  std::optional<MatchSettings> resumed;
  const std::string failure =
      lobby_.sessions().visit(id, action.manner, stop, [&](Session& match, Stop interruption) {
        result = action.run(match, asked, interruption);
        if (result.is_null()) result = json_of(match.snapshot(), match);
        if (name == "resume") resumed = match.settings();
      });
  if (result.contains("unstored")) result["unstored"] = failure;
  if (!resumed) return result;
  store_.mark_resumed(id);
  return lobby_.introduce(id, *resumed, std::move(result));
}

}  // namespace ludex::web
