#include "learn/prior/list_sources.h"

#include <fmt/format.h>

#include "match/lists/list_file.h"
#include "match/moves_file.h"
#include "match/seats.h"

namespace ludex::learn {
namespace {

namespace fs = std::filesystem;

bool is_named_like_a_record(const fs::path& file) { return file.extension() == ".moves"; }

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    const bool is_ours = entry.path().extension() == ".prior" || entry.path().extension() == ".svg";
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.') && !is_ours)
      files.push_back(entry.path());
  }
  if (failure) throw InputError(fmt::format("cannot read {}: {}", folder.string(), failure.message()));
  if (files.empty())
    throw InputError(fmt::format("the folder {} has no lists or match records", folder.string()));
  if (std::ranges::any_of(files, is_named_like_a_record))
    std::erase_if(files, std::not_fn(is_named_like_a_record));
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::vector<fs::path> files_among(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    std::error_code ignored;
    std::ranges::move(fs::is_directory(path, ignored) ? files_in(path) : std::vector<fs::path>{path},
                      std::back_inserter(files));
  }
  return files;
}

std::vector<prior::Counts> lists_in(const std::vector<fs::path>& files, const Game& game,
                                    const Setups& setups, const std::vector<Role>& roles, Notices& notices) {
  std::vector<Setup> found;
  for (const fs::path& file : files) {
    const gdl::Source source = lists::read_list_file(file);
    if (const std::optional<Setup> recorded = recorded_setup(source, game, setups)) {
      for (const Role role : roles) found.push_back(own_part(*recorded, game, role));
    } else if (is_named_like_a_record(file) || source.text().starts_with("; ludex moves")) {
      throw InputError(fmt::format("{} records no setup, so it has no lists to learn from", file.string()));
    } else {
      std::ranges::move(setups.read(source, game.traits().roles[roles.front()], notices),
                        std::back_inserter(found));
    }
  }
  return prior::counts_of_each(game.traits(), found);
}

}  // namespace ludex::learn
