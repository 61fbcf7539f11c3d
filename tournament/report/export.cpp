#include "tournament/report/export.h"

#include <fmt/format.h>

#include "base/option_type.h"
#include "match/seats.h"
#include "tournament/move_log.h"
#include "tournament/report/tables.h"
#include "tournament/report/topics/budgets.h"
#include "tournament/report/topics/provenance.h"
#include "tournament/report/topics/ranking.h"
#include "tournament/run/play.h"

namespace ludex::report {
namespace {

using tournament::MatchResult;
using tournament::MoveOrigin;

// Rows for all games together have no game.
template <ReportTable (*table_of)(const Report&, const Section&)>
ReportTable by_game(const Report& report) {
  ReportTable all;
  for (const Section& section : sections_of(report)) {
    ReportTable table = table_of(report, section);
    all.columns = std::move(table.columns);
    for (std::vector<Cell>& row : table.rows) {
      row.insert(row.begin(), section.game ? Cell(section.title) : Cell());
      all.rows.push_back(std::move(row));
    }
  }
  all.columns.insert(all.columns.begin(), Column::text("game", ""));
  return all;
}

template <ReportTable (Ranking::*table_of)() const>
ReportTable of_ranking(const Report& report) {
  return (Ranking(report).*table_of)();
}

// Names each cell as it is added, so that a table's columns and its rows are written once.
class RowWriter {
 public:
  explicit RowWriter(ReportTable& table) : table_(table), is_first_(table.columns.empty()) {
    table.rows.emplace_back();
  }

  RowWriter& text(const std::string& key, std::string_view text) {
    return add(key, Column::Kind::text, text_cell(text));
  }
  RowWriter& count(const std::string& key, const auto& count, bool is_known = true) {
    return add(key, Column::Kind::count, is_known ? cell_of(count) : Cell());
  }
  RowWriter& number(const std::string& key, const auto& number, bool is_known = true) {
    return add(key, Column::Kind::number, is_known ? cell_of(number) : Cell());
  }

 private:
  RowWriter& add(const std::string& key, Column::Kind kind, Cell cell) {
    if (is_first_) table_.columns.push_back({key, key, kind});
    table_.rows.back().push_back(std::move(cell));
    return *this;
  }

  ReportTable& table_;
  bool is_first_;
};

// A stored match, with what its rows say of it.
struct ExportedMatch {
  const tournament::Plan& plan;
  const MatchResult& match;
  tournament::RowId id;

  [[nodiscard]] const tournament::Pairing& pairing() const { return plan.pairings[match.id.pairing]; }
  [[nodiscard]] const tournament::PlannedGame& game() const { return plan.games[pairing().game]; }
  [[nodiscard]] const std::string& agent(std::size_t seat) const {
    return plan.agents[match.seats[seat].agent].name;
  }
  [[nodiscard]] std::string agent_seed(std::size_t seat) const {
    return fmt::to_string(tournament::seed_of_seat(match, seat));
  }

