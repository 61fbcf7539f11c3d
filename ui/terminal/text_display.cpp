#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

#include "gdl/program.h"
#include "match/automatic_steps.h"
#include "match/seats.h"
#include "ui/terminal/display.h"
#include "ui/terminal/drawing/scene_text.h"

namespace ludex::terminal {
namespace {

class TextDisplay final : public Display {
 public:
  TextDisplay(const table::Table& table, const Style& style, std::ostream& out)
      : table_(table), game_(table.game()), style_(style), out_(out), view_(table) {
    for (Role role = 0; role < game_.role_count(); ++role) roles_.push_back(game_.role_name(role));
  }

  std::string label(Move move) override { return view_.painter().present_words(move); }

  void introduce() override {
    const scene::Caption game = view_.caption();
    out_ << style_.paragraphs(game.name, "bold");
    if (number_of(table_.history(), table_.step()) == 0 && !table_.people().empty())
      out_ << style_.paragraphs(game.description);
    std::vector<std::string> seats;
    for (const Role role : game_.traits().players())
      seats.push_back(style_.ink(roles_[role] + ": " + table_.player_name(role)));
    seats.push_back(fmt::format("seed {}", table_.plan().seed));
    out_ << style_.flow("", seats);
    if (!table_.people().empty()) say("Type a move or its number, or: hint, undo, rules, save, quit, help.");
  }

  void show_steps(Viewer viewer, std::size_t first, bool briefly) override {
    constexpr std::size_t most_phrases = 16;
    // Where percepts are events, as in plain GDL-II, the same one twice is still news.
    const bool only_news = briefly && game_.traits().program->infix;
    const std::vector<view::LogEntry> log =
        view_.log(viewpoint_of(viewer, game_), first, table_.step(), only_news);
    if (briefly) {
      if (log.size() > most_phrases) say("(log shows what came before)");
      return show_entries("", std::span(log).last(std::min(log.size(), most_phrases)), viewer);
    }
    for (auto from = log.begin(); from != log.end();) {
      const auto to = std::ranges::upper_bound(from, log.end(), from->step, {}, &view::LogEntry::step);
      show_entries(fmt::format("{:4}. ", from->step), {from, to}, viewer);
      from = to;
    }
  }

  void show_position(Viewer viewer) override {
    const scene::Scene scene = scene_for(viewer);
    std::string text = draw_scene(scene, roles_, legend_, style_);
    text.erase(text.find_last_not_of('\n') + 1);
    out_ << '\n' << text << (text.empty() ? "" : "\n\n") << style_.paragraphs(scene.prompt) << std::flush;
  }

  void show_rules(Role role) override {
    const scene::Scene scene = scene_for(role);
    std::string text = style_.paragraphs(view_.caption().description);
    const auto describe = [&](const std::string& name, const std::string& description) {
      if (!description.empty()) text += style_.paragraphs(name + ": " + description);
    };
    describe(scene.phase.name.empty() ? "Now" : scene.phase.name, scene.phase.description);
    for (const scene::SceneMove& move : scene.moves) describe(move.label, move.description);
    out_ << (text.empty() ? "The rule file does not say how to play.\n" : text);
  }

  void show_moves(const MoveMenu& menu, const MoveMenu::Entries& entries, bool briefly) override {
    constexpr std::size_t most_items = 40;
    std::vector<std::string> items = menu.list(entries, briefly ? most_items : entries.size());
    if (briefly && items.size() > most_items) items.resize(most_items);
    for (std::string& item : items) item = style_.ink(item);
    out_ << style_.columns(items);
    if (items.size() == entries.size()) return;
    out_ << style_.ink(fmt::format("{} moves. Type the start of one to list those, or `moves` for all.",
                                   entries.size()),
                       "faint")
         << '\n';
  }

