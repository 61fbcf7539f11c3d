#pragma once

#include <memory>
#include <vector>

#include "authoring/format/lexeme.h"
#include "gdl/diagnostics.h"
#include "gdl/infix/syntax.h"

namespace ludex::formatting {

// One file as lexemes, sentences and brackets. The parser says what each lexeme is, so that no list of
// keywords is kept here. Where it fails, the indentation says where sentences start.
struct Outline {
  std::shared_ptr<const gdl::Source> source;
  bool kif = false;
  std::vector<Lexeme> lexemes;
  std::vector<gdl::infix::Syntax> tree;  // of an infix file
  gdl::Diagnostics syntax_errors;

  [[nodiscard]] bool starts_sentence(std::size_t index) const { return lexemes[index].sentence == index; }
  // The nearest lexeme that is no comment, or no_lexeme.
  [[nodiscard]] std::size_t code_after(std::size_t index) const;
  [[nodiscard]] std::size_t code_before(std::size_t index) const;
};

Outline outline_of(gdl::Source source, Strings strings = Strings::whole);

}  // namespace ludex::formatting