  RowWriter& begin(RowWriter& row) const {
    return row.text("game", game().name)
        .text("pairing", plan.lineup_text(pairing()))
        .count("match", match.id.number)
        .count("round", match.id.number / match.seats.size());
  }
};

// A column for each seat of the game that has most.
void add_outcome(const ExportedMatch& stored, ReportTable& table) {
  const MatchResult& match = stored.match;
  const tournament::Properties machine = tournament::properties_in(match.machine);
  std::string winner;
  for (std::size_t seat = 0; seat < match.seats.size() && !match.is_void(); ++seat) {
    if (result_of(match.goals(), seat) == Result::win) winner = stored.agent(seat);
  }
  RowWriter row(table);
  stored.begin(row.text("id", stored.id.text()))
      .text("status", name_of(match.status))
      .text("winner", winner)
      .count("steps", match.steps)
      .text("seed", fmt::to_string(match.seed))
      .text("round_seed", fmt::to_string(tournament::seed_of_round(stored.plan, match.id)))
      .text("started", match.started)
      .number("seconds", match.seconds, match.seconds > 0);
  std::size_t most_seats = 0;
  for (const tournament::PlannedGame& game : stored.plan.games)
    most_seats = std::max(most_seats, game.seats.size());
  for (std::size_t seat = 0; seat < most_seats; ++seat) {
    const bool is_taken = seat < match.seats.size();
    const tournament::SeatResult result = is_taken ? match.seats[seat] : tournament::SeatResult{};
    row.text(fmt::format("role_{}", seat + 1), is_taken ? stored.game().seats[seat] : "")
        .text(fmt::format("agent_{}", seat + 1), is_taken ? stored.agent(seat) : "")
        .count(fmt::format("goal_{}", seat + 1), result.goal, is_taken && !match.is_void());
  }
  row.text("detail", match.detail)
      .text("rules_hash", stored.game().rules_hash())
      .text("network", stored.pairing().network)
      .text("processor", tournament::value_of(machine, "processor"))
      .text("build", match.build);
}

void add_seats(const ExportedMatch& stored, ReportTable& table) {
  const MatchResult& match = stored.match;
  for (std::size_t place = 0; place < match.seats.size(); ++place) {
    const tournament::SeatResult& seat = match.seats[place];
    RowWriter row(table);
    stored.begin(row)
        .text("status", name_of(match.status))
        .count("forfeited", match.forfeit == place)
        .count("steps", match.steps)
        .text("role", stored.game().seats[place])
        .text("agent", stored.agent(place))
        .count("goal", seat.goal, !match.is_void())
        .count("score", seat.score)
        .count("moves", seat.moves)
        .number("seconds", seat.seconds)
        .count("nodes", seat.nodes)
        .count("playouts", seat.playouts)
        .text("build", match.build)
        .text("id", stored.id.text())
        .text("seed", fmt::to_string(match.seed))
        .text("agent_seed", stored.agent_seed(place));
  }
}

void add_moves(const ExportedMatch& stored, ReportTable& table) {
  for (const tournament::LoggedMove& move : logged_moves(stored.match, stored.id.text())) {
    const tournament::MoveNote note = move.note.value_or(tournament::MoveNote{});
    const bool by_agent = move.note && note.origin != MoveOrigin::chance;
    const bool has_costs = note.origin == MoveOrigin::chosen && note.choices > 0;
    const std::string_view role = by_agent ? std::string_view(stored.game().seats[note.seat]) : "random";
    RowWriter row(table);
    stored.begin(row.text("id", tournament::RowId{stored.id.pairing, stored.id.match, move.step}.text()))
        .count("step", move.step)
        .text("role", move.note ? role : "")
        .text("agent", by_agent ? stored.agent(note.seat) : "")
        .text("move", move.move)
        .text("origin", move.note ? tournament::origin_names[static_cast<std::size_t>(note.origin)] : "")
        .count("choices", note.choices, note.choices > 0)
        .number("seconds", note.seconds, has_costs)
        .count("nodes", note.nodes, has_costs)
        .count("playouts", note.playouts, has_costs)
        .number("value", note.value)
        .text("match_id", stored.id.text())
        .text("seed", fmt::to_string(stored.match.seed))
        .text("agent_seed", by_agent ? stored.agent_seed(note.seat) : "")
        .text("build", stored.match.build);
  }
}

// One of the two functions is set.
struct TableSource {
  std::string name;
  ReportTable (*summary)(const Report&) = nullptr;
  void (*add_rows)(const ExportedMatch&, ReportTable&) = nullptr;
};

const std::vector<TableSource>& table_sources() {
  static const std::vector<TableSource> sources = {{"standings", by_game<standings_with_costs>},
                                                   {"pairs", by_game<pairs_table>},
                                                   {"games", games_table},
                                                   {"roles", roles_table},
                                                   {"tests", tests_table},
                                                   {"failures", failures_table},
                                                   {"ranks", of_ranking<&Ranking::ranks_table>},
                                                   {"friedman", of_ranking<&Ranking::friedman_table>},
                                                   {"comparisons", of_ranking<&Ranking::comparisons_table>},
                                                   {"budgets", by_game<budgets_table>},
                                                   {"scaling", by_game<scaling_table>},
                                                   {"agents", agents_table},
                                                   {"rules", rules_table},
                                                   {"machines", machines_table},
                                                   {"outcomes", nullptr, add_outcome},
                                                   {"matches", nullptr, add_seats},
                                                   {"moves", nullptr, add_moves}};
  return sources;
}

void export_matches(const tournament::Store& store, const TableSource& source,
                    const std::function<bool(const ReportTable&)>& take) {
  const tournament::Plan& plan = store.plan();
  // A made-up match gives the columns, which a table without rows needs too.
  ReportTable part{source.name, {}};
  source.add_rows({plan, {.id = {}, .seats = {{}}, .moves = "(move)"}, {}}, part);
  part.rows.clear();
  bool goes_on = take(part);
  for (std::size_t pairing = 0; pairing < plan.pairings.size() && goes_on; ++pairing) {
    store.read(pairing, [&](const MatchResult& match) {
      part.rows.clear();
      source.add_rows({plan, match, store.row_id(match.id)}, part);
      return goes_on = take(part);
    });
  }
}

}  // namespace

std::vector<std::string> csv_tables() {
  std::vector<std::string> names;
  for (const TableSource& source : table_sources()) names.push_back(source.name);
  return names;
}

void export_table(const Report& report, const tournament::Store& store, const std::string& name,
                  const std::function<bool(const ReportTable&)>& take) {
  const TableSource& source = table_sources()[option_type::choice(csv_tables()).read("the table", name)];
  if (source.add_rows != nullptr) return export_matches(store, source, take);
  ReportTable whole = source.summary(report);
  if (std::ranges::count(whole.columns, "build", &Column::key) == 0) {
    whole.columns.push_back(Column::text("build", ""));
    for (std::vector<Cell>& row : whole.rows) row.emplace_back(builds_text(report));
  }
  take(whole);
}

}  // namespace ludex::report
