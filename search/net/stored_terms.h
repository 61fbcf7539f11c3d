#pragma once

#include "gdl/kif/parser.h"

namespace ludex::net {

// The terms that a network names by their text. Throws InputError.
inline std::vector<Term> terms_in(const std::string& text, TermStore& terms) {
  const gdl::Source source("the network's terms", text);
  std::vector<Term> found;
  for (const gdl::Expression& parsed : gdl::parse_kif_data(source))
    found.push_back(gdl::ground_term(parsed, source, terms));
  return found;
}

inline Term term_in_a_network(const std::string& text, TermStore& terms) {
  const std::vector<Term> found = terms_in(text, terms);
  if (found.size() != 1) throw InputError("the network is damaged: one of its terms is malformed");
  return found.front();
}

}  // namespace ludex::net
