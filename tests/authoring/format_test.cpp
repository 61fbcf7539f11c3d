#include "authoring/format/format.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "authoring/format/outline.h"
#include "gdl/fingerprint.h"
#include "gdl/load.h"
#include "match/rulesets.h"
#include "tests/app/run_command.h"
#include "tests/support/files.h"
#include "tests/support/property.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

std::string laid_out(const std::string& text, const std::string& name = "game.gdl") {
  const std::string once = formatting::format_rules({name, text});
  EXPECT_EQ(formatting::format_rules({name, once}), once) << name;
  return once;
}

void expect_kept(const std::string& text) { EXPECT_EQ(laid_out(text), text); }

TEST(Format, SpacesSignsAndArguments) {
  EXPECT_EQ(laid_out("p( X,Y ):-q (X)&~ r(Y)|X in {1 ,2}&Y= - X*( 2+ -3 )mod 4 ."),
            "p(X, Y) :- q(X) & ~r(Y) | X in {1, 2} & Y = -X * (2 + -3) mod 4.\n");
  EXPECT_EQ(laid_out("var cell(1 .. 3):0..size-1=0 role(x) role(o)"),
            "var cell(1..3) : 0..size - 1 = 0  role(x)  role(o)\n");
  EXPECT_EQ(laid_out("go(X)::count {Y:p(Y)}>=1==>pot+=X&~ seen( )"),
            "go(X) :: count{Y : p(Y)} >= 1 ==> pot += X & ~seen()\n");
}

TEST(Format, TellsKeywordsFromNames) {
  expect_kept("legal(a) weight (2 + X) :- not (p & q) & weight(X) & X mod -3 = mod - 3\n");
  expect_kept("test \"a\" { given pot := -1  play {a, b}, play(c)  expect -pot = 1 }\n");
}

TEST(Format, KnowsListsAndSequences) {
  EXPECT_EQ(
      laid_out("var pile:list( 3 )of 1..9=[ 1,-2 ]\nwhen size(pile)=0::a   then ~b then\nc\nthen d==>e"),
      "var pile : list(3) of 1..9 = [1, -2]\nwhen size(pile) = 0 :: a then ~b then\n  c\n  then d ==> e\n");
  const std::string words(40, 'a');
  EXPECT_EQ(laid_out(fmt::format("go :: {0} then {0} & {0}", words)),
            fmt::format("go :: {0}\n  then {0} & {0}\n", words));
  EXPECT_EQ(laid_out(fmt::format(R"(name = "{0}" "{0}" "{0}")", words)),
            fmt::format("name = \"{0}\" \"{0}\"\n  \"{0}\"\n", words));
}

TEST(Format, LeavesStringsAlone) {
  EXPECT_EQ(laid_out(R"(log(go(X))="100%  \"{ X+1 }\" "   "a,b"% why)"),
            R"(log(go(X)) = "100%  \"{ X+1 }\" " "a,b"  % why)"
            "\n");
}

TEST(Format, IndentsBlocksAndLongSentences) {
  EXPECT_EQ(
      laid_out(
          "\n\n  phase play by turn{ legal(a):-\n\n\n\tcount{p(X) &\nq(X)\n}>1\n% last\n\n} terminal\n\n"),
      "phase play by turn {\n  legal(a) :-\n\n    count{p(X) &\n      q(X)\n    } > 1\n  % "
      "last\n}\nterminal\n");
  EXPECT_EQ(laid_out("phase a by x{}\nadvice{display(b)}"), "phase a by x { }\nadvice { display(b) }\n");
}

TEST(Format, KeepsEveryComment) {
  EXPECT_EQ(laid_out("   %  a   picture \t\nadvice {% why\n% first\np(X,% which\n% and\nY)}\n   % end"),
            "%  a   picture\nadvice {  % why\n  % first\n  p(X,  % which\n    % and\n    Y)\n}\n% end\n");
  EXPECT_EQ(laid_out("p(a,b) % one\n       % two\n% three\nq"),
            "p(a, b)  % one\n         % two\n% three\nq\n");
  EXPECT_EQ(laid_out(" \n\n"), "");
}

TEST(Format, KeepsLinesThatHangUnderTheirFirstCondition) {
  EXPECT_EQ(laid_out("p(X,Y) :- q(X) &\n          r(Y)"), "p(X, Y) :- q(X) &\n           r(Y)\n");
  expect_kept("covers(a, {north, east,\n           south})\n");
}

