#include <algorithm>
#include <array>

#include "gdl/infix/lists/collections.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

struct ListChange {
  std::string_view word;
  std::size_t arity;
  std::string_view of_a_list;
  bool fits_a_bag;
};

// A is the second argument, and X the last.
constexpr ListChange list_changes[] = {
    {"push", 2, "own_put(Key, 1, X)", true},    {"append", 2, "own_append(Key, X)", true},
    {"insert", 3, "own_put(Key, A, X)", false}, {"pop", 1, "own_take(Key, 1)", false},
    {"remove", 2, "own_drop(Key, X)", true},    {"shuffle", 1, "own_mix(Key, 0)", false}};

bool is_blank(const Syntax& term) { return term.kind == Kind::variable && term.text == "_"; }

// The first arguments of the atom, which choose the case. A blank among them stands for each.
std::vector<Syntax> key_in(const Syntax& atom, const Collection& collection) {
  std::vector<Syntax> key = atom.items;
  key.resize(collection.arity());
  for (std::size_t column = 0; column < key.size(); ++column) {
    if (is_blank(key[column]))
      key[column] = collection.stencil(key[column].span, {}).part(fmt::format("own_any_{}", column + 1));
  }
  return key;
}

Syntax as_change(Syntax atom) {
  atom.kind = Kind::change;
  return atom;
}

