#include "ui/web/project/workshop.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <span>

#include "authoring/new_game.h"
#include "base/spelling.h"
#include "gdl/notation.h"
#include "interpreter/faults.h"
#include "ui/scene/advised/display_check.h"
#include "ui/web/http.h"
#include "ui/web/project/assistant.h"
#include "ui/web/project/catalogue.h"
#include "ui/web/project/parameters.h"
#include "ui/web/project/places.h"
#include "ui/web/project/writing.h"

namespace ludex::web {
namespace {

// Such as dragons_hoard for "Dragon's Hoard". Letters beyond ASCII stay.
std::string file_stem_for(std::string_view title) {
  std::string stem;
  for (const char byte : lower_case(title)) {
    const auto code = static_cast<unsigned char>(byte);
    if (code >= 0x80 || std::isalnum(code) != 0) {
      stem += byte;
    } else if (byte != '\'' && !stem.empty() && !stem.ends_with('_')) {
      stem += '_';
    }
  }
  if (stem.ends_with('_')) stem.pop_back();
  if (stem.empty()) throw InputError("give the game a name with a letter or a digit in it");
  return stem;
}

Json json_of_conflict(const std::optional<SaveConflict>& conflict) {
  return conflict ? Json{{"question", conflict->question}, {"version", conflict->version}} : Json();
}

}  // namespace

Json Workshop::answer(const std::string& name, const Json& asked, const std::stop_token& stop) {
  if (name == "files") return catalogue_of(settings_, folders_, loader_, store_);
  if (name == "read") return {{"text", gdl::Source::read(folders_.find(asked.at("file"))).text()}};
  if (name == "thumbnail") {
    const auto [game, scene] = loader_.thumbnail(asked.at("file"), stop);
    return json_of(scene, game->terms());
  }
  if (name == "keep") return keep(asked);
  if (name == "write") return save(asked);
  if (name == "create") return create_rule_file(folders_, asked.at("file"), asked.at("text")), Json::object();
  if (name == "writeNetwork") return save_network(asked, stop);
  if (name == "new") return new_game(asked);

  if (name == "whole") return {{"text", loader_.whole_text(rules_in(asked))}};
  if (name == "parts") return list_parts(rules_in(asked));
  if (name == "check") return check(rules_in(asked), stop);
  if (name == "parameters") return describe_parameters(loader_, rules_in(asked));
  if (name == "complete") return EditorAssistant(loader_, asked).completions();
  if (name == "hover") return EditorAssistant(loader_, asked).hover();
  if (name == "define") return EditorAssistant(loader_, asked).definition();
  if (name == "format") return EditorAssistant(loader_, asked).formatted();

  if (name == "run") return jobs_.start(asked, stop);
  if (name == "job") return jobs_.show(asked);
  if (name == "cancel") return jobs_.cancel(asked);
  throw Refusal(Status::not_found, "there is no such request");
}

Json Workshop::keep(const Json& asked) {
  std::optional<RuleDraft> draft;
  if (const Json& given = asked.at("draft"); !given.is_null())
    draft = {given.at("text"), given.at("original")};
  std::optional<std::string> expected;
  if (asked.contains("expected")) expected = asked["expected"].get<std::string>();
  return {{"kept", store_.put_draft(folders_.key_of(asked.at("game")), draft, expected)}};
}

Json Workshop::save(const Json& asked) {
  const RuleDraft draft{asked.at("text"), asked.at("original")};
  return json_of_conflict(save_draft(folders_, asked.at("file"), draft, asked.value("over", "")));
}

Json Workshop::save_network(const Json& asked, const std::stop_token& stop) {
  const EditedRules rules = rules_in(asked);
  const relational::Database database(loader_.load(rules), {Clock::time_point::max(), stop});
  if (trained_agents(settings_, database.traits()).empty())
    throw InputError("no network has been trained here for these rules and parameters");
  const std::filesystem::path network = trained_network_path(settings_, database.traits());
  return json_of_conflict(put_network_beside(folders_, rules.file, network, asked.value("over", "")));
}

// Edits outlast their file, and a new game of that name would open with them.
void Workshop::refuse_if_kept(const std::string& key, const std::string& file) {
  if (store_.draft(key))
    throw Refusal(Status::conflict, fmt::format("the page keeps a {} already; choose another name", file));
}

// A game of several files gets a folder of its own. Nothing if it is one file, or has parts in folders above.
std::optional<std::string> Workshop::copy_with_parts(const EditedRules& rules, std::size_t folder,
                                                     const std::string& stem) {
  const std::vector<ProjectPart> files = loader_.files_to_copy(rules);
  const std::span parts = std::span(files).subspan(1);
  if (parts.empty() ||
      std::ranges::any_of(parts, [](const auto& part) { return part.name.starts_with(".."); }))
    return std::nullopt;
  const std::string home = fmt::format("{}/{}", folder, stem);
  std::error_code ignored;
  if (std::filesystem::exists(folders_.path_of(home), ignored))
    throw Refusal(Status::conflict, fmt::format("{} is there already; choose another name", stem));
  std::string main = fmt::format("{}/{}.gdl", home, stem);
  if (std::ranges::count(parts, stem + ".gdl", &ProjectPart::name) > 0)
    throw Refusal(Status::conflict, fmt::format("the game includes a {}.gdl; choose another name", stem));
  refuse_if_kept(folders_.key_of(main), stem + ".gdl");
  create_rule_file(folders_, main, files.front().text);
  for (const ProjectPart& part : parts) create_rule_file(folders_, home + "/" + part.name, part.text);
  return main;
}

// From a template, or as a copy of the request's rules. Without a folder it is kept in the store.
Json Workshop::new_game(const Json& asked) {
  std::string title(without_margins(asked.at("name").get<std::string>()));
  if (title.ends_with(".gdl")) title.resize(title.rfind('.'));
  const std::string stem = file_stem_for(title);
  std::string file = stem + ".gdl";
  const Json& folder = asked.at("folder");
  std::string text;
  if (asked.contains("rules")) {
    EditedRules rules = rules_in(asked);
    rules.text = with_title(std::move(rules.text), title);
    if (const auto main = folder.is_null() ? std::nullopt : copy_with_parts(rules, folder, stem))
      return {{"game", *main}};
    text = loader_.whole_text(rules);
    if (gdl::is_kif(loader_.source_of(rules))) file = stem + ".kif";
  } else {
    const std::string kind = asked.at("kind");
    if (std::ranges::count(authoring::template_kinds(), kind) == 0)
      throw InputError("there is no such template");
    text = authoring::new_game(Rulesets(folders_.bundled()), kind, title);
  }
  if (!folder.is_null()) {
    const std::string id = fmt::format("{}/{}", folder.get<std::size_t>(), file);
    refuse_if_kept(folders_.key_of(id), file);
    create_rule_file(folders_, id, text);
    return {{"game", id}};
  }
  refuse_if_kept(file, file);
  store_.put_draft(file, RuleDraft{text, text}, text);
  return {{"game", "+" + file}};
}

Json Workshop::list_parts(const EditedRules& rules) const {
  Json parts = Json::array();
  for (const ProjectPart& part : loader_.parts_of(rules)) {
    parts.push_back({{"id", part.id},
                     {"name", part.name},
                     {"isLibrary", part.is_library},
                     {"isMissing", part.is_missing}});
  }
  return {{"parts", parts}, {"version", version_of(loader_.whole_text(rules))}};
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
