#pragma once

#include <string>
#include <vector>

// The command line described as data, and the documents that are made from it.
namespace ludex::app {

struct ArgumentUsage {
  std::string name;  // with its dashes, if it is an option
  std::string form;  // what stands for its value, such as FILE; empty for a flag
  std::string help;
  std::vector<std::string> choices = {};  // values to offer
  bool required = false;
  bool repeats = false;

  [[nodiscard]] bool is_option() const { return name.starts_with('-'); }
  [[nodiscard]] bool may_be_a_path() const {
    return form == "GAME" || form == "MOVES" || form == "FOLDER" || form.starts_with("FILE") ||
           form.starts_with("SPEC");
  }
};

struct CommandUsage {
  std::string name;
  std::string summary;
  std::string example;  // the whole command
  std::vector<ArgumentUsage> arguments = {};
};

using Usage = std::vector<CommandUsage>;

// Of every subcommand, in the order of the help.
Usage usage_of_commands();

std::string manual_page(const Usage& usage);
std::string bash_completion(const Usage& usage);
std::string zsh_completion(const Usage& usage);
std::string fish_completion(const Usage& usage);

}  // namespace ludex::app
