#include <gmock/gmock.h>

#include <future>

#include "base/limits.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using gdl::Source;
using namespace std::string_literals;

TEST(Source, ReadsEveryEncodingAndLineEndAlike) {
  for (const std::string& bytes :
       {"a\né\n\nb"s, "a\r\né\r\n\r\nb"s, "a\ré\r\rb"s, "a\ré\n\r\nb"s, "\uFEFFa\r\né\n\nb"s,
        "\xFF\xFE\x61\0\r\0\n\0\xE9\0\n\0\n\0b\0"s, "\xFE\xFF\0a\0\n\0\xE9\0\r\0\r\0b"s}) {
    const Source source("file", bytes);
    ASSERT_EQ(source.text(), "a\né\n\nb");
    EXPECT_EQ(source.locate({6, 1}).line, 4U);
    EXPECT_EQ(source.locate({6, 1}).column, 1U);
    EXPECT_EQ(source.locate({4, 0}).column, 2U);
  }
}

TEST(Source, HasALimitOnSize) {
  std::string bytes(limits::file_bytes, ' ');
  EXPECT_EQ(Source("big", bytes).text().size(), limits::file_bytes);
  bytes += ' ';
  EXPECT_EQ(thrown<LimitError>([&] { return Source("big", bytes); }),
            "big is larger than the limit of 16 MiB");
}

TEST(Diagnostics, ShowTheLineAndACaret) {
  const Source source("game.kif", "(role a)\r\n\t(é ?what)\x1B\r\n");
  EXPECT_EQ(render({{14, 5}, gdl::Severity::warning, "why"}, source),
            "game.kif:2:5: warning: why\n"
            "    2 |  (é ?what) \n"
            "      |     ^~~~~");
}

TEST(Diagnostics, ShowAWindowOfALongLine) {
  const Source source("game.kif", repeat("a", 5000) + "X" + repeat("b", 5000));
  EXPECT_EQ(render({{5000, 1}, gdl::Severity::error, "why"}, source),
            "game.kif:1:5001: error: why\n    1 | ..." + repeat("a", 50) + "X" + repeat("b", 99) +
                "...\n      | " + repeat(" ", 53) + "^");
}

TEST(TermStore, InternsTerms) {
  TermStore terms;
  const Term f = terms.symbol("f");
  const std::array arguments = {terms.symbol("a"), terms.symbol("-7")};
  EXPECT_EQ(terms.find(f, arguments), no_term);
  const Term term = terms.compound(f, arguments);
  EXPECT_EQ(terms.compound(terms.symbol("f"), arguments), term);
  EXPECT_EQ(terms.find(f, arguments), term);
  EXPECT_EQ(terms.compound(f, {}), f);
  EXPECT_EQ(terms.functor(term), f);
  EXPECT_EQ(terms.text(term), "(f a -7)");
}

TEST(TermStore, TakesOnlyPlainNumbersAsIntegers) {
  TermStore terms;
  for (const std::int64_t value : {std::int64_t{0}, std::int64_t{-1}, largest_integer, -largest_integer}) {
    EXPECT_EQ(terms.symbol(std::to_string(value)), integer_term(value));
    EXPECT_EQ(integer_value(integer_term(value)), value);
  }
  for (const char* name : {"007", "-0", "+1", "1.0", "1x", "1073741824", "99999999999999999999"}) {
    EXPECT_FALSE(is_integer(terms.symbol(name))) << name;
    EXPECT_EQ(terms.text(terms.symbol(name)), name);
  }
  EXPECT_THROW(integer_term(largest_integer + 1), LimitError);
  EXPECT_THROW(integer_term(-largest_integer - 1), LimitError);
}

TEST(TermStore, OrdersTermsByTheirTextAlone) {
  const Player player(hidden_coin);
  std::vector<Term> terms = player.parse("z (f 1 a) (f b) 10 (f (a 1)) f (f 10) -3 (f 9) 9 (f 1 2) e");
  player.game->terms().sort(terms);
  EXPECT_EQ(player.text(terms), "-3 9 10 e f (f 9) (f 10) (f (a 1)) (f b) (f 1 2) (f 1 a) z");
}

// Stored position keys depend on these values.
TEST(TermStore, HasAStableHash) {
  const Player player(hidden_coin);
  const TermStore& terms = player.game->terms();
  const std::vector<Term> facts = player.parse("7 noop (cell 1 (f x))");
  EXPECT_EQ(terms.stable_hash(facts[0]), 0x26B8F4783CC593FBU);
  EXPECT_EQ(terms.stable_hash(facts[1]), 0x1F0BC63D17565712U);
  EXPECT_EQ(terms.stable_hash(facts[2]), 0x7F51D965FFC3F3E7U);
  EXPECT_EQ(State(facts).key(terms), 0xC516941B53DFDEF4U);
}

TEST(TermStore, GivesThreadsTheSameTermsWhileItGrows) {
  constexpr int count = 30'000;
  TermStore terms;
  const auto make_all = [&] {
    std::vector<Term> made;
    for (int number = 0; number < count; ++number) {
      const Term name = terms.symbol("f" + std::to_string(number % 1000));
      made.push_back(terms.compound(name, std::array{integer_term(number), name}));
    }
    return made;
  };
  std::array<std::future<std::vector<Term>>, 3> others;
  for (auto& other : others) other = std::async(std::launch::async, make_all);
  const std::vector<Term> made = make_all();
  for (auto& other : others) EXPECT_EQ(other.get(), made);
  EXPECT_EQ(std::set(made.begin(), made.end()).size(), count);
  EXPECT_EQ(terms.text(made.back()), "(f999 29999 f999)");
}

}  // namespace
}  // namespace ludex::test
