#include "gdl/kif/parser.h"

#include <algorithm>
#include <tao/pegtl.hpp>

#include "base/limits.h"
#include "base/spelling.h"

namespace ludex::gdl {
namespace {

namespace pegtl = tao::pegtl;

// Nesting is tracked by KifTreeBuilder rather than the grammar, which lets it recover and bound the depth.
namespace grammar {
// Word processors and web pages leave no-break spaces, joined files leave byte-order marks, and DOS a Ctrl-Z.
struct KifBlank : pegtl::sor<pegtl::space, pegtl::one<'\x1A'>, pegtl::utf8::one<0xA0, 0x200B, 0xFEFF>> {};
struct Comment : pegtl::seq<pegtl::one<';'>, pegtl::until<pegtl::eolf, pegtl::not_one<'\0'>>> {};
struct KifControl : pegtl::sor<pegtl::range<'\0', '\x1F'>, pegtl::one<'\x7F'>> {};
struct RuleAhead
    : pegtl::seq<pegtl::star<KifBlank>, pegtl::string<'<', '='>, pegtl::sor<KifBlank, pegtl::one<'('>>> {};
struct OpenRule : pegtl::seq<pegtl::one<'('>, pegtl::at<RuleAhead>> {};
struct Open : pegtl::one<'('> {};
struct Close : pegtl::one<')'> {};
struct Word : pegtl::plus<pegtl::not_at<pegtl::sor<KifBlank, KifControl>>, pegtl::not_one<'(', ')', ';'>> {};
struct NotText : pegtl::any {};
struct File : pegtl::star<pegtl::sor<KifBlank, Comment, OpenRule, Open, Close, Word, NotText>> {};
}  // namespace grammar

struct Unreadable {
  Span span;
  std::string cause;
};

class KifTreeBuilder {
 public:
  // With `resynchronise`, whatever looks like the start of a sentence ends the one before it.
  KifTreeBuilder(const Source& source, bool resynchronise) : source_(source), resynchronise_(resynchronise) {}

  [[nodiscard]] Span span_of(std::string_view token) const {
    return {static_cast<std::uint32_t>(token.data() - source_.text().data()),
            static_cast<std::uint32_t>(token.size())};
  }

  void open(Span span, bool starts_rule) {
    const bool starts_line = span.offset == 0 || source_.text()[span.offset - 1] == '\n';
    const bool in_rule = !open_.empty() && open_.front().name() == "<=";
    if (resynchronise_ && (starts_rule || (starts_line && !in_rule))) close_all();
    if (open_.size() == limits::nesting) {
      throw Unreadable{span, fmt::format("parentheses nest deeper than the limit of {}", limits::nesting)};
    }
    open_.push_back({{}, {}, span});
  }

  void close(Span span) {
    if (open_.empty()) {
      stray.push_back(span);
      return;
    }
    Expression list = std::move(open_.back());
    open_.pop_back();
    list.span.length = span.offset + 1 - list.span.offset;
    add(std::move(list));
  }

  void word(Span span) { add({lower_case(source_.text(span)), {}, span}); }

  void close_all() {
    if (!open_.empty()) unclosed.emplace_back(open_.front().span, open_.size());
    open_.clear();
  }

  std::vector<Expression> sentences;
  std::vector<Span> stray;
  std::vector<std::pair<Span, std::size_t>> unclosed;

 private:
  void add(Expression expression) {
    (open_.empty() ? sentences : open_.back().items).push_back(std::move(expression));
  }

  const Source& source_;
  bool resynchronise_;
  std::vector<Expression> open_;
};

template <class Token>
struct KifAction {
  template <class Input>
  static void apply(const Input& input, KifTreeBuilder& tree) {
    const Span span = tree.span_of(input.string_view());
    if constexpr (std::is_same_v<Token, grammar::OpenRule>) tree.open(span, true);
    if constexpr (std::is_same_v<Token, grammar::Open>) tree.open(span, false);
    if constexpr (std::is_same_v<Token, grammar::Close>) tree.close(span);
    if constexpr (std::is_same_v<Token, grammar::Word>) tree.word(span);
    if constexpr (std::is_same_v<Token, grammar::NotText>) {
      throw Unreadable{span, "this is not a text file: it holds binary data here"};
    }
  }
};

KifTreeBuilder build_tree(const Source& source, bool resynchronise) {
  KifTreeBuilder tree(source, resynchronise);
  pegtl::memory_input<pegtl::tracking_mode::lazy> input(source.text(), "");
  pegtl::parse<grammar::File, KifAction>(input, tree);
  tree.close_all();
  return tree;
}

}  // namespace

KifText parse_kif(const Source& source, Diagnostics& diagnostics) {
  try {
    KifTreeBuilder plain = build_tree(source, false);
    if (plain.unclosed.empty() && plain.stray.empty()) return {std::move(plain.sentences), true};

    KifTreeBuilder tree = plain.unclosed.empty() ? std::move(plain) : build_tree(source, true);
    for (const Span span : tree.stray) diagnostics.error(span, "this ) closes nothing");
    for (const auto& [span, depth] : tree.unclosed) {
      diagnostics.error(span, "this ( is never closed: the sentence lacks {} ), or the file is cut short",
                        depth);
    }
    return {std::move(tree.sentences), tree.unclosed.empty()};
  } catch (const Unreadable& unreadable) {
    diagnostics.add(Severity::error, unreadable.span, unreadable.cause);
    return {{}, false};
  }
}

std::vector<Expression> parse_kif_data(const Source& source) {
  Diagnostics diagnostics;
  KifText text = parse_kif(source, diagnostics);
  if (diagnostics.has_errors()) throw SourceError(diagnostics, source);
  return std::move(text.sentences);
}

Term ground_term(const Expression& expression, const Source& source, TermStore& terms) {
  if (expression.name().empty() || expression.name().starts_with('?')) {
    throw SourceError(expression.span,
                      fmt::format("expected a name or (name ...), not {}", source.quote(expression.span)),
                      source);
  }
  std::vector<Term> arguments;
  for (std::size_t item = 1; item < expression.items.size(); ++item) {
    arguments.push_back(ground_term(expression.items[item], source, terms));
  }
  return terms.compound(terms.symbol(expression.name()), arguments);
}

}  // namespace ludex::gdl
