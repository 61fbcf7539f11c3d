#pragma once

#include <tao/pegtl.hpp>

#include "gdl/infix/syntax.h"

// The grammar of one sentence. It never backtracks over a token, so an error is reported where it is.
namespace ludex::gdl::infix::grammar {

using namespace tao::pegtl;
using Kind = Syntax::Kind;

// A rule with this base makes a node. With `OnlyIfSeveral`, a lone child stands for itself.
template <Kind Made, bool OnlyIfSeveral = false>
struct Makes {
  static constexpr Kind kind = Made;
  static constexpr bool only_if_several = OnlyIfSeveral;
};

// These two are answered by the parser's state.
struct EndOfToken : success {};
struct SameLine : success {};

struct Blank : sor<space, one<'\x1A'>, utf8::one<0xA0, 0x200B, 0xFEFF>> {};
struct Skip : star<sor<Blank, seq<one<'%'>, until<eolf>>>> {};
template <class... Rules>
struct Token : seq<Rules..., EndOfToken, Skip> {};
template <char... Letters>
struct Sign : Token<string<Letters...>> {};

struct Letter
    : seq<not_at<Blank>, sor<identifier_other, utf8::range<0xC0, 0x1FFF>, utf8::range<0x3040, 0xD7FF>>> {};
// Or else 7.5 would be read as 7, a full stop and a fact 5.
struct NoFraction : not_at<plus<digit>, one<'.'>, digit> {
  static constexpr const char* expected = "a whole number";
};
struct NameText : seq<not_at<sor<upper, one<'_'>>>, must<NoFraction>, plus<Letter>>, Makes<Kind::name> {};
struct VariableText : seq<sor<upper, one<'_'>>, star<Letter>>, Makes<Kind::variable> {};
struct ClosingQuote : one<'"'> {
  static constexpr const char* expected = "a closing \"";
};
struct StringText : seq<one<'"'>, star<not_one<'"', '\n'>>, must<ClosingQuote>>, Makes<Kind::string> {};
template <class... Rules>
struct SymbolText : sor<Rules...>, Makes<Kind::symbol> {};
template <class... Rules>
struct Symbol : Token<SymbolText<Rules...>> {};

// Keywords are ordinary names unless something that could not follow a fact comes after them on the line.
struct Gap : plus<one<' ', '\t'>> {};
template <class Word>
struct Keyword : seq<Word, at<Gap, not_one<'\n', '%', ':', '.', ',', '&', '|', '=', ')'>>> {};
template <class Word>
struct Opener : Token<Word, at<Gap, sor<Letter, one<'"', '~'>>>> {};
template <class Word>
struct Joiner : seq<SameLine, Token<Keyword<Word>>> {};

#define LUDEX_EXPECTED(Name, Rule, what)          \
  struct Name : seq<Rule> {                       \
    static constexpr const char* expected = what; \
  }

struct Body;
struct Argument;
struct Unary;
struct Range;
struct Negatable;
LUDEX_EXPECTED(CloseRound, Sign<')'>, "a )");
LUDEX_EXPECTED(CloseArguments, Sign<')'>, "a comma or a )");
LUDEX_EXPECTED(CloseCurly, Sign<'}'>, "a }");
LUDEX_EXPECTED(CloseSquare, Sign<']'>, "a comma or a ]");
LUDEX_EXPECTED(OpenCurly, Sign<'{'>, "a {");
LUDEX_EXPECTED(NeededBody, Body, "a condition");
LUDEX_EXPECTED(NeededEffects, Body, "an effect");
LUDEX_EXPECTED(NeededArgument, Argument, "a term");
LUDEX_EXPECTED(NeededUnary, Unary, "a term");
LUDEX_EXPECTED(NeededNegatable, Negatable, "a condition");
LUDEX_EXPECTED(NeededName, Token<NameText>, "a name");

struct Colon : Token<one<':'>, not_at<one<':', '-', '='>>> {};
struct Arguments : seq<must<NeededArgument>, star<Sign<','>, must<NeededArgument>>> {};
struct Call : seq<Token<NameText>, opt<Sign<'('>, sor<Sign<')'>, seq<Arguments, must<CloseArguments>>>>>,
              Makes<Kind::call> {};
struct AggregateWord : sor<TAO_PEGTL_STRING("count"), TAO_PEGTL_STRING("sum"), TAO_PEGTL_STRING("min"),
                           TAO_PEGTL_STRING("max")> {};
struct Aggregate : seq<at<AggregateWord, opt<Gap>, one<'{'>>, Token<NameText>, Sign<'{'>, must<NeededBody>,
                       opt<Colon, must<NeededBody>>, must<CloseCurly>>,
                   Makes<Kind::aggregate> {};
struct Set : seq<Sign<'{'>, Arguments, must<CloseCurly>>, Makes<Kind::set> {};
struct Sequence : seq<Sign<'['>, sor<Sign<']'>, seq<Arguments, must<CloseSquare>>>>, Makes<Kind::sequence> {};
struct Group : seq<Sign<'('>, must<NeededBody>, must<CloseRound>>, Makes<Kind::group> {};
struct Minus : seq<Sign<'-'>, must<NeededUnary>>, Makes<Kind::minus> {};

// Unlike a file's name, text has escapes, and terms in braces.
struct Escaped : one<'"', '\\', '{', '}', 'n'> {
  static constexpr const char* expected = R"(one of " \ { } n after the \)";
};
struct HoleTerm : seq<Range> {
  static constexpr const char* expected = R"(a term after the {, or else \{)";
};
struct HoleEnd : one<'}'> {
  static constexpr const char* expected = "a }";
};
struct Hole : seq<one<'{'>, opt<Gap>, must<HoleTerm, HoleEnd>> {};
struct Escape : seq<one<'\\'>, must<Escaped>> {};
struct Phrase : seq<one<'"'>, at<star<sor<Escape, not_one<'"', '\n'>>>, must<ClosingQuote>>,
                    star<sor<Escape, Hole, not_one<'"', '\n'>>>, must<ClosingQuote>>,
                Makes<Kind::string> {};
