#include "authoring/format/outline.h"

#include <algorithm>

#include "gdl/kif/parser.h"
#include "gdl/notation.h"

namespace ludex::formatting {
namespace {

using gdl::infix::Syntax;

// Marks the lexemes with what the syntax tree says of them, and returns where sentences start.
class TreeMarker {
 public:
  explicit TreeMarker(Outline& outline)
      : outline_(outline), lexemes_(outline.lexemes), starts_(lexemes_.size() + 1) {}

  std::vector<bool> run() {
    for (const Syntax& sentence : outline_.tree)
      for_each_node(sentence, [&](const Syntax& node) { mark(node); });
    return std::move(starts_);
  }

 private:
  [[nodiscard]] std::size_t index_at(std::uint32_t offset) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(lexemes_, offset, {}, &Lexeme::offset) -
                                    lexemes_.begin());
  }

  // Nodes are met from the outside in, so the inner ones correct what a sentence assumes.
  void mark(const Syntax& node) {
    const std::size_t first = index_at(node.span.offset);
    const std::size_t end = index_at(node.span.offset + node.span.length);
    if (first >= end) return;
    if (node.is_sentence()) return mark_sentence(first, end);
    Lexeme& lexeme = lexemes_[first];
    if (node.is_atom()) lexeme.keyword = false;
    lexeme.prefix |= node.kind == Syntax::Kind::minus || node.kind == Syntax::Kind::aggregate ||
                     (node.is_atom() && end > first + 1);
  }

  void mark_sentence(std::size_t first, std::size_t end) {
    starts_[first] = true;
    // What follows starts a sentence too, even if the parser could not read it.
    const std::size_t next = outline_.code_after(end - 1);
    if (next != no_lexeme && !lexemes_[next].is(".")) starts_[next] = true;
    for (std::size_t index = first; index < end; ++index)
      lexemes_[index].keyword = lexemes_[index].kind == Lexeme::Kind::name;
    lexemes_[end - 1].block = lexemes_[end - 1].is("{");
  }

  Outline& outline_;
  std::vector<Lexeme>& lexemes_;
  std::vector<bool> starts_;
};

// Gives each lexeme its sentence and its parent.
class BracketMatcher {
 public:
  BracketMatcher(Outline& outline, std::vector<bool> starts)
      : outline_(outline), lexemes_(outline.lexemes), starts_(std::move(starts)) {}

  void run() {
    std::size_t comments_from = 0;
    for (std::size_t index = 0; index < lexemes_.size(); ++index) {
      Lexeme& lexeme = lexemes_[index];
      if (lexeme.is_comment()) continue;
      if (index == 0 || lexeme.breaks > 0) indent_ = lexeme.column;
      if (lexeme.is("}")) lexeme.block = open_.empty() || !lexemes_[open_.back()].is("{");
      if (starts_sentence(index)) {
        sentence_ = index;
        sentence_indent_ = indent_;
        open_.clear();
      }
      for (std::size_t each = sentence_ == index ? index : comments_from; each <= index; ++each) {
        lexemes_[each].sentence = sentence_;
        lexemes_[each].parent = open_.empty() ? no_lexeme : open_.back();
      }
      comments_from = index + 1;
      if (lexeme.opens() && !lexeme.block) open_.push_back(index);
      if (lexeme.closes() && !open_.empty()) open_.pop_back();
      lexeme.prefix |= lexeme.is("~");
    }
  }

 private:
  [[nodiscard]] bool starts_sentence(std::size_t index) const {
    const Lexeme& lexeme = lexemes_[index];
    if (sentence_ == no_lexeme || starts_[index] || (lexeme.is("}") && lexeme.block)) return true;
    if (outline_.kif && open_.empty()) return true;
    if (!outline_.syntax_errors.has_errors()) return false;
    const bool could_start =
        outline_.kif ? lexeme.is("(") : lexeme.kind == Lexeme::Kind::name && !lexeme.keyword;
    if (!could_start || lexeme.breaks == 0) return false;
    // A half-typed sentence would otherwise swallow those after it.
    if (indent_ <= sentence_indent_) return true;
    const Lexeme& before = lexemes_[outline_.code_before(index)];
    return !outline_.kif && !before.keyword && (before.kind != Lexeme::Kind::sign || before.closes());
  }

  const Outline& outline_;
  std::vector<Lexeme>& lexemes_;
  std::vector<bool> starts_;
  std::vector<std::size_t> open_;
  std::size_t sentence_ = no_lexeme;
  std::size_t indent_ = 0;
  std::size_t sentence_indent_ = 0;
};

}  // namespace

std::size_t Outline::code_after(std::size_t index) const {
  while (++index < lexemes.size()) {
    if (!lexemes[index].is_comment()) return index;
  }
  return no_lexeme;
}

std::size_t Outline::code_before(std::size_t index) const {
  while (index-- > 0) {
    if (!lexemes[index].is_comment()) return index;
  }
  return no_lexeme;
}

Outline outline_of(gdl::Source source, Strings strings) {
  Outline outline;
  outline.source = std::make_shared<const gdl::Source>(std::move(source));
  const std::string_view text = outline.source->text();
  outline.kif = gdl::is_kif(*outline.source);
  outline.lexemes = split_into_lexemes(text, outline.kif, strings);
  if (outline.kif) {
    gdl::parse_kif(*outline.source, outline.syntax_errors);
  } else {
    const gdl::Span whole{0, static_cast<std::uint32_t>(text.size())};
    outline.tree = gdl::infix::parse(*outline.source, whole, outline.syntax_errors).sentences;
  }
  BracketMatcher(outline, TreeMarker(outline).run()).run();
  return outline;
}

}  // namespace ludex::formatting
