#include "ui/web/project/workshop.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "interpreter/faults.h"
#include "ui/scene/advised/display_check.h"
#include "ui/web/http.h"

namespace ludex::web {

Json Workshop::answer(const std::string& name, const Json& asked, const std::stop_token& stop) {
  if (name == "files") return list_files();
  if (name == "read") return {{"text", gdl::Source::read(folders_.find(asked.at("file"))).text()}};
  if (name == "thumbnail") {
    const auto [game, scene] = loader_.thumbnail(asked.at("file"), stop);
    return json_of(scene, game->terms());
  }
  if (name == "keep") return keep(folders_.key_of(asked.at("game")), asked);
  if (name == "whole") return {{"text", loader_.whole_text(rules_in(asked))}};
  if (name == "check") return check(rules_in(asked), stop);
  throw Refusal(Status::not_found, "there is no such request");
}

Json Workshop::list_files() const {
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

Json Workshop::keep(const std::string& key, const Json& asked) {
  std::optional<RuleDraft> draft;
  if (const Json& given = asked.at("draft"); !given.is_null())
    draft = {given.at("text"), given.at("original")};
  std::optional<std::string> expected;
  if (asked.contains("expected")) expected = asked["expected"].get<std::string>();
  return {{"kept", store_.put_draft(key, draft, expected)}};
}

Json Workshop::check(const EditedRules& rules, const std::stop_token& stop) const {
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
    game = lobby_.choices_for(database->traits());
  }
  return {{"diagnostics", json_of(checked.diagnostics, *checked.source)}, {"game", game}};
}

}  // namespace ludex::web