struct Passage : plus<Token<Phrase>>, Makes<Kind::passage, true> {};
struct Unary : sor<Minus, Group, Set, Sequence, Aggregate, Call, Token<VariableText>, Passage> {};

struct Times : sor<Symbol<one<'*', '/'>>, seq<SameLine, Symbol<Keyword<TAO_PEGTL_STRING("mod")>>>> {};
struct Product : seq<Unary, star<Times, must<NeededUnary>>>, Makes<Kind::arithmetic, true> {};
LUDEX_EXPECTED(NeededProduct, Product, "a term");
struct Sum : seq<Product, star<Symbol<seq<one<'+', '-'>, not_at<one<'='>>>>, must<NeededProduct>>>,
             Makes<Kind::arithmetic, true> {};
LUDEX_EXPECTED(NeededSum, Sum, "a term");
struct Range : seq<Sum, opt<Symbol<two<'.'>>, must<NeededSum>>>, Makes<Kind::range, true> {};
LUDEX_EXPECTED(NeededRange, Range, "a term");

struct Equals : seq<one<'='>, not_at<string<'=', '>'>>, opt<one<'='>>> {};
struct Relation
    : sor<Symbol<seq<one<':', '+', '-', '!'>, one<'='>>, seq<one<'<', '>'>, opt<one<'='>>>, Equals>,
          seq<SameLine, Symbol<Keyword<TAO_PEGTL_STRING("in")>>>> {};
struct Comparison : seq<Range, star<Relation, must<NeededRange>>>, Makes<Kind::comparison, true> {};
struct Not : sor<Sign<'~'>, Token<TAO_PEGTL_STRING("not"), at<sor<Blank, one<'('>>>>> {};
struct Negation : seq<Not, must<NeededNegatable>>, Makes<Kind::negation> {};
struct Negatable : sor<Negation, Comparison> {};

// In a body a comma means "and", as in Prolog. Between arguments it cannot.
template <class And>
struct Conjunction : seq<Negatable, star<And, must<NeededNegatable>>>, Makes<Kind::conjunction, true> {};
template <class And>
struct NeededConjunction : seq<Conjunction<And>> {
  static constexpr const char* expected = "a condition";
};
template <class And>
struct Disjunction : seq<Conjunction<And>, star<Sign<'|'>, must<NeededConjunction<And>>>>,
                     Makes<Kind::disjunction, true> {};
struct Argument : seq<Disjunction<Sign<'&'>>> {};
struct Body : seq<Disjunction<Token<one<'&', ','>>>> {};

template <Kind Made, class Lead, class Content>
struct Part : seq<Lead, must<Content>>, Makes<Made> {};
struct If : Part<Kind::body, Sign<':', '-'>, NeededBody> {};
struct Value : Part<Kind::value, Token<Equals>, NeededRange> {};
struct Domain : Part<Kind::domain, Colon, NeededRange> {};
struct Element : Part<Kind::element, Joiner<TAO_PEGTL_STRING("of")>, NeededRange> {};
struct Actor : Part<Kind::audience, Joiner<TAO_PEGTL_STRING("by")>, NeededRange> {};
struct Audience : Part<Kind::audience, Joiner<TAO_PEGTL_STRING("to")>, NeededRange> {};
LUDEX_EXPECTED(NeededValue, Value, "= and a value");
LUDEX_EXPECTED(NeededDomain, Domain, ": and the range of the counts");
LUDEX_EXPECTED(NeededActor, Actor, "by, and who acts");
LUDEX_EXPECTED(NeededAudience, Audience, "to, and who sees it");
LUDEX_EXPECTED(NeededCall, Call, "a name");
struct Effects : Part<Kind::effects, Sign<':', ':'>, NeededEffects> {
  static constexpr const char* expected = ":: and the effects";
};
struct FileName : sor<Token<StringText>, Token<NameText>> {
  static constexpr const char* expected = "a library's name, or a path in quotes";
};

