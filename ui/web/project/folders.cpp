#include "ui/web/project/folders.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/spelling.h"
#include "gdl/infix/includes.h"
#include "ui/web/http.h"

namespace ludex::web {
namespace {

namespace fs = std::filesystem;

constexpr int deepest = 3;
constexpr std::size_t most_entries = 20'000;
constexpr std::size_t most_files = 2000;

std::string extension_of(const fs::path& file) { return lower_case(file.extension().string()); }

bool has_known_extension(const fs::path& file) {
  constexpr std::array extensions = {".gdl", ".kif", ".hrf", ".moves"};
  return std::ranges::count(extensions, extension_of(file)) > 0;
}

Refusal no_such_file() {
  return {Status::not_found, "there is no such rule file or saved match in the folders that were given"};
}

}  // namespace

Folders::Folders(const std::vector<fs::path>& folders) {
  for (const fs::path& folder : folders) {
    std::error_code failure;
    fs::path real = fs::canonical(folder, failure);
    if (!folders_.empty() && !fs::is_directory(real, failure))
      throw InputError(fmt::format("{} is not a folder", folder.string()));
    if (std::ranges::count(folders_, real) == 0) folders_.push_back(std::move(real));
  }
}

std::vector<Folders::File> Folders::list() const {
  std::vector<File> files;
  for (std::size_t index = 0; index < folders_.size(); ++index) {
    const std::size_t first = files.size();
    std::error_code failure;
    fs::recursive_directory_iterator entry(folders_[index], fs::directory_options::skip_permission_denied,
                                           failure);
    for (std::size_t seen = 0; !failure && entry != end(entry) && seen < most_entries;
         entry.increment(failure)) {
      ++seen;
      const fs::path& path = entry->path();
      // Beneath the bundled rulesets lie only their parts.
      if (index == 0 || entry.depth() >= deepest || path.filename().string().starts_with('.'))
        entry.disable_recursion_pending();
      if (files.size() - first < most_files && has_known_extension(path) && allows(path)) {
        files.push_back({fmt::format("{}/{}", index, path.lexically_relative(folders_[index]).string()), path,
                         extension_of(path) == ".moves"});
      }
    }
    std::ranges::sort(std::span(files).subspan(first), {}, &File::id);
  }
  return files;
}

fs::path Folders::path_of(const std::string& id) const {
  for (std::size_t index = 0; index < folders_.size() && id.find('\0') == std::string::npos; ++index) {
    const std::string prefix = fmt::format("{}/", index);
    if (id.starts_with(prefix)) return folders_[index] / id.substr(prefix.size());
  }
  throw no_such_file();
}

fs::path Folders::find(const std::string& id) const {
  fs::path file = path_of(id);
  if (!allows(file)) throw no_such_file();
  return file;
}

bool Folders::allows(const fs::path& file) const { return !id_of(file).empty(); }

std::string Folders::id_of(const fs::path& file) const {
  std::error_code failure;
  const fs::path real = fs::canonical(file, failure);
  const bool is_known = has_known_extension(real) || gdl::infix::is_table(real);
  return !failure && fs::is_regular_file(real, failure) && is_known ? id_within(real) : "";
}

std::optional<fs::path> Folders::writable(const fs::path& file) const {
  const std::string id = id_for_writing(file);
  return id.empty() ? std::nullopt : std::optional(path_of(id));
}

std::string Folders::id_for_writing(const fs::path& file) const {
  std::error_code failure;
  const fs::path real = fs::weakly_canonical(file, failure);
  const bool is_rules = has_known_extension(real) && extension_of(real) != ".moves";
  if (failure || !(is_rules || gdl::infix::is_table(real))) return "";
  // Links are followed only as far as the path exists, and dots after that are dropped, which may uncover
  // more.
  if (fs::weakly_canonical(real, failure) != real) return "";
  const fs::file_type type = fs::symlink_status(real, failure).type();
  const std::string id = id_within(real);
  const bool is_plain = type == fs::file_type::regular || type == fs::file_type::not_found;
  return is_plain && !id.starts_with("0/") ? id : "";
}

std::string Folders::id_within(const fs::path& real) const {
  for (std::size_t index = 0; index < folders_.size(); ++index) {
    const fs::path& folder = folders_[index];
    if (!folder.empty() && std::ranges::mismatch(folder, real).in1 == folder.end())
      return fmt::format("{}/{}", index, real.lexically_relative(folder).string());
  }
  return "";
}

std::string Folders::key_of(const std::string& id) const {
  if (id.starts_with('+')) return id.substr(1);
  std::error_code ignored;
  return fs::weakly_canonical(path_of(id), ignored);
}

}  // namespace ludex::web
