#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "gdl/load.h"
#include "interpreter/compile.h"
#include "ui/scene/scene.h"
#include "ui/web/folders.h"

namespace ludex::web {

// Rules as the page holds them, edited or not.
struct EditedRules {
  std::string file;  // an id in the folders, or empty for a file that was opened in the page
  std::string name;  // of such a file
  std::string text;
  std::map<std::string, std::string> parameters;
};

// Checks and compiles drafts, which may include files only from the folders. Threads may share it.
class Workshop {
 public:
  Workshop(const Folders& folders, CompileOptions options)
      : folders_(folders), options_(std::move(options)) {}

  // Throws UsageError for a parameter that the rules don't have.
  [[nodiscard]] gdl::Checked check(const EditedRules& draft) const;
  // The latest few games are kept, so that a restart does not wait. Throws SourceError and Cancelled.
  std::shared_ptr<const Game> compile(const EditedRules& draft, const std::stop_token& stop);
  // A scene from the middle of a random match, by which to know a file. It does not wait for a circuit.
  [[nodiscard]] std::pair<std::shared_ptr<const Game>, scene::Scene> glimpse(
      const std::string& file, const std::stop_token& stop) const;

 private:
  struct Kept {
    std::string text;  // with the files that it includes
    std::map<std::string, std::string> parameters;
    std::shared_ptr<const Game> game;
  };

  const Folders& folders_;
  CompileOptions options_;
  std::mutex keeping_;
  std::deque<Kept> kept_;
};

// The names of the lists in the rules' pool.
std::vector<std::string> pool_lists(const std::shared_ptr<const gdl::Program>& program);
// The first sentence of the comment at the top of a rule file, if it has one.
std::string summary_of(const std::filesystem::path& file);

}  // namespace ludex::web