  void ask(Role role, const MoveMenu* menu) override {
    out_ << style_.ink(menu != nullptr ? roles_[role] + ">" : "save, undo or quit>", "bold") << ' '
         << std::flush;
  }

  void show_hint(const table::Thought& hint, const MoveMenu& menu) override {
    const MoveMenu::Entry& entry = menu.entry_for(hint.move);
    std::string text = "Hint: " + menu.list({&entry}, 1).front();
    if (hint.report.value)
      text += fmt::format(", for {} goal of {:.0f}", hint.report.solved ? "a proved" : "an expected",
                          *hint.report.value);
    say(text + ".");
  }

  void show_result(Viewer viewer) override {
    out_ << style_.paragraphs(view_.result(viewpoint_of(viewer, game_)));
    const StateInfo& end = table_.position();
    const std::vector<Role> players = game_.traits().players();
    std::vector<int> goals;
    std::vector<std::string> parts;
    for (const Role role : players) {
      goals.push_back(end.goals[role]);
      parts.push_back(fmt::format("{} {}", roles_[role], end.goals[role]));
      if (!end.scores.empty() && end.scores[role])
        parts.back() += fmt::format(" (score {})", *end.scores[role]);
    }
    std::string verdict = players.size() > 1 ? ": it is a draw" : "";
    for (std::size_t seat = 0; seat < players.size(); ++seat) {
      if (result_of(goals, seat) == Result::win) verdict = ": " + roles_[players[seat]] + " wins";
    }
    out_ << style_.ink(fmt::format("The game is over{}. Goals: {}.", verdict, fmt::join(parts, ", ")), "bold")
         << '\n';
  }

  void show_saved(const std::filesystem::path& file) override {
    say(table_.over()
            ? fmt::format("Saved in {}.", file.string())
            : fmt::format("Saved. To go on, give the same command with --resume {}", file.string()));
  }

  void say(const std::string& message) override {
    for (std::size_t start = 0; start <= message.size();) {
      const std::size_t end = std::min(message.find('\n', start), message.size());
      out_ << style_.ink(std::string_view(message).substr(start, end - start)) << '\n';
      start = end + 1;
    }
  }

  void refuse(const std::string& reason, const MoveMenu* menu,
              const MoveMenu::Entries& suggestions) override {
    say(reason);
    if (!suggestions.empty()) show_moves(*menu, suggestions, true);
  }

 private:
  scene::Scene scene_for(Viewer viewer) {
    return view_.scene(viewpoint_of(viewer, game_),
                       viewer ? table_.legal_moves(*viewer) : std::span<const Move>());
  }

  void show_entries(const std::string& heading, std::span<const view::LogEntry> entries, Viewer viewer) {
    std::vector<std::string> phrases;
    for (const view::LogEntry& entry : entries) {
      const bool is_followed = !entry.is_sentence && &entry != &entries.back();
      phrases.push_back(style_.ink(phrase_for(entry, viewer)) + (is_followed ? ";" : ""));
    }
    out_ << style_.flow(heading, phrases, " ");
  }

  [[nodiscard]] std::string phrase_for(const view::LogEntry& entry, Viewer viewer) const {
    std::string phrase = view::phrase_for(entry, game_);
    // Only onlookers are told, since it would help a player.
    if (viewer || !entry.role) return phrase;
    for (const table::Thought& thought : table_.thoughts(state_numbered(table_.history(), entry.step - 1))) {
      if (thought.role == entry.role && thought.report.value)
        phrase += fmt::format(" (expects {:.0f})", *thought.report.value);
    }
    return phrase;
  }

  const table::Table& table_;
  const Game& game_;
  Style style_;
  std::ostream& out_;
  view::TableView view_;
  Legend legend_;
  std::vector<std::string> roles_;
};

}  // namespace

std::unique_ptr<Display> text_display(const table::Table& table, const Style& style, std::ostream& out) {
  return std::make_unique<TextDisplay>(table, style, out);
}

}  // namespace ludex::terminal