TEST(Format, KeepsTables) {
  expect_kept("step(north, 0, 1)  step(north_east, 1, 1)\nstep(east, 1, 0)   step(south_east, 1, -1)\n");
  expect_kept("var pot : 0..9       % chips\nvar over\nvar turn : role = x  % who bets\n");
  expect_kept("card(copper,   0, 60)\ncard(province, 8,  8)\ncard(gold,     6, -1)\n");
  expect_kept("roll       :: goto(throw)\nhold(_, _) :: over\n\nfold       :: ~over\n");
  expect_kept("name(a) = \"猫\"   cost(a) = 1\nname(b) = \"cat\"  cost(b) = 2\n");
  EXPECT_EQ(laid_out("p(a,b,c)  q\np(d)      r"), "p(a, b, c)  q\np(d)        r\n");
}

TEST(Format, KeepsColumnsUnderTheirHeadings) {
  expect_kept("%    card     cost coins\nkind(skiff,   0,   1)\nkind(galleon, 5,   3)\n");
  EXPECT_EQ(laid_out("advice {\n%      cost\np(a,      0)\np(b,     10)\n}"),
            "advice {\n  %      cost\n  p(a,      0)\n  p(b,     10)\n}\n");
}

TEST(Format, MendsATableWithAnEditedRow) {
  EXPECT_EQ(laid_out("p(a)    q(a)\np(bbb)  q(b)\np(longer)    q(c)"),
            "p(a)       q(a)\np(bbb)     q(b)\np(longer)  q(c)\n");
}

TEST(Format, MakesNoTableOfStraySpaces) {
  EXPECT_EQ(laid_out("p(a)   :-  q\np(b)   :-  r\np(long)   :-  s"), "p(a) :- q\np(b) :- r\np(long) :- s\n");
}

TEST(Format, BreaksLongLinesAtTheirWeakestSign) {
  const std::string atom = "condition(" + std::string(35, 'a') + ", B)";
  EXPECT_EQ(laid_out(fmt::format("p :- {0} & {0} & {0}", atom)),
            fmt::format("p :-\n  {0} & {0} &\n  {0}\n", atom));
  EXPECT_EQ(laid_out(fmt::format("{0} {0} {0} p :- q", atom)), fmt::format("{0}  {0}\n{0}\np :- q\n", atom));
  expect_kept(fmt::format("label(a, b) = \"{0}{0}{0}\"  % {0}\n", atom));
}

TEST(Format, LaysOutKifAsLisp) {
  EXPECT_EQ(laid_out("  ( role  X )(role o);who\n( <= ( p ?x )\n\t(or (q ?x)\n;; or\n(r ?x))\n)"),
            "(role X) (role o)  ;who\n(<= (p ?x)\n    (or (q ?x)\n        ;; or\n        (r ?x))\n)\n");
  const std::string atom = "(condition " + std::string(40, 'a') + ")";
  EXPECT_EQ(laid_out(fmt::format("(role x) (<= p {0} {0} {0})", atom)),
            fmt::format("(role x)\n(<= p\n    {0}\n    {0}\n    {0})\n", atom));
  expect_kept("(succ  9 10)\n(succ 10 11)\n");
}

TEST(Format, RefusesToChangeTheMeaning) {
  // Only before an ordinary space is `var` a keyword, so these are two facts.
  EXPECT_THAT([] { laid_out("role(x)\nvar\xC2\xA0pot"); },
              testing::ThrowsMessage<gdl::SourceError>(HasSubstr("game.gdl:2:1: error: this would mean")));
}

std::vector<std::filesystem::path> rule_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (file.extension() == ".gdl" || file.extension() == ".kif" || file.extension() == ".hrf")
      files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

// What must stay, found without the formatter's own checks: the text but for blanks, and the game or its
// faults.
auto essence_of(const gdl::Source& source) {
  std::string letters(source.text());
  for (const std::string_view blank : {"\xC2\xA0", "\xEF\xBB\xBF", "\xE2\x80\x8B"}) {
    for (std::size_t at = 0; (at = letters.find(blank, at)) != std::string::npos;)
      letters.erase(at, blank.size());
  }
  std::erase_if(letters, [](char byte) { return static_cast<unsigned char>(byte) <= ' '; });
  const gdl::Checked checked = gdl::check_rules(source, Rulesets(rulesets_folder()).load_options({}));
  return std::tuple(letters, checked.diagnostics.all().size(),
                    checked.program ? fingerprint(*checked.program) : 0);
}

TEST(Format, KeepsTheMeaningOfTheCorpus) {
  if (!std::filesystem::exists(shared_folder() / "corpus")) GTEST_SKIP() << "there is no corpus";
  std::size_t formatted = 0;
  for (const std::filesystem::path& file : rule_files_in(shared_folder() / "corpus")) {
    const gdl::Source source = gdl::Source::read(file);
    if (formatting::outline_of(source).syntax_errors.has_errors()) continue;
    EXPECT_TRUE(essence_of({file, laid_out(std::string(source.text()), file)}) == essence_of(source)) << file;
    ++formatted;
  }
  EXPECT_GT(formatted, 300);
}

