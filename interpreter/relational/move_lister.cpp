#include "interpreter/relational/move_lister.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "interpreter/faults.h"

namespace ludex::relational {
namespace {

constexpr std::uint16_t unmet = 0xFFFF;
constexpr std::uint16_t met_but_unranked = 0xFFFE;

bool implies_legal(const gdl::Rule& weight, const gdl::Rule& legal) {
  const auto is_in_weight = [&](const gdl::Literal& a) {
    return std::ranges::any_of(weight.body, [&](const gdl::Literal& b) {
      return a.kind == b.kind && a.relation == b.relation && a.arguments == b.arguments &&
             a.result == b.result && a.value == b.value;
    });
  };
  return std::ranges::equal(legal.head.arguments, std::span(weight.head.arguments).first(2)) &&
         std::ranges::all_of(legal.body, is_in_weight);
}

// Then asking for all the weights at once cannot cost much more than listing the moves did.
bool weighs_only_legal_moves(const gdl::Program& program) {
  constexpr std::size_t most_pairs_to_compare = 10'000;
  const std::vector<std::size_t>& weights = program.relations[gdl::keyword::weight].rules;
  const std::vector<std::size_t>& legals = program.relations[gdl::keyword::legal].rules;
  return weights.size() * legals.size() <= most_pairs_to_compare &&
         std::ranges::all_of(weights, [&](std::size_t weight) {
           return std::ranges::any_of(legals, [&](std::size_t legal) {
             return implies_legal(program.rules[weight], program.rules[legal]);
           });
         });
}

}  // namespace

void MoveSorter::sort(std::vector<Term>& moves) {
  // Reading the bits of all the ranks must not cost more than comparing would.
  constexpr std::size_t words_per_move = 16;
  if (moves.size() < 2) return;
  if (present_.size() <= moves.size() * words_per_move && sort_by_rank(moves)) return;
  terms_.sort(moves);
  moves.erase(std::unique(moves.begin(), moves.end()), moves.end());
  for (const Term move : moves) meet(move);
  // Ranking waits until its cost has been paid once already.
  sorted_slowly_ += moves.size();
  if (!waiting_.empty() && 8 * sorted_slowly_ >= ranked_.size()) rank_all();
}

bool MoveSorter::sort_by_rank(std::vector<Term>& moves) {
  std::size_t lowest = unmet;
  std::size_t highest = 0;
  for (const Term move : moves) {
    const std::size_t rank = bits_of(move) < ranks_.size() ? ranks_[bits_of(move)] : unmet;
    if (rank >= met_but_unranked) {
      std::ranges::fill(present_, 0);
      return false;
    }
    present_[rank / 64] |= std::uint64_t{1} << rank % 64;
    lowest = std::min(lowest, rank);
    highest = std::max(highest, rank);
  }
  auto next = moves.begin();
  for (std::size_t word = lowest / 64; word <= highest / 64; ++word) {
    for (std::uint64_t bits = std::exchange(present_[word], 0); bits != 0; bits &= bits - 1)
      *next++ = ranked_[word * 64 + std::countr_zero(bits)];
  }
  moves.erase(next, moves.end());
  return true;
}

void MoveSorter::meet(Term move) {
  // These bound the memory. They also leave out integers, which are quick to compare.
  constexpr std::size_t most_ranked = 16384;
  constexpr std::uint32_t highest_number = 1U << 22U;
  if (bits_of(move) > highest_number || ranked_.size() + waiting_.size() == most_ranked) return;
  if (bits_of(move) >= ranks_.size()) ranks_.resize(bits_of(move) + 1, unmet);
  if (ranks_[bits_of(move)] != unmet) return;
  waiting_.push_back(move);
  ranks_[bits_of(move)] = met_but_unranked;
}

void MoveSorter::rank_all() {
  const auto before = [&](Term a, Term b) { return std::is_lt(terms_.compare(a, b)); };
  for (const Term move : std::exchange(waiting_, {}))
    ranked_.insert(std::ranges::lower_bound(ranked_, move, before), move);
  present_.resize((ranked_.size() + 63) / 64);
  for (std::size_t rank = 0; rank < ranked_.size(); ++rank)
    ranks_[bits_of(ranked_[rank])] = static_cast<std::uint16_t>(rank);
  sorted_slowly_ = 0;
}

MoveLister::MoveLister(const Game& game, QueryEvaluator& evaluator)
    : game_(game),
      program_(*game.traits().program),
      evaluator_(evaluator),
      weighs_only_legal_moves_(weighs_only_legal_moves(program_)) {}

void MoveLister::list(Role role, Choices& choices) {
  choices.weights.clear();
  choices.moves.clear();
  if (program_.defines(gdl::keyword::acts) && evaluator_.ask(acts_, &program_.roles[role]) == no_row)
    return choices.moves.push_back(no_move);
  evaluator_.list_legal_moves(program_.roles[role], choices.moves);
  order_.sort(choices.moves);
  if (!game_.is_chance(role) || !program_.defines(gdl::keyword::weight)) return;
  if (weighs_only_legal_moves_) return weigh_together(role, choices);
  for (const Move move : choices.moves) choices.weights.push_back(weight_of(weights_of_move_, role, move));
}

void MoveLister::weigh_together(Role role, Choices& choices) {
  Procedure& weights = weights_of_role_;
  weighed_.clear();
  for (Row row = evaluator_.ask(weights, &program_.roles[role]); row != no_row;
       row = weights.next_answer(row)) {
    const Move move = weights.answers[row][1];
    const std::uint32_t part = value_of(weights.answers[row][2], weights.relation, role, move);
    const auto [place, is_first] = weighed_.insert<1>(&move);
    Term& sum = *weighed_.notes(place);
    sum = Term{part + (is_first ? 0 : bits_of(sum))};
  }
  choices.weights.resize(choices.moves.size());
  std::ranges::transform(choices.moves, choices.weights.begin(), [&](Move move) {
    const Row place = weighed_.find<1>(&move);
    return place != no_row ? bits_of(*weighed_.notes(place)) : 1;
  });
}

std::uint32_t MoveLister::weight_of(Procedure& weights, Role role, Move move) {
  Row row = evaluator_.ask(weights, std::array{program_.roles[role], move}.data());
  std::uint32_t weight = row != no_row ? 0 : 1;
  for (; row != no_row; row = weights.next_answer(row))
    weight += value_of(weights.answers[row][1], weights.relation, role, move);
  return weight;
}

[[gnu::always_inline]] inline std::uint32_t MoveLister::value_of(Term weight, gdl::RelationId relation,
                                                                 Role role, Move move) {
  try {
    return faults::weight_value(weight, game_.terms());
  } catch (const RuleFault& fault) {
    const gdl::Span place = evaluator_.place_of(relation, std::array{program_.roles[role], move, weight});
    throw faults::Placed<RuleFault>(place, fault.what(), *program_.source);
  }
}

}  // namespace ludex::relational
