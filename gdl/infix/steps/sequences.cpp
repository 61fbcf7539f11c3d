#include "gdl/infix/steps/sequences.h"

#include <algorithm>

#include "base/spelling.h"
#include "gdl/infix/steps/call_graph.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;
using NameSet = std::set<std::string>;

// The conditions and effects that apply in one step.
struct SequencePart {
  std::vector<Syntax> conditions;
  Syntax effects;  // of Kind::effects
  Span span;
  std::size_t early_conditions = 0;
  bool is_implied = false;
};

Syntax conjunction_in(Kind part, std::vector<Syntax> conjuncts, Span span) {
  if (conjuncts.size() == 1) return {part, {}, {conjuncts.front()}, span};
  return {part, {}, {{Kind::conjunction, {}, std::move(conjuncts), span}}, span};
}

std::vector<Syntax> copies_of_conjuncts(const Syntax* syntax) {
  std::vector<Syntax> conjuncts;
  if (syntax == nullptr) return conjuncts;
  for (const Syntax* conjunct : conjuncts_of(*syntax)) conjuncts.push_back(*conjunct);
  return conjuncts;
}

SequencePart part_in(const Syntax& holder) {
  const Syntax& effects = *std::ranges::find(holder.items, Kind::effects, &Syntax::kind);
  return {copies_of_conjuncts(holder.part(Kind::body)), effects, holder.span};
}

bool are_alike(const Syntax& a, const Syntax& b) {
  return a.kind == b.kind && a.text == b.text && std::ranges::equal(a.items, b.items, are_alike);
}

bool has_counting_effect(const Syntax& syntax) {
  return syntax.is_binary("+=") || syntax.is_binary("-=") || moves_an_item(syntax) ||
         std::ranges::any_of(syntax.items, has_counting_effect);
}

class SequenceCutter {
 public:
  SequenceCutter(const std::vector<Syntax>& sentences, const Collections& collections,
                 Diagnostics& diagnostics)
      : graph_(sentences), collections_(collections), diagnostics_(diagnostics) {
    for (const CallGraph::Node& node : graph_.nodes()) parts_.push_back(parts_of(*node.sentence));
    steps_of_.resize(parts_.size());
    for (std::size_t node = 0; node < parts_.size(); ++node) {
      for (const SequencePart& part : parts_[node]) check_repeats(part);
      if (parts_[node].size() > 1 || is_when(node)) cut(node);
    }
    rank_steps();
  }

  // A first part stays where its sentence was, and the later parts go to the end, outside the phases.
  std::vector<AutomaticStep> apply_to(std::vector<Syntax>& sentences) {
    const auto replace = [&](Syntax& sentence) {
      if (const auto first = first_parts_.find(&sentence); first != first_parts_.end())
        sentence = std::move(first->second);
    };
    for (Syntax& sentence : sentences) {
      replace(sentence);
      std::ranges::for_each(sentence.items, replace);
    }
    std::ranges::move(later_parts_, std::back_inserter(sentences));
    return std::move(steps_);
  }

 private:
  [[nodiscard]] const Syntax& sentence(std::size_t node) const { return *graph_.nodes()[node].sentence; }
  [[nodiscard]] bool is_when(std::size_t node) const { return sentence(node).kind == Kind::when; }
  [[nodiscard]] bool looks(const Syntax& syntax) const { return !collections_.looks_in(syntax).empty(); }

  // Puts last the conditions that look at a shuffled list, and those that need what they find.
  void sort_conditions(SequencePart& part, const NameSet& known) const {
    NameSet late;
    const auto is_early = [&](const Syntax& condition) {
      return !looks(condition) && std::ranges::none_of(variable_names_in(condition),
                                                       [&](const auto& name) { return late.contains(name); });
    };
    for (std::size_t before = ~std::size_t{0}; std::exchange(before, late.size()) != late.size();) {
      for (const Syntax& condition : part.conditions) {
        NameSet found = is_early(condition) ? NameSet() : variable_names_in(condition);
        for (const Look& look : collections_.looks_in(condition)) {
          for (const Syntax& term : look.key)
            std::erase_if(found, [&](const auto& name) { return variable_names_in(term).contains(name); });
          std::erase_if(found,
                        [&](const auto& name) { return variable_names_in(look.position).contains(name); });
        }
        std::ranges::set_difference(found, known, std::inserter(late, late.end()));
      }
    }
    part.early_conditions = static_cast<std::size_t>(
        std::ranges::stable_partition(part.conditions, is_early).begin() - part.conditions.begin());
  }

