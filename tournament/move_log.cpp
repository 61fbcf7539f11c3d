#include "tournament/move_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "gdl/kif/parser.h"

namespace ludex::tournament {
namespace {

std::optional<MoveNote> read_note(const std::string& line, std::size_t seats) {
  std::istringstream words(line);
  std::string origin;
  MoveNote note;
  words >> origin >> note.seat >> note.choices >> note.seconds >> note.nodes >> note.playouts;
  if (double value = 0; words >> value) note.value = value;
  const auto known = std::ranges::find(origin_names, origin);
  if (known == origin_names.end() || note.seat >= seats) return std::nullopt;
  note.origin = static_cast<MoveOrigin>(known - origin_names.begin());
  return note;
}

}  // namespace

std::string format_note(const MoveNote& note) {
  std::string line(origin_names[static_cast<std::size_t>(note.origin)]);
  if (note.origin != MoveOrigin::chance) line += fmt::format(" {} {}", note.seat, note.choices);
  if (note.origin == MoveOrigin::chosen && note.choices > 0)
    line += fmt::format(" {:.6g} {} {}", note.seconds, note.nodes, note.playouts);
  if (note.value) line += fmt::format(" {:.4g}", *note.value);
  return line + '\n';
}

std::vector<LoggedMove> logged_moves(const MatchResult& match, const std::string& name) {
  const gdl::Source source(name, match.moves);
  const std::vector<gdl::Expression> steps = gdl::parse_kif_data(source);
  std::istringstream log(match.log);
  std::vector<LoggedMove> moves;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    for (const gdl::Expression& move : steps[step].items) {
      moves.push_back({step, std::string(source.text(move.span)), std::nullopt});
      if (match.log.empty()) continue;
      std::string line;
      std::getline(log, line);
      moves.back().note = read_note(line, match.seats.size());
      if (!moves.back().note) throw InputError(fmt::format("the log of match {} is damaged", name));
    }
  }
  return moves;
}

}  // namespace ludex::tournament
