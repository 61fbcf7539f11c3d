#include "interpreter/state.h"

#include <cstring>

namespace ludex {

State::State(std::vector<Term> facts, const Vocabulary* vocabulary) : vocabulary_(vocabulary) {
  if (vocabulary == nullptr) {
    if (!std::ranges::is_sorted(facts)) std::ranges::sort(facts);
    facts.erase(std::unique(facts.begin(), facts.end()), facts.end());
    assign_sorted(facts);
    return;
  }
  words_.resize(vocabulary->words_per_state());
  for (const Term fact : facts) {
    const std::uint32_t number = vocabulary->facts()[fact];
    words_[number / 64] |= Word{1} << number % 64;
  }
}

void State::assign_sorted(std::span<const Term> facts) {
  vocabulary_ = nullptr;
  words_.assign((facts.size() + 1) / 2, Word{bits_of(no_term)} << 32U | bits_of(no_term));
  if (!facts.empty()) std::memcpy(words_.data(), facts.data(), facts.size_bytes());
}

void StateView::list_facts(std::vector<Term>& facts) const {
  if (vocabulary != nullptr) {
    facts.clear();
    for_each_fact([&](Term fact) { facts.push_back(fact); });
    std::ranges::sort(facts);
    return;
  }
  facts.resize(2 * words.size());
  if (facts.empty()) return;
  std::memcpy(facts.data(), words.data(), words.size_bytes());
  if (facts.back() == no_term) facts.pop_back();
}

std::vector<Term> StateView::facts() const {
  std::vector<Term> facts;
  list_facts(facts);
  return facts;
}

std::uint64_t State::key(const TermStore& terms) const {
  std::uint64_t key = 0;
  view().for_each_fact([&](Term fact) { key += terms.stable_hash(fact); });
  return key;
}

}  // namespace ludex
