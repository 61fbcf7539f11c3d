#include "ui/terminal/session.h"

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "base/spelling.h"
#include "match/automatic_steps.h"
#include "ui/terminal/interrupts.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::terminal {
namespace {

constexpr std::string_view wipe_screen = "\x1B[H\x1B[2J\x1B[3J";
constexpr std::string_view help_text =
    R"(A move is its number, or its text in any case: mark(1, 2), (mark 1 2), mark 1 2 or just 1 2.
  hint           what Ludex would play, knowing only what you know
  undo           take back your last move, and all that followed
  moves [WORDS]  every legal move, or those that hold the words
  why [MOVE]     why a move is legal or not; by default the one that you last tried
  board          draw the position again
  rules          how to play
  log            every step so far, as you saw it
  save [FILE]    save the match
  quit           leave; an unfinished match is saved, as it is by Ctrl-C and Ctrl-D
If a move has the name of a command, write the command as :undo.)";

std::string trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r";
  const std::size_t first = std::min(text.find_first_not_of(blanks), text.size());
  return std::string(text.substr(first, text.find_last_not_of(blanks) + 1 - first));
}

// The command that a word or its initial stands for; empty if none.
std::string command_named(const std::string& word) {
  if (word == "?") return "help";
  if (word == "exit") return "quit";
  for (const char* name : {"hint", "undo", "moves", "board", "log", "rules", "save", "why", "quit", "help"}) {
    if (word == name || word == std::string_view(name, 1)) return name;
  }
  return "";
}

class TerminalSession {
 public:
  TerminalSession(table::Table& table, Display& display, Saver& saver, const SessionOptions& options,
                  Console& console)
      : table_(table),
        display_(display),
        saver_(saver),
        options_(options),
        console_(console),
        people_(table.people()),
        at_a_screen_(console.in_is_terminal && console.out_is_terminal && !options.is_json),
        saved_(table.save()) {}

  void run() {
    if (options_.save_file) saver_.save_as(*options_.save_file, saved_);
    display_.introduce();
    try {
      while (play_until_a_person_must()) {
        if (table_.over()) show_the_end();
        if (people_.empty()) break;
        take_turn(table_.over() ? *viewer_ : table_.people_to_move().front());
      }
    } catch (...) {
      save_on_leaving();
      throw;
    }
    save_on_leaving();
  }

 private:
  [[nodiscard]] bool is_leaving() const { return quit_ || Interrupts::came() || !console_.out; }
  [[nodiscard]] bool is_hidden() const { return table_.game().traits().hidden_information; }

  bool play_until_a_person_must() {
    // A move that was typed just before leaving stays submitted, and is saved so.
    while (!is_leaving() && !table_.over()) {
      const std::vector<Role> agents = table_.agents_to_move();
      if (people_.empty() && !agents.empty()) show(std::nullopt);
      for (const Role role : agents) {
        const ProgressBar bar(console_, "thinking");
        table::Thought thought = table_.think(role, interrupts_.token());
        if (is_leaving()) return false;
        table_.submit(std::move(thought));
      }
      if (!table_.people_to_move().empty()) break;
      try {
        table_.advance();
      } catch (const RuleFault& fault) {
        throw RuleFault(
            fmt::format("step {}: {}", number_of(table_.history(), table_.step()) + 1, fault.what()));
      }
      if (!agents.empty() && people_.empty()) keep_file_up_to_date();
    }
    keep_file_up_to_date();
    return !is_leaving();
  }

  void show(Viewer viewer) {
    std::size_t& told = told_[is_hidden() ? viewer : std::nullopt];
    display_.show_steps(viewer, told, true);
    told = table_.step();
    display_.show_position(viewer);
  }

  // Where people share a screen, one must not read what another saw or chose.
  void hand_over_to(Role role) {
    const Viewer last = std::exchange(viewer_, role);
    if (!at_a_screen_ || people_.size() < 2 || last == role) return;
    if (last && (is_hidden() || table_.chosen(*last))) console_.out << wipe_screen;
    if (!is_hidden()) return;
    display_.say(fmt::format("Only {} should look now. Press Enter.", table_.game().role_name(role)));
    read_line();
  }

  void show_the_end() {
    if (people_.empty()) show(std::nullopt);
    for (const Role role : people_) {
      if (is_hidden() && role != people_.front() && at_a_screen_) pause();
      hand_over_to(role);
      if (is_leaving()) break;
      show(role);
      if (!is_hidden()) break;
    }
    display_.show_result(viewer_);
  }

  void pause() {
    display_.say("The game is over. Press Enter.");
    read_line();
  }

  std::string read_line() {
    console_.out.flush();
    std::string line;
    if (is_leaving()) return "";
    if (console_.in == nullptr || !std::getline(*console_.in, line) || Interrupts::came()) {
      quit_ = true;
      if (!options_.is_json) console_.out << '\n';
      return "";
    }
    line = trimmed(line.starts_with("\xEF\xBB\xBF") ? line.substr(3) : line);
    // A terminal has shown it already.
    if (!console_.in_is_terminal && !options_.is_json) display_.say(line);
    return line;
  }

  // Until the match changes, or the person leaves.
  void take_turn(Role role) {
    refused_.clear();
    std::optional<MoveMenu> menu;
    if (!table_.over()) {
      hand_over_to(role);
      if (is_leaving()) return;
      show(role);
      menu.emplace(table_.game(), table_.legal_moves(role), [&](Move move) { return display_.label(move); });
      display_.show_moves(*menu, menu->all(), true);
    }
    const MoveMenu* moves = menu ? &*menu : nullptr;
    while (!is_leaving()) {
      display_.ask(role, moves);
      const std::string line = read_line();
      try {
        if (!line.empty() && obey(line, role, moves)) return;
      } catch (const InputError& error) {
        display_.refuse(error.what(), moves, {});
      }
    }
  }

