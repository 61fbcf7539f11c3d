#include "gdl/fingerprint.h"

#include <gmock/gmock.h>

#include <map>
#include <regex>
#include <sstream>

#include "gdl/analysis/dependencies.h"
#include "match/rulesets.h"
#include "match/setups.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

// Null if the text has errors.
std::shared_ptr<gdl::Program> program_of(const std::string& text,
                                         std::map<std::string, std::string> parameters = {}) {
  return gdl::check_rules({rulesets_folder() / "game.gdl", text},
                          Rulesets(rulesets_folder()).load_options(std::move(parameters)))
      .program;
}

gdl::Fingerprints fingerprints_of(const std::string& text) {
  const std::shared_ptr<gdl::Program> program = program_of(text);
  if (!program) throw std::runtime_error("these rules have errors:\n" + text);
  return gdl::fingerprints(*program);
}

std::uint64_t fingerprint_of(const std::string& text) { return fingerprints_of(text).with_advice; }

std::string with_replaced(std::string text, const std::string& old, const std::string& by) {
  return text.replace(text.find(old), old.size(), by);
}

constexpr const char* claims = R"(role(north)  role(south)
rival(north) = south  rival(south) = north
param cells = 3
var turn : role = north
var cell(1..cells) : role
var claims : 0..9 = 0
phase play by turn {
  legal(claim(X)) :- X in 1..cells & ~cell(X)
  claim(X) :: cell(X) := turn & turn := rival(turn) & claims += 1
}
phase rest by turn { legal(wait) }
terminal :- count{cell(_, _)} = cells
winner(north) :- count{cell(_, south)} >= 2
winner(south) :- count{cell(_, north)} >= 2
goal(P, 100) :- winner(P)
goal(P, 0) :- role(P) & ~winner(P)
)";

TEST(Fingerprint, TellsHelperRelationsApart) {
  const std::string swapped = with_replaced(with_replaced(claims, "winner(south) :-", "winner(north)  :-"),
                                            "winner(north) :-", "winner(south) :-");
  EXPECT_NE(fingerprint_of(swapped), fingerprint_of(claims));
}

TEST(Fingerprint, ChangesWithOrderThatMeansSomething) {
  const std::string rest = "phase rest by turn { legal(wait) }\n";
  EXPECT_NE(fingerprint_of(rest + with_replaced(claims, rest, "")), fingerprint_of(claims));
  EXPECT_NE(fingerprint_of(with_replaced(claims, "role(north)  role(south)", "role(south)  role(north)")),
            fingerprint_of(claims));
}

TEST(Fingerprint, ChangesWithParametersAndTheInitialState) {
  EXPECT_EQ(gdl::fingerprint(*program_of(claims, {{"cells", "3"}})), fingerprint_of(claims));
  EXPECT_NE(gdl::fingerprint(*program_of(claims, {{"cells", "5"}})), fingerprint_of(claims));
  EXPECT_NE(fingerprint_of(claims + std::string("init(cell(1, south))")), fingerprint_of(claims));
}

TEST(Fingerprint, CountsAdviceOnlyWhereAgentsMatter) {
  const gdl::Fingerprints plain = fingerprints_of(claims);
  for (const std::string advice :
       {"heuristic(P) = count{cell(_, P)} :- role(P)", "prefer(claim(2)) weight 5", "reply(claim(1))"}) {
    const gdl::Fingerprints advised = fingerprints_of(claims + ("advice { " + advice + " }"));
    EXPECT_NE(advised.with_advice, plain.with_advice) << advice;
    EXPECT_EQ(advised.of_rules, plain.of_rules) << advice;
  }
  EXPECT_EQ(fingerprint_of(
                claims + std::string("advice { display(counter(P, cells, count{cell(_, P)})) :- role(P) }")),
            plain.with_advice);
}

TEST(Fingerprint, SurvivesTheOrderOfSentencesAndEffects) {
  std::string moved = claims;
  for (const std::string sentence :
       {"winner(north) :- count{cell(_, south)} >= 2\n", "var turn : role = north\n", "param cells = 3\n",
        "goal(P, 100) :- winner(P)\n"}) {
    moved = with_replaced(moved, sentence, "").append(sentence);
  }
  moved = with_replaced(moved, "cell(X) := turn & turn := rival(turn) & claims += 1",
                        "claims += 1 &\n turn := rival(turn) & cell(X) := turn");
  EXPECT_EQ(fingerprint_of(moved), fingerprint_of(claims));
}

