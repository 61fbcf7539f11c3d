#include "ui/scene/grid/axis.h"

#include <algorithm>
#include <set>

namespace ludex::scene {
namespace {

// No name starts like this, so it can stand for "a single letter".
constexpr std::string_view letters = " ";

struct Ordinal {
  std::string prefix;
  int number;
};

std::optional<Ordinal> ordinal_of(Term value, const TermStore& terms) {
  if (is_integer(value)) return Ordinal{"", integer_value(value)};
  const std::string text = terms.text(value);
  if (text.size() == 1 && text[0] >= 'a' && text[0] <= 'z') return Ordinal{std::string(letters), text[0]};
  const std::size_t digits = text.find_last_not_of("0123456789") + 1;
  if (digits == text.size() || text.size() - digits > 3) return std::nullopt;
  return Ordinal{text.substr(0, digits), std::stoi(text.substr(digits))};
}

void add_leaves(Term term, const TermStore& terms, std::vector<Term>& leaves) {
  for (const Term argument : terms.arguments(term)) {
    if (terms.arguments(argument).empty()) leaves.push_back(argument);
    add_leaves(argument, terms, leaves);
  }
}

}  // namespace

std::vector<Term> leaves_of(Term term, const TermStore& terms) {
  std::vector<Term> leaves;
  add_leaves(term, terms, leaves);
  return leaves;
}

std::optional<Axis> Axis::of(const std::map<Term, std::size_t>& values, const TermStore& terms) {
  std::map<std::string, std::set<int>> runs;
  std::map<std::string, std::size_t> uses;
  std::size_t all_uses = 0;
  for (const auto& [value, count] : values) {
    all_uses += count;
    if (const std::optional<Ordinal> ordinal = ordinal_of(value, terms)) {
      runs[ordinal->prefix].insert(ordinal->number);
      uses[ordinal->prefix] += count;
    }
  }
  for (const auto& [prefix, numbers] : runs) {
    Axis axis;
    axis.prefix_ = prefix;
    axis.lowest_ = *numbers.begin();
    axis.highest_ = *numbers.rbegin();
    const bool is_run = numbers.size() >= 2 && axis.highest_ - axis.lowest_ < longest &&
                        3 * static_cast<int>(numbers.size()) >= 2 * axis.size();
    if (is_run && 5 * uses[prefix] >= 4 * all_uses) return axis;
  }
  return std::nullopt;
}

std::optional<int> Axis::index_of(Term value, const TermStore& terms) const {
  const std::optional<Ordinal> ordinal = ordinal_of(value, terms);
  if (!ordinal || ordinal->prefix != prefix_ || ordinal->number < lowest_ || ordinal->number > highest_)
    return std::nullopt;
  return ordinal->number - lowest_;
}

void Axis::reach(Term value, const TermStore& terms) {
  const std::optional<Ordinal> ordinal = ordinal_of(value, terms);
  if (!ordinal || ordinal->prefix != prefix_) return;
  if (std::max(highest_, ordinal->number) - std::min(lowest_, ordinal->number) >= longest) return;
  lowest_ = std::min(lowest_, ordinal->number);
  highest_ = std::max(highest_, ordinal->number);
}

bool Axis::overlaps(const Axis& other) const {
  return prefix_ == other.prefix_ && lowest_ <= other.highest_ && other.lowest_ <= highest_;
}

void Axis::join(const Axis& other) {
  lowest_ = std::min(lowest_, other.lowest_);
  highest_ = std::max(highest_, other.highest_);
}

std::string Axis::name(int index) const {
  const int number = lowest_ + index;
  return prefix_ == letters ? std::string(1, static_cast<char>(number)) : prefix_ + std::to_string(number);
}

}  // namespace ludex::scene
