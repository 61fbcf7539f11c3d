#include "gdl/infix/lists/collection.h"

// Each effect on a list gives a tuple that ends with its line, its offset in the source, and a tag that tells
// apart the times that it applies in one step.
namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

constexpr std::string_view rules_of_every_collection = R"(
var list_size(Domains) : 0..Room
own_item(X) :- X in Items
own_key(Key) :- KeyFits
the_init(list_size(Key, N)) :- N = own_first_size(Key) & ~the_given(list_size(Key, _))
the_bad_start(miscounted(list(Key)), the_line) :- own_key(Key) & ~own_starts_whole(Key)
)";

constexpr std::string_view rules_of_a_bag = R"(
var list(Domains, Items) : 0..Room
own_first(Key, X, N) :- the_given(list(Key, X, N))
own_stated(Key) :- the_given(list(Key, _, _))
own_first_size(Key) = sum{N : own_first(Key, X, N)} :- own_key(Key)
the_init(list(Key, X, N)) :- own_first(Key, X, N)
the_init(list(Key, X, 0)) :- own_key(Key) & own_item(X) & ~own_first(Key, X, _)
own_starts_whole(Key) :-
  the_init(list_size(Key, S)) & S = sum{N : the_init(list(Key, X, N))} & ~(own_item(Y) & ~the_init(list(Key, Y, _)))
own_has(Key, X) :- list(Key, X) > 0
the_fault(not_an_item(list(Key), X), Line) :- own_stray(Key, X, Line, _, _)
)";

constexpr std::string_view rules_for_reading_a_list = R"(
var list(Domains, 1..Room) : Items
own_first_at(Key, P, X) :- the_given(list(Key, P, X))
own_stated(Key) :- the_given(list(Key, _, _))
own_first_size(Key) = count{P : own_first_at(Key, P, _)} + sum{N : own_first(Key, X, N)} :- own_key(Key)
the_init(list(Key, P, X)) :- own_first_at(Key, P, X)
own_first_filled(Key, P) :- the_init(list(Key, P, _))
own_starts_whole(Key) :-
  the_init(list_size(Key, S)) & S = count{P : own_first_filled(Key, P)} & ~(own_first_filled(Key, Q) & Q > S) &
  S = count{R : the_init(list(Key, R, _))} + sum{N : own_first_among(Key, X, N)}

own_has(Key, X) :- list(Key, _, X)
own_bottom(Key) = X :- list_size(Key, S) & list(Key, S, X)
own_position(Key, X) = min{P : list(Key, P, X)} :- list(Key, _, X)
own_copies(Key, X) = count{P : list(Key, P, X)} + sum{N : own_among(Key, X, N)} :- own_key(Key) & own_item(X)
)";

// What leaves goes first, and positions for what enters are counted after that.
constexpr std::string_view rules_for_changing_a_list = R"(
own_leaves(Key, N) :- own_take(Key, N, _, _, _) & N in 1..Room & N <= list_size(Key)
own_dropped(Key, X) :- own_drop(Key, X, _, _, _)
own_leaves(Key, N) :- own_dropped(Key, X) & N = own_position(Key, X)
own_cleared(Key) :- own_clear(Key, _, _, _)
own_mixes(Key, From) :- own_mix(Key, From, _, _, _)
own_emptied(Key) :- own_cleared(Key) | own_mixes(Key, _)

own_change(Key, 0, Line, At, Tag) :- own_take(Key, _, Line, At, Tag) | own_drop(Key, _, Line, At, Tag)
own_change(Key, 0, Line, 0, 0) :- own_clear(Key, Line, _, _)
own_change(Key, 1, Line, At, Tag) :-
  own_put(Key, _, _, Line, At, Tag) | own_append(Key, _, Line, At, Tag) | own_pour(Key, _, Line, At, Tag)
own_changes(Key) :- own_change(Key, _, _, _, _)

