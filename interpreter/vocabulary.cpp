#include "interpreter/vocabulary.h"

#include <algorithm>

#include "gdl/program.h"

namespace ludex {
namespace {

constexpr std::size_t bits_per_word = 64;

std::size_t in_whole_words(std::size_t bits) {
  return (bits + bits_per_word - 1) / bits_per_word * bits_per_word;
}

// Integers by value, and names as they first appear in the rules. Authors list a board's files in order, and
// scrambling the names keeps that.
class OrderOfMention {
 public:
  explicit OrderOfMention(const gdl::Program& program) : terms_(*program.terms) {
    for (const gdl::Rule& rule : program.rules) {
      for (const gdl::Pattern& argument : rule.head.arguments) note(argument);
    }
  }

  bool operator()(Term a, Term b) const {
    return rank_of(a) != rank_of(b) ? rank_of(a) < rank_of(b) : std::is_lt(terms_.compare(a, b));
  }

 private:
  void note(const gdl::Pattern& pattern) {
    if (pattern.kind == gdl::Pattern::Kind::ground) note(pattern.term);
    for (const gdl::Pattern& argument : pattern.arguments) note(argument);
  }
  void note(Term term) {
    if (terms_.arguments(term).empty()) ranks_.try_emplace(term, ranks_.size() + 1);
    for (const Term argument : terms_.arguments(term)) note(argument);
  }
  [[nodiscard]] std::size_t rank_of(Term term) const {
    const auto found = is_integer(term) ? ranks_.end() : ranks_.find(term);
    return found == ranks_.end() ? 0 : found->second;
  }

  const TermStore& terms_;
  std::unordered_map<Term, std::size_t> ranks_;
};

struct Dimension {
  std::size_t argument = 0;
  std::vector<Term> values;
};

// The innermost first. A board is taken to lie along the two arguments whose numbers of values are closest.
std::vector<Dimension> dimensions_of(std::span<const Term> family, const TermStore& terms,
                                     const OrderOfMention& order) {
  std::vector<Dimension> dimensions;
  for (std::size_t argument = terms.arguments(family.front()).size(); argument-- > 0;) {
    std::vector<Term> values;
    for (const Term fact : family) values.push_back(terms.arguments(fact)[argument]);
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    std::ranges::sort(values, std::cref(order));
    dimensions.push_back({argument, std::move(values)});
  }
  std::pair<std::size_t, std::size_t> board;
  double least_ratio = 2;
  for (std::size_t second = 0; second < dimensions.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      const std::size_t shorter = std::min(dimensions[first].values.size(), dimensions[second].values.size());
      const std::size_t longer = std::max(dimensions[first].values.size(), dimensions[second].values.size());
      const double ratio = static_cast<double>(longer) / static_cast<double>(shorter);
      if (shorter < 3 || ratio > least_ratio) continue;
      board = {first, second};
      least_ratio = ratio;
    }
  }
  const auto size = [&](const Dimension& dimension) { return dimension.values.size(); };
  if (board.second == 0) {
    std::ranges::stable_sort(dimensions, std::greater(), size);
    return dimensions;
  }
  std::swap(dimensions[0], dimensions[board.first]);
  std::swap(dimensions[1], dimensions[board.second]);
  return dimensions;
}

// The facts with one name and number of arguments, each at its offset. No row straddles two words.
std::vector<Term> as_an_array(std::span<const Term> family, const TermStore& terms,
                              const OrderOfMention& order) {
  constexpr std::size_t most_bits_per_fact = 4;
  std::vector<std::size_t> offsets(family.size());
  std::size_t size = 1;
  for (const Dimension& dimension : dimensions_of(family, terms, order)) {
    const Numbering values(dimension.values);
    const std::size_t stride = in_whole_words(size);
    const std::size_t per_stride = stride / size;
    const auto offset_of = [&](std::size_t value) {
      return value / per_stride * stride + value % per_stride * size;
    };
    for (std::size_t index = 0; index < family.size(); ++index)
      offsets[index] += offset_of(values[terms.arguments(family[index])[dimension.argument]]);
    size += offset_of(dimension.values.size() - 1);
    if (size > most_bits_per_fact * family.size() + bits_per_word) return {family.begin(), family.end()};
  }
  std::vector<Term> array(size, no_term);
  for (std::size_t index = 0; index < family.size(); ++index) array[offsets[index]] = family[index];
  return array;
}

std::vector<Term> facts_by_bit(const gdl::Program& program, std::vector<Term> facts) {
  const TermStore& terms = *program.terms;
  const OrderOfMention order(program);
  terms.sort(facts);
  std::vector<std::vector<Term>> arrays;
  for (auto first = facts.begin(); first != facts.end();) {
    const auto last = std::find_if(first, facts.end(), [&](Term fact) {
      return terms.functor(fact) != terms.functor(*first) ||
             terms.arguments(fact).size() != terms.arguments(*first).size();
    });
    arrays.push_back(as_an_array({first, last}, terms, order));
    first = last;
  }
  // The small ones share words, and the last of a large one's.
  std::ranges::stable_sort(arrays, std::greater(),
                           [](const std::vector<Term>& array) { return array.size(); });
  std::vector<Term> bits;
  for (const std::vector<Term>& array : arrays) {
    if (bits.size() + array.size() > in_whole_words(bits.size()))
      bits.resize(in_whole_words(bits.size()), no_term);
    bits.insert(bits.end(), array.begin(), array.end());
  }
  bits.resize(in_whole_words(bits.size()), no_term);
  return bits;
}

}  // namespace

Vocabulary::Vocabulary(const gdl::Program& program, const std::vector<Term>& facts,
                       std::vector<std::vector<Term>> moves, std::vector<std::vector<Term>> percepts)
    : facts_(facts_by_bit(program, facts)) {
  for (std::vector<Term>& of_role : moves) moves_.emplace_back(std::move(of_role));
  for (std::vector<Term>& of_role : percepts) {
    program.terms->sort(of_role);
    percepts_.emplace_back(std::move(of_role));
  }
}

}  // namespace ludex
