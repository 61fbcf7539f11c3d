#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "gdl/term.h"

// Epilog, the syntax of Stanford's Gamemaster, as its manager writes it: without comments, and with commas
// between sentences.
namespace ludex::ggp {

// The parts between the outermost commas. Throws InputError if brackets or quotes do not match.
std::vector<std::string_view> split_at_commas(std::string_view text);

// One game's rules in Ludex's infix syntax, and its terms in both. Epilog allows more in a name, and tells
// letter case apart, so some names are replaced.
class EpilogTranslation {
 public:
  // Throws InputError for whatever is not Epilog, as includes and declarations are not.
  explicit EpilogTranslation(std::string_view sentences);

  // A sentence to a line.
  [[nodiscard]] const std::string& rules() const { return rules_; }
  // Throws InputError unless the text is one term, of names that the rules have and numbers.
  [[nodiscard]] Term read(std::string_view text, TermStore& terms) const;
  [[nodiscard]] std::string write(Term term, const TermStore& terms) const;

 private:
  void choose_names(const std::vector<std::string_view>& tokens);
  [[nodiscard]] std::vector<std::string> translate(std::string_view text) const;

  std::map<std::string, std::string, std::less<>> ours_;  // by their spelling
  std::map<std::string, std::string> theirs_;             // by ours as a term has it, in lower case
  std::string rules_;
};

}  // namespace ludex::ggp
