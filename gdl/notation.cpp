#include "gdl/notation.h"

#include <algorithm>
#include <cctype>

namespace ludex::gdl {

bool is_kif(const Source& source) {
  const std::string_view text = source.text();
  const std::size_t first = text.find_first_of("();%");
  if (first == std::string_view::npos) return source.name().ends_with(".kif");
  const bool follows_a_name = first > 0 && std::isalnum(static_cast<unsigned char>(text[first - 1])) != 0;
  if (text[first] == '%' || (text[first] == '(' && follows_a_name)) return false;
  const auto is_word = [](char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; };
  return source.name().ends_with(".kif") || std::ranges::none_of(text.substr(0, first), is_word);
}

}  // namespace ludex::gdl
