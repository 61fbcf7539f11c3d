#include "ui/web/project/catalogue.h"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "authoring/new_game.h"
#include "base/spelling.h"
#include "gdl/infix/text/text.h"

namespace ludex::web {
namespace {

// A folder may hold thousands of large KIF files, which have nothing to tell beyond their first lines.
std::string text_to_skim(const std::filesystem::path& file) {
  const std::size_t most = lower_case(file.extension().string()) == ".gdl" ? 65'536 : 1024;
  std::string head(most, '\0');
  head.resize(static_cast<std::size_t>(
      std::ifstream(file).read(head.data(), static_cast<std::streamsize>(head.size())).gcount()));
  return std::string(gdl::Source("", head).text());
}

std::string opening_comment(const std::string& rules) {
  constexpr std::size_t longest = 700;
  std::istringstream lines(rules.substr(0, longest));
  std::string text;
  for (std::string line; std::getline(lines, line) && line.find_first_of("%;") == 0;) {
    const std::size_t start = line.find_first_not_of("%; \t");
    if (start != std::string::npos) text += line.substr(start) + " ";
  }
  return text;
}

// With its quotes. Empty unless the rules give it plainly, on a line of its own.
std::string_view quoted_name_in(std::string_view rules) {
  constexpr std::string_view opening = "\nname = \"";
  const std::size_t at = rules.find(opening);
  if (at == std::string_view::npos) return {};
  const std::size_t start = at + opening.size() - 1;
  const std::size_t end = rules.find_first_of("\"{\\\n", start + 1);
  return end != std::string_view::npos && rules[end] == '"' ? rules.substr(start, end + 1 - start) : "";
}

std::string_view declared_name(std::string_view rules) {
  const std::string_view quoted = quoted_name_in(rules);
  return quoted.empty() ? "" : quoted.substr(1, quoted.size() - 2);
}

// An included file that is a whole game too, as the base of a variant is, stays a game of its own.
void mark_parts(const EditedRules& game, const GameLoader& loader, std::map<std::string, Json>& entries) {
  for (const ProjectPart& part : loader.parts_of(game)) {
    const auto entry = entries.find(part.id);
    if (entry == entries.end()) continue;
    if (entry->second["partOf"].is_null() && !loader.check({part.id, "", part.text}).program)
      entry->second["partOf"] = game.file;
  }
}

// From a part of a part to the game itself. Files that only include each other stay listed.
void lead_parts_to_games(std::map<std::string, Json>& entries) {
  for (auto& [id, entry] : entries) {
    for (std::size_t step = 0; step < limits::includes && !entry["partOf"].is_null(); ++step) {
      const Json& above = entries.at(entry["partOf"])["partOf"];
      if (above.is_null()) break;
      entry["partOf"] = above == id ? Json() : above;
    }
  }
}

Json list_of_files(const Folders& folders, const GameLoader& loader, const std::vector<std::string>& edited) {
  const std::vector<Folders::File> files = folders.list();
  std::map<std::string, Json> entries;
  std::vector<EditedRules> includers;
  for (const Folders::File& file : files) {
    std::string text = file.is_match ? "" : text_to_skim(file.path);
    entries[file.id] = {{"id", file.id},
                        {"isMatch", file.is_match},
                        {"name", declared_name(text)},
                        {"comment", opening_comment(text)},
                        {"isEdited", std::ranges::count(edited, file.path.string()) > 0},
                        {"partOf", nullptr}};
    if (!file.id.starts_with("0/") && text.find("include \"") != std::string::npos)
      includers.push_back({file.id, "", std::move(text)});
  }
  for (const EditedRules& game : includers) mark_parts(game, loader, entries);
  lead_parts_to_games(entries);
  Json list = Json::array();
  for (const Folders::File& file : files) list.push_back(std::move(entries[file.id]));
  return list;
}

}  // namespace

std::string with_title(std::string rules, const std::string& title) {
  if (const std::string_view quoted = quoted_name_in(rules); !quoted.empty())
    rules.replace(static_cast<std::size_t>(quoted.data() - rules.data()), quoted.size(),
                  gdl::string_literal(title));
  return rules;
}

Json catalogue_of(const SiteSettings& settings, const Folders& folders, const GameLoader& loader,
                  const WorkStore& store) {
  const std::vector<std::string> edited = store.games_with_drafts();
  // These are in no folder: they were opened in the page, or their files have gone.
  std::vector<std::string> loose;
  for (const std::filesystem::path key : edited) {
    std::error_code ignored;
    if (key.is_relative() || !std::filesystem::exists(key, ignored)) loose.push_back("+" + key.string());
  }
  Json templates = Json::array();
  for (const std::string& kind : authoring::template_kinds()) {
    const std::string id = fmt::format("0/templates/{}.gdl", kind);
    templates.push_back(
        {{"kind", kind}, {"id", id}, {"comment", opening_comment(text_to_skim(folders.path_of(id)))}});
  }
  const TimeControl& control = settings.control;
  return {{"files", list_of_files(folders, loader, edited)},
          {"folders", std::vector<std::string>(folders.all().begin(), folders.all().end())},
          {"loose", loose},
          {"templates", templates},
          {"game", folders.id_of(settings.game)},
          {"parameters", settings.parameters},
          {"setups", settings.setups},
          {"hasBudget", control.per_move || control.per_game || control.iterations}};
}

}  // namespace ludex::web