TEST(Fingerprint, SurvivesTheOrderOfIncrementsThatAddUp) {
  std::array<std::string, 3> bonuses = {"claim(1) :: claims += 1\n", "claim(X) :: X > 1 ==> claims += 2\n",
                                        "claim(_) :: cell(Y, turn) ==> claims += Y\n"};
  const auto with_bonuses = [&] { return fingerprint_of(claims + bonuses[0] + bonuses[1] + bonuses[2]); };
  const std::uint64_t first = with_bonuses();
  while (std::ranges::next_permutation(bonuses).found)
    EXPECT_EQ(with_bonuses(), first) << bonuses[0] << bonuses[1];
}

// Colour refinement alone sees no difference between these two.
TEST(Fingerprint, TellsARingFromTwoTriangles) {
  const auto ending_on = [](const std::string& links) {
    return fingerprint_of("(role r) (legal r go) (goal r 0) (<= (next (e 1 2)) (does r go)) (<= terminal " +
                          std::regex_replace(links, std::regex("(\\w)(\\w)"), "(true (e ?$1 ?$2))") + ")");
  };
  EXPECT_NE(ending_on("ab bc cd de ef fa"), ending_on("ab bc ca de ef fd"));
  EXPECT_EQ(ending_on("ab bc cd de ef fa"), ending_on("de fa bc ab ef cd"));
}

// Stored files hold it, so a change here needs a migration.
TEST(Fingerprint, IsTheSameInEveryBuild) {
  const gdl::Source rules =
      gdl::Source::read(rulesets_folder().parent_path() / "tests/released/0.1.0/matches.kif");
  EXPECT_EQ(fingerprint_of(std::string(rules.text())), 0x78A7D37F8BC3C495U);
}

