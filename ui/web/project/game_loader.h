#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "gdl/load.h"
#include "interpreter/compile.h"
#include "match/record_header.h"
#include "ui/scene/scene.h"
#include "ui/web/project/folders.h"
#include "ui/web/store.h"

namespace ludex::web {

// Rules as the page holds them, edited or not.
struct EditedRules {
  std::string file;  // an id in the folders, or empty for a file that was opened in the page
  std::string name;  // of such a file
  std::string text;
  std::map<std::string, std::string> parameters = {};
  std::optional<gdl::Source> state = {};          // to start from, as a saved match records it
  std::map<std::string, std::string> edits = {};  // the texts of included files, by id
};

// A file that a game includes, directly or not.
struct ProjectPart {
  std::string id;
  std::string name;  // see part_name
  std::filesystem::path path;
  std::string text;  // with its edits
  bool is_library = false;
  bool is_missing = false;  // but the page could make it
};

// Those that a request holds.
EditedRules rules_in(const nlohmann::json& asked);

// Checks and compiles the page's rules, which may include files only from the folders. An included file is
// read with the request's edits, or else with those in the store. Threads may share it.
class GameLoader {
 public:
  GameLoader(const Folders& folders, const WorkStore& store, CompileOptions options)
      : folders_(folders), store_(store), options_(std::move(options)) {}

  [[nodiscard]] gdl::Source source_of(const EditedRules& rules) const;
  [[nodiscard]] gdl::LoadOptions options_for(const EditedRules& rules) const;
  // In the order in which they are met. It passes over what may not be read.
  [[nodiscard]] std::vector<ProjectPart> parts_of(const EditedRules& rules) const;
  // The main file and then its own parts, fit to be copied to another folder: each `include` is rewritten as
  // the direct relative path, so that it needs no link and no other folder. Throws InputError if two files
  // would then have one path.
  [[nodiscard]] std::vector<ProjectPart> files_to_copy(const EditedRules& rules) const;

  // Throws UsageError for a parameter that the rules don't have.
  [[nodiscard]] gdl::Checked check(const EditedRules& rules) const;
  // The same, but it throws SourceError if they have errors.
  [[nodiscard]] std::shared_ptr<gdl::Program> load(const EditedRules& rules) const;
  // The latest few games are kept, so that a restart does not wait. Throws SourceError and Cancelled.
  std::shared_ptr<const Game> compile(const EditedRules& rules, const std::stop_token& stop);
  // A scene from the middle of a random match, by which to know a file. It does not wait for a circuit.
  [[nodiscard]] std::pair<std::shared_ptr<const Game>, scene::Scene> thumbnail(
      const std::string& file, const std::stop_token& stop) const;
  // The fewest parameters to set for the game that a saved match was played in. Throws SourceError.
  [[nodiscard]] std::map<std::string, std::string> parameters_for(EditedRules rules,
                                                                  const RecordHeader& saved) const;
  // The same game as one file: each included file takes the place of its `include`. The library stays
  // included, and so does a file that cannot be read.
  [[nodiscard]] std::string whole_text(const EditedRules& rules) const;

 private:
  struct CachedGame {
    std::string name;
    std::string text;  // with the files that it includes
    std::map<std::string, std::string> parameters;
    std::shared_ptr<const Game> game;
  };

  // Nothing if the rules may not include it, or it cannot be read.
  [[nodiscard]] std::optional<ProjectPart> read_part(const std::filesystem::path& path, bool is_library,
                                                     const gdl::LoadOptions& options) const;

  const Folders& folders_;
  const WorkStore& store_;
  CompileOptions options_;
  std::mutex caching_;
  std::deque<CachedGame> cache_;
};

// Where each `param` sentence is, by its name.
std::map<std::string, gdl::Span> parameter_sentences(const gdl::Source& source);
// The names of the lists in the rules' pool.
std::vector<std::string> pool_lists(const std::shared_ptr<const gdl::Program>& program);
// By this the page tells whether the rules of a match or a job are still those in the editor.
std::string version_of(const std::string& whole_text);

}  // namespace ludex::web