  // Returns whether the match changed.
  bool obey(const std::string& line, Role role, const MoveMenu* menu) {
    const MoveMenu::Entries named = menu != nullptr ? menu->named(line) : MoveMenu::Entries();
    if (named.size() == 1) {
      table_.submit(role, named.front()->move);
      return true;
    }
    const std::size_t start = line.starts_with(':') ? 1 : 0;
    const std::size_t space = std::min(line.find_first_of(" \t"), line.size());
    const std::string word = lower_case(line.substr(start, space - start));
    const std::string rest = trimmed(line.substr(space));
    const std::string command = command_named(word);
    // So that a mistyped move such as "s 9" or "log 3" is not taken for a command.
    const bool fits =
        rest.empty() || (word == command && (command == "save" || command == "moves" || command == "why"));
    if (!command.empty() && fits) return obey_command(command, rest, role, menu);
    suggest(line, named, menu);
    return false;
  }

  void suggest(const std::string& line, const MoveMenu::Entries& named, const MoveMenu* menu) {
    if (menu == nullptr) return display_.refuse("The game is over.", menu, {});
    if (!named.empty()) return display_.refuse("That could be any of these:", menu, named);
    if (const MoveMenu::Entries some = menu->holding(line); !some.empty())
      return display_.refuse("That is only part of a move:", menu, some);
    refused_ = line;
    const auto command =
        closest_name(line, {"hint", "undo", "moves", "board", "rules", "save", "quit", "help"});
    display_.refuse(fmt::format("That is not a legal move{}. The nearest are:",
                                command ? ", nor `" + *command + "`" : ""),
                    menu, menu->nearest(line));
  }

  bool obey_command(const std::string& command, const std::string& rest, Role role, const MoveMenu* menu) {
    if (command == "undo") return undo(role);
    if (command == "quit") {
      quit_ = true;
    } else if (command == "help") {
      display_.say(std::string(help_text));
    } else if (command == "save") {
      save(rest);
    } else if (command == "log") {
      display_.show_steps(role, 0, false);
    } else if (command == "rules") {
      display_.show_rules(role);
    } else if (command == "why") {
      explain(rest.empty() ? refused_ : rest, role);
    } else if (command == "board") {
      display_.show_position(role);
    } else if (menu == nullptr) {
      throw InputError("The game is over.");
    } else if (command == "moves") {
      const MoveMenu::Entries entries = menu->holding(rest);
      if (entries.empty()) throw InputError("No legal move holds those words.");
      display_.show_moves(*menu, entries, false);
    } else {
      const table::Thought hint = [&] {
        const ProgressBar bar(console_, "thinking");
        return table_.hint(role, interrupts_.token());
      }();
      if (is_leaving()) return false;
      view::check_is_advice(hint);
      display_.show_hint(hint, *menu);
    }
    return false;
  }

  void explain(const std::string& question, Role role) {
    if (question.empty()) throw InputError("Say which move, as in `why mark 1 2`.");
    if (!explainer_) explainer_.emplace(table_);
    const std::string text = view::as_text(explainer_->why(viewpoint_of(role, table_.game()), question, {}),
                                           *table_.game().traits().program);
    display_.say(text.substr(0, text.size() - 1));
  }

  // In a hidden game it goes back to the person's own move, since even the number of the others' is a secret.
  bool undo(Role role) {
    if (!table_.undo(is_hidden() ? Viewer(role) : std::nullopt))
      throw InputError("There is no move to take back.");
    for (auto& [viewer, told] : told_) told = std::min(told, table_.step());
    return true;
  }

  void save(std::string name) {
    const std::string text = table_.save();
    if (name.size() > 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
    if (const char* home = std::getenv("HOME"); home != nullptr && name.starts_with("~/"))
      name.replace(0, 1, home);
    if (name.empty() && options_.save_file) name = *options_.save_file;
    if (!name.empty()) saver_.save_as(name, text);
    display_.show_saved(name.empty() ? saver_.save(text) : std::filesystem::path(name));
    saved_ = text;
  }

  // A failure is told once, and play goes on, since leaving will find another place.
  void keep_file_up_to_date() {
    if (!options_.save_file) return;
    try {
      saver_.save_as(*options_.save_file, table_.save());
    } catch (const InputError& error) {
      display_.refuse(error.what(), nullptr, {});
      options_.save_file.reset();
      must_save_ = true;
    }
  }

  void save_on_leaving() {
    keep_file_up_to_date();
    if (options_.save_file) return display_.show_saved(*options_.save_file);
    const bool is_worth_it = !table_.over() && (people_.empty() || table_.can_undo());
    if (!must_save_ && (!is_worth_it || table_.save() == saved_)) return;
    try {
      save("");
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}; here is the match:\n{}", error.what(), table_.save()));
    }
  }

  table::Table& table_;
  Display& display_;
  Saver& saver_;
  SessionOptions options_;
  Console& console_;
  std::vector<Role> people_;
  bool at_a_screen_;
  Interrupts interrupts_;
  std::string saved_;                   // the match, when it was last in a file
  std::map<Viewer, std::size_t> told_;  // how many steps each has been shown
  Viewer viewer_;                       // who last had the screen
  std::string refused_;                 // the last line of this turn that was no legal move
  std::optional<view::TableView> explainer_;
  bool quit_ = false;
  bool must_save_ = false;
};

}  // namespace

void run_session(table::Table& table, Display& display, Saver& saver, const SessionOptions& options,
                 Console& console) {
  TerminalSession(table, display, saver, options, console).run();
}

}  // namespace ludex::terminal
