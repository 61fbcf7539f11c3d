#include "tests/support/game_generator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "tests/support/property.h"

namespace ludex::test {
namespace {

using Words = std::vector<std::string>;

// A shape is an atom with @ for each argument.
template <class Argument>
std::string fill(const std::string& shape, const Argument& argument) {
  std::string atom;
  for (const char letter : shape) atom += letter == '@' ? argument() : std::string(1, letter);
  return atom;
}

// Builds one safe rule, whose head takes only values of the domain, so that the game stays finite.
class RuleMaker {
 public:
  RuleMaker(const Words& domain, const Words& shapes, bool core)
      : domain_(domain), shapes_(shapes), core_(core) {}

  // The body has each of `required`, and random conditions.
  std::string make(const std::string& head, const Words& required) {
    for (const std::string& shape : required) bind(shape);
    for (std::size_t more = pick(2) + (required.empty() ? 1 : 0); more > 0; --more) bind(pick_from(shapes_));
    if (core_ && one_in(3)) calculate();
    if (core_ && one_in(4)) aggregate();
    for (std::size_t more = pick(3); more > 0; --more) body_.push_back(one_in(3) ? alternatives() : filter());
    shuffle(body_);
    return fmt::format("(<= {} {})\n", known_atom(head), fmt::join(body_, " "));
  }

 private:
  std::string known() { return bound_.empty() || one_in(6) ? pick_from(domain_) : pick_from(bound_); }

  std::string known_atom(const std::string& shape) {
    return fill(shape, [&] { return known(); });
  }

  void bind(const std::string& shape) {
    body_.push_back(fill(shape, [&] {
      return one_in(6) ? pick_from(domain_) : bound_.emplace_back(pick_from<std::string>({"?x", "?y", "?z"}));
    }));
  }

  std::string filter() {
    switch (pick(8)) {
      case 0: return known_atom("(distinct @ @)");
      case 1: return known_atom(one_in(2) ? "(not (distinct @ @))" : "(distinct (pair @ @) (pair @ @))");
      case 2: return known_atom(core_ ? "($at_most @ @)" : "(edge @ @)");
      default: return "(not " + known_atom(pick_from(shapes_)) + ")";
    }
  }

  std::string alternatives() {
    const Words parts = {filter(), known_atom(pick_from(shapes_))};
    // An intrinsic cannot be negated.
    const bool negated = !parts[0].starts_with("($") && one_in(4);
    return fmt::format("({} {}))", negated ? "not (and" : "or (or", fmt::join(parts, " "));
  }

  // The result may be negative or large, so it is only compared, or brought back into the domain.
  void use_number(const std::string& variable) {
    if (one_in(2)) {
      body_.push_back(fmt::format("($less {} {})", variable, pick(4)));
    } else {
      body_.push_back(fmt::format("($modulo {0} 2 {0}m)", variable));
      bound_.push_back(variable + "m");
    }
  }

  void calculate() {
    const auto operation =
        pick_from<std::string>({"$add", "$subtract", "$multiply", "$divide", "$modulo", "$between"});
    const Words operands = {known(), one_in(3) ? pick_from<std::string>({"-2", "3"}) : known()};
    const bool only_tests = one_in(4);
    body_.push_back(
        fmt::format("({} {} {})", operation, fmt::join(operands, " "), only_tests ? known() : "?n"));
    if (!only_tests) use_number("?n");
  }

  void aggregate() {
    bool has_value = false;
    const std::string atom = fill(pick_from(shapes_), [&] {
      if (!std::exchange(has_value, true)) return std::string("?each");
      return one_in(2) ? known() : "?other";
    });
    const std::string operation =
        has_value ? pick_from<std::string>({"$count", "$sum ?each", "$min ?each", "$max ?each"}) : "$count";
    body_.push_back(fmt::format("({} {} ?total)", operation, atom));
    use_number("?total");
  }