  [[nodiscard]] std::vector<SequencePart> parts_of(const Syntax& sentence) const {
    std::vector<SequencePart> parts = {part_in(sentence)};
    if (sentence.is_generated()) return parts;
    for (const Syntax& item : sentence.items) {
      if (item.kind == Kind::sequel) parts.push_back(part_in(item));
    }
    NameSet known = sentence.kind == Kind::when ? NameSet() : variable_names_in(sentence.items.front());
    for (SequencePart& part : parts) {
      sort_conditions(part, known);
      for (const Syntax& condition : part.conditions) known.merge(variable_names_in(condition));
    }
    SequencePart& first = parts.front();
    const bool waits_for_chance = first.early_conditions < first.conditions.size() || looks(first.effects);
    if (sentence.kind == Kind::when || !waits_for_chance) return parts;
    const auto late = first.conditions.begin() + static_cast<std::ptrdiff_t>(first.early_conditions);
    SequencePart start{
        {first.conditions.begin(), late}, conjunction_in(Kind::effects, {}, first.span), first.span};
    first.conditions.erase(first.conditions.begin(), late);
    first.early_conditions = 0;
    first.is_implied = true;
    parts.insert(parts.begin(), std::move(start));
    return parts;
  }

  // Equal calls in one step are one call, which only increments count twice.
  void check_repeats(const SequencePart& part) {
    const std::vector<const Syntax*> effects = conjuncts_of(part.effects.items.front());
    const auto happens_once = [&](std::size_t node) {
      bool changes_a_list = false;
      for_each_node(sentence(node),
                    [&](const Syntax& inner) { changes_a_list |= inner.kind == Kind::change; });
      return parts_[node].size() > 1 || (changes_a_list && !sentence(node).is_generated());
    };
    for (auto effect = effects.begin(); effect != effects.end(); ++effect) {
      if (std::none_of(effects.begin(), effect,
                       [&](const Syntax* other) { return are_alike(**effect, *other); }))
        continue;
      if (std::ranges::any_of(graph_.reached_by({Kind::effects, {}, {**effect}, {}}), happens_once))
        diagnostics_.error((*effect)->span,
                           "equal calls in one step are one call; join them by then, not by &");
    }
  }

  [[nodiscard]] bool counts(std::span<const SequencePart> parts) const {
    return std::ranges::any_of(parts, [&](const SequencePart& part) {
      return has_counting_effect(part.effects) ||
             std::ranges::any_of(graph_.reached_by(part.effects),
                                 [&](std::size_t node) { return has_counting_effect(sentence(node)); });
    });
  }

  [[nodiscard]] bool needs_mover(std::span<const SequencePart> parts) const {
    return std::ranges::any_of(parts, [&](const SequencePart& part) {
      return mentions_mover(part.effects) || std::ranges::any_of(part.conditions, mentions_mover) ||
             std::ranges::any_of(graph_.reached_by(part.effects),
                                 [&](std::size_t node) { return mentions_mover(sentence(node)); });
    });
  }

  [[nodiscard]] bool answers_a_move(std::size_t node) const {
    return !is_when(node) && !graph_.is_called(node);
  }

  // Then only the mover tells their sequences apart.
  [[nodiscard]] bool may_answer_several_roles(std::size_t node) const {
    const Syntax* phase = graph_.nodes()[node].phase;
    return answers_a_move(node) && (phase == nullptr || phase->part(Kind::body) != nullptr ||
                                    phase->part(Kind::audience)->is("all", 0));
  }

  // The variables that later parts use, and those that decide how often their increments count.
  [[nodiscard]] std::vector<Syntax> kept_for(std::size_t node, std::size_t index) const {
    NameSet earlier;
    NameSet later;
    for (std::size_t other = 0; other < parts_[node].size(); ++other) {
      const SequencePart& part = parts_[node][other];
      for (const Syntax& condition : part.conditions)
        (other < index ? earlier : later).merge(variable_names_in(condition));
      if (other >= index) later.merge(variable_names_in(part.effects));
    }
    for (const std::string& name :
         is_when(node) ? NameSet() : variable_names_in(sentence(node).items.front())) {
      earlier.insert(name);
      if (answers_a_move(node) && !later.contains(name)) earlier.erase(name);
    }
    if (steps_.back().has_mover) earlier.insert("mover");
    std::vector<Syntax> kept;
    for (const std::string& name : earlier) kept.push_back({Kind::variable, name, {}, steps_.back().span});
    return kept;
  }

