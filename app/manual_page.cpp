#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/command.h"
#include "app/usage.h"
#include "base/build.h"

namespace ludex::app {
namespace {

std::string in_roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '`': escaped += "\\(ga"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

std::string synopsis(const CommandUsage& command) {
  std::string line = "ludex " + command.name;
  for (const ArgumentUsage& argument : command.arguments) {
    if (argument.is_option()) continue;
    const std::string word = argument.name + (argument.repeats ? "..." : "");
    line += argument.required ? " " + word : " [" + word + "]";
  }
  return line;
}

std::string section_for(const CommandUsage& command) {
  std::string text = fmt::format(".SS \"{}\"\n{}.\n", in_roff(synopsis(command)), in_roff(command.summary));
  for (const ArgumentUsage& argument : command.arguments) {
    if (argument.name == "--json") continue;
    const std::string value =
        argument.choices.empty() ? argument.form : fmt::to_string(fmt::join(argument.choices, "|"));
    const bool shows_value = !value.empty() && value != argument.name;
    text += fmt::format(".TP\n\\fB{}\\fR{}\n{}.\n", in_roff(argument.name),
                        shows_value ? " \\fI" + in_roff(value) + "\\fR" : "", in_roff(argument.help));
  }
  return text + fmt::format(".PP\nExample: \\fB{}\\fR\n", in_roff(command.example));
}

}  // namespace

std::string manual_page(const Usage& usage) {
  std::string page = fmt::format(R"(.TH LUDEX 1 "" "ludex {}" "User Commands"
.nh
.ad l
.SH NAME
ludex \- play any game from its rules
.SH SYNOPSIS
.B ludex
.I COMMAND
.RI [ ARGUMENT ...]
.SH DESCRIPTION
Ludex compiles a rule file, in its own language or in standard GDL, and plays the game by generic search.
.PP
.I GAME
is a path or the name of a bundled ruleset. An
.I AGENT
is a name, with options as in
.BR mcts:c=0.5,mast=1 .
A time
.I T
is like 100ms, 2s or 5min. Every command takes
.B \-\-help
and
.BR \-\-json .
.SH COMMANDS
)",
                                 program_version());
  for (const CommandUsage& command : usage) page += section_for(command);
  return page + R"(.SH EXIT STATUS
0 when done, 1 if the input is at fault, 2 for wrong usage, and 3 for a fault in Ludex itself.
.SH FILES
These are under the prefix at which Ludex is installed.
.TP
.I share/ludex/rulesets
The bundled games, and the standard library in
.IR library .
.TP
.I share/doc/ludex
The whole manual. Start with
.IR README.md .
)";
}

}  // namespace ludex::app
