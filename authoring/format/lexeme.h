#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "gdl/source.h"

namespace ludex::formatting {

inline constexpr std::size_t no_lexeme = SIZE_MAX;

// A word, sign, string or comment. Unlike the parsers, the tools need every one, even in a broken file.
struct Lexeme {
  enum class Kind : std::uint8_t { name, number, variable, string, sign, comment };

  Kind kind = Kind::sign;
  std::string_view text;
  std::uint32_t offset = 0;
  std::size_t breaks = 0;  // the line ends since the lexeme before
  std::size_t column = 0;  // from 0, as an editor shows it

  // The rest is set by outline_of.
  std::size_t sentence = no_lexeme;  // its first lexeme; none for a comment between sentences
  std::size_t parent = no_lexeme;  // the open bracket round it, or the one that it closes, but for a block's
  bool keyword = false;            // a name that is no term, such as `var` or `by`
  bool prefix = false;             // it belongs to what follows, as in -1, ~p, f(x) and count{...}
  bool block = false;              // a brace round sentences

  [[nodiscard]] gdl::Span span() const { return {offset, static_cast<std::uint32_t>(text.size())}; }
  [[nodiscard]] std::uint32_t end() const { return offset + span().length; }
  [[nodiscard]] bool is(std::string_view sign) const { return kind == Kind::sign && text == sign; }
  [[nodiscard]] bool is_comment() const { return kind == Kind::comment; }
  [[nodiscard]] bool opens() const { return is("(") || is("{") || is("["); }
  [[nodiscard]] bool closes() const { return is(")") || is("}") || is("]"); }
};

// Split, "{P} wins" is the string "{, the variable P and the string } wins".
enum class Strings : bool { whole, split };

// Everything but the blanks. It points into the text.
std::vector<Lexeme> split_into_lexemes(std::string_view text, bool kif, Strings strings);

// The columns that the text takes on a screen.
std::size_t screen_width(std::string_view text);

}  // namespace ludex::formatting
