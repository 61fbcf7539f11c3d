#!/usr/bin/env python3
"""Tests lists, sequences, steps that nobody chooses and the library's modules for them, on both engines."""

import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import (TIMEOUT_S, Json, Ludex, Test, argument_parser, expect, expect_equal, facts_named,
                     moves_file, run_tests)

ENGINES = ("relational", "circuit")

# The sentences of a case start on line 2. `note(X)` appends to the list `seen`.
SOLO = """role(me)  item({a, b, c})  var n : 0..30 = 0  var over  var seen : list(9) of 0..30
%s
note(X) :: append(seen, X)  legal({go, stop})
stop :: over  terminal :- over  goal(me, 0)  never :- n < 0  go :: never ==> note(0)
"""

# Sentences, and what they have noted after go.
ORDERS = [
    ("go :: n += 1 then note(n) then n := 2 * n + 3 then note(n)", [1, 5]),
    ("go :: n += 1 & note(n) then\n note(n)\n then note(7)", [0, 1, 7]),
    ("go :: two then note(3) then two  two :: note(1) then note(2)", [1, 2, 3, 1, 2]),
    ("go :: down(3) then note(9)  down(K) :: K > 0 ==> note(K) then down(K - 1)", [3, 2, 1, 9]),
    ("go :: ping(2)  ping(K) :: K > 0 ==> note(K) then pong(K)  pong(K) :: note(0) then ping(K - 1)",
     [2, 0, 1, 0]),
    ("go :: use(b)  use(a) :: note(1) then note(2)  use(b) :: use(a) then use(a)", [1, 2, 1, 2]),
    ("go :: K = n + 4 ==> n := 9 then note(K) then J = n + K ==> note(J) then n = 0 ==> note(0) then note(0)",
     [4, 13]),
    ("go :: n += 1 then two  go :: n += 1 then note(n) then two  two :: note(7) then note(8)",
     [7, 8, 2, 7, 8]),
    ("go :: add then note(n)  add :: item(X) ==> n := 1 then n += 2", [7]),
    # Calls that do not meet, that differ, or that lose nothing by being one.
    ("go :: n = 0 ==> two  go :: n = 1 | over ==> two  two :: note(1) then note(2)", [1, 2]),
    ("go :: f(1) & f(2) then note(n)  f(K) :: n := 0 then n += K", [3]),
    ("go :: item(_) ==> note(1)", [1]),
    ("go :: item(X) ==> reset  go :: reset then note(n)  reset :: n := 4 then n := n + 1", [5]),
    ("go :: item(_) ==> n := 1 then n += 2 then note(n)", [3]),
    ("go :: n := 3  when n > 0 :: note(n) & n -= 1", [3, 2, 1]),
    ("when n < 2 :: n += 1 & note(n)  go :: note(9)", [0, 1, 9]),
    ("go :: n := 1 then note(5)  when n = 1 :: note(1) then note(2) then n := 0", [1, 2, 5]),
    ("go :: n := 1  when n = 1 :: note(1) & n := 2  when n > 0 :: note(n) & n := 0", [1, 2]),
    ("go :: n := 1  when n = 2 :: note(2) & n := 3  when n = 1 :: n := 2 then note(n)", [2, 3]),
    ("go :: n := 2  when n > 0 :: work  work :: note(n) then n -= 1", [2, 1]),
    ("go :: over & n := 1 then note(1)  when n = 1 & terminal :: n := 0 & note(2)", [2, 1]),
    ("position_includes(over)  go :: n += 1 then n += 1 then note(repetitions)", [2]),
    ("go :: ~after(stop, over) ==> n := 5  go :: after(stop, over) ==> n := 1 then note(n)", [1]),
    ("var h(0..1) : bag(3) of item  go :: push(h(0), a) & push(h(1), a) & push(h(1), b)\n"
     "then pour(h(0), h(1)) & pour(h(1), h(0)) then note(size(h(0))) then note(copies(h(1), b))", [2, 0]),
    # The new words are still names.
    ("when(1)  then(2)  of(3)  list(4)  go :: when(X) & then(Y) ==> note(X + Y)\nthen :: n += 1", [3]),
    ("size(K) = 4 :- item(K)  go :: push(size(a)) then note(size(seen))  push(X) :: push(seen, X)", [4, 1]),
]