// With more blanks here and there, and some lines joined.
std::string untidied(const gdl::Source& source) {
  const formatting::Outline outline = formatting::outline_of(source);
  std::minstd_rand random(static_cast<unsigned>(pick(1000) + 1));
  const std::size_t rarity = pick_from<std::size_t>({2, 10, 50});
  std::string text;
  std::uint32_t done = 0;
  for (std::size_t index = 0; index < outline.lexemes.size(); ++index) {
    const formatting::Lexeme& lexeme = outline.lexemes[index];
    std::string gap(source.text({done, lexeme.offset - done}));
    if (index > 0 && random() % rarity == 0) {
      const formatting::Lexeme& before = outline.lexemes[index - 1];
      if (outline.starts_sentence(index) && !before.is_comment()) gap = " ";
      if (!gap.empty()) gap += std::string(random() % 4, random() % 4 == 0 ? '\t' : ' ');
      if ((before.is("&") || before.is(",") || (outline.kif && before.is(")"))) && random() % 4 == 0)
        gap += '\n';
    }
    text.append(gap).append(lexeme.text);
    done = lexeme.end();
  }
  return text;
}

TEST(Format, SettlesWhateverTheBlanks) {
  const std::vector<std::filesystem::path> files = rule_files_in(rulesets_folder());
  for_all(100, [&] {
    const gdl::Source tidy = gdl::Source::read(pick_from(files));
    const gdl::Source untidy(tidy.name(), untidied(tidy));
    const gdl::Source once(tidy.name(), formatting::format_rules(untidy));
    demand(formatting::format_rules(once) == once.text(),
           "a second run changes " + std::string(untidy.text()));
    demand(essence_of(once) == essence_of(tidy), "the meaning changes of " + std::string(untidy.text()));
  });
}

TEST(FmtCommand, ChecksAndThenWrites) {
  TemporaryFolder folder;
  const std::string untidy = folder.write("a.gdl", "role(x)\np(a,b)");
  folder.write("b.kif", "(role x)\n");
  folder.write("notes.txt", "p(a,b)");
  const Outcome checked = run({"fmt", "--check", folder.path("")});
  EXPECT_EQ(checked.status, 1);
  EXPECT_EQ(checked.out, untidy + ":2: the layout would change\n");
  EXPECT_EQ(folder.read("a.gdl"), "role(x)\np(a,b)");

  EXPECT_EQ(run({"fmt", folder.path(""), "--json"}).json()["changed"], Json::array({untidy}));
  EXPECT_EQ(folder.read("a.gdl"), "role(x)\np(a, b)\n");
  EXPECT_EQ(folder.read("notes.txt"), "p(a,b)");
  EXPECT_EQ(run({"fmt", untidy, "--check"}).status, 0);
}

TEST(FmtCommand, LeavesABrokenFileAloneAndGoesOn) {
  TemporaryFolder folder;
  const std::string broken = "role( x )\np(a,,b)\n";
  const Outcome outcome =
      run({"fmt", folder.write("a.gdl", broken), folder.write("b.kif", "(role  x"), folder.path("none.gdl"),
           folder.write("cards.csv", "card\nwild card"), folder.write("c.gdl", "p(a,b)")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("a.gdl:2:5: error: expected a term"),
                                          HasSubstr("b.kif:1:1: error"), HasSubstr("cannot read")));
  EXPECT_EQ(folder.read("a.gdl"), broken);
  EXPECT_EQ(folder.read("b.kif"), "(role  x");
  EXPECT_EQ(folder.read("cards.csv"), "card\nwild card");
  EXPECT_EQ(folder.read("c.gdl"), "p(a, b)\n");
}

TEST(FmtCommand, KeepsTheLineEndsAndBytesOfAFile) {
  TemporaryFolder folder;
  const std::string path = folder.write("a.gdl", "\xEF\xBB\xBFp(a,b)\r\n% caf\xE9\r\n");
  EXPECT_EQ(run({"fmt", path}).status, 0);
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  EXPECT_EQ(bytes.str(), "\xEF\xBB\xBFp(a, b)\r\n% caf\xE9\r\n");
  EXPECT_EQ(run({"fmt", "--check", path}).status, 0);
}

TEST(FmtCommand, FiltersStandardInput) {
  std::istringstream in("p(a,b)");
  std::ostringstream out;
  Console console{out, out, false, &in};
  EXPECT_EQ(app::run_command_line({"fmt", "-"}, console), 0);
  EXPECT_EQ(out.str(), "p(a, b)\n");
}

}  // namespace
}  // namespace ludex::test
