#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ludex::web {

// The rule files, tables and saved matches that the page may have. A file counts only if it still lies in one
// of the folders, and has such a name, once every link is followed.
class Folders {
 public:
  struct File {
    std::string id;  // the folder's number, a slash, and the path from there
    std::filesystem::path path;
    bool is_match = false;
  };

  // The first holds the bundled rulesets. Throws InputError if another is not a folder.
  explicit Folders(const std::vector<std::filesystem::path>& folders);

  // In order, and not all of them if there are a great many. Tables are left out.
  [[nodiscard]] std::vector<File> list() const;
  // Throws Refusal, which is the same whether a file is missing or forbidden.
  [[nodiscard]] std::filesystem::path find(const std::string& id) const;
  // Where the id leads, whether or not a file is there and allowed, so it is not for reading.
  [[nodiscard]] std::filesystem::path path_of(const std::string& id) const;
  [[nodiscard]] bool allows(const std::filesystem::path& file) const;
  // Empty if it is not allowed.
  [[nodiscard]] std::string id_of(const std::filesystem::path& file) const;
  // Where the file lies or would lie, if the page may write it. The bundled rulesets are never written.
  [[nodiscard]] std::optional<std::filesystem::path> writable(const std::filesystem::path& file) const;
  // The id that such a file has or would have. Empty if it may not be written.
  [[nodiscard]] std::string id_for_writing(const std::filesystem::path& file) const;
  // What the store knows a game by, since an id depends on the folders that were given. A game that is in no
  // folder has "+" and its key as its id.
  [[nodiscard]] std::string key_of(const std::string& id) const;

  [[nodiscard]] const std::filesystem::path& bundled() const { return folders_.front(); }
  [[nodiscard]] const std::vector<std::filesystem::path>& all() const { return folders_; }

 private:
  // Of a path without links.
  [[nodiscard]] std::string id_within(const std::filesystem::path& real) const;

  std::vector<std::filesystem::path> folders_;
};

}  // namespace ludex::web