std::vector<std::string> bundled_rule_files() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(rulesets_folder())) {
    if (file.is_regular_file() && file.path().extension() != ".safetensors")
      names.push_back(file.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

class FingerprintOfRuleset : public testing::TestWithParam<std::string> {
 protected:
  std::string original = std::string(gdl::Source::read(rulesets_folder() / GetParam()).text());
  bool is_kif = GetParam().ends_with(".kif");
  std::string text = std::regex_replace(original, std::regex(is_kif ? ";.*" : "%.*"), "");
  Random random{1};
};

// All that the rules and their advice say along the start of a random game.
std::string course_of_play(const std::shared_ptr<gdl::Program>& program) {
  constexpr int steps = 30;
  std::ostringstream course;
  try {
    const Player player(program);
    Random random(1);
    State state = with_setup(player.game->initial_state(), Setups(program, {}).first());
    for (int step = 0; step < steps; ++step) {
      const StateInfo position = player.machine->inspect(state);
      std::vector<std::int32_t> estimates;
      player.machine->estimate_all(addresses_of(std::span(&state, 1)), estimates);
      course << player.facts(state)
             << testing::PrintToString(std::tie(position.goals, position.scores, estimates));
      if (position.terminal) break;
      JointMove moves;
      for (const Choices& choices : position.choices) {
        course << player.text(choices.moves) << testing::PrintToString(choices.weights);
        moves.push_back(choices.moves[choices.draw(random)]);
      }
      Successor next = player.machine->advance(state, moves, Percepts::report);
      for (std::vector<Term>& percepts : next.percepts)
        course << player.facts(State(std::move(percepts))) << '|';
      state = std::move(next.state);
    }
  } catch (const InputError&) {
    course << "fault";
  }
  return course.str();
}

// Puts one word of the text in the place of another of its kind, or has the two change places.
class Mutator {
 public:
  explicit Mutator(const std::string& text) : text_(text) {
    const std::regex word(R"(([a-z]\w*\()|([a-z]\w*)|([A-Z?]\w*)|(\d+)|([<>!]=|[<>])|([&|])|([-+:]=))");
    for (auto found = std::sregex_iterator(text.begin(), text.end(), word); found != std::sregex_iterator();
         ++found) {
      std::size_t kind = 1;
      while (!(*found)[kind].matched) ++kind;
      words_.push_back({kind, static_cast<std::size_t>(found->position()), found->str()});
    }
  }

  std::string mutant(Random& random) const {
    for (;;) {
      const std::size_t index = random.below(words_.size());
      const Word& first = words_[index];
      const Word& second = words_[std::min<std::size_t>(index + 1 + random.below(30), words_.size() - 1)];
      if (first.kind != second.kind || first.text == second.text) continue;
      std::string text = text_;
      text.replace(second.offset, second.text.size(), first.text);
      return random.below(3) == 0 ? text : text.replace(first.offset, first.text.size(), second.text);
    }
  }

 private:
  struct Word {
    std::size_t kind;
    std::size_t offset;
    std::string text;
  };

  std::string text_;
  std::vector<Word> words_;
};

TEST_P(FingerprintOfRuleset, IsSharedOnlyByMutantsThatPlayAlike) {
  constexpr int mutants = 40;
  const Mutator mutator(text);
  std::map<std::uint64_t, std::shared_ptr<gdl::Program>> seen = {{fingerprint_of(text), program_of(text)}};
  std::map<std::uint64_t, std::string> courses;
  for (int count = 0; count < mutants; ++count) {
    const std::string mutant = mutator.mutant(random);
    const std::shared_ptr<gdl::Program> program = program_of(mutant);
    if (!program) continue;
    const auto [twin, is_new] = seen.try_emplace(gdl::fingerprint(*program), program);
    if (is_new) continue;
    std::string& expected = courses[twin->first];
    if (expected.empty()) expected = course_of_play(twin->second);
    ASSERT_TRUE(course_of_play(program) == expected) << "mutant " << count << ":\n" << mutant;
  }
  EXPECT_GT(seen.size(), 3U);
}

// The parts of "a & f(b & c) & d" from last to first. It is left alone if it has an "or".
std::string with_conditions_reversed(const std::string& body) {
  std::string reversed;
  std::string part;
  int depth = 0;
  for (const char letter : body) {
    depth += (letter == '(' || letter == '{' ? 1 : 0) - (letter == ')' || letter == '}' ? 1 : 0);
    if (depth < 0 || (depth == 0 && letter == '|')) return body;
    if (depth == 0 && letter == '&') {
      reversed.insert(0, " & " + std::exchange(part, ""));
    } else {
      part += letter;
    }
  }
  return depth > 0 || part.find_first_not_of(' ') == std::string::npos ? body : part + reversed;
}

TEST_P(FingerprintOfRuleset, SurvivesCommentsLayoutNamesOfVariablesAndOrderOfConditions) {
  std::istringstream lines(std::regex_replace(text, std::regex(is_kif ? R"(\?(\w+))" : R"(\b([A-Z]\w*))"),
                                              is_kif ? "?v$1" : "V$1"));
  std::string changed;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t body = line.find(":- ");
    if (body != std::string::npos && body == line.rfind(":- "))
      line = line.substr(0, body + 3) + with_conditions_reversed(line.substr(body + 3));
    changed += "\n\t" + line + (is_kif ? " ; note\r\n" : " % note\r\n");
  }
  EXPECT_EQ(fingerprint_of(changed), fingerprint_of(original));
}

TEST_P(FingerprintOfRuleset, SurvivesTheOrderOfRulesAndTheLossOfDisplayAdvice) {
  const std::shared_ptr<gdl::Program> program = program_of(original);
  std::erase_if(program->rules,
                [](const gdl::Rule& rule) { return rule.head.relation == gdl::keyword::display; });
  std::ranges::reverse(program->rules);
  for (gdl::Rule& rule : program->rules) std::ranges::reverse(rule.body);
  gdl::analyse_dependencies(*program);
  EXPECT_EQ(gdl::fingerprint(*program), fingerprint_of(original));
}

INSTANTIATE_TEST_SUITE_P(Bundled, FingerprintOfRuleset, testing::ValuesIn(bundled_rule_files()),
                         [](const auto& file) { return with_replaced(file.param, ".", "_"); });

}  // namespace
}  // namespace ludex::test
