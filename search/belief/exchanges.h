#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "interpreter/state.h"

namespace ludex::belief {

// Finds the hidden items that may stand in for each other, such as cards, and exchanges them in moves.
//
// Where the rules give an observer the same percepts for several moves, the arguments in which those differ
// are items. A card may be spelt as one argument or as several, so each way of grouping them makes a deck.
// Whether an exchange is possible, and how likely, is for a replay to say.
class Exchanges {
 public:
  explicit Exchanges(TermStore& terms) : terms_(terms) {}

  // Moves of one step that the observer cannot tell apart.
  void add_alternatives(std::span<const Move> moves);
  // A percept or a move of the observer's. The items in it are likely to be pinned down.
  void add_seen(Term term);
  void forget_seen();

  // Decks keep their numbers.
  [[nodiscard]] std::size_t deck_count() const { return decks_.size(); }

  // Shuffles up to `count` of a deck's items, which are drawn at random. Returns their number over that of
  // the largest deck, since a small one may be a part of that. A shuffle is as likely as the one that undoes
  // it.
  double shuffle(std::size_t deck, bool only_unseen, std::size_t count, Random& random);
  // The move after that shuffle.
  Move shuffled(Move move);
  // Trades an item of each move for the other's. Returns false if that changes nothing.
  bool trade(std::size_t deck, Move& one, Move& other, Random& random);

 private:
  static constexpr std::size_t widest = 3;
  using Item = std::array<Term, widest>;  // filled up with no_term

  // Of the moves with one functor and number of arguments.
  struct Shape {
    std::vector<std::size_t> places;  // of the arguments that were found to differ, in order
    std::array<std::optional<std::size_t>, widest> decks;  // by the arguments in an item
  };
  // One of the items in a move.
  struct Holding {
    std::span<const std::size_t> places;
    std::size_t number;
    std::vector<Move>
        variants;  // the move with each other item in its place, or no_move until that is needed
  };
  struct Deck {
    std::size_t width = 0;
    std::vector<Item> items;
    absl::flat_hash_map<Item, std::size_t> numbers;
    // Numbers, in any order:
    std::vector<std::size_t> all, unseen;
    std::size_t seen_when_sorted = 0;
    absl::flat_hash_map<Move, std::vector<Holding>> holdings;  // a cache
  };

  [[nodiscard]] std::pair<Term, std::size_t> key_of(Move move) const;
  // The places of the move's arguments that make items of this width, if any do.
  [[nodiscard]] std::span<const std::size_t> places_in(Move move, std::size_t width) const;
  [[nodiscard]] Item item_at(Move move, std::span<const std::size_t> places) const;
  Move with_item(Move move, std::span<const std::size_t> places, const Item& item);
  void add_items(Move move, Shape& shape);
  std::vector<Holding>& holdings_of(Move move, Deck& deck);
  std::vector<std::size_t>& unseen_of(Deck& deck);

  TermStore& terms_;
  absl::flat_hash_map<std::pair<Term, std::size_t>, Shape> shapes_;
  std::vector<Deck> decks_;
  absl::flat_hash_set<Item> seen_;

  std::size_t shuffled_deck_ = 0;
  std::vector<std::size_t> images_;  // for each of its items
  std::vector<Term> arguments_;
};

}  // namespace ludex::belief
