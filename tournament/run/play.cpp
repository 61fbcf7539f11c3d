#include "tournament/run/play.h"

#include <ctime>

#include "base/digest.h"
#include "match/automatic_steps.h"
#include "match/moves_file.h"
#include "protocols/exec/exec_agent.h"
#include "tournament/run/hardware.h"

namespace ludex::tournament {
namespace {

// From the game's name and not its place in the file, so that adding a game changes no other match. Every
// pairing gets the same deals and openings, so that they add no noise to a comparison.
Digest round_identity(const Plan& plan, MatchId id) {
  const Pairing& pairing = plan.pairings[id.pairing];
  const std::uint64_t round = pairing.has_rounds ? id.number / pairing.round_size() : id.number;
  return Digest().add(plan.seed).add(plan.games[pairing.game].name).add(round);
}

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", ::gmtime_r(&now, &parts));
  return text.data();
}

MatchResult unplayed(const Plan& plan, MatchId id) {
  MatchResult result{id};
  Digest identity = round_identity(plan, id).add(id.number);
  for (const std::size_t agent : plan.pairings[id.pairing].seating(id.number)) {
    result.seats.push_back({agent});
    identity.add(plan.agents[agent].name);
  }
  result.seed = identity.value();
  result.started = time_now();
  result.machine = this_machine();
  return result;
}

void break_off(MatchResult& result, MatchStatus status, std::optional<std::size_t> seat, std::string detail) {
  result.status = status;
  result.forfeit = seat;
  result.detail = std::move(detail);
  for (std::size_t other = 0; other < result.seats.size(); ++other)
    result.seats[other].goal = seat && other != *seat ? 100 : 0;
}

MatchStatus status_of(exec::ProgramFailure::Cause cause) {
  using Cause = exec::ProgramFailure::Cause;
  if (cause == Cause::crash || cause == Cause::killed) return MatchStatus::crash;
  return cause == Cause::timeout ? MatchStatus::timeout : MatchStatus::illegal;
}

void copy_record(const MatchRecord& record, const ReadyGame& game, MatchResult& result) {
  result.steps = count_chosen(*game.game->traits().program, record.moves);
  result.moves = format_match(record, *game.game);
  for (std::size_t seat = 0; seat < game.seats.size() && !record.efforts.empty(); ++seat) {
    const Role role = game.seats[seat];
    const Effort& effort = record.efforts[role];
    SeatResult& own = result.seats[seat];
    if (result.status == MatchStatus::played) own.goal = record.goals[role];
    if (result.status == MatchStatus::played && !record.scores.empty()) own.score = record.scores[role];
    own.seconds = effort.time.count();
    own.nodes = effort.nodes;
    own.playouts = effort.playouts;
    own.substituted = effort.substituted;
  }
}

// `outside` has the seats whose agents the referee asks itself, so that nothing is noted of their moves.
std::string log_of(const MatchContext& match, const std::vector<bool>& outside) {
  const std::vector<Role>& seats = match.game.seats;
  std::string log;
  for (std::size_t step = 0; step < match.record.moves.size(); ++step) {
    for (Role role = 0; role < match.record.moves[step].size(); ++role) {
      if (match.record.moves[step][role] == no_move) continue;
      const auto seat = static_cast<std::size_t>(std::ranges::find(seats, role) - seats.begin());
      const auto noted = match.notes.find({step, seat});
      log += format_note(seat == seats.size()         ? MoveNote{MoveOrigin::chance}
                         : noted != match.notes.end() ? noted->second
                         : outside[seat]              ? MoveNote{MoveOrigin::chosen, seat}
                                                      : MoveNote{MoveOrigin::forced, seat, 1});
    }
  }
  return log;
}

// Nothing if a program was killed from outside and `may_retry`.
std::optional<MatchResult> try_to_play(const Tournament& tournament, MatchId id, StateMachine& machine,
                                       Watch& watch, bool may_retry) {
  const Clock::time_point start = Clock::now();
  const ReadyGame& game = tournament.games[tournament.plan.pairings[id.pairing].game];
  MatchResult result = unplayed(tournament.plan, id);
  MatchRecord record;
  MatchContext match{tournament, game, record, result, watch};
  std::vector<bool> outside(game.seats.size());
  try {
    RoundStart round = draw_round_start(game, machine, seed_of_round(tournament.plan, id));
    record.setup = std::move(round.setup);
    match.opening = round.opening;
    std::vector<std::unique_ptr<Agent>> agents(game.game->role_count());
    for (std::size_t seat = 0; seat < game.seats.size(); ++seat) {
      agents[game.seats[seat]] = make_contestant(match, seat, seed_of_seat(result, seat));
      outside[seat] = dynamic_cast<OutsideAgent*>(agents[game.seats[seat]].get()) != nullptr;
    }
    play_match(machine, agents, game.control, round.chance, record);
    for (std::size_t seat = 0; seat < game.seats.size(); ++seat) {
      if (outside[seat]) result.seats[seat].moves = record.efforts[game.seats[seat]].moves;
    }
  } catch (const RuleFault& fault) {
    break_off(result, MatchStatus::rule_fault, std::nullopt, fault.what());
  } catch (const exec::ProgramFailure& failure) {
    if (may_retry && failure.cause == exec::ProgramFailure::Cause::killed) return std::nullopt;
    break_off(result, status_of(failure.cause), match.thrower, failure.what());
  } catch (const std::exception& error) {
    break_off(result, MatchStatus::error, match.thrower, error.what());
  }
  copy_record(record, game, result);
  result.log = log_of(match, outside);
  result.seconds = Seconds(Clock::now() - start).count();
  return result;
}

}  // namespace

std::uint64_t seed_of_round(const Plan& plan, MatchId id) { return round_identity(plan, id).value(); }

std::uint64_t seed_of_seat(const MatchResult& match, std::size_t seat) {
  return Digest().add(match.seed).add(seat).value();
}

MatchResult play(const Tournament& tournament, MatchId id, StateMachine& machine, Watch& watch) {
  std::optional<MatchResult> result = try_to_play(tournament, id, machine, watch, true);
  if (!result) result = try_to_play(tournament, id, machine, watch, false);
  return std::move(*result);
}

MatchResult broken_off(const Plan& plan, MatchId id, MatchStatus status, std::optional<std::size_t> seat,
                       std::string detail) {
  MatchResult result = unplayed(plan, id);
  break_off(result, status, seat, std::move(detail));
  return result;
}

}  // namespace ludex::tournament
