#include "match/moves_file.h"

#include <fmt/format.h>

#include <system_error>

#include "base/write_file.h"
#include "match/automatic_steps.h"
#include "match/record_header.h"

namespace ludex {
namespace {

std::string format_setup(Setup setup, const TermStore& terms) {
  std::erase_if(setup, [&](Term fact) { return terms.arguments(fact).back() == integer_term(0); });
  terms.sort(setup);
  std::string line = "; ludex setup";
  for (const Term fact : setup) line += " " + terms.text(fact);
  return line + "\n";
}

JointMove read_step(const gdl::Expression& line, const gdl::Source& source, const Game& game,
                    const StateInfo& position) {
  if (position.terminal)
    throw gdl::SourceError(line.span, "the game is already over before this step", source);
  std::vector<Role> acting;
  std::string names;
  for (Role role = 0; role < game.role_count(); ++role) {
    if (position.choices[role].moves.front() == no_move) continue;
    acting.push_back(role);
    names += (names.empty() ? "" : ", ") + game.role_name(role);
  }
  if (!line.is_list() || line.items.size() != acting.size()) {
    throw gdl::SourceError(
        line.span,
        fmt::format("a step is a list in parentheses of {} move{}, for {}, but this {}", acting.size(),
                    acting.size() == 1 ? "" : "s", names,
                    line.is_list() ? fmt::format("has {}", line.items.size()) : "is no list"),
        source);
  }
  JointMove moves(game.role_count(), no_move);
  for (std::size_t index = 0; index < acting.size(); ++index) {
    const Role role = acting[index];
    const gdl::Expression& written = line.items[index];
    const std::vector<Move>& legal = position.choices[role].moves;
    moves[role] = gdl::ground_term(written, source, game.terms());
    if (std::ranges::count(legal, moves[role]) > 0) continue;
    throw gdl::SourceError(
        written.span,
        fmt::format("{} is not a legal move for {} here; the legal moves are {}", source.quote(written.span),
                    game.role_name(role), faults::list_some(legal, game.terms())),
        source);
  }
  return moves;
}

[[noreturn]] void fail_to_write(const std::filesystem::path& path, std::error_code cause) {
  throw InputError(fmt::format("cannot write {}: {}", path.string(), cause.message()));
}

std::string describe(const Incident& incident, const Game& game) {
  const Miss& miss = incident.miss;
  const std::string what = miss.kind == Miss::Kind::late      ? "was late"
                           : miss.kind == Miss::Kind::illegal ? "gave the illegal move " + miss.detail
                                                              : "could not be reached: " + miss.detail;
  return fmt::format("{}: {} {}", incident.step ? fmt::format("step {}", *incident.step) : "start",
                     game.role_name(incident.role), what);
}

std::optional<Setup> setup_in(const RecordHeader& header, const Game& game, const Setups& setups) {
  if (!header.setup) return std::nullopt;
  std::vector<Term> facts;
  for (const gdl::Expression& fact : gdl::parse_kif_data(*header.setup))
    facts.push_back(gdl::ground_term(fact, *header.setup, game.terms()));
  return setups.complete(facts, header.file);
}

constexpr std::string_view goal_prefix = ", goal ";

}  // namespace

std::optional<Setup> recorded_setup(const gdl::Source& source, const Game& game, const Setups& setups) {
  return setup_in(RecordHeader(source), game, setups);
}

std::vector<std::string> recorded_players(const gdl::Source& source, const Game& game) {
  const std::string text = fmt::format("\n{}\n", source.text());
  std::vector<std::string> players(game.role_count());
  for (Role role = 0; role < players.size(); ++role) {
    const std::string prefix = fmt::format("\n; {}: ", game.role_name(role));
    const std::size_t found = text.find(prefix);
    if (found == std::string::npos) continue;
    const std::size_t start = found + prefix.size();
    const std::string line = text.substr(start, text.find('\n', start) - start);
    players[role] = line.substr(0, line.rfind(goal_prefix));
  }
  return players;
}

MovesReader::MovesReader(const Game& game, const gdl::Source& source, const Setups& setups)
    : game_(game), source_(source) {
  const RecordHeader header(source);
  header.check_fits(game.traits());
  lines_ = gdl::parse_kif_data(source);
  const std::optional<Setup> recorded = setup_in(header, game, setups);
  setup_ = recorded ? *recorded : setups.first();
}

JointMove MovesReader::step(std::size_t number, const StateInfo& position) const {
  return read_step(lines_[number], source_, game_, position);
}

void MovesReader::blame(std::size_t number, const RuleFault& fault) const {
  throw gdl::SourceError(lines_[number].span, fmt::format("after this step, {}", fault.what()), source_);
}

void replay(StateMachine& machine, const gdl::Source& moves,
            const std::function<void(const ReplayStep&)>& visit, const Setups& setups) {
  const MovesReader reader(machine.game(), moves, setups);
  MatchHistory history(machine, reader.setup());
  settle(history, machine);
  for (std::size_t number = 0; number < reader.steps(); ++number) {
    const std::size_t step = history.moves.size();
    const auto visit_if_made = [&] {
      if (history.percepts.size() == step) return;
      Successor next{history.last(), {}};
      for (Role role = 0; role < machine.game().role_count(); ++role)
        next.percepts.push_back(percepts_around(history, step, role));
      visit({number, history.states[step], history.positions[step], &history.moves[step], &next});
    };
    try {
      history.add(machine, reader.step(number, history.position()));
      settle(history, machine);
    } catch (const RuleFault& fault) {
      visit_if_made();
      reader.blame(number, fault);
    }
    visit_if_made();
  }
  visit({reader.steps(), history.last(), history.position(), nullptr, nullptr});
}

std::string format_step(const JointMove& moves, const TermStore& terms) {
  std::string line;
  for (const Move move : moves) {
    if (move != no_move) line += (line.empty() ? "" : " ") + terms.text(move);
  }
  return "(" + line + ")";
}

std::string format_comment(std::string text) {
  std::ranges::replace_if(
      text, [](char byte) { return static_cast<unsigned char>(byte) < ' '; }, ' ');
  return "; " + text + "\n";
}

std::string format_match(const MatchRecord& record, const Game& game, const std::vector<std::string>& players,
                         const std::string& comments) {
  std::string text = format_record_header(game.traits());
  for (Role role = 0; role < players.size(); ++role) {
    const bool scored = !record.goals.empty() && record.goals[role] != no_goal;
    text += format_comment(fmt::format("{}: {}{}", game.role_name(role), players[role],
                                       scored ? fmt::format("{}{}", goal_prefix, record.goals[role]) : ""));
  }
  text += comments;
  if (!record.setup.empty()) text += format_setup(record.setup, game.terms());
  for (const JointMove& moves : record.moves) {
    if (!is_automatic(*game.traits().program, moves)) text += format_step(moves, game.terms()) + "\n";
  }
  return text;
}

RecordFolder::RecordFolder(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code failure;
  std::filesystem::create_directories(path_, failure);
  if (failure) fail_to_write(path_, failure);
}

std::filesystem::path RecordFolder::save(const Game& game, const std::vector<std::string>& players,
                                         const MatchRecord& record, const RecordExtras& extras) {
  std::string comments;
  for (const Incident& incident : record.incidents) comments += format_comment(describe(incident, game));
  for (const std::string& remark : extras.remarks) comments += format_comment(remark);
  const std::string text = format_match(record, game, players, comments);

  for (;;) {
    std::filesystem::path path = path_ / fmt::format("match-{:04}.moves", ++last_number_);
    const auto beside = [&](const auto& file) {
      return std::filesystem::path(path).replace_extension(file.first);
    };
    const auto is_taken = [&](const auto& file) {
      std::error_code ignored;
      return std::filesystem::exists(beside(file), ignored);
    };
    if (std::ranges::any_of(extras.files, is_taken) || !write_new_file(path, text)) continue;
    for (const auto& file : extras.files) {
      if (!write_new_file(beside(file), file.second))
        fail_to_write(beside(file), std::make_error_code(std::errc::file_exists));
    }
    return path;
  }
}

}  // namespace ludex
