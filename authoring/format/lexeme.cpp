#include "authoring/format/lexeme.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

namespace ludex::formatting {
namespace {

constexpr std::size_t tab_stop = 8;

// These are the blanks of both grammars.
std::size_t length_of_blank(std::string_view rest) {
  if (std::string_view(" \t\n\v\f\r\x1A").find(rest.front()) != std::string_view::npos) return 1;
  if (rest.starts_with("\xC2\xA0")) return 2;
  return rest.starts_with("\xE2\x80\x8B") || rest.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

bool is_capital(char byte) { return (byte >= 'A' && byte <= 'Z') || byte == '_'; }

bool is_infix_letter(char byte) {
  return is_capital(byte) || (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') ||
         static_cast<unsigned char>(byte) >= 0x80;
}

bool is_kif_letter(char byte) { return byte != '(' && byte != ')' && byte != ';'; }

Lexeme first_word(std::string_view rest, bool (*is_letter)(char), bool variable) {
  std::size_t length = 1;
  while (length < rest.size() && is_letter(rest[length]) && length_of_blank(rest.substr(length)) == 0)
    ++length;
  const std::string_view word = rest.substr(0, length);
  if (variable) return {Lexeme::Kind::variable, word};
  const bool number = word != "-" && word.find_first_not_of("0123456789", word.starts_with('-') ? 1 : 0) ==
                                         std::string_view::npos;
  return {number ? Lexeme::Kind::number : Lexeme::Kind::name, word};
}

Lexeme first_comment(std::string_view rest) {
  const std::string_view line = rest.substr(0, rest.find('\n'));
  return {Lexeme::Kind::comment, line.substr(0, line.find_last_not_of(" \t") + 1)};
}

class InfixSplitter {
 public:
  explicit InfixSplitter(Strings strings) : ends_(strings == Strings::split ? "\"{" : "\"") {}

  Lexeme first_of(std::string_view rest, bool starts_line) {
    static constexpr std::array<std::string_view, 11> long_signs = {
        "==>", ":-", "::", ":=", "+=", "-=", "!=", "<=", ">=", "==", ".."};
    const char first = rest.front();
    if (starts_line) braces_ = 0;
    if (braces_ > 0 && first == '"') {
      braces_ = 0;
      return {Lexeme::Kind::string, rest.substr(0, 1)};
    }
    if (braces_ > 0 && first == '{') ++braces_;
    const bool ends_hole = braces_ == 1 && first == '}';
    if (braces_ > 0 && first == '}') --braces_;
    if (first == '"' || ends_hole) return first_string(rest);
    if (first == '%') return first_comment(rest);
    if (is_infix_letter(first)) return first_word(rest, is_infix_letter, is_capital(first));
    const auto* sign = std::ranges::find_if(long_signs, [&](auto text) { return rest.starts_with(text); });
    return {Lexeme::Kind::sign, rest.substr(0, sign == long_signs.end() ? 1 : sign->size())};
  }

 private:
  // One that is never closed ends with its line.
  Lexeme first_string(std::string_view rest) {
    std::size_t length = 1;
    for (bool escaped = false; length < rest.size() && rest[length] != '\n';) {
      const char byte = rest[length++];
      if (!escaped && ends_.find(byte) != std::string_view::npos) {
        braces_ = byte == '{' ? 1 : 0;
        break;
      }
      escaped = !escaped && byte == '\\';
    }
    return {Lexeme::Kind::string, rest.substr(0, length)};
  }

  std::string_view ends_;
  std::size_t braces_ = 0;  // that are open within a string
};

Lexeme first_of_kif(std::string_view rest) {
  if (rest.front() == ';') return first_comment(rest);
  if (is_kif_letter(rest.front())) return first_word(rest, is_kif_letter, rest.front() == '?');
  return {Lexeme::Kind::sign, rest.substr(0, 1)};
}

}  // namespace

std::vector<Lexeme> split_into_lexemes(std::string_view text, bool kif, Strings strings) {
  InfixSplitter infix(strings);
  std::vector<Lexeme> lexemes;
  std::size_t breaks = 0;
  std::size_t column = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (const std::size_t blank = length_of_blank(rest); blank > 0) {
      breaks += rest.front() == '\n' ? 1 : 0;
      column = rest.front() == '\n' ? 0 : column + (rest.front() == '\t' ? tab_stop - column % tab_stop : 1);
      at += blank;
      continue;
    }
    Lexeme& lexeme = lexemes.emplace_back(kif ? first_of_kif(rest) : infix.first_of(rest, breaks > 0));
    lexeme.offset = static_cast<std::uint32_t>(at);
    lexeme.breaks = std::exchange(breaks, 0);
    lexeme.column = std::exchange(column, column + screen_width(lexeme.text));
    at += lexeme.text.size();
  }
  return lexemes;
}

std::size_t screen_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &point);
    width += length > 1 ? utf8proc_charwidth(point) : 1;
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return width;
}

}  // namespace ludex::formatting
