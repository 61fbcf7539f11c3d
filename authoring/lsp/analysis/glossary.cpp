#include "authoring/lsp/analysis/glossary.h"

#include <algorithm>
#include <utility>

namespace ludex::lsp {
namespace {

constexpr BuiltInWord keyword(std::string_view name, std::string_view form, std::string_view meaning) {
  return {BuiltInWord::Sort::keyword, name, form, meaning};
}

constexpr std::string_view first_word_of(std::string_view form) {
  const std::string_view rest = form.substr(form.starts_with('(') ? 1 : 0);
  return rest.substr(0, rest.find_first_of("( "));
}

constexpr BuiltInWord hook(std::string_view form, std::string_view meaning) {
  return {BuiltInWord::Sort::hook, first_word_of(form), form, meaning};
}

constexpr BuiltInWord provided(std::string_view form, std::string_view meaning) {
  return {BuiltInWord::Sort::provided, first_word_of(form), form, meaning};
}

constexpr BuiltInWord infix_words[] = {
    keyword("param", "param size : 3..19 = 9", "A constant that --set changes."),
    keyword("include", "include grid\ninclude \"cards.gdl\"", "Reads a library, or a file beside this one."),
    keyword("var", "var stock(role, kind) : 0..9 = 3",
            "Declares state: a value for each combination of arguments, or without a domain, facts."),
    keyword("setup", "setup library(role, kind) : 0..40", "A var whose counts each role brings in secret."),
    keyword("require", "require library(owner, flag) = 1", "Limits what a role brings as its set-up."),
    keyword("phase", "phase NAME by ACTOR { sentences }",
            "Sentences that apply only in this phase. The game starts in the first."),
    keyword("by", "phase NAME by ACTOR", "Who acts: a role, a term, random, all, or P : condition."),
    keyword("advice", "advice { sentences }", "Hints for agents and for drawing, which change no rule."),
    keyword("hide", "hide deal(P, _) as deal(P)", "Only the mover knows this move."),
    keyword("as", "hide deal(P, _) as deal(P)", "What the others see in place of a hidden move."),
    keyword("show", "show card(P) to P", "Lets a role see a fact or a hidden move."),
    keyword("to", "show card(P) to P", "Who sees it: a role, or all."),
    keyword("weight", "legal(draw(Kind)) weight bag(Kind)",
            "The odds of a chance move, or of a preferred one."),
    keyword("in", "X in 1..6", "Holds if X is in a range, a set or a relation with one argument."),
    keyword("not", "not p(X, _)", "Holds if there is no such fact, as ~ does."),
    keyword("mod", "A mod B", "The remainder of a division that rounds down."),
    keyword("count", "count{X, Y : mark(X, Y, _)}", "The number of solutions, or of different X, Y."),
    keyword("sum", "sum{cost(K) : hand(Slot, K)}", "The total over the solutions, equal values included."),
    keyword("min", "min{X : pile(X) > 0}", "The lowest value over the solutions."),
    keyword("max", "max{X : pile(X) > 0}", "The highest value over the solutions."),
    keyword("of", "var pile(role) : list(20) of card", "The domain of the items of a list or bag."),
    keyword("then", "move :: effects then effects",
            "Starts a new step, which reads what the earlier ones left."),
    keyword("when", "when conditions :: effects",
            "A step that nobody chooses, taken whenever its conditions hold."),
    keyword("test", "test \"name\" { given ...  play ...  expect ... }",
            "An example that `ludex test` runs."),
    keyword("given", "given effects", "In a test, changes the position."),
    keyword("play", "play move", "In a test, plays one step."),
    keyword("expect", "expect condition", "In a test, what must hold by now."),

    hook("role(Role)", "The players, in order."),
    hook("legal(Move)", "A move that each role that acts may make."),
    hook("legal(Role, Move)", "A move that this role may make."),
    hook("terminal", "Holds when the game is over."),
    hook("goal(Role, N)", "A role's result at the end, from 0 to 100."),
    hook("score(Role, N)", "A role's points, beside its goal."),
    hook("init(Fact)", "A fact of the first state."),
    hook("next(Fact)", "In classic GDL, a fact of the next state."),
    hook("base(Fact)", "In classic GDL, a fact that a state may hold."),
    hook("input(Role, Move)", "In classic GDL, a move that may be legal at some time."),
    hook("control(Role)", "Who acts, in a game without phases."),
    hook("sees(Role, Term)", "Tells a role, or all, something."),
    hook("pool(List, Item, Count)", "The lists from which private set-ups are drawn."),
    hook("position_includes(Var...)", "The vars that make a position, for repetitions. By default all do."),
    hook("irreversible", "Holds in a step after which no earlier position can come again."),
    hook("repetition_window", "A parameter: how many steps back repetitions looks, 32 by default."),
    hook("heuristic(Role) = Term", "In advice, how good the state is for the role."),
    hook("prefer(Move) weight N", "In advice, the move's odds in a playout."),
    hook("reply(Move)", "In advice, a move that a playout picks if it can."),
    hook("display(Term)", "In advice, how to draw the game."),

    provided("name = \"Text\"", "The name of the game, or inside a phase of that phase."),
    provided("name(Thing) = \"Text\"", "What to call a card, a move, a zone or any other term."),
    provided("description = \"Text\"", "How to play the game, or inside a phase that phase."),
    provided("description(Thing) = \"Text\"", "A card's small print, or what a move is for."),
    provided("prompt = \"Text\"", "What the mover should do now."),
    provided("log(Move) = \"Text\"", "Tells of the move that the mover has made."),
    provided("log = \"Text\"", "Tells of anything else that happened in a step."),
    provided("result = \"Text\"", "Why the game ended."),
    provided("counted(N, Noun)", "In text, such as 1 card or 3 cards."),
    provided("counted(N, One, Many)", "In text, such as 1 die or 2 dice."),
    provided("letter(N)", "In text, such as c for 3."),
    provided("signed(N)", "In text, such as +3."),
    provided("ratio(A, B)", "In text, such as 2/4."),

    provided("list of Domain", "Items in order, from the top, with room for 64."),
    provided("list(Room) of Domain", "Items in order, from the top."),
    provided("bag(Room) of Domain", "Items that are only counted."),
    provided("shuffled(Items)", "A list of these items, in an order that chance draws as it is needed."),
    provided("size(List)", "The number of items in a list or bag."),
    provided("copies(List, Item)", "How many of the items in a list or bag are this one."),
    provided("top(List)", "The first item."),
    provided("bottom(List)", "The last item."),
    provided("position(List, Item)", "Where the item first is, from 1 at the top."),
    provided("push(List, Item)", "An effect that puts the item on the top, or into a bag."),
    provided("append(List, Item)", "An effect that puts the item at the bottom."),
    provided("insert(List, Position, Item)", "An effect that puts the item there, and moves the rest down."),
    provided("pop(List)", "An effect that takes out the top item, if there is one."),
    provided("remove(List, Item)", "An effect that takes out the first such item, which must be there."),
    provided("pour(From, To)", "An effect that moves all the items onto the top of To."),
    provided("shuffle(List)", "An effect that shuffles the list."),
    provided("shuffle(From, To)", "An effect that moves all the items into To, and shuffles that."),
    provided("drawn(List, Item)", "The move by which chance draws from a shuffled list."),

    provided("after(Move, condition)", "Holds if the condition would hold once the mover had made the move."),
    provided("repetitions", "How often the present position has occurred, this time included."),
    provided("goto(Phase)", "An effect that changes the phase."),
    provided("phase", "The current phase."),
    provided("mover", "The role that makes the move."),
    provided("owner", "In a requirement, the role that brings the set-up."),
    provided("random", "The role that chance plays."),
    provided("all", "Every player."),
    provided("any", "The domain of every term."),
    provided("does(Move)", "Holds if the mover makes this move in this step."),
    provided("does(Role, Move)", "Holds if the role makes this move in this step."),
    provided("true(Fact)", "Holds if the fact is in the state."),
    provided("distinct(A, B)", "The same as A != B."),
    provided("min(A, B)", "The lower of two numbers."),
    provided("max(A, B)", "The higher of two numbers."),
    provided("abs(A)", "A number without its sign."),
};

constexpr BuiltInWord kif_words[] = {
    keyword("<=", "(<= head condition...)", "A rule: the head holds if every condition does."),
    keyword("not", "(not condition)", "Holds if the condition does not."),
    keyword("or", "(or condition...)", "Holds if any of the conditions does."),
    keyword("and", "(and condition...)", "Holds if all of the conditions do."),
    keyword("distinct", "(distinct ?a ?b)", "Holds if the two terms differ."),
    hook("(role ?role)", "The players, in order."),
    hook("(init ?fact)", "A fact of the first state."),
    hook("(next ?fact)", "A fact of the next state."),
    hook("(legal ?role ?move)", "A move that the role may make."),
    hook("(goal ?role ?value)", "A role's result at the end, from 0 to 100."),
    hook("terminal", "Holds when the game is over."),
    hook("(sees ?role ?percept)", "In GDL-II, what a role learns from a step."),
    hook("(base ?fact)", "A fact that a state may hold."),
    hook("(input ?role ?move)", "A move that may be legal at some time."),
    provided("(true ?fact)", "Holds if the fact is in the state."),
    provided("(does ?role ?move)", "Holds if the role makes this move in this step."),
    provided("random", "In GDL-II, the role that chance plays."),
};

}  // namespace

bool BuiltInWord::takes(std::size_t arity) const {
  if (sort == Sort::keyword) return false;
  if (form.starts_with('(')) return std::cmp_equal(arity, std::ranges::count(form, '?'));
  if (!form.substr(name.size()).starts_with('(')) return arity == 0;
  const std::string_view arguments = form.substr(0, form.find(')'));
  const auto listed = static_cast<std::size_t>(std::ranges::count(arguments, ',')) + 1;
  return arguments.ends_with("...") ? arity >= listed : arity == listed;
}

std::span<const BuiltInWord> built_in_words(bool kif) {
  return kif ? std::span<const BuiltInWord>(kif_words) : std::span<const BuiltInWord>(infix_words);
}

}  // namespace ludex::lsp