  // Returns the head of its operation.
  Syntax add_step(std::size_t node, std::size_t index) {
    const std::vector<SequencePart>& parts = parts_[node];
    AutomaticStep step{{}, parts[index].span};
    step.has_mover = may_answer_several_roles(node) || needs_mover(std::span(parts).subspan(index));
    step.early_conditions = parts[index].early_conditions;
    step.is_implied = parts[index].is_implied;
    step.counts = counts(std::span(parts).subspan(index));
    Span head = sentence(node).items.front().span;
    if (index > 0) {
      const Syntax& subject = sentence(node).items.front();
      const std::string name = is_when(node) ? "when" : subject.is_atom() ? lower_case(subject.text) : "move";
      step.fact = fmt::format("then_{}_{}", name, ++facts_named_[name]);
      step.waits_in = graph_.chance_phases_of(parts[index - 1].effects);
      for (const std::size_t callee : graph_.reached_by(parts[index - 1].effects)) {
        step.waits_in.merge(graph_.chance_phases_of(sentence(callee)));
        if (callee != node) continue;
        diagnostics_.error(step.span,
                           "this part would have to wait for a call that leads back to its own "
                           "sentence; such a call must stand after the last then");
      }
    }
    steps_of_[node].push_back(steps_.size());
    steps_.push_back(std::move(step));
    return {Kind::step, std::to_string(steps_.size() - 1), {}, head};
  }

  void cut(std::size_t node) {
    const std::vector<SequencePart>& parts = parts_[node];
    Syntax head = is_when(node) ? add_step(node, 0) : sentence(node).items.front();
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const SequencePart& part = parts[index];
      Syntax operation{Kind::operation, {}, {head}, part.span};
      std::vector<Syntax> effects = copies_of_conjuncts(&part.effects.items.front());
      if (index + 1 < parts.size()) {
        head = add_step(node, index + 1);
        effects.push_back({Kind::step, head.text, kept_for(node, index + 1), parts[index + 1].span});
      }
      if (!part.conditions.empty())
        operation.items.push_back(conjunction_in(Kind::body, part.conditions, part.conditions.front().span));
      operation.items.push_back(conjunction_in(Kind::effects, std::move(effects), part.effects.span));
      (index == 0 ? first_parts_[&sentence(node)] : later_parts_.emplace_back()) = std::move(operation);
    }
  }

  // What a sentence sets off comes before its own later parts, and those before a `when` applies again. The
  // search keeps its own stack, since a file may chain any number of calls.
  void rank_from(std::size_t root, std::vector<bool>& seen, std::size_t& rank) {
    std::vector<std::pair<std::size_t, bool>> stack = {{root, false}};
    while (!stack.empty()) {
      const auto [node, is_ready] = stack.back();
      stack.pop_back();
      if (is_ready) {
        for (auto step = steps_of_[node].rbegin(); step != steps_of_[node].rend(); ++step)
          steps_[*step].rank = ++rank;
      }
      if (seen[node]) continue;
      seen[node] = true;
      stack.emplace_back(node, true);
      CallGraph::Nodes before = graph_.called_by(sentence(node));
      for (const std::size_t step : steps_of_[node]) {
        for (const std::string& phase : steps_[step].waits_in)
          std::ranges::copy(graph_.answering_in(phase), std::back_inserter(before));
      }
      for (auto next = before.rbegin(); next != before.rend(); ++next) stack.emplace_back(*next, false);
    }
  }

  void rank_steps() {
    std::vector<bool> seen(parts_.size());
    std::size_t rank = 0;
    for (const bool whens : {true, false}) {
      for (std::size_t node = 0; node < parts_.size() && !steps_.empty(); ++node) {
        if (is_when(node) == whens) rank_from(node, seen, rank);
      }
    }
  }

  CallGraph graph_;
  const Collections& collections_;
  Diagnostics& diagnostics_;
  std::vector<std::vector<SequencePart>> parts_;    // of each node
  std::vector<std::vector<std::size_t>> steps_of_;  // each node
  std::vector<AutomaticStep> steps_;
  std::map<std::string, std::size_t> facts_named_;
  std::map<const Syntax*, Syntax> first_parts_;
  std::vector<Syntax> later_parts_;
};

}  // namespace

std::set<std::string> variable_names_in(const Syntax& syntax) {
  std::set<std::string> names;
  for_each_node(syntax, [&](const Syntax& node) {
    if (node.kind == Kind::variable && node.text != "_") names.insert(node.text);
  });
  return names;
}

bool mentions_mover(const Syntax& syntax) {
  return syntax.is("mover", 0) || syntax.is("legal", 1) || syntax.is("does", 1) || syntax.is("after", 2) ||
         std::ranges::any_of(syntax.items, mentions_mover);
}

std::vector<AutomaticStep> cut_sequences(std::vector<Syntax>& sentences, const Collections& collections,
                                         Diagnostics& diagnostics) {
  return SequenceCutter(sentences, collections, diagnostics).apply_to(sentences);
}

}  // namespace ludex::gdl::infix
