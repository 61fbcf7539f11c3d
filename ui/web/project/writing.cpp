#include "ui/web/project/writing.h"

#include <fmt/format.h>

#include <fstream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/digest.h"
#include "base/write_file.h"
#include "gdl/source.h"
#include "search/net/network_file.h"
#include "ui/web/http.h"

namespace ludex::web {
namespace {

namespace fs = std::filesystem;

fs::path place_to_write(const Folders& folders, const std::string& id) {
  const std::optional<fs::path> path = folders.writable(folders.path_of(id));
  if (!path) {
    throw Refusal(
        Status::forbidden,
        "the page writes only rule files and tables, in the folders that were given to `ludex web`");
  }
  return *path;
}

// Bytes that are not UTF-8 reach the page as replacement characters.
std::string as_the_page_has_it(std::string_view text) {
  using nlohmann::json;
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

// A spreadsheet takes a table for UTF-8 only if it has the mark. UTF-16 becomes UTF-8 with one.
std::string in_the_form_of(std::string_view old, std::string_view text) {
  const bool is_marked =
      old.starts_with("\xEF\xBB\xBF") || old.starts_with("\xFF\xFE") || old.starts_with("\xFE\xFF");
  const bool has_returns = old.find('\r') != std::string_view::npos;
  std::string bytes = is_marked ? "\xEF\xBB\xBF" : "";
  for (const char byte : text) {
    if (byte == '\n' && has_returns) bytes += '\r';
    bytes += byte;
  }
  return bytes;
}

}  // namespace

std::optional<SaveConflict> save_draft(const Folders& folders, const std::string& id, const RuleDraft& draft,
                                       const std::string& agreed_version) {
  // Two tabs must not both find the file unchanged.
  static std::mutex saving;
  const std::scoped_lock lock(saving);
  const fs::path path = place_to_write(folders, id);
  const std::string name = path.filename();
  std::error_code ignored;
  if (!fs::exists(path, ignored)) {
    const std::string gone = "gone";
    if (agreed_version != gone)
      return SaveConflict{fmt::format("{} has been renamed or removed. Make it again?", name), gone};
    return create_rule_file(folders, id, draft.text), std::nullopt;
  }

  const gdl::Source on_disk = gdl::Source::read(path);
  if (on_disk.text() == draft.text) return std::nullopt;
  const std::string version = in_hex(Digest().add(on_disk.text()).value());
  if (on_disk.text() != draft.original && agreed_version != version) {
    const bool is_unchanged = as_the_page_has_it(on_disk.text()) == draft.original;
    return SaveConflict{
        name + (is_unchanged ? " is not UTF-8, so saving would lose the letters that show as \uFFFD. Save it?"
                             : " has changed on disk since you began these edits. Overwrite it?"),
        version};
  }
  replace_file(path, in_the_form_of(bytes_in(path), draft.text));
  return std::nullopt;
}

void create_rule_file(const Folders& folders, const std::string& id, const std::string& text) {
  const fs::path path = place_to_write(folders, id);
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  if (!write_new_file(path, text)) {
    throw Refusal(Status::conflict,
                  fmt::format("{} is there already, and was left as it is; choose another name",
                              path.filename().string()));
  }
}

std::optional<SaveConflict> put_network_beside(const Folders& folders, const std::string& game,
                                               const fs::path& network, const std::string& agreed_version) {
  const fs::path path = place_to_write(folders, game).replace_extension(network.extension());
  const std::string name = path.filename();
  const std::string bytes = net::bytes_of(*net::read_network(network));
  if (write_new_file(path, bytes)) return std::nullopt;
  std::error_code ignored;
  if (!fs::is_regular_file(fs::symlink_status(path, ignored)))
    throw Refusal(Status::forbidden, fmt::format("{} is not a plain file, so it was left as it is", name));
  const std::string old = bytes_in(path);
  const std::string version = in_hex(Digest().add(old).value());
  if (old != bytes && agreed_version != version)
    return SaveConflict{fmt::format("{} holds another network. Replace it?", name), version};
  replace_file(path, bytes);
  return std::nullopt;
}

std::string bytes_in(const fs::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

}  // namespace ludex::web
