#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/usage.h"

namespace ludex::app {
namespace {

// With a backslash before each of `special`.
std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) result += '\\';
    result += letter;
  }
  return result;
}

// For bash, zsh and fish alike.
std::string quoted_word(std::string_view text) {
  std::string result = "'";
  for (const char letter : text) result += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return result + "'";
}

std::string choices_of(const ArgumentUsage& argument) {
  return fmt::to_string(fmt::join(argument.choices, " "));
}

std::string bash_case(const CommandUsage& command) {
  std::string options = "--help";
  std::string with_values;
  std::string offers;
  std::size_t place = 0;
  for (const ArgumentUsage& argument : command.arguments) {
    if (argument.is_option()) options += " " + argument.name;
    if (argument.form.empty()) continue;
    if (argument.is_option()) with_values += argument.name + " ";
    const std::string pattern = argument.is_option() ? argument.name
                                : argument.repeats   ? "[0-9]*"
                                                     : std::to_string(place++);
    if (argument.choices.empty() && !argument.may_be_a_path() && argument.is_option()) continue;
    offers += fmt::format("        {}) offers={}{} ;;\n", pattern, quoted_word(choices_of(argument)),
                          argument.may_be_a_path() ? " paths=1" : "");
  }
  return fmt::format(
      "    {})\n      options='{}'\n      _ludex_find_place ' {}'\n      case $place in\n{}      esac ;;\n",
      command.name, options, with_values, offers);
}

// The space before a function keeps _arguments from passing it options.
std::string zsh_action(const ArgumentUsage& argument) {
  if (argument.choices.empty()) return argument.may_be_a_path() ? "_files" : " ";
  return argument.may_be_a_path()
             ? fmt::format(" _alternative \"names\\:name\\:({})\" \"files\\:file\\:_files\"",
                           choices_of(argument))
             : "(" + choices_of(argument) + ")";
}

std::string zsh_specification(const ArgumentUsage& argument) {
  const std::string value = fmt::format(":{}:{}", argument.form, zsh_action(argument));
  if (!argument.is_option()) return (argument.repeats ? "*" : "") + value;
  return fmt::format("{}{}[{}]{}", argument.repeats ? "*" : "", argument.name, escaped(argument.help, "[]\\"),
                     argument.form.empty() ? "" : value);
}

}  // namespace

std::string bash_completion(const Usage& usage) {
  std::string names;
  std::string cases;
  for (const CommandUsage& command : usage) {
    names += command.name + " ";
    cases += bash_case(command);
  }
  return fmt::format(
      R"(# Sets `place` to the option whose value is being typed, or else to the number of the argument.
# $1 lists the options that take a value. Bash makes words of the = and : within an argument.
_ludex_find_place() {{
  local index word option='' count=0
  for ((index = 2; index < COMP_CWORD; index++)); do
    word=${{COMP_WORDS[index]}}
    if [[ $word == [=:] ]]; then
      [[ $option ]] || ((index++))
    elif [[ $option ]]; then
      option=''
    elif [[ $1 == *" $word "* ]]; then
      option=$word
    elif [[ $word != -* ]]; then
      count=$((count + 1))
    fi
  done
  place=${{option:-$count}}
  ((index == COMP_CWORD)) || place=within
}}

_ludex() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} place='' options='' offers='' paths=''
  case ${{COMP_WORDS[1]}} in
{}  esac
  [[ $current != -* ]] || offers=$options paths=''
  ((COMP_CWORD > 1)) || offers='{}--help --version' paths=''
  mapfile -t COMPREPLY < <(compgen -W "$offers" ${{paths:+-f}} -- "$current")
  [[ ! $paths ]] || compopt -o filenames 2>/dev/null
  return 0
}}

complete -F _ludex ludex
)",
      cases, names);
}

std::string zsh_completion(const Usage& usage) {
  std::string names;
  std::string cases;
  for (const CommandUsage& command : usage) {
    names += "    " + quoted_word(command.name + ":" + command.summary) + "\n";
    cases += fmt::format("  {})\n    _arguments '--help[Show the help]'", command.name);
    for (const ArgumentUsage& argument : command.arguments)
      cases += " \\\n      " + quoted_word(zsh_specification(argument));
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef ludex

if ((CURRENT == 2)); then
  local -a subcommands=(
{}  )
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

std::string fish_completion(const Usage& usage) {
  std::string script = "complete -c ludex -f\ncomplete -c ludex -l help -d 'Show the help'\n";
  for (const CommandUsage& command : usage) {
    script += fmt::format("complete -c ludex -n __fish_use_subcommand -a {} -d {}\n", command.name,
                          quoted_word(command.summary));
    for (const ArgumentUsage& argument : command.arguments) {
      script += fmt::format("complete -c ludex -n '__fish_seen_subcommand_from {}'", command.name);
      if (argument.is_option())
        script += " -l " + argument.name.substr(2) + (argument.form.empty() ? "" : " -r");
      script += argument.may_be_a_path() ? " -F" : " -f";
      if (!argument.choices.empty()) script += " -a " + quoted_word(choices_of(argument));
      script += " -d " + quoted_word(argument.is_option() ? argument.help : argument.name) + "\n";
    }
  }
  return script;
}

}  // namespace ludex::app
