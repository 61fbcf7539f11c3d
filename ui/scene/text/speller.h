#pragma once

#include <string>
#include <vector>

#include "ui/scene/advised/advice.h"
#include "ui/scene/text/phrasebook.h"

namespace ludex::scene {

// Writes terms as text for people, by the labels of display advice and the names of the game's text.
class Speller {
 public:
  Speller(const DisplayAdvice& labels, const StateText& names) : labels_(labels), names_(names) {}

  std::string words(Term term) { return words(term, true); }
  // Without the label or name of the term and its parts, as for the text of a label itself.
  std::string plain_words(Term term) { return words(term, false); }
  // Its name or description, or that of the nearest thing that it is like. Empty if it has none.
  std::string text(gdl::TextWord word, Term thing);
  // With a capital.
  std::string sentence(Term text);

 private:
  std::string words(Term term, bool named);
  std::optional<std::string> built_in(const std::string& name, std::span<const Term> parts, bool named);
  std::string in_place_of(Term thing, Term text);

  const DisplayAdvice& labels_;
  const StateText& names_;
  std::vector<Term> being_named_;
  std::size_t expansions_ = 0;
};

}  // namespace ludex::scene