# Sentences, and part of the error in their text.
MISTAKES = [
    ("var h : bag of item", "say how many items"),
    ("var h : heap of item", "write list, list(Room) or bag(Room)"),
    ("var h : list of any", "cannot be any"),
    ("var h : list of item = item", "a list starts as [a, b]"),
    ("var h : bag(3) of item  go :: pop(h)", "pop needs a list, but h is a bag"),
    ("var h : bag(3) of item  go :: note(1) & n := top(h)", "top needs a list"),
    ("var h : bag(3) of 0..9  go :: pour(h, seen)", "write shuffle in place of pour"),
    ("var h : bag(3) of item  go :: h(a) += 1", "h is a bag, so change it by"),
    ("go :: size(seen) := 0", "seen is a list, so change it by"),
    ("var h(role) : list of item  go :: pop(h)", "h is declared with 1 argument"),
    ("var seen_size : 0..3", "the name seen_size is taken"),
    ("go :: note(1)  gains :- next(1 in seen)", "this needs a fact of the list"),
    ("go :: n := [1, 2]", "write {a, b}"),
    ("go :: loop  loop :: n < 3 ==> loop then n += 1", "leads back to its own sentence"),
    ("go :: note(1) & note(1)", "join them by then"),
    ("go :: n += 1 then does(go) ==> n += 1", "does(go) depends on the moves"),
    ("moved :- does(_, go)  when moved :: n += 1", "moved depends on the moves"),
    ("go :: over then n := 1  legal(wait) :- after(go, n = 0)", "after sees only the move's own step"),
    ("when n > 3 ==> n := 0", "expected :: and the effects"),
    ("advice { when n > 3 :: n := 0 }", "advice cannot have effects"),
]

COUNTED = "f(X, K) :: K > 0 ==> f(X) then f(X, K - 1)  f(_) :: over then n += 1"

# Sentences beside a shuffled list d, and the var that one of them reads later than it seems to.
LATE_READS = [
    ("go :: pop(d) & note(n)  go :: n += 1", "n"),
    ("go :: take & n := 2  take :: top(d) = a & even ==> note(twice)  twice = 2 * n  even :- ~over", "n"),
    ("go :: pop(d) & tell  _ :: over  tell :: over ==> note(1)", "over"),
    ("when n = 0 :: n := 1 then take & push(d, a)  take :: top(d) = a ==> note(1)", "d"),
    ("go :: K = n ==> pop(d) & note(K)  go :: n += 1", None),
    ("go :: take(n) & n += 1  take(K) :: pop(d) & note(K)", None),
    ("go :: n += 1 then pop(d) & note(n)", None),
    ("go :: pop(d) & n += 1  go :: n += 1", None),
    ("go :: pop(d) & note(n)  stop :: n += 1  when n = 3 :: n := 0", None),
    ("go :: n = 0 ==> pop(d) & note(n)  go :: n = 1 ==> n := 2", None),
    ("go :: take then n += 1  take :: pop(d) & note(n)", None),
    ("go :: over then take then n += 1  take :: pop(d) & note(n)", None),
]

