#include "gdl/infix/steps/call_graph.h"

#include <algorithm>

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

template <class Visit>
void for_each_effect(const Syntax& syntax, const Visit& visit) {
  for_each_node(syntax, [&](const Syntax& node) {
    if (node.kind != Kind::effects) return;
    for (const Syntax* effect : conjuncts_of(node.items.front())) visit(*effect);
  });
}

}  // namespace

CallGraph::CallGraph(const std::vector<Syntax>& sentences) {
  const auto add = [&](const Syntax& sentence, const Syntax* phase) {
    if (sentence.kind == Kind::var || sentence.kind == Kind::param)
      evaluated_.insert(sentence.items.front().text);
    if (sentence.kind == Kind::rule && sentence.items.front().is_binary("="))
      evaluated_.insert(sentence.items.front().items.front().text);
    if (sentence.kind != Kind::operation && sentence.kind != Kind::when) return;
    if (phase == nullptr && sentence.items.front().is_atom())
      callable_.emplace(sentence.items.front().text, nodes_.size());
    nodes_.push_back({&sentence, phase});
  };
  for (const Syntax& sentence : sentences) {
    add(sentence, nullptr);
    if (sentence.kind != Kind::phase) continue;
    evaluated_.insert("phase");
    if (sentence.part(Kind::audience)->is("random", 0))
      chance_phases_.emplace(sentence.items.front().text, &sentence);
    for (const Syntax& inner : sentence.items) add(inner, &sentence);
  }
  for (const Node& node : nodes_) {
    for (const std::size_t callee : called_by(*node.sentence)) called_.insert(callee);
  }
}

bool CallGraph::may_match(const Syntax& a, const Syntax& b) const {
  const auto is_plain = [&](const Syntax& term) { return term.is_atom() && !evaluated_.contains(term.text); };
  if (!is_plain(a) || !is_plain(b)) return true;
  return a.text == b.text && std::ranges::equal(a.items, b.items, [&](const Syntax& x, const Syntax& y) {
           return may_match(x, y);
         });
}

void CallGraph::add_answers_to(const Syntax& call, Nodes& found) const {
  if (!call.is_atom()) return;
  for (auto [entry, end] = callable_.equal_range(call.text); entry != end; ++entry) {
    const Syntax& head = nodes_[entry->second].sentence->items.front();
    if (std::ranges::equal(call.items, head.items,
                           [&](const Syntax& a, const Syntax& b) { return may_match(a, b); }))
      found.push_back(entry->second);
  }
}

CallGraph::Nodes CallGraph::called_by(const Syntax& syntax) const {
  Nodes found;
  for_each_effect(syntax, [&](const Syntax& effect) { add_answers_to(effect, found); });
  std::ranges::sort(found);
  return found;
}

CallGraph::Nodes CallGraph::reached_by(const Syntax& syntax) const {
  std::set<std::size_t> reached;
  for (Nodes waiting = called_by(syntax); !waiting.empty();) {
    const std::size_t next = waiting.back();
    waiting.pop_back();
    if (reached.insert(next).second)
      std::ranges::copy(called_by(*nodes_[next].sentence), std::back_inserter(waiting));
  }
  return {reached.begin(), reached.end()};
}

std::set<std::string> CallGraph::chance_phases_of(const Syntax& syntax) const {
  std::set<std::string> phases;
  for_each_effect(syntax, [&](const Syntax& effect) {
    if (effect.is("goto", 1) && chance_phases_.contains(effect.items.front().text))
      phases.insert(effect.items.front().text);
  });
  return phases;
}

CallGraph::Nodes CallGraph::answering_in(const std::string& phase) const {
  const Syntax* block = chance_phases_.at(phase);
  Nodes found;
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].phase == block && nodes_[node].sentence->kind != Kind::when) found.push_back(node);
  }
  for (const Syntax& sentence : block->items) {
    if (sentence.kind == Kind::rule && sentence.items.front().is("legal", 1))
      add_answers_to(sentence.items.front().items.front(), found);
  }
  return found;
}

}  // namespace ludex::gdl::infix
