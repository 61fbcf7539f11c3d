#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <utility>

#include "tournament/report/formats.h"

namespace ludex::report {
namespace {

// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
std::string field_of(std::string_view text) {
  const std::string shown = printable(text);
  const std::size_t start = shown.find_first_not_of(' ');
  const bool like_formula =
      start != std::string::npos && std::string_view("=+-@").find(shown[start]) != std::string::npos;
  std::string field = like_formula ? "\"'" : "\"";
  for (const char letter : shown) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

void write_heading(const std::vector<Column>& columns, std::ostream& out) {
  std::vector<std::string> fields;
  for (const Column& column : columns) {
    fields.push_back(column.kind == Column::Kind::estimate ? fmt::format("{0},{0}_low,{0}_high", column.key)
                                                           : column.key);
  }
  out << fmt::format("{}\n", fmt::join(fields, ","));
}

void write_rows(const ReportTable& table, std::ostream& out) {
  for (const std::vector<Cell>& row : table.rows) {
    std::vector<std::string> fields;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (const auto* text = std::get_if<std::string>(&row[column])) {
        fields.push_back(field_of(*text));
      } else if (const auto* number = std::get_if<double>(&row[column])) {
        fields.push_back(fmt::format("{:.12g}", *number));
      } else if (const auto* estimate = std::get_if<Estimate>(&row[column])) {
        // A spreadsheet would take -inf for a formula, so a missing bound is left empty.
        for (const double figure : {estimate->value, estimate->low, estimate->high})
          fields.push_back(std::isfinite(figure) ? fmt::format("{:.8g}", figure) : "");
      } else {
        fields.emplace_back(table.columns[column].kind == Column::Kind::estimate ? ",," : "");
      }
    }
    out << fmt::format("{}\n", fmt::join(fields, ","));
  }
}

// Rows for all games together have no game.
ReportTable by_game(const Report& report, ReportTable (*table_of)(const Report&, const Section&)) {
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

ReportTable table_named(const std::string& name, const Report& report) {
  if (name == "standings") return by_game(report, standings_with_costs);
  if (name == "pairs") return by_game(report, pairs_table);
  const std::map<std::string, ReportTable (*)(const Report&)> others = {
      {"games", games_table}, {"roles", roles_table}, {"tests", tests_table}, {"failures", failures_table}};
  return others.at(name)(report);
}

// A row for each seat of each match.
void write_matches(const tournament::Store& store, std::ostream& out) {
  const tournament::Plan& plan = store.plan();
  out << "game,pairing,match,round,status,forfeited,steps,role,agent,goal,score,moves,seconds,nodes,"
         "playouts,build\n";
  for (std::size_t index = 0; index < plan.pairings.size(); ++index) {
    const tournament::PlannedGame& game = plan.games[plan.pairings[index].game];
    const std::string pairing = field_of(game.name) + "," + field_of(plan.lineup_text(plan.pairings[index]));
    store.read(index, [&](const tournament::MatchResult& match) {
      for (std::size_t place = 0; place < match.seats.size(); ++place) {
        const tournament::SeatResult& seat = match.seats[place];
        out << fmt::format(
            "{},{},{},{},{:d},{},{},{},{},{},{},{:.6g},{},{},{}\n", pairing, match.id.number,
            match.id.number / match.seats.size(), name_of(match.status), match.forfeit == place, match.steps,
            field_of(game.seats[place]), field_of(plan.agents[seat.agent].name),
            match.is_void() ? "" : fmt::to_string(seat.goal), seat.score ? fmt::to_string(*seat.score) : "",
            seat.moves, seat.seconds, seat.nodes, seat.playouts, field_of(match.build));
      }
      return out.good();
    });
  }
}

}  // namespace

std::vector<std::string> csv_tables() {
  return {"standings", "pairs", "games", "roles", "tests", "failures", "matches"};
}

void write_csv(const Report& report, const tournament::Store& store, const std::string& table,
               std::ostream& out) {
  if (table == "matches") return write_matches(store, out);
  ReportTable whole = table_named(table, report);
  whole.columns.push_back(Column::text("build", ""));
  for (std::vector<Cell>& row : whole.rows) row.emplace_back(builds_text(report));
  write_heading(whole.columns, out);
  write_rows(whole, out);
}

}  // namespace ludex::report
