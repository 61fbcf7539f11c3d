#include "ui/scene/move_labels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/spelling.h"
#include "gdl/formula.h"

namespace ludex::scene {
namespace {

using Tokens = std::span<const std::string>;
using Signature = std::pair<Term, std::size_t>;  // a functor and its arity

std::vector<std::string> tokens_without_underscores(std::string text) {
  std::ranges::replace(text, '_', ' ');
  return tokens_of(text);
}

std::string key_for(Tokens tokens) { return lower_case(fmt::to_string(fmt::join(tokens, " "))); }
std::string key_for(const std::string& text) { return key_for(tokens_without_underscores(text)); }

class LabelReader {
 public:
  explicit LabelReader(const DisplayAdvice& advice) : advice_(advice), terms_(advice.terms()) {
    for (const gdl::Rule& rule : advice.program().rules) {
      add_names(rule.head);
      for (const gdl::Literal& literal : rule.body) add_names(literal);
    }
    for (const Term label : advice.all(Word::label)) {
      const Term thing = terms_.arguments(label).front();
      labelled_.emplace(key_for(advice.words(thing)), thing);
    }
    for (const Saying& name : advice.text().all(gdl::TextWord::name))
      labelled_.emplace(key_for(advice.words(name.subject)), name.subject);
  }

  [[nodiscard]] std::optional<Move> move(Tokens tokens) const {
    const auto is_move = [&](Term term) {
      return moves_.contains({terms_.functor(term), terms_.arguments(term).size()});
    };
    for (auto [one, end] = labelled_.equal_range(key_for(tokens)); one != end; ++one) {
      if (is_move(one->second)) return one->second;
    }
    return spelt_out(tokens, moves_);
  }

 private:
  void add_names(const gdl::Literal& literal) {
    for (const gdl::Pattern& argument : literal.arguments) add_names(argument);
    const bool has_a_move = literal.reads_relation() && (literal.relation == gdl::keyword::legal ||
                                                         literal.relation == gdl::keyword::does);
    if (has_a_move && literal.arguments[1].kind != gdl::Pattern::Kind::variable)
      moves_.insert(signature_of(literal.arguments[1]));
  }

  void add_names(const gdl::Pattern& pattern) {
    if (pattern.kind == gdl::Pattern::Kind::variable) return;
    const Signature signature = signature_of(pattern);
    if (signatures_.insert(signature).second)
      named_.emplace(key_for(terms_.text(signature.first)), signature);
    for (const gdl::Pattern& argument : gdl::arguments_of(pattern, terms_)) add_names(argument);
  }

  [[nodiscard]] Signature signature_of(const gdl::Pattern& pattern) const {
    return {terms_.functor(pattern.term), gdl::arguments_of(pattern, terms_).size()};
  }

  // A name from the rules, followed by its arguments.
  [[nodiscard]] std::optional<Term> spelt_out(Tokens tokens, const std::set<Signature>& allowed) const {
    for (std::size_t length = tokens.size(); length > 0; --length) {
      for (auto [one, end] = named_.equal_range(key_for(tokens.first(length))); one != end; ++one) {
        const auto [functor, arity] = one->second;
        std::vector<Term> arguments;
        if (allowed.contains(one->second) && read_arguments(tokens.subspan(length), arity, arguments))
          return arity == 0 ? functor : terms_.compound(functor, arguments);
      }
    }
    return std::nullopt;
  }

  bool read_arguments(Tokens tokens, std::size_t count, std::vector<Term>& arguments) const {
    if (count == 0) return tokens.empty();
    for (std::size_t length = 1; length + count - 1 <= tokens.size(); ++length) {
      const std::optional<Term> first = argument(tokens.first(length));
      if (!first) continue;
      arguments.push_back(*first);
      if (read_arguments(tokens.subspan(length), count - 1, arguments)) return true;
      arguments.pop_back();
    }
    return false;
  }

  [[nodiscard]] std::optional<Term> argument(Tokens tokens) const {
    const std::string key = key_for(tokens);
    if (key.find_first_not_of("-0123456789") == std::string::npos) return terms_.symbol(key);
    if (const std::optional<Term> card = playing_card(key)) return card;
    // The label of a constant is its name for people, even if the rules spell that name too. The label of a
    // look such as face(spy) gives way to the constant.
    std::optional<Term> look;
    for (auto [one, end] = labelled_.equal_range(key); one != end; ++one) {
      if (terms_.arguments(one->second).empty()) return one->second;
      if (!look) look = one->second;
    }
    const std::optional<Term> spelt = spelt_out(tokens, signatures_);
    return spelt ? spelt : look;
  }

  // An ace is high, unless the game has low ones.
  [[nodiscard]] std::optional<Term> playing_card(const std::string& key) const {
    constexpr int high_ace = 14;
    const Term card = terms_.symbol("card");
    for (const auto& [suit, sign] : suit_signs()) {
      for (int rank = 1; key.ends_with(sign) && rank <= high_ace; ++rank) {
        const std::array parts = {integer_term(rank), terms_.symbol(suit)};
        if (rank == 1 && terms_.find(card, parts) == no_term) continue;
        const Term term = terms_.compound(card, parts);
        if (key_for(advice_.words(term)) == key) return term;
      }
    }
    return std::nullopt;
  }

  const DisplayAdvice& advice_;
  TermStore& terms_;
  std::set<Signature> signatures_;
  std::set<Signature> moves_;
  std::multimap<std::string, Signature> named_;
  std::multimap<std::string, Term> labelled_;
};

}  // namespace

std::vector<std::string> tokens_of(std::string_view text) {
  constexpr std::string_view separators = " \t\r\n(),";
  std::vector<std::string> tokens;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    tokens.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return tokens;
}

std::optional<Move> read_move_label(std::string_view text, const DisplayAdvice& advice) {
  constexpr std::size_t most_tokens = 12;  // since every way to split them may be tried
  const std::vector<std::string> tokens = tokens_without_underscores(std::string(text));
  if (tokens.empty() || tokens.size() > most_tokens || std::ranges::count(tokens_of(text), "_") > 0)
    return {};
  return LabelReader(advice).move(tokens);
}

}  // namespace ludex::scene
