#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "authoring/lsp/analysis/rule_file.h"
#include "gdl/load.h"

namespace ludex::lsp {

using RuleFilePtr = std::shared_ptr<const RuleFile>;

// A file and all that it includes, itself first.
using GameFiles = std::vector<RuleFilePtr>;

// The rule files as an editor has them: its own text for those that are open, and the disk's for the rest.
class EditorFiles {
 public:
  // The options say where the library is, and which other files may be read.
  explicit EditorFiles(gdl::LoadOptions options) : options_(std::move(options)) {}

  void set_text(const std::filesystem::path& path, std::string text);
  void close(const std::filesystem::path& path);

  // The same object, for as long as the text is the same. Throws InputError.
  RuleFilePtr file(const std::filesystem::path& path);
  [[nodiscard]] std::filesystem::path path_of(const IncludeLine& include, const RuleFile& from) const;
  // It passes over what cannot be read.
  GameFiles with_includes(const RuleFilePtr& file);
  // The files that include this one, directly or not. They are sought among those that are open, and those
  // in its folder and the two above.
  std::vector<RuleFilePtr> includers_of(const RuleFile& file);
  // Its own, unless it is only a part of a game that can be found.
  GameFiles game_of(const RuleFilePtr& file);

  // What the front end makes of a game. The result must not outlive this object.
  [[nodiscard]] gdl::Checked check(const RuleFile& game) const;
  [[nodiscard]] bool is_in_library(const RuleFile& file) const;
  // What could follow `include`: the libraries, or else the files and folders in a folder.
  [[nodiscard]] std::vector<std::string> library_names() const;
  [[nodiscard]] std::vector<std::string> names_in(const std::filesystem::path& folder) const;

 private:
  struct OpenText {
    std::filesystem::path path;
    std::string text;
  };
  struct KnownFile {
    std::string text;
    RuleFilePtr file;
  };

  [[nodiscard]] gdl::Source read(const std::filesystem::path& path) const;
  [[nodiscard]] gdl::LoadOptions with_open_texts() const;
  [[nodiscard]] std::vector<std::filesystem::path> neighbours_of(const RuleFile& file) const;
  [[nodiscard]] bool may_browse() const { return options_.may_include_files && !options_.vet_include; }

  gdl::LoadOptions options_;
  std::map<std::filesystem::path, OpenText> open_;  // by identity
  std::map<std::filesystem::path, KnownFile> known_;
};

// Whether the files say who plays and when the game ends.
bool is_whole_game(const GameFiles& files);

}  // namespace ludex::lsp
