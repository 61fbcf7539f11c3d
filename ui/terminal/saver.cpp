#include "ui/terminal/saver.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/write_file.h"
#include "match/record_header.h"
#include "ui/table/table.h"

namespace ludex::terminal {

namespace fs = std::filesystem;

Saver::Saver(const std::string& game, const gdl::Source* resumed) : stem_(fs::path(game).stem()) {
  std::error_code ignored;
  if (resumed != nullptr && fs::is_regular_file(resumed->name(), ignored)) note(resumed->name());
}

void Saver::note(const fs::path& path) {
  if (own_files_.empty() || own_files_.back() != path) own_files_.push_back(path);
}

void Saver::save_as(const fs::path& path, const std::string& text) {
  const auto is_same = [&](const fs::path& own) {
    std::error_code ignored;
    return fs::equivalent(own, path, ignored);
  };
  if (std::ranges::any_of(own_files_, is_same)) {
    replace_file(path, text);
  } else if (!write_new_file(path, text)) {
    throw InputError(fmt::format("{} is there already; give another name, or --resume it", path.string()));
  }
  note(path);
}

fs::path Saver::save_new_in(const fs::path& folder, const std::string& text) {
  for (int number = 1;; ++number) {
    fs::path path = folder / fmt::format("{}-{}.moves", stem_, number);
    if (!write_new_file(path, text)) continue;
    note(path);
    return path;
  }
}

fs::path Saver::save(const std::string& text) {
  // Read again, since another run may have saved there.
  const auto only_adds_to = [&](const fs::path& path) {
    const std::string old = without_record_header(gdl::Source::read(path));
    return without_record_header({"", text}).starts_with(old.substr(0, old.find(table::chosen_prefix)));
  };
  try {
    if (!own_files_.empty() && only_adds_to(own_files_.back())) {
      replace_file(own_files_.back(), text);
      return own_files_.back();
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a new file will do
  }
  try {
    return save_new_in({}, text);
  } catch (const InputError&) {
    std::error_code ignored;
    return save_new_in(fs::temp_directory_path(ignored), text);
  }
}

}  // namespace ludex::terminal
