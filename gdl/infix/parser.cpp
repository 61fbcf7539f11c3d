#include <algorithm>

#include "base/limits.h"
#include "gdl/infix/grammar.h"

namespace ludex::gdl::infix {
namespace {

namespace pegtl = tao::pegtl;
using Kind = Syntax::Kind;

struct SyntaxError {
  std::size_t offset;
  std::string expected;
};

struct TreeBuilder {
  struct Open {
    std::size_t offset;
    std::size_t first_item;
  };

  [[nodiscard]] std::size_t offset_of(const char* position) const {
    return static_cast<std::size_t>(position - text.data());
  }

  void open(const char* position) {
    // One level of brackets opens this many nodes, most of which turn out not to be needed.
    constexpr std::size_t nodes_per_level = 7;
    if (opened.size() > limits::nesting * nodes_per_level) {
      throw SyntaxError{offset_of(position),
                        fmt::format("less nesting: the limit is {} levels", limits::nesting)};
    }
    opened.push_back({offset_of(position), nodes.size()});
  }

  void drop() {
    nodes.resize(opened.back().first_item);
    opened.pop_back();
  }

  void close(Kind kind, bool only_if_several, const char* position) {
    const Open start = opened.back();
    opened.pop_back();
    if (only_if_several && nodes.size() == start.first_item + 1) return;
    const bool is_token = kind <= Kind::symbol;
    const std::size_t end = is_token ? offset_of(position) : token_end;
    Syntax node{kind,
                {},
                {},
                {static_cast<std::uint32_t>(start.offset), static_cast<std::uint32_t>(end - start.offset)}};
    auto first = nodes.begin() + static_cast<std::ptrdiff_t>(start.first_item);
    if (is_token) node.text = text.substr(start.offset, end - start.offset);
    if (kind == Kind::call || kind == Kind::aggregate) node.text = (first++)->text;
    node.items.assign(std::make_move_iterator(first), std::make_move_iterator(nodes.end()));
    nodes.resize(start.first_item);
    if (kind == Kind::string) check_holes(node);
    nodes.push_back(tidied(std::move(node)));
  }

  // So that a string ends at its next quote, for every program that reads one.
  static void check_holes(const Syntax& string) {
    for (std::size_t at = 1; !string.items.empty() && at + 1 < string.text.size(); ++at) {
      if (string.text[at] == '"' || string.text[at] == '\n')
        throw SyntaxError{string.span.offset + at, "a }"};
      if (string.text[at] == '\\') ++at;
    }
  }

  static Syntax tidied(Syntax node) {
    if (node.kind == Kind::call && node.items.empty()) node.kind = Kind::name;
    if (node.kind == Kind::symbol && node.text == "==") node.text.pop_back();
    if (node.kind == Kind::rule && node.part(Kind::effects) != nullptr) node.kind = Kind::operation;
    if (std::ranges::count(node.items, Kind::effects, &Syntax::kind) == 2)
      std::ranges::find(node.items, Kind::effects, &Syntax::kind)->kind = Kind::body;
    // Before the colon of an aggregate, commas separate terms.
    if (node.kind == Kind::aggregate && node.items.size() == 2 && node.items[0].kind == Kind::conjunction) {
      std::vector<Syntax> terms = std::move(node.items[0].items);
      terms.push_back(std::move(node.items[1]));
      node.items = std::move(terms);
    }
    return node;
  }

  std::string_view text;
  std::size_t token_end = 0;
  std::vector<Open> opened;
  std::vector<Syntax> nodes;
};

template <class Rule>
concept MakesNode = requires {
  Rule::only_if_several;
};

template <class Rule>
struct Control : pegtl::normal<Rule> {
  template <class Input>
  static void start([[maybe_unused]] const Input& input, [[maybe_unused]] TreeBuilder& tree) {
    if constexpr (MakesNode<Rule>) tree.open(input.current());
  }
  template <class Input>
  static void success([[maybe_unused]] const Input& input, [[maybe_unused]] TreeBuilder& tree) {
    if constexpr (MakesNode<Rule>) tree.close(Rule::kind, Rule::only_if_several, input.current());
    if constexpr (std::is_same_v<Rule, grammar::EndOfToken>) tree.token_end = tree.offset_of(input.current());
  }
  template <class Input>
  static void failure(const Input& /*input*/, [[maybe_unused]] TreeBuilder& tree) {
    if constexpr (MakesNode<Rule>) tree.drop();
  }
  template <class Input>
  [[noreturn]] static void raise(const Input& input, TreeBuilder& tree) {
    throw SyntaxError{tree.offset_of(input.current()), Rule::expected};
  }
};

template <>
struct Control<grammar::SameLine> : pegtl::normal<grammar::SameLine> {
  template <pegtl::apply_mode, pegtl::rewind_mode, template <class...> class, template <class...> class,
            class Input>
  static bool match(Input& input, TreeBuilder& tree) {
    return tree.text.substr(tree.token_end, tree.offset_of(input.current()) - tree.token_end).find('\n') ==
           std::string_view::npos;
  }
};

// For the signs of other languages. The error may lie at their first character or their second.
std::string remedy_at(std::string_view text, std::size_t error) {
  static constexpr std::pair<std::string_view, std::string_view> remedies[] = {
      {"\\+", "for not, write ~"},       {"\\=", "for not equal, write !="},
      {"<>", "for not equal, write !="}, {"~=", "for not equal, write !="},
      {"=<", "for at most, write <="},   {"=>", "effects follow ==>"},
      {"&&", "for and, write &"},        {"||", "for or, write |"},
      {"//", "a comment starts with %"}, {"/*", "a comment starts with %"},
      {"#", "a comment starts with %"},  {"!", "for not, write ~"},
      {";", "for or, write |"}};
  for (const auto& [sign, remedy] : remedies) {
    const bool began_earlier = sign.size() == 2 && error > 0 && text.substr(error - 1).starts_with(sign);
    if (began_earlier || text.substr(error).starts_with(sign)) return fmt::format(" ({})", remedy);
  }
  return "";
}

class Parser {
 public:
  Parser(const Source& source, Span file, Diagnostics& diagnostics)
      : source_(source), diagnostics_(diagnostics), at_(file.offset) {
    tree_.text = source.text().substr(0, file.offset + file.length);
  }