  const Words& domain_;
  const Words& shapes_;
  bool core_;
  Words bound_;
  Words body_;
};

class GameMaker {
 public:
  explicit GameMaker(GameSize size) : small_(size == GameSize::enumerable), core_(one_in(2)) {}

  std::string make() {
    add_facts();
    add_clock();
    for (std::size_t layer = 1 + pick(3); layer > 0; --layer) add_layer();
    add_turns();
    for (const std::string& role : roles_) add_moves(role);
    add_ending();
    // From here on, rules may read the moves.
    shapes_.insert(shapes_.end(), {"(puts @)", "(links @ @)"});
    if (one_in(2)) add_layer();
    add_effects();
    return rules_;
  }

 private:
  void add_rule(const std::string& head, const Words& required = {}) {
    rules_ += RuleMaker(domain_, shapes_, core_).make(head, required);
  }

  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    rules_ += fmt::format(format, std::forward<Arguments>(arguments)...) + "\n";
  }

  void add_facts() {
    roles_ = {"ann", "bob", "cy"};
    roles_.resize(1 + pick(small_ ? 2 : 3));
    if (one_in(3)) roles_.emplace_back("random");
    shuffle(roles_);
    for (const std::string& role : roles_) add("(role {})", role);

    Words extra = {"2", "-1", "a", "(w a)"};
    shuffle(extra);
    domain_.insert(domain_.end(), extra.begin(),
                   extra.begin() + (small_ ? 1 : 1 + static_cast<int>(pick(3))));
    for (const std::string& x : domain_) {
      add("(value {})", x);
      if (one_in(2)) add("(init (p {}))", x);
      for (const std::string& y : domain_) {
        if (one_in(2)) add("(edge {} {})", x, y);
        if (one_in(3)) add("(init (q {} {}))", x, y);
        if (one_in(4)) add("(init (box (pair {} {})))", x, y);
      }
    }
  }

  void add_clock() {
    length_ = small_ ? 3 + pick(2) : 4 + pick(12);
    for (std::size_t step = 0; step < length_; ++step) add("(succ {} {})", step, step + 1);
    add("(init (step 0)) (<= (next (step ?b)) (true (step ?a)) (succ ?a ?b))");
  }

  // Two relations, which may read each other and themselves, and negate only earlier layers.
  void add_layer() {
    const std::string one = fmt::format("(one{}", layers_);
    const std::string two = fmt::format("(two{}", layers_++);
    const Words own = {one + " @)", two + " @ @)"};
    for (const std::string& head : own) {
      for (std::size_t count = 1 + pick(2); count > 0; --count) add_rule(head);
    }
    if (one_in(2)) add("(<= {0} ?y) {0} ?x) (true (q ?x ?y)))", one);
    if (one_in(4)) add("(<= {0} ?x ?z) {0} ?x ?y) {0} ?y ?z))", two);
    for (std::size_t count = pick(3); count > 0; --count) add_rule(own[count % 2], {own[1 - count % 2]});
    shapes_.insert(shapes_.end(), own.begin(), own.end());
    last_layer_ = own.front();
  }

  void add_turns() {
    for (std::size_t role = 0; role < roles_.size(); ++role) {
      add("(follows {} {})", roles_[role], roles_[(role + 1) % roles_.size()]);
    }
    const std::size_t style = pick(4);
    if (style == 0) {
      add("(<= (mover ?r) (role ?r))");
    } else {
      add("(init (turn {})) (<= (mover ?r) (true (turn ?r)))", roles_[0]);
      // An extra turn now and then leaves no regular cycle.
      add("(<= (next (turn ?b)) (true (turn ?a)) (follows ?a ?b) {})", style == 1 ? "(not (true flag))" : "");
      if (style == 1) add("(<= (next (turn ?a)) (true (turn ?a)) (true flag))");
    }
    const bool others_rest = core_ && one_in(2);
    add("(<= {})", others_rest ? "($acts ?r) (mover ?r)" : "(legal ?r noop) (role ?r) (not (mover ?r))");
  }