#undef LUDEX_EXPECTED

struct Param : seq<Opener<TAO_PEGTL_STRING("param")>, must<NeededName>, opt<Domain>, must<NeededValue>>,
               Makes<Kind::param> {};
struct Include : seq<Opener<TAO_PEGTL_STRING("include")>, must<FileName>>, Makes<Kind::include> {};
struct Var : seq<Opener<TAO_PEGTL_STRING("var")>, must<NeededCall>, opt<Domain, opt<Element>>, opt<Value>>,
             Makes<Kind::var> {};
struct Setup : seq<Opener<TAO_PEGTL_STRING("setup")>, must<NeededCall, NeededDomain>>, Makes<Kind::setup> {};
struct Require : seq<Opener<TAO_PEGTL_STRING("require")>, must<NeededBody>>, Makes<Kind::require> {};
struct Hide : seq<Opener<TAO_PEGTL_STRING("hide")>, must<NeededUnary>,
                  opt<Part<Kind::disguise, Joiner<TAO_PEGTL_STRING("as")>, NeededRange>>, opt<If>>,
              Makes<Kind::hide> {};
struct Show : seq<Opener<TAO_PEGTL_STRING("show")>, must<NeededUnary, NeededAudience>, opt<If>>,
              Makes<Kind::show> {};
struct PhaseBlock : seq<Opener<TAO_PEGTL_STRING("phase")>, must<NeededName, NeededActor>,
                        opt<Part<Kind::body, Colon, NeededBody>>, must<OpenCurly>>,
                    Makes<Kind::phase> {};
struct Advice : seq<Token<TAO_PEGTL_STRING("advice"), at<Skip, one<'{'>>>, Sign<'{'>>, Makes<Kind::advice> {};
struct TestBlock
    : seq<Token<TAO_PEGTL_STRING("test"), at<opt<Gap>, one<'"'>>>, Token<StringText>, must<OpenCurly>>,
      Makes<Kind::test> {};
struct BlockEnd : Sign<'}'>, Makes<Kind::block_end> {};

// It may end a line as well as begin one.
struct Then : sor<Opener<TAO_PEGTL_STRING("then")>,
                  seq<SameLine, Token<TAO_PEGTL_STRING("then"), at<opt<Gap>, one<'\n', '%'>>>>> {};
// The parser turns the effects before this into conditions.
struct Consequence : Part<Kind::effects, Sign<'=', '=', '>'>, NeededEffects> {};
struct Sequel : seq<Part<Kind::effects, Then, NeededEffects>, opt<Consequence>>, Makes<Kind::sequel> {};
struct When
    : seq<Part<Kind::body, Opener<TAO_PEGTL_STRING("when")>, NeededBody>, must<Effects>, star<Sequel>>,
      Makes<Kind::when> {};

// Epilog takes this for a sentence, so lowering decides whether it is an error.
struct StrayCondition : seq<at<one<'~'>>, Argument> {};
// The parser turns this into an operation if it has effects.
struct Rule
    : seq<sor<StrayCondition, Comparison>,
          sor<seq<Effects, opt<Consequence>, star<Sequel>>,
              seq<opt<Part<Kind::weight, Joiner<TAO_PEGTL_STRING("weight")>, NeededRange>>, opt<If>>>>,
      Makes<Kind::rule> {};

struct AnySentence : sor<BlockEnd, Param, Include, Var, Setup, Require, Hide, Show, PhaseBlock, Advice,
                         TestBlock, When, Rule> {
  static constexpr const char* expected = "a fact, a rule or a declaration";
};
struct Sentence : seq<must<AnySentence>, opt<Sign<'.'>>> {};

// These words mean something only inside a test.
template <Kind Made, class Word, class Content>
struct TestLine : seq<Token<Word, not_at<Letter>>, Content>, Makes<Made> {};
struct AnyTestLine : sor<BlockEnd, TestLine<Kind::given, TAO_PEGTL_STRING("given"), must<NeededBody>>,
                         TestLine<Kind::play, TAO_PEGTL_STRING("play"), Arguments>,
                         TestLine<Kind::expect, TAO_PEGTL_STRING("expect"), must<NeededBody>>> {
  static constexpr const char* expected = "given, play, expect or the } of the test";
};
struct TestSentence : seq<must<AnyTestLine>, opt<Sign<'.'>>> {};

}  // namespace ludex::gdl::infix::grammar
