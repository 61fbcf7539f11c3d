#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "gdl/infix/syntax.h"

namespace ludex::gdl::infix {

// Makes the front end's own sentences from rule text with holes. In that text:
// - a variable that names a hole stands for the hole's terms, of which there may be any number;
// - `list` and `list_size` are the vars `pile` and `pile_size`, if the subject is pile;
// - `own_item` is `$pile_item`, and `the_added` is `$added`. No rule file can spell those.
struct Stencil {
  std::string subject;
  Span span;  // of all that it makes, but for what fills the holes
  std::map<std::string, std::vector<Syntax>> holes = {};

  [[nodiscard]] Stencil with(const std::string& hole, std::vector<Syntax> terms) const;

  void add_sentences(std::string_view text, std::vector<Syntax>& sentences) const;
  // The conjuncts of a condition or of effects.
  [[nodiscard]] std::vector<Syntax> parts(std::string_view text) const;
  [[nodiscard]] Syntax part(std::string_view text) const { return parts(text).front(); }
};

}  // namespace ludex::gdl::infix
