#include "search/net/inputs/orienter.h"

#include <numeric>

#include "search/net/stored_terms.h"

namespace ludex::net {
namespace {

Term image_in(const std::unordered_map<Term, Term>& renaming, Term term) {
  const auto found = renaming.find(term);
  return found == renaming.end() ? term : found->second;
}

}  // namespace

Orienter::Orienter(const GameTraits& game, const Interface& interface) : vocabulary_(game.vocabulary.get()) {
  for (const std::string& facts : interface.turn_facts) turn_facts_.push_back(terms_in(facts, *game.terms));
  for (const Orientation& orientation : interface.orientations) {
    turns_.push_back(read(game, orientation));
    if (vocabulary_ != nullptr) number(turns_.back());
  }
}

Orienter::Turn Orienter::read(const GameTraits& game, const Orientation& orientation) {
  TermStore& terms = *game.terms;
  const auto is = [&](Term term, std::string_view functor, std::size_t arity) {
    return terms.arguments(term).size() == arity && terms.functor(term) == terms.symbol(functor);
  };
  const auto role_in = [&](Term term) {
    const auto role = std::ranges::find(game.roles, terms.arguments(term).front());
    if (role == game.roles.end()) throw InputError("the network is for other roles");
    return static_cast<Role>(role - game.roles.begin());
  };
  Turn turn;
  turn.viewer = orientation.viewer;
  for (const std::string& fact : orientation.facts) turn.when.push_back(term_in_a_network(fact, terms));
  turn.roles.resize(game.roles.size());
  std::iota(turn.roles.begin(), turn.roles.end(), 0);
  turn.moves.resize(game.roles.size());
  for (std::size_t line = 0; line < orientation.renaming.size(); line += 2) {
    const Term term = term_in_a_network(orientation.renaming[line], terms);
    const Term image = term_in_a_network(orientation.renaming[line + 1], terms);
    if (is(term, "role", 1) && is(image, "role", 1)) {
      turn.roles[role_in(term)] = role_in(image);
    } else if (is(term, "does", 2) && is(image, "does", 2)) {
      turn.moves[role_in(term)][terms.arguments(term).back()] = terms.arguments(image).back();
    } else {
      turn.facts[term] = image;
    }
  }
  return turn;
}

// A fact whose image the vocabulary lacks is one that play never reaches.
void Orienter::number(Turn& turn) const {
  for (const Term fact : vocabulary_->facts().terms()) {
    const std::uint32_t image = vocabulary_->facts().find(image_in(turn.facts, fact));
    turn.bits.push_back(image == Numbering::absent ? static_cast<std::uint32_t>(turn.bits.size()) : image);
  }
  for (Role role = 0; role < turn.moves.size(); ++role) {
    std::vector<Move>& images = turn.listed_moves.emplace_back(vocabulary_->moves(role).terms());
    for (Move& move : images) move = image_in(turn.moves[role], move);
  }
}

std::size_t Orienter::viewer_of(StateView state) const {
  for (std::size_t viewer = 1; viewer < turn_facts_.size(); ++viewer) {
    if (std::ranges::any_of(turn_facts_[viewer], [&](Term fact) { return holds_in(state, fact); }))
      return viewer;
  }
  return 0;
}

std::size_t Orienter::orientation_of(StateView state) const {
  if (turns_.empty()) return 0;
  const std::size_t viewer = viewer_of(state);
  const auto turn = std::ranges::find_if(turns_, [&](const Turn& other) {
    return other.viewer == viewer &&
           std::ranges::all_of(other.when, [&](Term fact) { return holds_in(state, fact); });
  });
  return turn == turns_.end() ? 0 : 1 + (turn - turns_.begin());
}

State Orienter::turned(const State& state) const {
  const std::size_t orientation = orientation_of(state.view());
  if (orientation == 0) return state;
  std::vector<Term> facts = state.facts();
  for (Term& fact : facts) fact = image_in(turns_[orientation - 1].facts, fact);
  return State(std::move(facts), state.vocabulary());
}

Move Orienter::turned(std::size_t orientation, Role role, Move move) const {
  if (orientation == 0) return move;
  const Turn& turn = turns_[orientation - 1];
  if (vocabulary_ == nullptr) return image_in(turn.moves[role], move);
  const std::uint32_t number = vocabulary_->moves(role).find(move);
  return number == Numbering::absent ? move : turn.listed_moves[role][number];
}

}  // namespace ludex::net
