#pragma once

#include <filesystem>
#include <memory>

#include "ui/table/table.h"
#include "ui/terminal/move_menu.h"
#include "ui/terminal/text.h"
#include "ui/view/table_view.h"

namespace ludex::terminal {

// The role whose knowledge is shown. With none, no person plays and everything is shown.
using Viewer = std::optional<Role>;

inline view::Viewpoint viewpoint_of(Viewer viewer, const Game& game) {
  return {viewer, !viewer || !game.traits().hidden_information};
}

// Tells people, or a program, what happens at a table.
class Display {
 public:
  Display() = default;
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  virtual ~Display() = default;

  // In the position that was last shown.
  [[nodiscard]] virtual std::string label(Move /*move*/) { return ""; }

  virtual void introduce() = 0;
  // From that step to the present. If `briefly`, it may leave out the earlier part of a long run.
  virtual void show_steps(Viewer viewer, std::size_t first, bool briefly) = 0;
  virtual void show_position(Viewer viewer) = 0;
  // If `briefly`, it may fold a long list.
  virtual void show_moves(const MoveMenu& menu, const MoveMenu::Entries& entries, bool briefly) = 0;
  // The menu is null once the game is over.
  virtual void ask(Role role, const MoveMenu* menu) = 0;
  virtual void show_hint(const table::Thought& hint, const MoveMenu& menu) = 0;
  // How to play, and what the phase and the moves are for.
  virtual void show_rules(Role role) = 0;
  virtual void show_result(Viewer viewer) = 0;
  virtual void show_saved(const std::filesystem::path& file) = 0;
  virtual void say(const std::string& message) = 0;
  virtual void refuse(const std::string& reason, const MoveMenu* menu,
                      const MoveMenu::Entries& suggestions) = 0;
};

// The table must outlive them. `other_rules` says that its match was saved under other rules.
std::unique_ptr<Display> text_display(const table::Table& table, const Style& style, std::ostream& out);
std::unique_ptr<Display> json_display(const table::Table& table, bool other_rules, std::ostream& out);

}  // namespace ludex::terminal
