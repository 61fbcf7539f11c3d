#include "base/json.h"
#include "match/automatic_steps.h"
#include "ui/terminal/display.h"

namespace ludex::terminal {
namespace {

class JsonDisplay final : public Display {
 public:
  JsonDisplay(const table::Table& table, bool other_rules, std::ostream& out)
      : table_(table), game_(table.game()), other_rules_(other_rules), out_(out), view_(table) {}

  std::string label(Move move) override { return view_.painter().present_words(move); }

  void introduce() override {
    Json players = Json::object();
    for (const Role role : game_.traits().players())
      players[game_.role_name(role)] = table_.player_name(role);
    print({{"event", "start"},
           {"players", players},
           {"step", number(table_.step())},
           {"seed", table_.plan().seed},
           {"name", view_.caption().name},
           {"description", view_.caption().description}});
  }

  void show_steps(Viewer viewer, std::size_t first, bool /*briefly*/) override {
    for (std::size_t step = first; step < table_.step(); ++step) {
      if (is_automatic(table_.history(), step)) continue;
      Json line = event_for("step", viewer, step);
      line["moves"] = Json::object();
      for (Role role = 0; role < game_.role_count(); ++role) {
        const Move move = table_.history().moves[step][role];
        if (move != no_move && (!is_secret(viewer) || role == viewer))
          line["moves"][game_.role_name(role)] = text(move);
      }
      if (is_secret(viewer)) line["sees"] = texts(percepts_around(table_.history(), step, *viewer));
      line["log"] = log_of(viewer, step);
      print(line);
    }
  }

  void show_position(Viewer viewer) override {
    Json line = event_for("position", viewer, table_.step());
    if (is_secret(viewer)) {
      line["setup"] = texts(table_.own_setup(*viewer));
    } else {
      line["state"] = texts(table_.state().facts());
    }
    const std::span<const Move> moves = viewer ? table_.legal_moves(*viewer) : std::span<const Move>();
    prompt_ = view_.scene(viewpoint_of(viewer, game_), moves).prompt;
    print(line);
  }

  void show_moves(const MoveMenu& /*menu*/, const MoveMenu::Entries& entries, bool briefly) override {
    if (!briefly) print({{"event", "moves"}, {"moves", numbered(entries)}});
  }

  void ask(Role role, const MoveMenu* menu) override {
    Json line = event_for("turn", role, table_.step());
    line["legal"] = numbered(menu != nullptr ? menu->all() : MoveMenu::Entries());
    line["prompt"] = prompt_;
    print(line);
  }

  void show_hint(const table::Thought& hint, const MoveMenu& /*menu*/) override {
    Json line = event_for("hint", hint.role, table_.step());
    line["move"] = text(hint.move);
    line["value"] = hint.report.value ? Json(*hint.report.value) : Json();
    line["solved"] = hint.report.solved;
    print(line);
  }

  void show_rules(Role /*role*/) override { say(view_.caption().description); }

  void show_result(Viewer viewer) override {
    Json line = {{"event", "over"}, {"step", number(table_.step())}};
    line["result"] = view_.result(viewpoint_of(viewer, game_));
    const StateInfo& end = table_.position();
    for (const Role role : game_.traits().players()) {
      line["goals"][game_.role_name(role)] = end.goals[role];
      if (!end.scores.empty() && end.scores[role]) line["scores"][game_.role_name(role)] = *end.scores[role];
    }
    print(line);
  }

  void show_saved(const std::filesystem::path& file) override {
    print({{"event", "saved"}, {"file", file.string()}});
  }

  void say(const std::string& message) override { print({{"event", "message"}, {"message", message}}); }

  void refuse(const std::string& reason, const MoveMenu* /*menu*/,
              const MoveMenu::Entries& suggestions) override {
    print({{"event", "error"}, {"message", reason}, {"nearest", numbered(suggestions)}});
  }

 private:
  [[nodiscard]] std::size_t number(std::size_t step) const { return number_of(table_.history(), step); }

  [[nodiscard]] bool is_secret(Viewer viewer) const { return viewer && game_.traits().hidden_information; }
  [[nodiscard]] std::string text(Term term) const { return game_.terms().text(term); }

  [[nodiscard]] Json texts(std::span<const Term> terms) const {
    std::vector<std::string> found;
    for (const Term term : terms) found.push_back(text(term));
    std::ranges::sort(found);
    return found;
  }

  [[nodiscard]] Json numbered(const MoveMenu::Entries& entries) {
    Json list = Json::array();
    for (const MoveMenu::Entry* entry : entries)
      list.push_back({{"number", entry->number}, {"move", text(entry->move)}, {"label", label(entry->move)}});
    return list;
  }

  // Of a chosen step, and the automatic ones that belong to it.
  Json log_of(Viewer viewer, std::size_t step) {
    const std::size_t first = number(step) == 0 ? 0 : step;
    const std::size_t last = state_numbered(table_.history(), number(step) + 1);
    Json lines = Json::array();
    for (const view::LogEntry& entry : view_.log(viewpoint_of(viewer, game_), first, last, false))
      lines.push_back(view::phrase_for(entry, game_));
    return lines;
  }

  [[nodiscard]] Json event_for(const char* name, Viewer viewer, std::size_t step) const {
    return {
        {"event", name}, {"role", viewer ? Json(game_.role_name(*viewer)) : Json()}, {"step", number(step)}};
  }

  void print(Json line) {
    if (other_rules_) line["other_rules"] = true;
    print_json(line, out_);
    out_.flush();
  }

  const table::Table& table_;
  const Game& game_;
  bool other_rules_;
  std::ostream& out_;
  view::TableView view_;
  std::string prompt_;  // of the position that was last shown
};

}  // namespace

std::unique_ptr<Display> json_display(const table::Table& table, bool other_rules, std::ostream& out) {
  return std::make_unique<JsonDisplay>(table, other_rules, out);
}

}  // namespace ludex::terminal