# Sentences, and part of the error in play.
FAULTS = [
    ("go :: note(1) & note(2)", "changes seen twice in a step"),
    ("go :: item(X) ==> push(seen, 1) & n := 1", "line 2 changes seen"),
    ("go :: f(a, 2) & f(a, 1)  " + COUNTED, "line 2 calls (f a) in a step that calls it twice"),
    ("go :: n = 0 ==> f(a)  go :: ~over ==> f(a, 2)  " + COUNTED, "line 2 calls (f a) in a step"),
    ("go :: item(X) ==> f(a)  " + COUNTED, "line 2 calls (f a) in a step"),
    ("go :: one & other  one :: f(b)  other :: n < 3 ==> f(b)  " + COUNTED, "line 2 calls (f b) in a step"),
    ("go :: item(X) ==> n := 1 then f(a)  " + COUNTED, "line 2 calls (f a) in a step"),
    ("go :: g(1) & g(2)  g(_) :: over then f(a)  " + COUNTED, "line 2 calls (g "),
    ("go :: n = 0 ==> note(1)  go :: ~over ==> note(1)", "line 2 calls (note 1) in a step"),
    ("var d : list(3) of item = shuffled(item)  go :: item(X) ==> burn  burn :: pop(d)", "line 2 calls burn"),
    ("go :: push(seen, 1) & shuffle(seen)", "line 2 changes seen"),
    ("var h : list(1) of item = [a]  go :: push(h, b)", "line 2 puts more into h than the 1 items"),
    ("go :: push(seen, 31)", "line 2 puts 31 into seen"),
    ("var h : bag(3) of item  go :: push(h, n)", "line 2 puts 0 into h"),
    ("go :: insert(seen, 2, 1)", "line 2 uses position 2 of seen"),
    ("go :: seen(1) := 1", "line 2 uses position 1 of seen"),
    ("go :: remove(seen, 1)", "line 2 removes 1 from seen"),
    ("var h : bag(3) of item  go :: remove(h, a)", "line 2 makes (h"),
    ("go :: n := 1  when n = 1 :: n := 1", "line 2: this applies again and again"),
    ("go :: spin\nspin :: n := 1 then spin", "line 3: this applies again and again"),
    ("init(seen(2, 5))", "the game starts with seen, whose size does not match"),
]

# Every operation, on a list that may be shuffled, a plain list and a bag.
WORKBENCH = """role(me)  item({a, b, c})  var steps : 0..40 = 0
var deck : list(6) of item = shuffled([a, a, b])
var row : list(6) of item = [c]
var sack : bag(6) of item = [b]
room :- size(deck) + size(row) + size(sack) < 6
legal({on_top(X), beneath(X), stash(X)}) :- item(X) & room
legal(between(N, X)) :- item(X) & room & N in 1..size(deck) + 1
legal({cut(N), swap(N)}) :- N in 1..size(row)
legal(search(X)) :- X in deck
legal(spend(X)) :- sack(X)
legal({deal, rotate, last, mix, mix_row, mix_sack, stack, spread, sweep, burn})
M :: steps += 1
on_top(X) :: push(deck, X)
beneath(X) :: append(deck, X)
stash(X) :: push(sack, X)
between(N, X) :: insert(deck, N, X)
cut(N) :: ~row(N)
swap(N) :: row(1) := row(N) & row(N) := top(row)
search(X) :: remove(deck, X)
spend(X) :: remove(sack, X)
deal :: push(row, top(deck)) & pop(deck)
rotate :: append(row, top(row)) & pop(row)
last :: X = bottom(deck) ==> push(sack, X) & ~deck(size(deck))
mix :: shuffle(deck)
mix_row :: shuffle(row, deck)
mix_sack :: shuffle(sack, deck)
stack :: pour(row, deck)
spread :: pour(deck, row)
sweep :: pour(deck, sack)
burn :: ~sack
terminal :- steps = 40
goal(me, 0)
"""

DICE = """role(ann)  role(bob)  var turn : role = ann  var die : 1..6
var got(role) : 0..99 = 0  var turns : 0..2 = 0
phase play by turn {
  legal(attack)
  attack :: turn := bob & roll then gain then roll then gain & turns += 1
}
phase throw by random {
  legal(face(1..6))
  face(N) :: die := 1 then die := N & goto(play)
}
roll :: goto(throw)
gain :: got(mover) += die
terminal :- turns = 2  goal(P, got(P))
"""

