#include "authoring/lsp/analysis/editor_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "gdl/infix/includes.h"

namespace ludex::lsp {
namespace {

namespace fs = std::filesystem;

// A folder such as /tmp must not make each key wait.
std::vector<fs::path> first_entries_of(const fs::path& folder) {
  constexpr std::size_t most = 2000;
  std::vector<fs::path> entries;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end && entries.size() < most;
       entry.increment(failure)) {
    entries.push_back(entry->path());
  }
  std::ranges::sort(entries);
  return entries;
}

bool holds_file(const std::vector<RuleFilePtr>& files, const RuleFile& wanted) {
  return std::ranges::any_of(files,
                             [&](const RuleFilePtr& file) { return file->identity == wanted.identity; });
}

}  // namespace

void EditorFiles::set_text(const fs::path& path, std::string text) {
  open_[identity_of(path)] = {path, std::move(text)};
}

void EditorFiles::close(const fs::path& path) {
  open_.erase(identity_of(path));
  known_.clear();
}

gdl::Source EditorFiles::read(const fs::path& path) const {
  if (const auto found = open_.find(identity_of(path)); found != open_.end())
    return {path, found->second.text};
  // Reading a pipe could wait for ever, or take the editor's own messages.
  std::error_code ignored;
  if (fs::is_other(path, ignored)) throw InputError(fmt::format("{} is not a file", path.string()));
  return gdl::Source::read(path);
}

gdl::LoadOptions EditorFiles::with_open_texts() const {
  gdl::LoadOptions options = options_;
  options.read_include = [this](const fs::path& path) { return read(path); };
  return options;
}

RuleFilePtr EditorFiles::file(const fs::path& path) {
  gdl::Source source = gdl::infix::read_included(path, with_open_texts());
  KnownFile& known = known_[path];
  if (!known.file || known.text != source.text()) {
    std::string text(source.text());
    known = {std::move(text), std::make_shared<const RuleFile>(std::move(source))};
  }
  return known.file;
}

fs::path EditorFiles::path_of(const IncludeLine& include, const RuleFile& from) const {
  if (include.from_library) return options_.library / (include.name + ".gdl");
  return fs::path(from.source().name()).parent_path() / include.name;
}

GameFiles EditorFiles::with_includes(const RuleFilePtr& file) {
  GameFiles files = {file};
  for (std::size_t index = 0; index < files.size(); ++index) {
    const RuleFilePtr from = files[index];
    for (const IncludeLine& include : from->includes) {
      if (files.size() > limits::includes || (!include.from_library && !options_.may_include_files)) continue;
      try {
        const fs::path path = path_of(include, *from);
        if (!include.from_library && options_.vet_include) options_.vet_include(path);
        if (RuleFilePtr included = this->file(path); !holds_file(files, *included))
          files.push_back(std::move(included));
      } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the front end reports it
      }
    }
  }
  return files;
}

std::vector<fs::path> EditorFiles::neighbours_of(const RuleFile& file) const {
  constexpr int folders = 3;
  std::vector<fs::path> paths;
  for (const auto& [identity, open] : open_) paths.push_back(open.path);
  fs::path folder = file.identity;
  for (int level = 0; level < folders && may_browse() && folder.has_relative_path(); ++level) {
    folder = folder.parent_path();
    for (fs::path& path : first_entries_of(folder)) {
      if (path.extension() == ".gdl") paths.push_back(std::move(path));
    }
  }
  return paths;
}

std::vector<RuleFilePtr> EditorFiles::includers_of(const RuleFile& file) {
  std::vector<RuleFilePtr> found;
  const auto add_includers = [&](const RuleFile& part) {
    const std::string stem = part.identity.stem();
    for (const fs::path& path : neighbours_of(part)) {
      try {
        if (read(path).text().find(stem) == std::string_view::npos) continue;
        const RuleFilePtr other = this->file(path);
        const bool includes_it = std::ranges::any_of(other->includes, [&](const IncludeLine& include) {
          return identity_of(path_of(include, *other)) == part.identity;
        });
        if (includes_it && other->identity != file.identity && !holds_file(found, *other))
          found.push_back(other);
      } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it is no part of this game
      }
    }
  };
  add_includers(file);
  for (std::size_t index = 0; index < found.size(); ++index) add_includers(*found[index]);
  return found;
}

GameFiles EditorFiles::game_of(const RuleFilePtr& file) {
  GameFiles own = with_includes(file);
  if (file->outline.kif || is_whole_game(own)) return own;
  const std::vector<RuleFilePtr> includers = includers_of(*file);
  for (const RuleFilePtr& includer : includers) {
    if (GameFiles game = with_includes(includer); is_whole_game(game)) return game;
  }
  return includers.empty() ? own : with_includes(includers.back());
}

gdl::Checked EditorFiles::check(const RuleFile& game) const {
  return gdl::check_rules(game.source(), with_open_texts());
}

bool EditorFiles::is_in_library(const RuleFile& file) const {
  return file.identity.parent_path() == identity_of(options_.library);
}

std::vector<std::string> EditorFiles::library_names() const {
  std::vector<std::string> names;
  for (const fs::path& path : first_entries_of(options_.library)) {
    if (path.extension() == ".gdl") names.push_back(path.stem());
  }
  return names;
}

std::vector<std::string> EditorFiles::names_in(const fs::path& folder) const {
  std::vector<std::string> names;
  if (!may_browse()) return names;
  for (const fs::path& path : first_entries_of(folder)) {
    std::error_code ignored;
    const std::string name = path.filename();
    if (fs::is_directory(path, ignored) && !name.starts_with('.')) names.push_back(name + '/');
    if (path.extension() == ".gdl" || gdl::infix::is_table(path)) names.push_back(name);
  }
  return names;
}

bool is_whole_game(const GameFiles& files) {
  const auto defines = [&](std::string_view name) {
    return std::ranges::any_of(files, [&](const RuleFilePtr& file) {
      return std::ranges::any_of(
          file->uses, [&](const NameUse& use) { return use.role == NameRole::relation && use.name == name; });
    });
  };
  return defines("role") && defines("terminal");
}

}  // namespace ludex::lsp
