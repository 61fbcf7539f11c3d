#include "tournament/opening.h"

#include <fmt/format.h>

#include "base/digest.h"

namespace ludex::tournament {
namespace {

// Plays the opening, and cancels the match at the first choice after it.
class OpeningPlayer final : public Agent {
 public:
  OpeningPlayer(Opening& opening, const MatchRecord& record, std::size_t seat)
      : opening_(opening), record_(record), seat_(seat) {}

  Move choose(const Turn& turn, const Budget& /*budget*/) override {
    if (turn.legal_moves.size() == 1) return turn.legal_moves.front();
    if (const std::optional<Move> move = opening_.move(record_.moves.size(), seat_, turn.legal_moves))
      return *move;
    throw Cancelled();
  }

 private:
  Opening& opening_;
  const MatchRecord& record_;
  std::size_t seat_;
};

// The steps after which the game was over, if it ended before any agent had to choose. The referee plays
// them, so that chance draws just as it will in the match.
std::optional<std::size_t> early_end(const ReadyGame& game, StateMachine& machine, RoundStart start) {
  MatchRecord record;
  record.setup = start.setup;
  std::vector<std::unique_ptr<Agent>> players(game.game->role_count());
  for (std::size_t seat = 0; seat < game.seats.size(); ++seat)
    players[game.seats[seat]] = std::make_unique<OpeningPlayer>(start.opening, record, seat);
  try {
    play_match(machine, players, {}, start.chance, record);
  } catch (const Cancelled&) {
    return std::nullopt;
  }
  return record.moves.size();
}

// `patience` is in steps of openings that are thrown away.
RoundStart first_playable_start(const ReadyGame& game, StateMachine& machine, std::uint64_t seed,
                                std::uint64_t patience) {
  for (std::uint64_t wasted = 0; wasted < patience; seed = Digest().add(seed).value()) {
    RoundStart start(game, game.opening, seed);
    if (game.opening == 0) return start;
    try {
      const std::optional<std::size_t> steps = early_end(game, machine, start);
      if (!steps) return start;
      wasted += *steps + 1;
    } catch (const InputError&) {
      return start;  // The match will show the fault, with its moves.
    }
  }
  throw InputError(fmt::format(
      "random moves hardly ever leave this game a choice after opening = {}; use a shorter opening",
      game.opening));
}

}  // namespace

std::optional<Move> Opening::move(std::size_t step, std::size_t seat, std::span<const Move> legal_moves) {
  if (latest_step_ != step) ++steps_with_a_choice_;
  latest_step_ = step;
  if (steps_with_a_choice_ > length_) return std::nullopt;
  return legal_moves[Digest().add(seed_).add(seat).add(steps_with_a_choice_).value() % legal_moves.size()];
}

RoundStart::RoundStart(const ReadyGame& game, std::uint64_t opening_length, std::uint64_t seed)
    : chance(Digest().add(seed).add("chance").value()),
      setup(game.setups.draw(*game.game, chance)),
      opening(opening_length, Digest().add(seed).add("opening").value()) {}

RoundStart draw_round_start(const ReadyGame& game, StateMachine& machine, std::uint64_t seed) {
  constexpr std::uint64_t patience = 10'000'000;
  return first_playable_start(game, machine, seed, patience);
}

void check_opening(const ReadyGame& game) {
  constexpr std::uint64_t patience = 50'000;
  constexpr std::uint64_t trials = 3;
  if (game.opening == 0) return;
  const std::unique_ptr<StateMachine> machine = game.game->make_machine();
  for (std::uint64_t trial = 0; trial < trials; ++trial)
    first_playable_start(game, *machine, trial, patience);
}

// Chance varies a game by itself, and in a puzzle or a short game random moves would decide the result.
std::uint64_t suitable_opening(const ReadyGame& game) {
  constexpr std::uint64_t opening = 2;
  constexpr std::uint64_t short_game = 11;
  constexpr std::uint64_t trials = 15;
  const GameTraits& traits = game.game->traits();
  if (traits.chance || traits.hidden_information || game.seats.size() < 2) return 0;
  const std::unique_ptr<StateMachine> machine = game.game->make_machine();
  std::uint64_t short_games = 0;
  try {
    for (std::uint64_t trial = 0; trial < trials; ++trial)
      short_games += early_end(game, *machine, RoundStart(game, short_game, trial)) ? 1 : 0;
  } catch (const InputError&) {
    return 0;  // The matches will show the fault.
  }
  return 2 * short_games < trials ? opening : 0;
}

}  // namespace ludex::tournament
