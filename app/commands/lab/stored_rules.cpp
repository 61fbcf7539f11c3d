#include "app/commands/lab/stored_rules.h"

#include <fmt/format.h>

#include "app/open_game.h"

namespace ludex::app {

// The file beside the database comes first, since the two may have been moved together. Databases before
// format 3 give only the game's name.
std::string rules_of(const tournament::PlannedGame& game, const std::filesystem::path& database) {
  const std::string written = tournament::value_of(game.details, "rules");
  const std::string name = written.empty() ? game.name.substr(0, game.name.find(" (")) : written;
  const std::filesystem::path beside = database.parent_path() / name;
  std::vector<std::filesystem::path> places = {beside};
  if (written.empty()) places = {beside.string() + ".gdl", beside.string() + ".kif"};
  if (!written.empty())
    places.push_back(std::filesystem::path(tournament::value_of(game.details, "folder")) / name);
  std::error_code ignored;
  for (const std::filesystem::path& place : places) {
    if (is_regular_file(place, ignored)) return absolute(place).lexically_normal();
  }
  try {
    return bundled_rulesets().read(name, database.parent_path()).name();
  } catch (const InputError&) {
    throw InputError(fmt::format("cannot find {}, the rules of {}", name, game.name));
  }
}

}  // namespace ludex::app
