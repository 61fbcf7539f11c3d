#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gdl/program.h"
#include "ui/scene/text/phrasebook.h"
#include "ui/scene/vocabulary.h"

namespace ludex::scene {

// A display term that cannot be drawn, and why.
struct Mistake {
  Term term = no_term;
  std::string message;
};

// The display terms of one moment, sorted out by their words. It collects the mistakes that its readers find.
class DisplayAdvice {
 public:
  // `of_step` are those of the step before, of which only the ones inside `just` count.
  DisplayAdvice(const gdl::Program& program, StateText text, std::vector<Term> of_state,
                const std::vector<Term>& of_step = {});

  [[nodiscard]] const gdl::Program& program() const { return program_; }
  [[nodiscard]] TermStore& terms() const { return *program_.terms; }
  [[nodiscard]] std::span<const Term> arguments(Term term) const { return terms().arguments(term); }

  // In the order of terms.
  [[nodiscard]] std::span<const Term> all(Word word) const;
  // Those whose first argument is `thing`, or else the nearest thing that it is `like`.
  [[nodiscard]] std::span<const Term> about(Word word, Term thing) const;
  // The last argument of the first of those.
  [[nodiscard]] std::optional<Term> value(Word word, Term thing) const;
  // That value as it is spelled, or nothing.
  [[nodiscard]] std::string name(Word word, Term thing) const;
  // Its chain of `like`, which starts with itself.
  [[nodiscard]] std::vector<Term> likenesses(Term look) const;
  [[nodiscard]] Term original(Term look) const { return likenesses(look).back(); }

  // The game's text at the same moment.
  [[nodiscard]] const StateText& text() const { return text_; }
  // These are a Speller's.
  [[nodiscard]] std::string words(Term term) const;
  [[nodiscard]] std::string plain_words(Term term) const;
  [[nodiscard]] std::string text(gdl::TextWord word, Term thing) const;

  // These return nothing, and note the mistake, if the argument is not of that kind.
  std::optional<int> number(Term term, std::size_t argument, int lowest, int highest);
  std::optional<std::size_t> role(Term term, std::size_t argument);
  // {} in the message stands for that argument.
  void complain(Term term, std::size_t argument, std::string_view message);
  [[nodiscard]] const std::vector<Mistake>& mistakes() const { return mistakes_; }

 private:
  void add(Term term);

  const gdl::Program& program_;
  StateText text_;
  std::map<Word, std::vector<Term>> by_word_;
  std::map<std::pair<Word, Term>, std::vector<Term>> by_subject_;
  std::vector<Mistake> mistakes_;
};

// The sign of each suit of the French deck, by its name.
const std::map<std::string, std::string>& suit_signs();
// Such as "Q♠", if the term is card(Rank, Suit) of the French deck.
std::optional<std::string> playing_card_name(Term term, const TermStore& terms);

}  // namespace ludex::scene
