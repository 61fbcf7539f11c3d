#include "match/lists/item_names.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <cctype>
#include <cstdlib>
#include <memory>

#include "base/spelling.h"

namespace ludex::lists {
namespace {

// Empty if the text is not UTF-8.
std::optional<std::string> fold_utf8(std::string_view text) {
  const auto plain_quotes = [](utf8proc_int32_t point, void*) -> utf8proc_int32_t {
    return point == U'\u201C' || point == U'\u201D' ? '"' : point == U'\u00D7' ? 'x' : point;
  };
  constexpr int how = UTF8PROC_COMPAT | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK |
                      UTF8PROC_IGNORE | UTF8PROC_LUMP;
  utf8proc_uint8_t* bytes = nullptr;
  const auto length =
      utf8proc_map_custom(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                          static_cast<utf8proc_option_t>(how), plain_quotes, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return length < 0 ? std::nullopt : std::optional(std::string(bytes, bytes + length));
}

}  // namespace

std::string folded(std::string_view text) { return fold_utf8(text).value_or(lower_case(text)); }

std::string letters_of(std::string_view text) {
  std::string letters = folded(text);
  // Unicode counts this ligature as a letter of its own, but names are spelt both ways.
  for (std::size_t at = 0; (at = letters.find("\u00E6", at)) != letters.npos;) letters.replace(at, 2, "ae");
  std::erase_if(letters, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
  return letters;
}

ItemNames::ItemNames(const std::vector<Term>& items, const TermStore& terms) : terms_(terms) {
  for (const Term item : items)
    by_letters_.emplace(letters_.emplace_back(letters_of(terms.text(item))), item);
}

std::optional<Term> ItemNames::find(std::string_view text) const {
  const auto [first, last] = by_letters_.equal_range(letters_of(text));
  // Names that differ only in punctuation must be written with it.
  for (auto item = first; item != last; ++item) {
    if (std::next(first) == last || plain_name(terms_.text(item->second)) == plain_name(text))
      return item->second;
  }
  return std::nullopt;
}

std::optional<std::string> ItemNames::nearest(std::string_view text) const {
  const std::string letters = letters_of(text);
  const auto item = by_letters_.find(closest_name(letters, letters_).value_or(letters));
  return item == by_letters_.end() ? std::nullopt : std::optional(terms_.text(item->second));
}

std::string ItemNames::complaint(std::string_view what, std::string_view text) const {
  const std::optional<std::string> meant = nearest(text);
  return fmt::format("{} names nothing that the game has{}{}", what,
                     fold_utf8(text) ? "" : ", and is not UTF-8, in which the file must be saved",
                     meant ? "; did you mean " + *meant + "?" : "");
}

}  // namespace ludex::lists