SECRET = """role(ann)  role(bob)  item({a, b, c})  var over
var deck : list(3) of item = shuffled(item)
var hand(role) : bag(1) of item
show hand(P) to P  show size(hand(_)) to all
phase play by ann { legal(stop)  stop :: over }
when size(deck) = 3 :: deal(ann) then deal(bob)
deal(P) :: push(hand(P), top(deck)) & pop(deck)
terminal :- over  goal(P, 0) :- role(P)
"""

RANKS = """include players  include ranking  param players = 4  var over
phase play by turn { legal({go, leave, stop}) }
go :: pass_turn  leave :: sitting_out(turn) & pass_turn  stop :: over
terminal :- over
points(red, 5, 0)  points(blue, 7, 1)  points(green, 7, 2)  points(yellow, 5, 0)
standing(P, 1) = N :- points(P, N, _)
standing(P, 2) = N :- points(P, _, N)
"""

DRAWS = """include players  include drawing  param shared_pile = 1  card({a, b})  var over
var pile({table}) : list(4) of card = [a]
var discard({table}) : bag(4) of card = [b, b]
var hand(role) : bag(4) of card
phase play by turn { legal(take(1..5))  take(N) :: draw(turn, N) then pass_turn & over }
terminal :- over  goal(P, 0) :- role(P)
"""


