#include "interpreter/ground/rule_costs.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <numeric>

namespace ludex::relational {
namespace {

std::string with_costs(std::string text, const std::vector<CostlySentence>& sentences,
                       const gdl::Source& source) {
  if (!sentences.empty()) text += "; these take the most work:";
  for (const auto& [span, percent] : sentences) {
    const std::string file = std::filesystem::path(source.file_name(span)).filename().string();
    text += fmt::format("\n  {:3}% {}:{}: {}", percent, file, source.line_number(span), source.quote(span));
  }
  return text;
}

}  // namespace

void RuleCosts::note_gates(std::size_t rule, circuit::Node first, const circuit::Circuit& circuit) {
  gates_.push_back({rule, first, static_cast<circuit::Node>(circuit.size())});
}

std::vector<CostlySentence> RuleCosts::by_gates(const circuit::Circuit& circuit,
                                                const circuit::Cone& cone) const {
  // One more account, for what no rule made.
  const std::size_t nobody = work_.size();
  std::vector<std::size_t> maker(circuit.size(), nobody);
  for (const auto& [rule, first, end] : gates_) std::fill(maker.begin() + first, maker.begin() + end, rule);
  std::vector<std::uint64_t> wires(nobody + 1);
  for (const circuit::Node node : cone.nodes) {
    // A gate that joins the results of several rules is shared among them.
    for (const circuit::Signal fanin : circuit.fanins(node))
      ++wires[maker[maker[node] != nobody ? node : fanin.node()]];
  }
  return costliest(wires);
}

std::vector<CostlySentence> RuleCosts::costliest(const std::vector<std::uint64_t>& by_rule) const {
  constexpr std::size_t most_named = 5;
  constexpr int least_percent = 3;
  const std::uint64_t total = std::max<std::uint64_t>(std::reduce(by_rule.begin(), by_rule.end()), 1);
  // A sentence gives many rules, and a var's declaration gives those that check and store its value.
  std::map<std::uint32_t, std::pair<std::uint64_t, gdl::Span>> by_sentence;
  for (std::size_t rule = 0; rule < program_.rules.size(); ++rule) {
    const gdl::Span span = program_.rules[rule].span;
    if (span.length == 0 || by_rule[rule] == 0) continue;
    by_sentence.try_emplace(span.offset, 0, span).first->second.first += by_rule[rule];
  }
  std::vector<CostlySentence> sentences;
  for (const auto& [offset, cost] : by_sentence)
    sentences.push_back({cost.second, static_cast<int>((100 * cost.first + total / 2) / total)});
  std::ranges::stable_sort(sentences, std::greater{}, &CostlySentence::percent);
  while (sentences.size() > most_named || (sentences.size() > 1 && sentences.back().percent < least_percent))
    sentences.pop_back();
  return sentences;
}

TooLargeForCircuit::TooLargeForCircuit(const CircuitRefusal& refusal, const gdl::Source& source)
    : LimitError(with_costs(refusal.cause, refusal.costliest, source)), CircuitRefusal(refusal) {}

}  // namespace ludex::relational
