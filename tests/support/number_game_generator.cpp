#include <fmt/format.h>

#include "tests/support/game_generator.h"
#include "tests/support/property.h"

namespace ludex::test {
namespace {

// Every term and condition may read the role P. Any may lack a value, and a function may have several.
class NumberGameMaker {
 public:
  std::string make() {
    rules_ = fmt::format(R"(
      role(ann) role(bob) rival(ann) = bob rival(bob) = ann
      most = {}
      var turn : role = ann
      var steps : 0..8 = 0
      var gold(role) : 0..most = 3
      var luck : -6..9 = -2
      var cell(1..3) : -3..4
      var odd : {{0, 2, 7, nothing}} = 2
      var owner(1..4) : role
      legal(pick(1..6)) legal(claim(1..4))
      control(turn)
      pick(_) :: pass_on
      claim(K) :: owner(K) := turn & pass_on
      claim(K) :: K = 1 ==> odd := nothing
      claim(K) :: K = 2 ==> odd := 7 & ~cell(1)
      pass_on :: turn := rival(turn) & steps += 1
      terminal :- steps = 8
    )",
                         pick_from<int>({12, 40}));
    for (std::size_t count = 1 + pick(3); count > 0; --count) add_function();
    add_effects();
    add_outputs();
    return rules_;
  }

 private:
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, const Arguments&... arguments) {
    rules_ += fmt::format(fmt::runtime(format), arguments...) + ".\n";
  }

  // Picks in order, which the arguments of a call would not.
  std::string fill(const std::string& shape, int depth) {
    const std::string local = fmt::format("V{}", variables_++);
    std::string text;
    for (const char letter : shape) {
      if (letter == '@') {
        text += term(depth - 1);
      } else if (letter == '?') {
        text += condition(depth - 1);
      } else {
        text += letter == '#' ? local : std::string(1, letter);
      }
    }
    return text;
  }

  std::string term(int depth) {
    if (depth <= 0 || one_in(5)) {
      if (!functions_.empty() && one_in(3)) return pick_from(functions_) + (one_in(2) ? "(P)" : "(rival(P))");
      return fill(pick_from<std::string>({"gold(P)", "gold(rival(P))", "luck", "cell(1)", "cell(2)", "odd",
                                          "steps", "3", "(-2)", "count{owner(_, P)}", "sum{# : cell(_, #)}",
                                          "sum{(# - 2) : owner(#, rival(P))}"}),
                  0);
    }
    return fill(pick_from<std::string>({"(@ + @)", "(@ - @)", "(@ * @)", "(@ / @)", "(@ mod @)", "(5 * @)",
                                        "(@ / 4)", "(@ mod -3)", "min(@, @)", "max(@, @)", "abs(@)",
                                        "sum{# * @ : owner(#, P)}", "sum{cell(#) * @ : # in 1..3}",
                                        "max{cell(#) - @ : # in 1..3}", "min{# + @ : owner(#, _)}",
                                        "count{# : # = @}", "count{# in 1..4 & # < @}", "sum{# : # = @}"}),
                depth);
  }

  std::string condition(int depth) {
    return fill(pick_from<std::string>({"@ < @", "@ <= @", "@ = @", "@ != @", "@ >= 2", "@ in 1..5",
                                        "~(@ > @)", "# = @ & ~(@ > #)", "# = @ & # * # > @",
                                        "# = @ & count{K# in 1..4 & K# + luck > #} = 1"}),
                depth + 1);
  }

  void add_function() {
    const std::string name = fmt::format("f{}", functions_.size());
    for (std::size_t count = 1 + pick(2); count > 0; --count)
      add("{}{}", name, fill(one_in(2) ? "(P) = @ :- role(P)" : "(P) = @ :- role(P) & ?", 2));
    functions_.push_back(name);
  }

  void add_effects() {
    const std::vector<std::string> effects = {
        "pick(N) :: P = turn ==> gold(P) := max(0, min(most, N + @))",
        "pick(N) :: P = turn & gold(P) + N * luck in 0..most ==> gold(P) += N * luck",
        "pick(N) :: P = turn & N = 1 ==> gold(P) += @",
        "pick(N) :: P = turn & owner(K, P) & N = 2 ==> gold(P) += K * count{owner(_, P)}"};
    add("{}", fill(pick_from(effects), 2));
    add("{}", fill("claim(K) :: P = turn & ? ==> luck := max(-6, min(9, K * @))", 2));
    add("{}", fill("pick(N) :: P = turn & N <= 3 ==> cell(N) := (N + @) mod 8 - 3", 2));
    add("{}", fill("pick(N) :: role(P) & N = 6 & steps > 4 ==> cell(3) := (luck + @) mod 3", 1));
  }

  void add_outputs() {
    add("{}", fill("legal(wait(@ mod 4)) :- P = turn & ?", 2));
    add("wait(_) :: pass_on");
    for (int index = 0; index < 3; ++index) {
      add("sees(P, value({}, {})) :- role(P)", index, fill("@ mod 23", 3));
      add("sees(P, truth({})) :- role(P) & {}", index, condition(1));
    }
    add("{}", fill("best(P) = max{# : # = @} :- role(P)", 3));
    add("goal(P, max(0, min(100, 50 + best(P))))");
    add("goal(P, 0) :- role(P) & ~best(P, _)");
    add("{}", fill("score(P) = @ :- role(P)", 3));
    rules_ += fill("advice { heuristic(P) = @ :- role(P) }", 3);
  }

  std::string rules_;
  std::vector<std::string> functions_;
  int variables_ = 0;
};

}  // namespace

std::string generate_number_game() { return NumberGameMaker().make(); }

}  // namespace ludex::test