own_rest(Key, S) :- own_changes(Key) & ~own_cleared(Key) & ~own_leaves(Key, _) & list_size(Key, S)
own_rest(Key, S - 1) :- own_leaves(Key, _) & list_size(Key, S) & S > 0
own_rest(Key, 0) :- own_cleared(Key)
own_inserts(Key, N, X) :- own_put(Key, N, X, _, _, _)
own_inserts(Key, S + 1, X) :- own_append(Key, X, _, _, _) & own_rest(Key, S)
own_pours(Key, From) :- own_pour(Key, From, _, _, _)
own_enters(Key, N, X) :- own_inserts(Key, N, X) | own_pours(Key, From) & the_item_at(From, N, X)
own_gap(Key, N, 1) :- own_inserts(Key, N, _)
own_gap(Key, 1, Width) :- own_pours(Key, From) & the_length(From, Width)

own_stays(Key, P, P) :- own_changes(Key) & P in 1..Room & ~own_cleared(Key) & ~own_follows(Key, P) & ~own_leaves(Key, P)
own_stays(Key, P, P - 1) :- own_follows(Key, P)
own_follows(Key, P) :- own_leaves(Key, N) & P in 1..Room & N < P
own_pushed(Key, P, Width) :- own_gap(Key, N, Width) & P in 1..Room & N <= P
own_shifts(Key, P, Q) :- own_stays(Key, P, Q) & ~own_pushed(Key, Q, _)
own_shifts(Key, P, R) :- own_stays(Key, P, Q) & own_pushed(Key, Q, Width) & R = Q + Width & R in 1..Room

own_new_size(Key, S) :- own_rest(Key, S) & ~own_gap(Key, _, _)
own_new_size(Key, S + Width) :- own_rest(Key, S) & own_gap(Key, _, Width)
own_touched(Key) :- own_changes(Key) | own_mixes(Key, _)
the_deleted(list_size(Key, S)) :- own_touched(Key) & list_size(Key, S)
the_added(list_size(Key, S)) :- own_new_size(Key, S) & S in 0..Room
the_deleted(list(Key, P, X)) :- own_touched(Key) & list(Key, P, X)
the_added(list(Key, Q, X)) :- own_shifts(Key, P, Q) & list(Key, P, X)
the_added(list(Key, P, X)) :- own_enters(Key, P, X) & P in 1..Room & own_item(X)

own_clashes(Key, Way) :- own_change(Key, Way, _, _, _) & count{At, Tag : own_change(Key, Way, _, At, Tag)} > 1
the_fault(two_changes(list(Key)), Line) :- own_clashes(Key, Way) & own_change(Key, Way, Line, _, _)
the_fault(two_changes(list(Key)), Line) :- own_set(Key, _, Line, _, _) & own_touched(Key)
the_fault(two_changes(list(Key)), Line) :- own_mix(Key, _, Line, _, _) & own_changes(Key)
own_overflows(Key) :- own_new_size(Key, S) & S > Room
the_fault(no_room(list(Key), Room), Line) :-
  own_overflows(Key) & (own_change(Key, 1, Line, _, _) | own_mix(Key, _, Line, _, _))
the_fault(no_position(list(Key), N), Line) :- own_put(Key, N, _, Line, _, _) & ~(own_rest(Key, S) & N in 1..S + 1)
the_fault(no_position(list(Key), N), Line) :- own_set(Key, N, Line, _, _) & ~(list_size(Key, S) & N in 0..S)
the_fault(not_an_item(list(Key), X), Line) :- own_enters(Key, _, X) & ~own_item(X) & own_change(Key, 1, Line, _, _)
the_fault(not_there(list(Key), X), Line) :- own_drop(Key, X, Line, _, _) & ~own_has(Key, X)
)";