  void add_moves(const std::string& role) {
    const std::string mover = "(mover " + role + ")";
    add_rule("(legal " + role + " (put @))", {mover, "(value @)"});
    add_rule("(legal " + role + " (link @ @))", {mover});
    add("(<= (legal {} (put ?x)) {} (value ?x) (not (true (p ?x))))", role, mover);
    add("(<= (legal {} pass) {})", role, mover);
    if (role != "random" || !core_) return;
    for (std::size_t count = pick(4); count > 0; --count) {
      add_rule(fmt::format("($weight random (put @) {})", pick_from<int>({0, 2, 5, 37})), {"(value @)"});
    }
  }

  void add_ending() {
    add("(<= terminal (true (step {})))", length_);
    add_rule("sudden");
    add("(<= terminal sudden (true (step ?n)) (succ ?m ?n) (succ ?k ?m) (true (p 0)) (true flag))");
    for (const std::string& role : roles_) {
      if (role == "random" && one_in(2)) continue;
      if (core_ && one_in(3)) {
        add("(<= (goal {} ?g) ($count (true (p ?x)) ?n) ($multiply ?n 19 ?g))", role);
        continue;
      }
      add_rule("(ahead " + role + ")");
      const std::string fact = "(true (p " + pick_from(domain_) + "))";
      add("(<= (goal {0} {2}) (ahead {0}) {1})", role, fact, 100 - pick(30));
      add("(<= (goal {0} {2}) (ahead {0}) (not {1}))", role, fact, pick(101));
      add("(<= (goal {0} {2}) (not (ahead {0})) {1})", role, fact, pick(101));
      add("(<= (goal {0} 0) (not (ahead {0})) (not {1}))", role, fact);
    }
  }

  void add_effects() {
    add("(<= (puts ?x) (does ?r (put ?x))) (<= (links ?x ?y) (does ?r (link ?x ?y)))");
    add("(<= (next (p ?x)) (puts ?x) (not (true (p ?x)))) (<= (next (p ?x)) (true (p ?x)) (not (puts ?x)))");
    add("(<= (next (q ?x ?y)) (links ?x ?y))");
    add("(<= (next (q ?x ?y)) (true (q ?x ?y)) (not (puts ?y)))");
    add("(<= (next (box ?pair)) (true (box ?pair)) (not (true flag)))");
    add_rule("(next flag)", {"(puts @)"});
    // So that the last layer always matters.
    add("(<= (next (box (pair ?x ?x))) {} (puts ?x))", fill(last_layer_, [] { return std::string("?x"); }));
    for (std::size_t count = 1 + pick(4); count > 0; --count) {
      const std::string move = "(does " + pick_from(roles_) + (one_in(2) ? " (link @ @))" : " (put @))");
      const Words cause = {one_in(2) ? move : shapes_.back()};
      add_rule(pick_from<std::string>({"(next (p @))", "(next (q @ @))", "(next (box (pair @ @)))"}), cause);
    }
    if (one_in(2)) {
      for (const std::string& role : roles_) add_rule("(sees " + role + " (hint @ @))");
      add("(<= (sees ?r (played ?m)) (does ?s ?m) (follows ?s ?r))");
    }
    if (core_ && one_in(4)) add("(<= ($fault overflow) (true (step 2)) (puts 1) (true (p 0)))");
  }

  bool small_;
  bool core_;
  std::size_t length_ = 0;
  std::size_t layers_ = 0;
  std::string last_layer_;
  Words roles_;
  Words domain_ = {"0", "1"};
  Words shapes_ = {"(true (p @))", "(true (q @ @))", "(true (box (pair @ @)))", "(true flag)", "(edge @ @)"};
  std::string rules_;
};

}  // namespace

std::string generate_game(GameSize size) { return GameMaker(size).make(); }

}  // namespace ludex::test
