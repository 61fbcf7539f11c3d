#include "search/belief/exchanges.h"

#include <numeric>

namespace ludex::belief {

std::pair<Term, std::size_t> Exchanges::key_of(Move move) const {
  if (move == no_move) return {no_term, 0};
  return {terms_.functor(move), terms_.arguments(move).size()};
}

void Exchanges::add_alternatives(std::span<const Move> moves) {
  absl::flat_hash_map<std::pair<Term, std::size_t>, Move> firsts;
  for (const Move move : moves) {
    const auto key = key_of(move);
    const Move first = firsts.try_emplace(key, move).first->second;
    std::vector<std::size_t>& places = shapes_[key].places;
    for (std::size_t place = 0; place < key.second; ++place) {
      if (terms_.arguments(move)[place] != terms_.arguments(first)[place] &&
          std::ranges::count(places, place) == 0)
        places.insert(std::ranges::lower_bound(places, place), place);
    }
  }
  for (const Move move : moves) add_items(move, shapes_[key_of(move)]);
  for (Deck& deck : decks_) deck.holdings.clear();
}

void Exchanges::add_items(Move move, Shape& shape) {
  // A larger deck is more likely to be made of whole hands than of cards.
  constexpr std::size_t most_items = 1024;
  for (std::size_t width = 1; width <= widest; ++width) {
    const std::span<const std::size_t> places = places_in(move, width);
    if (places.empty()) continue;
    std::optional<std::size_t>& number = shape.decks[width - 1];
    if (!number) number = decks_.size();
    Deck& deck = *number < decks_.size() ? decks_[*number] : decks_.emplace_back();
    deck.width = width;
    for (std::size_t first = 0; first < places.size() && deck.items.size() < most_items; first += width) {
      const Item item = item_at(move, places.subspan(first, width));
      if (!deck.numbers.try_emplace(item, deck.items.size()).second) continue;
      deck.all.push_back(deck.items.size());
      if (!seen_.contains(item)) deck.unseen.push_back(deck.items.size());
      deck.items.push_back(item);
    }
  }
}

void Exchanges::add_seen(Term term) {
  const std::span<const Term> arguments = terms_.arguments(term);
  seen_.insert({term, no_term, no_term});
  for (std::size_t first = 0; first < arguments.size(); ++first) {
    add_seen(arguments[first]);
    Item item = {arguments[first], no_term, no_term};
    for (std::size_t offset = 1; offset < widest && first + offset < arguments.size(); ++offset) {
      item[offset] = arguments[first + offset];
      seen_.insert(item);
    }
  }
}

void Exchanges::forget_seen() {
  seen_.clear();
  for (Deck& deck : decks_) {
    deck.unseen = deck.all;
    deck.seen_when_sorted = 0;
  }
}

std::vector<std::size_t>& Exchanges::unseen_of(Deck& deck) {
  if (std::exchange(deck.seen_when_sorted, seen_.size()) != seen_.size())
    std::erase_if(deck.unseen, [&](std::size_t number) { return seen_.contains(deck.items[number]); });
  return deck.unseen;
}

std::span<const std::size_t> Exchanges::places_in(Move move, std::size_t width) const {
  const auto shape = shapes_.find(key_of(move));
  if (shape == shapes_.end() || shape->second.places.size() % width != 0) return {};
  return shape->second.places;
}

Exchanges::Item Exchanges::item_at(Move move, std::span<const std::size_t> places) const {
  Item item = {no_term, no_term, no_term};
  for (std::size_t index = 0; index < places.size(); ++index)
    item[index] = terms_.arguments(move)[places[index]];
  return item;
}

Move Exchanges::with_item(Move move, std::span<const std::size_t> places, const Item& item) {
  const std::span<const Term> old = terms_.arguments(move);
  arguments_.assign(old.begin(), old.end());
  for (std::size_t index = 0; index < places.size(); ++index) arguments_[places[index]] = item[index];
  return terms_.compound(terms_.functor(move), arguments_);
}

double Exchanges::shuffle(std::size_t deck, bool only_unseen, std::size_t count, Random& random) {
  constexpr std::size_t most_variants = 1U << 20U;
  if (decks_[deck].holdings.size() * decks_[deck].items.size() > most_variants) decks_[deck].holdings.clear();
  shuffled_deck_ = deck;
  std::vector<std::size_t>& pool = only_unseen ? unseen_of(decks_[deck]) : decks_[deck].all;
  images_.resize(decks_[deck].items.size());
  std::iota(images_.begin(), images_.end(), 0);
  count = std::min(count, pool.size());
  for (std::size_t drawn = 0; drawn < count; ++drawn) {
    std::swap(pool[drawn], pool[drawn + random.below(pool.size() - drawn)]);
    std::swap(images_[pool[drawn]], images_[pool[random.below(drawn + 1)]]);
  }
  std::size_t largest = 0;
  for (Deck& any : decks_) largest = std::max(largest, (only_unseen ? unseen_of(any) : any.all).size());
  return count < 2 ? 0 : static_cast<double>(count) / static_cast<double>(largest);
}

std::vector<Exchanges::Holding>& Exchanges::holdings_of(Move move, Deck& deck) {
  const auto [known, is_new] = deck.holdings.try_emplace(move);
  if (!is_new) return known->second;
  for (auto places = places_in(move, deck.width); !places.empty(); places = places.subspan(deck.width)) {
    const auto number = deck.numbers.find(item_at(move, places.first(deck.width)));
    if (number != deck.numbers.end())
      known->second.push_back(
          {places.first(deck.width), number->second, std::vector(deck.items.size(), no_move)});
  }
  return known->second;
}

Move Exchanges::shuffled(Move move) {
  Deck& deck = decks_[shuffled_deck_];
  for (std::size_t index = 0, count = 1; index < count; ++index) {
    std::vector<Holding>& holdings = holdings_of(move, deck);
    count = holdings.size();
    if (count == 0) break;
    auto& [places, number, variants] = holdings[index];
    const std::size_t image = images_[number];
    if (variants[image] == no_move) variants[image] = with_item(move, places, deck.items[image]);
    move = variants[image];
  }
  return move;
}

bool Exchanges::trade(std::size_t deck, Move& one, Move& other, Random& random) {
  const std::size_t width = decks_[deck].width;
  const auto any_item_of = [&](Move move) {
    const std::span<const std::size_t> places = places_in(move, width);
    return places.empty() ? places : places.subspan(width * random.below(places.size() / width), width);
  };
  const std::span<const std::size_t> here = any_item_of(one);
  const std::span<const std::size_t> there = any_item_of(other);
  if (here.empty() || there.empty()) return false;
  const Item given = item_at(one, here);
  const Item taken = item_at(other, there);
  if (given == taken) return false;
  one = with_item(one, here, taken);
  other = with_item(other, there, given);
  return true;
}

}  // namespace ludex::belief
