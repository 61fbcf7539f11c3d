#include "gdl/infix/lists/collections.h"

#include <algorithm>

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

bool declares_a_collection(const Syntax& sentence) {
  return sentence.kind == Kind::var && sentence.part(Kind::element) != nullptr;
}

}  // namespace

Collections::Collections(std::vector<Syntax>& sentences, Diagnostics& diagnostics)
    : diagnostics_(diagnostics) {
  const auto take_declarations = [&](std::vector<Syntax>& some) {
    for (const Syntax& sentence : some) {
      if (declares_a_collection(sentence)) declare(sentence);
    }
    std::erase_if(some, declares_a_collection);
  };
  take_declarations(sentences);
  for (Syntax& block : sentences) take_declarations(block.items);
  if (collections_.empty()) return;

  for (const Syntax& sentence : sentences) survey(sentence);
  for (std::size_t index = 0; auto& entry : collections_) {
    entry.second.index = index++;
    define(entry.second);
  }
  rewrite_all(sentences);
  std::ranges::move(added_, std::back_inserter(sentences));
}

void Collections::declare(const Syntax& sentence) {
  const Syntax& type = *sentence.part(Kind::domain);
  const Syntax* value = sentence.part(Kind::value);
  Collection collection{sentence, type.text != "bag"};
  collection.shuffled = collection.ordered && value != nullptr && value->is("shuffled", 1);
  if (type.is("bag", 0)) {
    diagnostics_.error(type.span, "say how many items the bag has room for, as in bag(10)");
  } else if (!type.is("list", 0) && !type.is("list", 1) && !type.is("bag", 1)) {
    diagnostics_.error(type.span, "before of, write list, list(Room) or bag(Room)");
  }
  const auto refuse_any = [&](const Syntax& domain) {
    if (domain.is("any", 0))
      diagnostics_.error(domain.span, "the arguments and items of a list or bag cannot be any");
  };
  refuse_any(*sentence.part(Kind::element));
  std::ranges::for_each(collection.head().items, refuse_any);
  if (!collections_.emplace(collection.name(), collection).second)
    diagnostics_.error(collection.head().span, "{} is already declared", collection.name());
}

void Collections::survey(const Syntax& sentence) {
  for_each_node(sentence, [&](const Syntax& node) {
    if (node.kind == Kind::effects || (node.kind == Kind::rule && node.items.front().is("init", 1)))
      for_each_node(node, [&](const Syntax& inner) { survey_node(inner); });
    const bool defines = node.kind == Kind::rule || node.kind == Kind::operation || node.kind == Kind::var ||
                         node.kind == Kind::param;
    if (!defines) return;
    const bool is_function = node.items.front().is_binary("=");
    const Syntax& head = is_function ? node.items.front().items.front() : node.items.front();
    authors_.try_emplace({head.text, head.items.size()}, head.span);
    if (is_function && head.items.size() == 1) counts_.insert(head.text);
  });
}

void Collections::survey_node(const Syntax& node) {
  const bool shuffles = node.is("shuffle", 1) || node.is("shuffle", 2);
  for (auto& [name, collection] : collections_) {
    const bool is_target = shuffles && node.items.back().is(name, collection.arity());
    collection.shuffled |=
        collection.ordered && (is_target || node.is(name + "_shuffled", collection.arity() + 2));
  }
}

void Collections::define(const Collection& collection) {
  const std::string& name = collection.name();
  check_name_is_free(collection, name + "_size", collection.arity());
  if (collection.shuffled) {
    check_name_is_free(collection, name + "_undrawn", collection.arity() + 1);
    check_name_is_free(collection, name + "_shuffled", collection.arity() + 1);
    check_name_is_free(collection, "drawn", 2);
    lookers_["$" + name + "_take"] = {&collection, Reach::next_argument};
    lookers_["$" + name + "_bottom"] = {&collection, Reach::bottom};
    lookers_["$" + name + "_position"] = {&collection, Reach::all};
  }
  add_rules_of(collection, added_);
  const Syntax* value = collection.declaration.part(Kind::value);
  if (value == nullptr || !can_hold(collection, *value)) return;
  add_start(add_contents(*value, collection, counts_, added_),
            collection.ordered && value->kind == Kind::sequence, collection, added_);
}