// Which places are undrawn is a fact of its own, and not the lack of an item, so that it is known to a role
// that does not see the items.
constexpr std::string_view rules_of_a_shuffled_list = R"(
var list_undrawn(Domains, 1..Room)
var list_shuffled(Domains, Items) : 1..Room
own_first(Key, X, N) :- the_given(list_shuffled(Key, X, N))
own_stated(Key) :- the_given(list_shuffled(Key, _, _))
the_init(list_shuffled(Key, X, N)) :- own_first(Key, X, N) & N > 0
the_init(list_undrawn(Key, P)) :- P in 1..own_first_size(Key) & ~own_first_at(Key, P, _)
own_first_filled(Key, P) :- the_init(list_undrawn(Key, P))
own_first_among(Key, X, N) :- the_init(list_shuffled(Key, X, N))
own_among(Key, X, N) :- list_shuffled(Key, X, N)
own_has(Key, X) :- list_shuffled(Key, X)

own_missing(Key, P) :- own_wants(Key, P) & list_undrawn(Key, P)
own_claim(Key, Rank) :- own_missing(Key, _) & HasRank
the_claim(Rank) :- own_claim(Key, Rank)
the_drawing :- own_missing(Key, _)
own_due(Key) :- own_claim(Key, Rank) & ~(the_claim(Earlier) & Earlier < Rank)
the_odds(drawn(list(Key), X), N) :- own_due(Key) & list_shuffled(Key, X, N)
own_draws(Key, X) :- the_does(random, drawn(list(Key), X))
own_settles(Key, P) :- own_draws(Key, _) & P = min{Q : own_missing(Key, Q)}
the_added(list(Key, P, X)) :- own_draws(Key, X) & own_settles(Key, P)
the_deleted(list_undrawn(Key, P)) :- own_settles(Key, P)

own_finds(Key, X) :- own_dropped(Key, X) & ~list(Key, _, X) & list_shuffled(Key, X)
own_leaves(Key, P) :- own_finds(Key, _) & P = min{Q : list_undrawn(Key, Q)}
own_loses(Key, X) :- own_draws(Key, X) | own_finds(Key, X)
the_deleted(list_shuffled(Key, X, N)) :- list_shuffled(Key, X, N) & (own_loses(Key, X) | own_emptied(Key))
the_added(list_shuffled(Key, X, N - 1)) :- own_loses(Key, X) & list_shuffled(Key, X, N) & N > 1
the_deleted(list_undrawn(Key, P)) :- own_touched(Key) & list_undrawn(Key, P)
the_added(list_undrawn(Key, Q)) :- own_shifts(Key, P, Q) & list_undrawn(Key, P)

own_mixed_size(Key) = list_size(Key) + sum{N : own_mixes(Key, From) & the_length(From, N)} :- own_mixes(Key, _)
own_new_size(Key, S) :- S = own_mixed_size(Key)
the_added(list_undrawn(Key, P)) :- P in 1..Room & P <= own_mixed_size(Key)
the_added(list_shuffled(Key, X, Total)) :-
  own_mixes(Key, _) & own_item(X) & Total in 1..Room &
  Total = own_copies(Key, X) + sum{N : own_mixes(Key, From) & the_copies(From, X, N)}
the_fault(not_an_item(list(Key), X), Line) :-
  own_mix(Key, From, Line, _, _) & the_copies(From, X, N) & N > 0 & ~own_item(X)
)";

Syntax number_at(std::size_t value, Span span) { return {Kind::name, std::to_string(value), {}, span}; }

Stencil stencil_of_declaration(const Collection& collection) {
  const Span span = collection.declaration.span;
  return collection.stencil(span, collection.key_variables("K", span));
}

}  // namespace

std::vector<Syntax> Collection::key_variables(const std::string& prefix, Span span) const {
  std::vector<Syntax> variables;
  while (variables.size() < arity())
    variables.push_back({Kind::variable, fmt::format("{}{}", prefix, variables.size() + 1), {}, span});
  return variables;
}

