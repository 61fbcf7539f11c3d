#pragma once

#include <string>
#include <vector>

#include "gdl/diagnostics.h"
#include "gdl/source.h"
#include "gdl/term.h"

namespace ludex::gdl {

// A word, or a list in parentheses.
struct Expression {
  std::string word;  // in lower case; empty for a list
  std::vector<Expression> items;
  Span span;

  [[nodiscard]] bool is_list() const { return word.empty(); }
  [[nodiscard]] bool is_variable() const { return word.starts_with('?'); }
  // The word itself, or the word that starts the list; otherwise empty.
  [[nodiscard]] const std::string& name() const { return items.empty() ? word : items.front().word; }
};

struct KifText {
  std::vector<Expression> sentences;
  // False if part of the file could not be read, so that what is missing from it proves nothing.
  bool whole = true;
};

// Reads on after a misplaced parenthesis, so that later errors are found too.
KifText parse_kif(const Source& source, Diagnostics& diagnostics);

// For files of moves or facts. Both throw SourceError.
std::vector<Expression> parse_kif_data(const Source& source);
Term ground_term(const Expression& expression, const Source& source, TermStore& terms);

}  // namespace ludex::gdl