class Bench:
    def __init__(self, ludex: Ludex, folder: Path) -> None:
        self.ludex = ludex
        self.folder = folder

    def file(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def play(self, rules: str, moves: list[str], *options: object) -> list[Json]:
        """The states of the match, on which the engines must agree."""
        game = self.file("game.gdl", rules)
        first, second = (self.ludex.replay(game, [moves_file(moves)], "--engine", engine, *options)[0]
                         for engine in ENGINES)
        expect_equal("the circuit's states", second, first)
        return first

    def refusal(self, *arguments: object) -> str:
        done = subprocess.run([str(word) for word in (self.ludex.program, *arguments)], capture_output=True,
                              text=True, timeout=TIMEOUT_S)
        expect_equal("the status", done.returncode, 1)
        return done.stdout + done.stderr


def items_of(state: Json, name: str) -> list[str]:
    """With ? for an undrawn one."""
    places = {int(place): item for place, item in facts_named(state, name)}
    places |= {int(place): "?" for place, in facts_named(state, f"{name}_undrawn")}
    expect_equal(f"the size of {name}", facts_named(state, f"{name}_size"), [[str(len(places))]])
    return [places[place + 1] for place in range(len(places))]


def counts_of(state: Json, name: str) -> Counter[str]:
    return +Counter({item: int(count) for item, count in facts_named(state, name)})


def test_order(bench: Bench, sentences: str, noted: list[int]) -> None:
    states = bench.play(SOLO % sentences, ["go"])
    expect_equal("the steps", [state["step"] for state in states], [0, 1])
    expect_equal("what was noted", [int(item) for item in items_of(states[1], "seen")], noted)
    expect(states[1]["terminal"] or states[1]["legal"] == {"me": ["go", "stop"]}, "the moves differ")


def test_mistake(bench: Bench, sentences: str, words: str) -> None:
    report = json.loads(bench.refusal("check", bench.file("game.gdl", SOLO % sentences), "--json"))
    errors = [(found["line"], found["message"]) for found in report["diagnostics"]
              if found["severity"] == "error"]
    expect(any(line == 2 and words in message for line, message in errors), f"the errors are {errors}")


def test_fault(bench: Bench, sentences: str, words: str) -> None:
    game, moves = bench.file("game.gdl", SOLO % sentences), bench.file("go.moves", "(go)\n")
    for engine in ENGINES:
        message = bench.refusal("replay", game, moves, "--engine", engine)
        expect(words in message, message)


def test_late_read(bench: Bench, sentences: str, var: str | None) -> None:
    game = bench.file("game.gdl", SOLO % ("var d : list(9) of item = shuffled(item)  " + sentences))
    report = bench.ludex.json("check", game, "--matches", 0)
    named = [name for found in report["diagnostics"] if found["severity"] == "warning"
             for name in re.findall(r"reads (\w+) as line 2 leaves it", found["message"])]
    expect_equal("the vars read late", named, [var] if var else [])


class Model:
    """WORKBENCH in Python. The deck has ? for each of the items in `mixed`."""

    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.deck, self.row = ["?"] * 3, ["c"]
        self.mixed, self.sack = Counter("aab"), Counter("b")
        self.moves: list[str] = []
        self.odds: dict[int, Json] = {}

    def look(self, *places: int) -> None:
        for place in places:
            if self.deck and self.deck[place] == "?":
                self.odds[len(self.moves)] = {f"(drawn deck {item})": n for item, n in (+self.mixed).items()}
                self.deck[place] = self.dice.choice(sorted(self.mixed.elements()))
                self.mixed[self.deck[place]] -= 1
                self.moves.append(f"(drawn deck {self.deck[place]})")

    def take_deck(self) -> Counter[str]:
        items = self.mixed + Counter(item for item in self.deck if item != "?")
        self.deck, self.mixed = [], Counter()
        return items

    def mix(self, more: Counter[str]) -> None:
        self.mixed = self.take_deck() + more
        self.deck = ["?"] * self.mixed.total()

    def legal(self) -> list[str]:
        moves = "deal rotate last mix mix_row mix_sack stack spread sweep burn".split()
        if len(self.deck) + len(self.row) + self.sack.total() < 6:
            moves += [f"({word} {item})" for word in ("on_top", "beneath", "stash") for item in "abc"]
            moves += [f"(between {place + 1} {item})" for place in range(len(self.deck) + 1)
                      for item in "abc"]
        moves += [f"({word} {place + 1})" for word in ("cut", "swap") for place in range(len(self.row))]
        moves += [f"(search {item})" for item in "abc" if item in self.deck or self.mixed[item]]
        return sorted(moves + [f"(spend {item})" for item in +self.sack])

    def play(self, move: str) -> None:
        self.moves.append(move)
        match move.strip("()").split():
            case ["on_top", item]:
                self.deck.insert(0, item)
            case ["beneath", item]:
                self.deck.append(item)
            case ["stash" | "spend" as word, item]:
                self.sack[item] += 1 if word == "stash" else -1
            case ["between", place, item]:
                self.deck.insert(int(place) - 1, item)
            case ["cut", place]:
                del self.row[int(place) - 1]
            case ["swap", place]:
                self.row[0], self.row[int(place) - 1] = self.row[int(place) - 1], self.row[0]
            case ["search", item]:
                self.mixed[item] -= item not in self.deck
                self.deck.remove(item if item in self.deck else "?")
            case ["deal"]:
                self.look(0)
                self.row, self.deck = self.deck[:1] + self.row, self.deck[1:]
            case ["rotate"]:
                self.row = self.row[1:] + self.row[:1]
            case ["last"]:
                self.look(-1)
                self.sack, self.deck = self.sack + Counter(self.deck[-1:]), self.deck[:-1]
            case ["mix"]:
                self.mix(Counter())
            case ["mix_row"]:
                self.mix(Counter(self.row))
                self.row = []
            case ["mix_sack"]:
                self.mix(self.sack)
                self.sack = Counter()
            case ["stack"]:
                self.row, self.deck = [], self.row + self.deck
            case ["spread"]:
                self.look(*range(len(self.deck)))
                self.row, self.deck = self.deck + self.row, []
            case ["sweep"]:
                self.sack += self.take_deck()
            case _:
                self.sack = Counter()

    def summary(self) -> tuple[object, ...]:
        return list(self.deck), +self.mixed, list(self.row), +self.sack, self.legal()


def test_against_a_model(bench: Bench) -> None:
    dice = random.Random(1)
    models, summaries = [Model(dice) for _ in range(25)], []
    for model in models:
        expected = {}
        for _ in range(40):
            expected[len(model.moves)] = model.summary()
            model.play(dice.choice(model.legal()))
        summaries.append(expected)
    game = bench.file("game.gdl", WORKBENCH)
    for engine in ENGINES:
        matches = bench.ludex.replay(game, [moves_file(model.moves) for model in models], "--engine", engine)
        for model, expected, states in zip(models, summaries, matches):
            expect(states[-1]["terminal"], "the match is not over")
            for step, odds in model.odds.items():
                expect_equal("the odds", states[step]["weights"]["random"], odds)
            for step, summary in expected.items():
                state = states[step]
                found = (items_of(state, "deck"), counts_of(state, "deck_shuffled"), items_of(state, "row"),
                         counts_of(state, "sack"), state["legal"]["me"])
                expect_equal(f"after {model.moves[:step]}", found, summary)


def test_dice_in_a_sequence(bench: Bench) -> None:
    states = bench.play(DICE, ["attack", "(face 3)", "(face 5)", "attack", "(face 1)", "(face 1)"])
    expect_equal("the goals", states[-1]["goals"], {"ann": 8, "bob": 2})
    game = bench.file("game.gdl", DICE)
    expect_equal("perft", bench.ludex.json("perft", game, 4)["nodes"], 36)
    [record] = bench.ludex.random_matches(game, 1, 1)
    expect_equal("the steps recorded", record.count("\n("), 6)


def test_secrets(bench: Bench) -> None:
    moves = ["(drawn deck b)", "(drawn deck c)"]
    seen = {percept for state in bench.play(SECRET, moves)[:-1] for percept in state["sees"]["ann"]}
    expect({"(hand ann b 1)", "(hand_size bob 1)"} <= seen, f"ann sees {seen}")
    expect(not any("deck" in percept or "(hand bob" in percept for percept in seen), f"ann sees {seen}")
    game = bench.file("game.gdl", SECRET)
    for engine in ENGINES:
        belief = bench.ludex.json("beliefs", game, bench.file("deal.moves", moves_file(moves)),
                                  "--role", "ann", "--engine", engine)
        expect_equal("the belief", (belief["exact"], belief["states"], belief["facts"]["(hand bob c 1)"]),
                     (True, 2, 0.5))
    bench.ludex.expect_clean(game, "--matches", 50)
    telling = bench.file("game.gdl", SECRET + "var mark  when a in hand(ann) & ~mark :: mark")
    report = bench.ludex.json("check", telling, "--matches", 50)
    kinds = [found.get("kind") for found in report["diagnostics"]]
    expect("telling_step" in kinds, f"check finds {kinds}")


def test_a_rule_that_looks(bench: Bench) -> None:
    rules = SOLO % "var deck : list(2) of item = shuffled({a, b})  legal(say(top(deck)))  go :: pop(deck)"
    states = bench.play(rules, ["(drawn deck b)", "go", "(drawn deck a)"])
    expect_equal("the moves", [states[step]["legal"]["me"][0] for step in (1, 3)], ["(say b)", "(say a)"])


def test_check_and_why(bench: Bench) -> None:
    game = bench.file("game.gdl", SOLO % "go :: n := 1\nwhen n = 1 :: note(4) then n := 2")
    answer = bench.ludex.run("why", game, bench.file("go.moves", "(go)\n"), "seen(1) = 4")
    for words in ("in a step that nobody chooses, after step 1", "game.gdl:3: note(4)", "n(1) is in"):
        expect(words in answer, answer)
    game = bench.file("game.gdl", SOLO % "go :: n := 1\nwhen n = 1 :: n := 1")
    report = json.loads(bench.refusal("check", game, "--json"))
    lines = [found["line"] for found in report["diagnostics"] if found.get("kind") == "endless"]
    expect_equal("the loop's line", lines, [3])


def test_export(bench: Bench) -> None:
    """Matches of the export, less their noops, are matches of the source with the same end."""
    for rules in (DICE, WORKBENCH.replace("goal(me, 0)", "goal(me, 10 * size(sack) + size(row))")):
        game, exported = bench.file("game.gdl", rules), bench.folder / "game.kif"
        report = bench.ludex.json("export", game, "--output", exported)
        matches = bench.ludex.random_matches(exported, 3, 1)
        for states in bench.ludex.replay(exported, matches, "--engine", "relational"):
            text = moves_file(move for state in states[:-1] for move in state["move"] if move != "noop")
            text = re.sub(r"\(copy (.*) \d+ \d+\)", r"\1", text)
            for name in report["renamed"]:
                text = re.sub(rf"\b{name['to']}\b", name["from"], text)
            [source] = bench.ludex.replay(game, [text], "--engine", "relational")
            expect_equal("the goals", source[-1]["goals"] | {"random": 0}, states[-1]["goals"])


def test_play(bench: Bench) -> None:
    game = bench.file("game.gdl", SOLO % "when n < 2 :: n += 1  go :: n += 1 then n += 1")
    done = subprocess.run([bench.ludex.program, "play", game, "--json"], input="go\ngo\nundo\nstop\n",
                          capture_output=True, text=True, timeout=TIMEOUT_S, cwd=bench.folder)
    events = [json.loads(line) for line in done.stdout.splitlines()]
    steps = [(event["step"], event["moves"]) for event in events if event["event"] == "step"]
    expect_equal("the steps", steps, [(0, {"me": "go"}), (1, {"me": "go"}), (1, {"me": "stop"})])


def test_turns_and_ranks(bench: Bench) -> None:
    states = bench.play(RANKS, ["go", "leave", "go", "go", "go", "stop"])
    expect_equal("the turns", [next(iter(state["legal"])) for state in states[:-1]],
                 ["red", "blue", "green", "yellow", "red", "green"])
    expect_equal("the goals", states[-1]["goals"], {"red": 16, "blue": 66, "green": 100, "yellow": 16})
    variants = {"winner_takes_all=1": [0, 0, 100, 0], "players=2": [0, 100], "players=1": [100]}
    for setting, goals in variants.items():
        end = bench.play(RANKS, ["stop"], "--set", setting)[-1]
        expect_equal(setting, list(end["goals"].values()), goals)


def test_drawing(bench: Bench) -> None:
    end = bench.play(DRAWS, ["(take 5)", "(drawn (pile table) b)", "(drawn (pile table) b)"])[-1]
    expect(end["terminal"] and {"(hand red a 1)", "(hand red b 2)"} <= set(end["state"]), str(end))


def test_lost_calls(bench: Bench) -> None:
    """The line is the author's and not the library's, and check finds it."""
    game = bench.file("game.gdl", DRAWS + "take(N) :: N = 3 ==> draw(turn, 1)")
    message = bench.refusal("replay", game, bench.file("take.moves", "((take 3))\n"))
    expect(re.search(r"line [57] calls \(draw red\)", message) is not None, message)
    report = json.loads(bench.refusal("check", game, "--json"))
    expect(any(found["line"] in (5, 7) and "calls it twice" in found["message"]
               for found in report["diagnostics"]), str(report))
    game = bench.file("game.gdl", DICE + "attack :: raid  face(6) :: raid  raid :: roll then turns += 1")
    message = bench.refusal("replay", game, bench.file("six.moves", "(attack)\n((face 6))\n"))
    expect("is started again while it waits for chance" in message, message)


def all_tests(bench: Bench) -> Iterator[Test]:
    for sentences, noted in ORDERS:
        yield repr(sentences), partial(test_order, bench, sentences, noted)
    for test, cases in ((test_mistake, MISTAKES), (test_fault, FAULTS)):
        for sentences, words in cases:
            yield repr(sentences), partial(test, bench, sentences, words)
    for sentences, var in LATE_READS:
        yield repr(sentences), partial(test_late_read, bench, sentences, var)
    for whole in (test_against_a_model, test_dice_in_a_sequence, test_secrets, test_a_rule_that_looks,
                  test_check_and_why, test_export, test_play, test_turns_and_ranks, test_drawing,
                  test_lost_calls):
        yield whole.__name__, partial(whole, bench)


def main() -> int:
    arguments = argument_parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return run_tests(all_tests(Bench(Ludex(arguments.ludex), Path(folder))))


if __name__ == "__main__":
    sys.exit(main())
