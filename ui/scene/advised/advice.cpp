#include "ui/scene/advised/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "authoring/explain/wording.h"
#include "ui/scene/text/speller.h"

namespace ludex::scene {
namespace {

// A chain of `like` may be a circle.
constexpr std::size_t longest_likeness = 8;

}  // namespace

DisplayAdvice::DisplayAdvice(const gdl::Program& program, StateText text, std::vector<Term> of_state,
                             const std::vector<Term>& of_step)
    : program_(program), text_(std::move(text)) {
  const auto is_of_step = [&](Term term) {
    return arguments(term).size() == 1 && terms().text(terms().functor(term)) == "just";
  };
  std::erase_if(of_state, is_of_step);
  for (const Term term : of_step) {
    if (is_of_step(term)) of_state.push_back(arguments(term).front());
  }
  terms().sort(of_state);
  of_state.erase(std::unique(of_state.begin(), of_state.end()), of_state.end());
  for (const Term term : of_state) add(term);
}

void DisplayAdvice::add(Term term) {
  const std::string name = terms().text(terms().functor(term));
  const std::optional<Word> word = word_for(name, arguments(term).size());
  if (!word) return mistakes_.push_back({term, complaint_about(name, arguments(term).size())});
  if (const std::vector<std::string>* choices = choices_for(*word)) {
    const std::string choice = explain::TermWriter(program_).term(arguments(term).back());
    if (std::ranges::count(*choices, choice) == 0)
      return mistakes_.push_back({term, complaint_about_choice(*word, choice)});
  }
  by_word_[*word].push_back(term);
  by_subject_[{*word, arguments(term).front()}].push_back(term);
}

std::span<const Term> DisplayAdvice::all(Word word) const {
  const auto found = by_word_.find(word);
  return found != by_word_.end() ? found->second : std::span<const Term>();
}

std::span<const Term> DisplayAdvice::about(Word word, Term thing) const {
  for (const Term alike : likenesses(thing)) {
    if (const auto found = by_subject_.find({word, alike}); found != by_subject_.end()) return found->second;
  }
  return {};
}

std::optional<Term> DisplayAdvice::value(Word word, Term thing) const {
  const std::span<const Term> found = about(word, thing);
  return found.empty() ? std::nullopt : std::optional(arguments(found.front()).back());
}

std::string DisplayAdvice::name(Word word, Term thing) const {
  const std::optional<Term> found = value(word, thing);
  return found ? terms().text(*found) : "";
}

std::vector<Term> DisplayAdvice::likenesses(Term look) const {
  std::vector<Term> chain = {look};
  while (chain.size() <= longest_likeness) {
    const auto like = by_subject_.find({Word::like, chain.back()});
    if (like == by_subject_.end()) break;
    chain.push_back(arguments(like->second.front()).back());
  }
  return chain;
}

std::string DisplayAdvice::words(Term term) const { return Speller(*this, text_).words(term); }

std::string DisplayAdvice::plain_words(Term term) const { return Speller(*this, text_).plain_words(term); }

std::string DisplayAdvice::text(gdl::TextWord word, Term thing) const {
  return Speller(*this, text_).text(word, thing);
}

std::optional<int> DisplayAdvice::number(Term term, std::size_t argument, int lowest, int highest) {
  const Term value = arguments(term)[argument];
  if (is_integer(value) && integer_value(value) >= lowest && integer_value(value) <= highest)
    return integer_value(value);
  complain(term, argument, fmt::format("{{}} is not a whole number from {} to {}", lowest, highest));
  return std::nullopt;
}

std::optional<std::size_t> DisplayAdvice::role(Term term, std::size_t argument) {
  const auto found = std::ranges::find(program_.roles, arguments(term)[argument]);
  if (found != program_.roles.end()) return static_cast<std::size_t>(found - program_.roles.begin());
  complain(term, argument, "{} is not a role");
  return std::nullopt;
}

void DisplayAdvice::complain(Term term, std::size_t argument, std::string_view message) {
  const explain::TermWriter wording(program_);
  mistakes_.push_back(
      {term, fmt::format("in {}, {}", wording.term(term),
                         fmt::format(fmt::runtime(message), wording.term(arguments(term)[argument])))});
}

const std::map<std::string, std::string>& suit_signs() {
  static const std::map<std::string, std::string> signs = {
      {"spades", "♠"}, {"hearts", "♥"}, {"diamonds", "♦"}, {"clubs", "♣"}};
  return signs;
}

std::optional<std::string> playing_card_name(Term term, const TermStore& terms) {
  static const std::map<int, std::string> courts = {{1, "A"}, {11, "J"}, {12, "Q"}, {13, "K"}, {14, "A"}};
  const std::span<const Term> parts = terms.arguments(term);
  if (parts.size() != 2 || !is_integer(parts[0]) || terms.text(terms.functor(term)) != "card")
    return std::nullopt;
  const auto suit = suit_signs().find(terms.text(parts[1]));
  if (suit == suit_signs().end()) return std::nullopt;
  const auto court = courts.find(integer_value(parts[0]));
  return (court != courts.end() ? court->second : terms.text(parts[0])) + suit->second;
}

}  // namespace ludex::scene
