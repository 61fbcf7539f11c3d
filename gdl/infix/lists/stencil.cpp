#include "gdl/infix/lists/stencil.h"

#include "base/assert.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

std::string spelt_for(const std::string& subject, const std::string& name) {
  constexpr std::size_t prefix = 4;
  if (name == "list" || name.starts_with("list_")) return subject + name.substr(prefix);
  if (name.starts_with("own_")) return "$" + subject + name.substr(prefix - 1);
  return name.starts_with("the_") ? "$" + name.substr(prefix) : name;
}

void fill_in(Syntax& node, const Stencil& stencil) {
  node.span = stencil.span;
  std::vector<Syntax> items;
  for (Syntax& item : node.items) {
    const auto hole = item.kind == Kind::variable ? stencil.holes.find(item.text) : stencil.holes.end();
    if (hole != stencil.holes.end()) {
      items.insert(items.end(), hole->second.begin(), hole->second.end());
    } else {
      fill_in(items.emplace_back(std::move(item)), stencil);
    }
  }
  node.items = std::move(items);
  if (node.is_sentence()) node.text = Syntax::generated;
  if (!node.is_atom()) return;
  node.text = spelt_for(stencil.subject, node.text);
  if (node.items.empty()) node.kind = Kind::name;
  // Whatever the author means by the word.
  if (node.is("random", 0)) node.kind = Kind::symbol;
}

}  // namespace

Stencil Stencil::with(const std::string& hole, std::vector<Syntax> terms) const {
  Stencil wider = *this;
  wider.holes[hole] = std::move(terms);
  return wider;
}

void Stencil::add_sentences(std::string_view text, std::vector<Syntax>& sentences) const {
  const Source source("", text);
  Diagnostics diagnostics;
  Text parsed = parse(source, {0, static_cast<std::uint32_t>(source.text().size())}, diagnostics);
  LUDEX_ASSERT(!diagnostics.has_errors());
  for (Syntax& sentence : parsed.sentences) fill_in(sentences.emplace_back(std::move(sentence)), *this);
}

std::vector<Syntax> Stencil::parts(std::string_view text) const {
  std::vector<Syntax> sentences;
  add_sentences(fmt::format("head :- {}", text), sentences);
  std::vector<Syntax> conjuncts;
  for (const Syntax* conjunct : conjuncts_of(*sentences.front().part(Kind::body)))
    conjuncts.push_back(*conjunct);
  return conjuncts;
}

}  // namespace ludex::gdl::infix