std::vector<Syntax> joined(std::vector<Syntax> first, const std::vector<Syntax>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

bool moves_an_item(const Syntax& effect) {
  return effect.kind == Kind::change &&
         std::ranges::any_of(std::array{"_put", "_append", "_take", "_drop"},
                             [&](const char* ending) { return effect.text.ends_with(ending); });
}

std::vector<std::string> vars_of_changed_list(const Syntax& change) {
  const std::string list = change.text.substr(1, change.text.rfind('_') - 1);
  return {list, list + "_size"};
}

void Collections::rewrite_effects(Syntax& effects) {
  Syntax all{Kind::conjunction, {}, {}, effects.span};
  for (const Syntax* effect : conjuncts_of(effects))
    std::ranges::move(rewritten_effect(*effect), std::back_inserter(all.items));
  effects = all.items.size() == 1 ? std::move(all.items.front()) : std::move(all);
}

Collections::Effects Collections::rewritten_effect(Syntax effect) {
  for (Syntax& item : effect.items) rewrite(item, Use::term);
  if (effect.kind == Kind::negation) return rewritten_removal(effect);
  if (effect.is_binary(":=") || effect.is_binary("+=") || effect.is_binary("-="))
    return rewritten_assignment(effect, effect.items.front());
  if (std::optional<Effects> changes = rewritten_word(effect)) return *changes;
  const bool is_call = authors_.contains({effect.text, effect.items.size()});
  return is_call ? Effects{effect} : rewritten_assignment(effect, effect);
}

std::optional<Collections::Effects> Collections::rewritten_word(const Syntax& effect) {
  if (effect.is("pour", 2) || effect.is("shuffle", 2)) {
    const Collection* from = subject_of(effect, 0);
    const Collection* to = subject_of(effect, 1);
    return from != nullptr && to != nullptr ? std::optional(transfer(effect, *from, *to)) : std::nullopt;
  }
  const auto* change = std::ranges::find_if(
      list_changes, [&](const ListChange& each) { return effect.is(each.word, each.arity); });
  const Collection* collection = change != std::end(list_changes) ? subject_of(effect) : nullptr;
  if (collection == nullptr) return std::nullopt;
  if (!change->fits_a_bag && !has_order(*collection, effect)) return Effects{};
  const Stencil stencil = collection->stencil(effect.span, key_in(effect.items.front(), *collection))
                              .with("A", {effect.items[effect.items.size() / 2]})
                              .with("X", {effect.items.back()});
  // For the check of names against domains.
  if (change->arity > 1) {
    const Syntax fact = stencil.part(collection->ordered ? "list(Key, 1, X)" : "list(Key, X)");
    added_.push_back({Kind::body, {}, {fact}, effect.span});
  }
  if (!collection->ordered) return change_of_bag(effect, *collection);
  return Effects{as_change(stencil.part(change->of_a_list))};
}

// An operation for just one effect of the author's, so that its parts apply together or not at all, and a
// fault has that effect's line. In the text its head is Do.
Syntax Collections::add_operation(const Stencil& stencil, std::vector<Syntax> parameters,
                                  std::vector<Syntax> arguments, std::string_view text) {
  const std::string name = fmt::format("${}_{}", stencil.subject, ++operations_);
  const Kind kind = parameters.empty() ? Kind::name : Kind::call;
  const std::size_t first = added_.size();
  stencil.with("Do", {{kind, name, std::move(parameters), stencil.span}}).add_sentences(text, added_);
  for (Syntax& sentence : std::span(added_).subspan(first)) {
    Syntax& effect = sentence.items.back().items.front();
    if (effect.text.starts_with("$" + stencil.subject + "_stray")) effect.kind = Kind::change;
  }
  return {kind, name, std::move(arguments), stencil.span};
}

// These are increments, and add up as those do.
Collections::Effects Collections::change_of_bag(const Syntax& effect, const Collection& bag) {
  const std::vector<Syntax> key = bag.key_variables("K", effect.span);
  return {add_operation(bag.stencil(effect.span, key), joined(key, {{Kind::variable, "X", {}, effect.span}}),
                        joined(key_in(effect.items.front(), bag), {effect.items.back()}),
                        fmt::format("Do :: list(Key, X) {0} 1 & list_size(Key) {0} 1\n"
                                    "Do :: ~own_item(X) ==> own_stray(Key, X)",
                                    effect.text == "remove" ? "-=" : "+="))};
}

Collections::Effects Collections::transfer(const Syntax& effect, const Collection& from,
                                           const Collection& to) {
  const bool shuffles = effect.text == "shuffle";
  if (shuffles && !has_order(to, effect)) return {};
  if (!shuffles && to.ordered && !from.ordered) {
    diagnostics_.error(effect.span, "{} is a bag, which has no order to keep; write shuffle in place of pour",
                       from.name());
    return {};
  }
  const std::vector<Syntax> from_key = from.key_variables("F", effect.span);
  const std::vector<Syntax> to_key = to.key_variables("K", effect.span);
  const Stencil source = from.stencil(effect.span, from_key);
  const Syntax copies = source.part(from.ordered ? "own_copies(Key, X)" : "list(Key, X)");
  if (to.ordered && sources_.insert(from.name()).second) {
    from.stencil(from.declaration.span, from_key)
        .with("Copies", {copies})
        .add_sentences(
            fmt::format("the_length(list(Key), list_size(Key))  the_copies(list(Key), X, Copies)\n{}",
                        from.ordered ? "the_item_at(list(Key), P, X) :- list(Key, P, X)" : ""),
            added_);
  }

  Stencil stencil = to.stencil(effect.span, to_key).with("From", {source.part("list(Key)")});
  // Between bags all changes are increments, so that the source may be filled in the same step.
  stencil.holes["Empty"] = from.ordered || to.ordered
                               ? rewritten_removal(source.part("~list(Key)"))
                               : Effects{add_operation(source, from_key, from_key,
                                                       "Do :: list_size(Key) -= list_size(Key)\n"
                                                       "Do :: own_item(X) ==> list(Key, X) -= list(Key, X)")};
  stencil.holes["Copies"] = {copies};
  stencil.holes["Size"] = {source.part("list_size(Key)")};
  stencil.holes["Fill"] = {as_change(stencil.part(shuffles ? "own_mix(Key, From)" : "own_pour(Key, From)"))};
  Syntax call = add_operation(stencil, joined(from_key, to_key),
                              joined(key_in(effect.items[0], from), key_in(effect.items[1], to)),
                              to.ordered ? "Do :: Empty & Fill"
                                         : "Do :: Empty & list_size(Key) += Size\n"
                                           "Do :: own_item(X) ==> list(Key, X) += Copies\n"
                                           "Do :: Copies > 0 & ~own_item(X) ==> own_stray(Key, X)");
  if (to.ordered && !shuffles) lookers_[call.text] = {&from, Reach::all};
  return {call};
}

Collections::Effects Collections::rewritten_removal(const Syntax& effect) {
  const Syntax& atom = effect.items.front();
  const Collection* collection = named_by(atom) != nullptr ? named_by(atom) : named_by(atom, 1);
  if (collection == nullptr) return rewritten_assignment(effect, atom);
  const bool clears = named_by(atom) != nullptr || is_blank(atom.items.back());
  const std::vector<Syntax> key = key_in(atom, *collection);
  if (collection->ordered) {
    const Stencil stencil = collection->stencil(effect.span, key);
    return {as_change(clears ? stencil.part("own_clear(Key)")
                             : stencil.with("N", {atom.items.back()}).part("own_take(Key, N)"))};
  }
  if (!clears) return rewritten_assignment(effect, atom);
  const std::vector<Syntax> variables = collection->key_variables("K", effect.span);
  return {add_operation(collection->stencil(effect.span, variables), variables, key,
                        "Do :: list_size(Key) := 0  Do :: own_item(X) ==> list(Key, X) := 0")};
}

// An item of a list may be replaced. Any other change behind a collection's back would leave its vars at
// odds.
Collections::Effects Collections::rewritten_assignment(const Syntax& effect, const Syntax& target) {
  const std::size_t more = &effect == &target ? 2 : 1;
  const Collection* list = effect.kind != Kind::negation ? named_by(target, more) : nullptr;
  if (list != nullptr && list->ordered) {
    const Stencil stencil = list->stencil(effect.span, key_in(target, *list));
    Syntax position = target.items[list->arity()];
    if (is_blank(position)) position = {Kind::name, "0", {}, position.span};
    return {effect, as_change(stencil.with("N", {position}).part("own_set(Key, N)"))};
  }
  for (const auto& [name, collection] : collections_) {
    const bool is_part =
        target.text == name + "_size" ||
        (collection.shuffled && (target.text == name + "_shuffled" || target.text == name + "_undrawn"));
    if (!target.is_atom() || (target.text != name && !is_part)) continue;
    diagnostics_.error(target.span, "{} is a {}, so change it by push, remove, pour and the like", name,
                       collection.ordered ? "list" : "bag");
    return {};
  }
  return {effect};
}

}  // namespace ludex::gdl::infix
