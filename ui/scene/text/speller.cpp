#include "ui/scene/text/speller.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace ludex::scene {

using gdl::TextWord;

// A name may mention its own thing, or ever new ones.
std::string Speller::in_place_of(Term thing, Term text) {
  constexpr std::size_t most_expansions = 100;
  if (std::ranges::count(being_named_, thing) > 0 || ++expansions_ > most_expansions)
    return plain_words(thing);
  being_named_.push_back(thing);
  std::string spelt = plain_words(text);
  being_named_.pop_back();
  return spelt;
}

std::string Speller::text(TextWord word, Term thing) {
  for (const Term alike : labels_.likenesses(thing)) {
    const std::optional<Term> found = names_.about(word, alike);
    // A description may use its own thing's name.
    if (found) return in_place_of(word == TextWord::name ? thing : *found, *found);
  }
  return "";
}

std::string Speller::sentence(Term text) {
  std::string spelt = plain_words(text);
  if (!spelt.empty())
    spelt.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(spelt.front())));
  return spelt;
}

std::optional<std::string> Speller::built_in(const std::string& name, std::span<const Term> parts,
                                             bool named) {
  const auto part = [&](std::size_t index) {
    return words(parts[index], named && !is_integer(parts[index]));
  };
  const std::int32_t number = !parts.empty() && is_integer(parts[0]) ? integer_value(parts[0]) : -1;
  if (name == "ratio" && parts.size() == 2) return part(0) + "/" + part(1);
  if (name == "signed" && parts.size() == 1) return (part(0).starts_with('-') ? "" : "+") + part(0);
  if (name == "name" && parts.size() == 1 && named) return words(parts[0], true);
  if (name == "description" && parts.size() == 1 && named) return text(TextWord::description, parts[0]);
  if (name == "letter" && parts.size() == 1 && number >= 1 && number <= 'z' - 'a' + 1)
    return std::string(1, static_cast<char>('a' + number - 1));
  if (name == "counted" && (parts.size() == 2 || parts.size() == 3) && is_integer(parts[0]))
    return part(0) + " " + (number == 1 ? part(1) : parts.size() == 3 ? part(2) : part(1) + "s");
  return std::nullopt;
}

std::string Speller::words(Term term, bool named) {
  const TermStore& terms = labels_.terms();
  const std::span<const Term> parts = terms.arguments(term);
  // A number among the parts is seldom the cell or the card of that name.
  if (std::optional<std::string> spelt = gdl::string_in(term, terms)) {
    for (const Term part : parts) *spelt += words(part, !is_integer(part));
    return *spelt;
  }
  if (const auto label = named ? labels_.value(Word::label, term) : std::nullopt)
    return in_place_of(term, *label);
  if (std::string name = named ? text(TextWord::name, term) : ""; !name.empty()) return name;
  if (const auto card = playing_card_name(term, terms)) return *card;
  std::string name = terms.text(terms.functor(term));
  if (std::optional<std::string> spelt = built_in(name, parts, named)) return *spelt;
  std::vector<std::string> spelt;
  std::ranges::replace(name, '_', ' ');
  if (name != "words" || parts.empty()) spelt.push_back(name);
  for (const Term part : parts) spelt.push_back(words(part, named && !is_integer(part)));
  return fmt::format("{}", fmt::join(spelt, " "));
}

}  // namespace ludex::scene