  Text run() {
    if (const std::size_t binary = tree_.text.find('\0', at_); binary != std::string_view::npos) {
      diagnostics_.error(span_at(binary, 1), "this is not a text file: it holds binary data here");
      return {{}, false};
    }
    for (match<grammar::Skip>(); at_ < tree_.text.size(); match<grammar::Skip>()) {
      try {
        if (in_test()) {
          match<grammar::TestSentence>();
        } else {
          match<grammar::Sentence>();
        }
        add(std::move(tree_.nodes.back()));
      } catch (const SyntaxError& error) {
        recover(error);
      }
      tree_.opened.clear();
      tree_.nodes.clear();
    }
    if (in_block_ && (result_.whole || !in_test()))
      diagnostics_.error(result_.sentences.back().span, "this {{ is never closed, or the file is cut short");
    return std::move(result_);
  }

 private:
  static Span span_at(std::size_t offset, std::size_t length) {
    return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(length)};
  }

  template <class Rule>
  void match() {
    pegtl::memory_input<pegtl::tracking_mode::lazy> input(tree_.text.substr(at_), "");
    pegtl::parse<Rule, pegtl::nothing, Control>(input, tree_);
    at_ = tree_.offset_of(input.current());
  }

  [[nodiscard]] bool in_test() const { return in_block_ && result_.sentences.back().kind == Kind::test; }

  void recover(const SyntaxError& error) {
    // What is no line of a test, and is not indented, is taken for the sentence after it.
    if (in_test() && error.offset == at_ && tree_.text[at_ - 1] == '\n') {
      if (result_.whole) diagnostics_.error(result_.sentences.back().span, "this {{ is never closed");
      in_block_ = result_.whole = false;
      return;
    }
    report(error);
    skip_sentence(error.offset);
  }

  void add(Syntax sentence) {
    const bool opens =
        sentence.kind == Kind::phase || sentence.kind == Kind::advice || sentence.kind == Kind::test;
    if (sentence.kind == Kind::block_end) {
      if (!in_block_ && result_.whole) diagnostics_.error(sentence.span, "this }} closes nothing");
      in_block_ = false;
      return;
    }
    if (opens && in_block_) {
      diagnostics_.error(result_.sentences.back().span, "this {{ is not closed before the next block starts");
    }
    (in_block_ && !opens ? result_.sentences.back().items : result_.sentences).push_back(std::move(sentence));
    in_block_ |= opens;
  }

  void report(const SyntaxError& error) {
    result_.whole = false;
    const std::string_view rest = tree_.text.substr(error.offset);
    const std::size_t length = std::min(rest.find_first_of(" \t\n"), rest.size());
    const std::string found = rest.empty()  ? "the file ends"
                              : length == 0 ? "the line ends"
                                            : "found " + source_.quote(span_at(error.offset, length));
    // What is missing belongs after the last token, which may be lines before the next one.
    const bool fraction = error.expected == grammar::NoFraction::expected;
    const std::string remedy =
        fraction ? " (to keep a fraction, count in halves or tenths)" : remedy_at(tree_.text, error.offset);
    const bool later_line =
        remedy.empty() && error.offset > at_ && tree_.text.find('\n', tree_.token_end) < error.offset;
    diagnostics_.error(later_line ? span_at(tree_.token_end, 1) : span_at(error.offset, length),
                       "expected {}, but {}{}", error.expected, found, remedy);
  }

  // The next sentence is taken to start on a later line that is indented no further than this one's.
  void skip_sentence(std::size_t error) {
    const std::string_view text = tree_.text;
    const auto indent_at = [&](std::size_t line) {
      return std::min(text.find_first_not_of(" \t", line), text.size()) - line;
    };
    const std::size_t indent = indent_at(source_.line_around(span_at(at_, 0)).offset);
    for (std::size_t from = std::max<std::size_t>(at_ + 1, source_.line_around(span_at(error, 0)).offset);;) {
      const std::size_t line_end = text.find('\n', from - 1);
      at_ = line_end == std::string_view::npos ? text.size() : line_end + 1;
      if (at_ == text.size() || (indent_at(at_) <= indent && text[at_] != '\n')) return;
      from = at_ + 1;
    }
  }

  const Source& source_;
  Diagnostics& diagnostics_;
  std::size_t at_;
  TreeBuilder tree_;
  bool in_block_ = false;  // the block is the last sentence of the result
  Text result_;
};

}  // namespace

std::vector<const Syntax*> conjuncts_of(const Syntax& syntax) {
  if (syntax.kind != Kind::conjunction) return {&syntax};
  std::vector<const Syntax*> conjuncts;
  for (const Syntax& item : syntax.items) conjuncts.push_back(&item);
  return conjuncts;
}

Text parse(const Source& source, Span file, Diagnostics& diagnostics) {
  return Parser(source, file, diagnostics).run();
}

}  // namespace ludex::gdl::infix