void Collections::check_name_is_free(const Collection& collection, const std::string& name,
                                     std::size_t arity) {
  if (const auto taken = authors_.find({name, arity}); taken != authors_.end()) {
    diagnostics_.error(taken->second, "the name {} is taken, since {} is a {}", name, collection.name(),
                       collection.ordered ? "list" : "bag");
  }
}

bool Collections::can_hold(const Collection& collection, const Syntax& value) {
  if (value.is("shuffled", 1)) {
    if (collection.ordered && !collection.shuffled)
      diagnostics_.error(value.span, "the rules never shuffle {}", collection.name());
    return has_order(collection, value) && collection.shuffled;
  }
  if (value.kind == Kind::sequence || !collection.ordered) return true;
  diagnostics_.error(value.span, "a list starts as [a, b] from the top, or as shuffled(Items)");
  return false;
}

void Collections::rewrite_all(std::vector<Syntax>& sentences) {
  std::vector<Syntax> rewritten;
  for (Syntax& sentence : sentences) {
    if (sentence.kind == Kind::show || sentence.kind == Kind::hide) {
      std::ranges::move(rewritten_show(sentence), std::back_inserter(rewritten));
      continue;
    }
    if (sentence.kind == Kind::given) {
      Syntax changes{Kind::conjunction, {}, {}, sentence.items.front().span};
      for (const Syntax* change : conjuncts_of(sentence.items.front()))
        std::ranges::move(rewritten_given(*change), std::back_inserter(changes.items));
      sentence.items = {std::move(changes)};
    } else if (sentence.kind == Kind::phase || sentence.kind == Kind::advice || sentence.kind == Kind::test) {
      rewrite_all(sentence.items);
    } else {
      rewrite(sentence, Use::term);
    }
    rewritten.push_back(std::move(sentence));
  }
  sentences = std::move(rewritten);
}

// To show the whole is to show each of its vars.
std::vector<Syntax> Collections::rewritten_show(const Syntax& sentence) {
  Syntax plain = sentence;
  const Syntax& subject = sentence.items.front();
  if ((subject.is("bottom", 1) || subject.is("position", 2)) && named_by(subject.items.front()) != nullptr) {
    diagnostics_.error(subject.span, "of a list, show takes the whole, its size, its top or some positions");
    return {};
  }
  rewrite(plain, Use::term);
  const Collection* collection = named_by(subject);
  // A move may have the name of the place that it puts things in.
  if (collection == nullptr || sentence.kind == Kind::hide) {
    if (collection != nullptr && !authors_.contains({subject.text, subject.items.size()}))
      plain.items.front().text += "_size";
    return {plain};
  }
  std::vector<Syntax> shown;
  const Stencil stencil = collection->stencil(subject.span, plain.items.front().items);
  for (Syntax& part :
       stencil.parts(collection->shuffled ? "list(Key, _) & list_size(Key) & list_shuffled(Key, _)"
                                          : "list(Key, _) & list_size(Key)")) {
    shown.emplace_back(plain).items.front() = std::move(part);
    // So that it draws nothing.
    shown.back().text = Syntax::generated;
  }
  return shown;
}

std::vector<Syntax> Collections::rewritten_given(Syntax change) {
  const Collection* collection = change.is_binary("=") ? named_by(change.items.front()) : nullptr;
  if (collection == nullptr) {
    rewrite(change, Use::term);
    return {change};
  }
  const Syntax& value = change.items[2];
  if (!can_hold(*collection, value)) return {};
  const Stencil contents = add_contents(value, *collection, counts_, added_);
  const bool in_order = collection->ordered && value.kind == Kind::sequence;
  const Stencil stencil = collection->stencil(change.span, change.items.front().items)
                              .with("Total", {contents.part("own_total")})
                              .with("Value", {contents.part(in_order              ? "own_at(Each_)"
                                                            : collection->ordered ? "own_some(Each_)"
                                                                                  : "own_count(Each_)")});
  return stencil.parts(fmt::format(
      "list_size(Key) = Total & ~list(Key, _) & {}{}",
      in_order || !collection->ordered ? "list(Key, Each_) = Value"
                                       : "list_shuffled(Key, Each_) = Value & list_undrawn(Key, 1..Total)",
      collection->shuffled ? " & ~list_shuffled(Key, _) & ~list_undrawn(Key, _)" : ""));
}

}  // namespace ludex::gdl::infix
