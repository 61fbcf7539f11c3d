#include "interpreter/native/words/word_stepper.h"

#include "gdl/program.h"
#include "interpreter/faults.h"

namespace ludex::native {
namespace {

// It finds the byte by adding up all bytes' counts at once (Vigna, 2008), and then the bit by a table.
unsigned nth_set_bit(Word bits, std::size_t n) {
  static constexpr auto in_a_byte = [] {
    std::array<std::array<std::uint8_t, 8>, 256> places{};
    for (unsigned byte = 0; byte < places.size(); ++byte) {
      for (unsigned rest = byte, count = 0; rest != 0; rest &= rest - 1)
        places[byte][count++] = static_cast<std::uint8_t>(std::countr_zero(rest));
    }
    return places;
  }();
  constexpr Word each_byte = 0x0101'0101'0101'0101;
  Word counts = bits - (bits >> 1U & 0x55 * each_byte);
  counts = (counts & 0x33 * each_byte) + (counts >> 2U & 0x33 * each_byte);
  const Word so_far = ((counts + (counts >> 4U)) & 0x0F * each_byte) * each_byte;
  const auto skipped =
      static_cast<unsigned>(8 * std::popcount((((n | 0x80) * each_byte) - so_far) & 0x80 * each_byte));
  return skipped + in_a_byte[bits >> skipped & 0xFF][n - (so_far << 8U >> skipped & 0xFF)];
}

}  // namespace

WordStepper::WordStepper(const Game& game, const CompiledRules& rules, const WordRules& words)
    : game_(game),
      vocabulary_(*game.traits().vocabulary),
      layout_(rules.queries().layout),
      words_(words),
      roles_(game.role_count()),
      frame_(words.frame_words),
      results_(1 + 2 * roles_),
      rows_(roles_) {
  for (Role role = 0; role < roles_; ++role) {
    const circuit::QueryLayout::OfRole& own = layout_.roles[role];
    if (!own.weights.empty()) weighted_ = role;
    totals_.resize(std::max(totals_.size(), own.legal.terms.size() + 1));
    results_.resize(results_.size() + own.weights.size());
    move_mask_.resize(std::max(move_mask_.size(), own.legal.terms.size() / 64 + 1));
  }
}

bool WordStepper::list_moves(const WordRules::Case& code, const State& state) {
  run(code.choices, state);
  if (results_[0] == 0) return true;
  if (!code.only_hints) return false;
  run(code.terminal, state);
  if (results_[0] != 0) return false;
  run(code.choices, state);
  return true;
}

std::optional<bool> WordStepper::is_terminal(const State& state) {
  const WordRules::Case* code = case_of(state);
  if (code == nullptr) return std::nullopt;
  if (code->only_hints && code->choices.cost < code->terminal.cost) return !list_moves(*code, state);
  run(code->terminal, state);
  return results_[0] != 0;
}

bool WordStepper::inspect(const State& state, StateInfo& position) {
  const WordRules::Case* code = case_of(state);
  if (code == nullptr) return false;
  position.terminal = !list_moves(*code, state);
  if (position.terminal) return read_ending(state, position);
  position.goals.clear();
  position.scores.clear();
  position.choices.resize(roles_);
  for (Role role = 0; role < roles_; ++role) {
    Choices& choices = position.choices[role];
    read_choices(code->choices.lists[role], role, choices);
    if (choices.moves.empty() || role == weighted_) faults::check_choices(game_, state, role, choices);
  }
  return true;
}

bool WordStepper::read_ending(const State& state, StateInfo& position) {
  run(words_.goals, state);
  position.goals.resize(roles_);
  position.scores.resize(game_.traits().keeps_score ? roles_ : 0);
  for (Role role = 0; role < roles_; ++role) {
    const circuit::QueryLayout::OfRole& own = layout_.roles[role];
    std::size_t goals = 0;
    std::optional<int> goal = game_.is_chance(role) ? std::optional(no_goal) : std::nullopt;
    words_.goals.lists[role].for_each(frame_.data(), [&](std::uint32_t place) {
      ++goals;
      goal = gdl::goal_value(own.goals.terms[place], game_.terms());
    });
    if (!goal || goals > 1) return false;
    position.goals[role] = *goal;
    if (position.scores.empty()) continue;
    position.scores[role].reset();
    if (results_[2 * role] != 0)
      position.scores[role] = static_cast<std::int32_t>(own.score.lowest + results_[2 * role + 1]);
  }
  position.choices.clear();
  return true;
}

void WordStepper::read_choices(const circuit::ScatteredList& legal, Role role, Choices& choices) {
  const std::vector<Move>& moves = vocabulary_.moves(role).terms();
  const bool is_weighted = role == weighted_;
  const auto add = [&](std::size_t move) {
    choices.moves.push_back(moves[move]);
    if (is_weighted && moves[move] != no_move)
      choices.weights.push_back(static_cast<std::uint32_t>(results_[1 + move]));
  };
  choices.moves.clear();
  choices.weights.clear();
  if (legal.is_in_order) return legal.for_each(frame_.data(), add);
  legal.for_each(frame_.data(), [&](std::uint32_t move) { move_mask_[move / 64] |= Word{1} << move % 64; });
  for (std::size_t word = 0; word * 64 < moves.size(); ++word)
    for_each_lane(word, std::exchange(move_mask_[word], 0), add);
}

bool WordStepper::advance(const State& state, std::span<const Move> moves, State& next) {
  const WordRules::Case* code = case_of(state);
  if (code == nullptr) return false;
  for (Role role = 0; role < roles_; ++role) {
    const circuit::MoveRows& rows = code->advance.rows[role];
    const std::uint32_t first_word = rows.first_word[vocabulary_.moves(role)[moves[role]]];
    if (first_word == circuit::MoveRows::impossible) return false;
    rows_[role] = rows.words.data() + first_word;
  }
  code->advance.kernel->run(state.words().data(), frame_.data(), rows_.data(), next.overwrite(vocabulary_));
  Word faults = 0;
  for (const circuit::ScatteredList::Part& part : code->advance.lists[0].parts)
    faults |= part.in(frame_.data());
  return faults == 0;
}

std::optional<std::uint32_t> WordStepper::draw(const circuit::ScatteredList& legal, Role role,
                                               Random& random) {
  if (role == weighted_) {
    read_choices(legal, role, odds_);
    if (odds_.moves.empty() || (!odds_.weights.empty() && std::ranges::max(odds_.weights) == 0))
      return std::nullopt;
    return vocabulary_.moves(role)[odds_.moves[odds_.draw(random)]];
  }
  std::size_t count = 0;
  std::size_t* total = totals_.data();
  for (const circuit::ScatteredList::Part& part : legal.parts)
    *++total = count += static_cast<std::size_t>(std::popcount(part.in(frame_.data())));
  if (count == 0) return std::nullopt;
  const std::size_t drawn = count == 1 ? 0 : (random.bits() >> 32U) * count >> 32U;
  // Counted without a branch, which would be mispredicted.
  std::size_t index = 0;
  for (std::size_t next = 1; next < legal.parts.size(); ++next) index += totals_[next] <= drawn ? 1 : 0;
  const circuit::ScatteredList::Part& part = legal.parts[index];
  const Word bits = part.in(frame_.data());
  return legal.places[part.first_place +
                      (count == 1 ? std::countr_zero(bits) : nth_set_bit(bits, drawn - totals_[index]))];
}

bool WordStepper::draw_moves(const State& state, Random& random, std::span<Move> moves) {
  const WordRules::Case* code = case_of(state);
  if (code == nullptr || !list_moves(*code, state)) return false;
  for (Role role = 0; role < roles_; ++role) {
    const std::optional<std::uint32_t> move = draw(code->choices.lists[role], role, random);
    if (!move) return false;
    moves[role] = vocabulary_.moves(role).terms()[*move];
  }
  return true;
}

}  // namespace ludex::native