Stencil Collection::stencil(Span span, std::vector<Syntax> key) const {
  constexpr std::size_t usual_room = 64;
  const Syntax& type = *declaration.part(Kind::domain);
  const Syntax room = type.items.empty() ? number_at(usual_room, span) : type.items.front();
  return {name(), span, {{"Key", std::move(key)}, {"Room", {room}}}};
}

void add_rules_of(const Collection& collection, std::vector<Syntax>& sentences) {
  Stencil stencil = stencil_of_declaration(collection);
  Syntax key_fits{Kind::conjunction, {}, {}, stencil.span};
  for (std::size_t column = 0; column < collection.arity(); ++column) {
    const Stencil one =
        stencil.with("K", {stencil.holes["Key"][column]}).with("Domain", {collection.head().items[column]});
    key_fits.items.push_back(one.part("K in Domain"));
    one.add_sentences(fmt::format("own_any_{} = K :- K in Domain", column + 1), sentences);
  }
  stencil.holes["KeyFits"] = {key_fits};
  stencil.holes["Domains"] = collection.head().items;
  stencil.holes["Items"] = {*collection.declaration.part(Kind::element)};
  stencil.add_sentences(rules_of_every_collection, sentences);
  stencil.add_sentences(collection.ordered ? rules_for_reading_a_list : rules_of_a_bag, sentences);
  if (collection.ordered) stencil.add_sentences(rules_for_changing_a_list, sentences);
  if (!collection.shuffled) return;
  // Draws that are due together go by the list and then by the role, so that all know whose draw it is.
  const bool by_role = collection.arity() > 0 && collection.head().items.front().is("role", 0);
  stencil.holes["HasRank"] = stencil.with("Base", {number_at(collection.index * limits::roles, stencil.span)})
                                 .parts(by_role ? "the_seat(K1, Seat) & Rank = Base + Seat" : "Rank = Base");
  stencil.add_sentences(rules_of_a_shuffled_list, sentences);
}

Stencil add_contents(const Syntax& value, const Collection& collection, const std::set<std::string>& counts,
                     std::vector<Syntax>& sentences) {
  const Syntax& items = value.is("shuffled", 1) ? value.items.front() : value;
  Stencil stencil{fmt::format("{}_{}", collection.name(), sentences.size()), value.span};
  const Syntax item{Kind::variable, "X", {}, value.span};
  stencil.holes["IsItem"] = {collection.stencil(value.span, {item}).part("own_item(Key)")};
  if (items.kind == Kind::sequence) {
    for (std::size_t index = 0; index < items.items.size(); ++index) {
      stencil.with("P", {number_at(index + 1, value.span)})
          .with("X", {items.items[index]})
          .add_sentences("own_at(P) = X", sentences);
    }
    stencil.add_sentences("own_at(0) = 0 :- 0 = 1  own_some(X) = count{P : own_at(P, X)} :- own_at(_, X)",
                          sentences);
  } else if (items.kind == Kind::name && counts.contains(items.text)) {
    stencil.with("Count", {{Kind::call, items.text, {item}, items.span}})
        .add_sentences("own_some(X) = N :- N = Count & N != 0", sentences);
  } else {
    stencil.with("Domain", {items}).add_sentences("own_some(X) = 1 :- X in Domain", sentences);
  }
  stencil.add_sentences(R"(
own_count(X) = own_some(X)
own_count(X) = 0 :- IsItem & ~own_some(X, _)
own_total = sum{N : own_some(X, N)}
)",
                        sentences);
  return stencil;
}

void add_start(const Stencil& contents, bool in_order, const Collection& collection,
               std::vector<Syntax>& sentences) {
  stencil_of_declaration(collection)
      .with("Listed", {contents.part(in_order ? "own_at(A, B)" : "own_some(A, B)")})
      .add_sentences(fmt::format("own_first{}(Key, A, B) :- own_key(Key) & ~own_stated(Key) & Listed",
                                 in_order ? "_at" : ""),
                     sentences);
}

}  // namespace ludex::gdl::infix
