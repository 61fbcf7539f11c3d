#pragma once

#include <optional>
#include <string>

#include "ui/web/project/folders.h"
#include "ui/web/store.h"

// All that the page writes into the folders. These throw Refusal for a place that is not theirs to write, and
// InputError if the writing fails.
namespace ludex::web {

// Why a file was left as it is.
struct SaveConflict {
  std::string question;
  std::string version;  // of the file, to be given with the answer yes
};

// Replaces the file only if it still holds the draft's original, or is the version that the person agreed to
// lose. It keeps the file's line ends and byte-order mark.
std::optional<SaveConflict> save_draft(const Folders& folders, const std::string& id, const RuleDraft& draft,
                                       const std::string& agreed_version);

// It never replaces a file. Missing folders on the way to it are made.
void create_rule_file(const Folders& folders, const std::string& id, const std::string& text);

// Copies a network to where `auto` looks for that game's own. It replaces only the version agreed to.
std::optional<SaveConflict> put_network_beside(const Folders& folders, const std::string& game,
                                               const std::filesystem::path& network,
                                               const std::string& agreed_version);

// Just as they are. Empty if there is no such file.
std::string bytes_in(const std::filesystem::path& file);

}  // namespace ludex::web
