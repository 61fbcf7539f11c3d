#include "ui/scene/advised/advice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "authoring/explain/wording.h"

namespace ludex::scene {
namespace {

// A chain of `like` may be a circle.
constexpr int longest_likeness = 8;

}  // namespace

DisplayAdvice::DisplayAdvice(const gdl::Program& program, std::vector<Term> of_state,
                             const std::vector<Term>& of_step)
    : program_(program) {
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
  for (int links = 0; links < longest_likeness; ++links) {
    if (const auto found = by_subject_.find({word, thing}); found != by_subject_.end()) return found->second;
    const auto like = by_subject_.find({Word::like, thing});
    if (like == by_subject_.end()) break;
    thing = arguments(like->second.front()).back();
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

Term DisplayAdvice::original(Term look) const {
  for (int links = 0; links < longest_likeness; ++links) look = value(Word::like, look).value_or(look);
  return look;
}

std::string DisplayAdvice::words(Term term, bool labelled) const {
  if (const auto label = labelled ? value(Word::label, term) : std::nullopt) return words(*label, false);
  if (const auto card = playing_card_name(term, terms())) return *card;
  std::string name = terms().text(terms().functor(term));
  std::vector<std::string> parts;
  // A number among a move's arguments is seldom the cell or the card of that name.
  for (const Term part : arguments(term)) parts.push_back(words(part, labelled && !is_integer(part)));
  if (name == "ratio" && parts.size() == 2) return parts[0] + "/" + parts[1];
  if (name == "signed" && parts.size() == 1) return (parts[0].starts_with('-') ? "" : "+") + parts[0];
  std::ranges::replace(name, '_', ' ');
  if (name != "words" || parts.empty()) parts.insert(parts.begin(), name);
  return fmt::format("{}", fmt::join(parts, " "));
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
