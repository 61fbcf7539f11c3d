#pragma once

#include <map>
#include <string>
#include <vector>

#include "gdl/infix/rule_builder.h"

// The tests of a rule file. Each of their parts becomes a relation that play never reads.
namespace ludex::gdl::infix {

struct TestPart {
  Span span;
  RelationId relation = 0;
};

struct TestAction {
  // What its parts hold in the state so far:
  enum class Kind : std::uint8_t {
    given,   // one part, (0, fact) to remove and (1, fact) to add
    play,    // a part for each move of the step, (move) for those that it may mean
    expect,  // one part with no arguments
  };

  Kind kind = Kind::expect;
  Span span;
  std::vector<TestPart> parts;
};

struct RuleTest {
  std::string name;
  Span span;
  std::map<std::string, std::string> parameters;  // that it sets, so the rules must be loaded with them
  std::vector<TestAction> actions;
};

void lower_test(const Syntax& test, Context& context);

// In the order of the source, which it reads again.
std::vector<RuleTest> tests_of(const Program& program);

}  // namespace ludex::gdl::infix
