#include "authoring/lsp/analysis/rule_file.h"

#include <algorithm>

#include "authoring/lsp/analysis/name_uses.h"
#include "base/spelling.h"
#include "gdl/infix/includes.h"

namespace ludex::lsp {

RuleFile::RuleFile(gdl::Source text)
    : outline(formatting::outline_of(std::move(text), formatting::Strings::split)),
      identity(identity_of(source().name())),
      is_table(gdl::infix::is_table(source().name())) {
  find_name_uses(*this);
}

FileRange RuleFile::place_of(gdl::Span span) const {
  TextRange range = range_of(span, source());
  if (is_table) range.start.character = range.end.character = 0;
  return {source().name(), range};
}

std::size_t RuleFile::lexeme_at(std::uint32_t offset) const {
  const std::vector<Lexeme>& lexemes = outline.lexemes;
  const auto found = std::ranges::lower_bound(lexemes, offset, {}, &Lexeme::end);
  if (found == lexemes.end() || found->offset > offset) return no_lexeme;
  const auto is_word = [](const Lexeme& lexeme) { return lexeme.kind <= Lexeme::Kind::variable; };
  const bool next_starts_here = found + 1 != lexemes.end() && found[1].offset == offset;
  return static_cast<std::size_t>(found - lexemes.begin()) + (next_starts_here && !is_word(*found) ? 1 : 0);
}

const NameUse* RuleFile::use_at(std::size_t lexeme) const {
  const auto found = std::ranges::lower_bound(uses, lexeme, {}, &NameUse::lexeme);
  return found != uses.end() && found->lexeme == lexeme ? &*found : nullptr;
}

std::size_t RuleFile::end_of_sentence(std::size_t first) const {
  std::size_t end = first + 1;
  while (end < outline.lexemes.size() && lexeme(end).sentence == first) ++end;
  return end;
}

std::size_t RuleFile::caller_of(std::size_t index) const {
  std::size_t bracket = lexeme(index).parent;
  if (bracket == no_lexeme) return no_lexeme;
  if (outline.kif) {
    if (outline.code_after(bracket) == index) bracket = lexeme(bracket).parent;
    return bracket == no_lexeme ? no_lexeme : outline.code_after(bracket);
  }
  // A set stands for each of its values.
  if (lexeme(bracket).is("{") && lexeme(bracket).parent != no_lexeme) bracket = lexeme(bracket).parent;
  const std::size_t name = outline.code_before(bracket);
  return name != no_lexeme && lexeme(name).kind == Lexeme::Kind::name && !lexeme(name).keyword ? name
                                                                                               : no_lexeme;
}

std::string RuleFile::spelling(std::string_view word) const {
  return outline.kif ? lower_case(word) : std::string(word);
}

std::filesystem::path identity_of(const std::filesystem::path& path) {
  std::error_code failure;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, failure);
  return failure ? path : real;
}

}  // namespace ludex::lsp
