#include "api/game_numbers.h"

namespace ludex {
namespace {

Numbering in_order(std::vector<Term> list, const TermStore& terms) {
  std::erase(list, no_term);
  terms.sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
  return Numbering(std::move(list));
}

}  // namespace

std::optional<GameNumbers> GameNumbers::of(const Game& game) {
  const Vocabulary* vocabulary = game.traits().vocabulary.get();
  if (vocabulary == nullptr) return std::nullopt;
  std::vector<Move> moves;
  for (const Role role : game.traits().players())
    std::ranges::copy(vocabulary->moves(role).terms(), std::back_inserter(moves));
  return GameNumbers{in_order(std::move(moves), game.terms()),
                     in_order(vocabulary->facts().terms(), game.terms())};
}

InputError lack_of_numbers(const std::string& cause) {
  return InputError("this game has no fixed numbers for its moves and facts, since " +
                    (cause.empty() ? "it runs on the relational engine" : cause) +
                    "; its states still list their moves and facts");
}

}  // namespace ludex
