#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gdl/source.h"

namespace ludex::terminal {

// Decides where a match is saved, so that no other match is ever overwritten. Saving throws InputError.
class Saver {
 public:
  // New files are named after `game`. `resumed` is the file that the match came from, if any.
  Saver(const std::string& game, const gdl::Source* resumed);

  // To a new file, or one that this match came from or was saved in.
  void save_as(const std::filesystem::path& path, const std::string& text);
  // To the latest file if the text only adds to it, and otherwise to a new one: in the present folder, or
  // failing that among the temporary files.
  std::filesystem::path save(const std::string& text);

 private:
  std::filesystem::path save_new_in(const std::filesystem::path& folder, const std::string& text);
  void note(const std::filesystem::path& path);

  std::string stem_;
  std::vector<std::filesystem::path> own_files_;  // the latest last
};

}  // namespace ludex::terminal
