#include <algorithm>

#include "base/spelling.h"
#include "gdl/infix/lists/collections.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

struct ListReading {
  std::string_view word;
  std::size_t arity;
  std::string_view of_a_list;
  std::string_view of_a_bag;
};

constexpr ListReading list_readings[] = {{"size", 1, "list_size(Key)", "list_size(Key)"},
                                         {"copies", 2, "own_copies(Key, X)", "list(Key, X)"},
                                         {"top", 1, "list(Key, 1)", ""},
                                         {"bottom", 1, "own_bottom(Key)", ""},
                                         {"position", 2, "own_position(Key, X)", ""}};

}  // namespace

const Collection* Collections::named_by(const Syntax& atom, std::size_t more) const {
  const auto found = atom.is_atom() ? collections_.find(atom.text) : collections_.end();
  return found != collections_.end() && atom.items.size() == found->second.arity() + more ? &found->second
                                                                                          : nullptr;
}

// The collection that one of the built-in words is applied to. It reports what looks like a slip.
const Collection* Collections::subject_of(const Syntax& word, std::size_t index) {
  const Syntax& argument = word.items[index];
  if (const Collection* collection = named_by(argument)) return collection;
  if (!argument.is_atom() || authors_.contains({word.text, word.items.size()})) return nullptr;
  if (const auto found = collections_.find(argument.text); found != collections_.end()) {
    const std::size_t arity = found->second.arity();
    diagnostics_.error(argument.span, "{} is declared with {} argument{}", argument.text, arity,
                       arity == 1 ? "" : "s");
    return nullptr;
  }
  std::vector<std::string> names;
  for (const auto& entry : collections_) names.push_back(entry.first);
  const std::string hint = did_you_mean(argument.text, names);
  if (!hint.empty()) diagnostics_.warning(argument.span, "{} is not a list or bag{}", argument.text, hint);
  return nullptr;
}

bool Collections::has_order(const Collection& collection, const Syntax& use) {
  if (!collection.ordered) {
    diagnostics_.error(use.span, "{} needs a list, but {} is a bag, which has no order", use.text,
                       collection.name());
  }
  return collection.ordered;
}

void Collections::rewrite(Syntax& node, Use use) {
  if (node.kind == Kind::effects) return rewrite_effects(node.items.front());
  if (use == Use::condition && (node.is("next", 1) || node.is("true", 1) || node.is("sees", 2)))
    rewrite_member(node.items.back());
  const bool joins = node.kind == Kind::conjunction || node.kind == Kind::disjunction ||
                     node.kind == Kind::negation || node.kind == Kind::group;
  const bool tests = node.kind == Kind::body || node.kind == Kind::expect || node.kind == Kind::aggregate ||
                     node.is("after", 2);
  for (Syntax& item : node.items)
    rewrite(item, joins ? use : tests && &item == &node.items.back() ? Use::condition : Use::term);

  if (const Collection* collection = node.is_binary("in") ? named_by(node.items[2]) : nullptr) {
    node = collection->stencil(node.span, node.items[2].items)
               .with("X", {node.items[0]})
               .part("own_has(Key, X)");
  } else if (const Collection* bag = named_by(node, 1); bag != nullptr && !bag->ordered) {
    // Every count has a value, so the usual meaning would be of no use.
    if (use == Use::condition) node = bag->stencil(node.span, node.items).part("own_has(Key)");
  } else if (node.kind == Kind::call) {
    rewrite_word(node);
  }
}

// Where a fact is wanted, a bag's member stands for its count, at any value above 0.
void Collections::rewrite_member(Syntax& fact) {
  const bool is_in = fact.is_binary("in");
  const Collection* collection = is_in ? named_by(fact.items[2]) : named_by(fact, 1);
  if (collection == nullptr) return;
  if (!collection->ordered) {
    std::vector<Syntax> key = is_in ? fact.items[2].items : fact.items;
    if (is_in) key.push_back(fact.items[0]);
    fact = collection->stencil(fact.span, std::move(key)).part("list(Key, 1..Room)");
  } else if (is_in) {
    diagnostics_.error(fact.span, "this needs a fact of the list, as in {}({}Position, Item)",
                       collection->name(), collection->arity() > 0 ? "..., " : "");
  }
}

void Collections::rewrite_word(Syntax& node) {
  const auto* reading = std::ranges::find_if(
      list_readings, [&](const ListReading& each) { return node.is(each.word, each.arity); });
  const Collection* collection = reading != std::end(list_readings) ? subject_of(node) : nullptr;
  if (collection == nullptr || (reading->of_a_bag.empty() && !has_order(*collection, node))) return;
  node = collection->stencil(node.span, node.items.front().items)
             .with("X", {node.items.back()})
             .part(collection->ordered ? reading->of_a_list : reading->of_a_bag);
}

std::vector<Look> Collections::looks_in(const Syntax& syntax) const {
  std::vector<Look> looks;
  for_each_node(syntax, [&](const Syntax& node) {
    const Collection* list = named_by(node, 1) != nullptr ? named_by(node, 1) : named_by(node, 2);
    Reach reach = Reach::next_argument;
    if (const auto looker = lookers_.find(node.text); looker != lookers_.end())
      std::tie(list, reach) = looker->second;
    if (list == nullptr || !list->shuffled) return;
    const auto rest = node.items.begin() + static_cast<std::ptrdiff_t>(list->arity());
    Look look{list->name(), {node.items.begin(), rest}, {Kind::variable, "_", {}, node.span}, node.span};
    if (reach == Reach::next_argument) look.position = *rest;
    if (reach == Reach::bottom) look.position = list->stencil(node.span, look.key).part("list_size(Key)");
    looks.push_back(std::move(look));
  });
  return looks;
}

}  // namespace ludex::gdl::infix
