#include "tests/ui/web/visitor.h"

namespace ludex::test {
namespace {

using web::Json;

web::SiteSettings settings_for(const TemporaryFolder& folder, std::uint64_t seed) {
  std::filesystem::create_directory(folder.path("given"));
  web::SiteSettings settings;
  settings.page = {{"index.html", "<p>the page"}};
  settings.folders = {rulesets_folder(), folder.path("given")};
  settings.token = Visitor::token;
  settings.control.iterations = 20;
  settings.seed = seed;
  settings.compiling.engine = Engine::relational;
  return settings;
}

}  // namespace

Visitor::Visitor(std::uint64_t seed) : settings(settings_for(folder, seed)) { restart_server(); }

void Visitor::restart_server() { site.emplace(settings); }

web::Request Visitor::request(const std::string& name, const Json& body) {
  return {
      "POST",
      "/" + std::string(token) + "/api/" + name,
      {{"host", "127.0.0.1:9148"}, {"origin", "http://127.0.0.1:9148"}, {"content-type", "application/json"}},
      body.dump()};
}

Json Visitor::ask(const std::string& name, const Json& body) {
  const web::Reply reply = site->answer(request(name, body));
  Json value = Json::parse(reply.body);
  if (reply.status != web::Status::ok) value["status"] = static_cast<int>(reply.status);
  return value;
}

Json Visitor::rules(const std::string& file) {
  return {{"file", file}, {"text", ask("read", {{"file", file}}).at("text")}};
}

Json Visitor::start(const std::string& file, const std::vector<std::string>& seats, Json more) {
  more.update({{"rules", rules(file)}, {"seats", seats}});
  opened = ask("start", more);
  match = opened.value("match", "");
  return opened.value("snapshot", opened);
}

Json Visitor::act(const std::string& name, Json body) {
  body["match"] = match;
  return ask(name, body);
}

Json Visitor::play(const std::string& move) {
  return act("play", {{"step", act("show")["step"]}, {"move", move}});
}

Json Visitor::go_on() {
  Json now = act("show");
  while (now.at("over") == false && now.at("peopleToMove").empty() &&
         now.at("fault").get<std::string>().empty())
    now = act("step", {{"step", now["step"]}});
  return now;
}

}  // namespace ludex::test
