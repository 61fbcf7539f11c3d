#include "authoring/why/fact_syntax.h"

#include <algorithm>

#include "base/limits.h"
#include "base/spelling.h"

namespace ludex::why {
namespace {

using gdl::Expression;

constexpr std::string_view blanks = " \t\n";

class InfixReader {
 public:
  explicit InfixReader(const gdl::Source& source) : source_(source), text_(source.text()) {}

  Expression whole() {
    Expression fact = term(0);
    if (take('=')) {
      if (!fact.is_list()) fact = {{}, {fact}, fact.span};
      fact.items.push_back(term(0));
    }
    if (at_ < text_.size()) fail("expected the end of the fact here");
    return fact;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw gdl::SourceError({at_, 0}, cause, source_); }

  void skip_blanks() {
    while (at_ < text_.size() && blanks.find(text_[at_]) != std::string_view::npos) ++at_;
  }

  bool take(char mark) {
    skip_blanks();
    if (at_ == text_.size() || text_[at_] != mark) return false;
    ++at_;
    skip_blanks();
    return true;
  }

  Expression name() {
    skip_blanks();
    const auto end =
        static_cast<std::uint32_t>(std::min(text_.find_first_of(" \t\n(),=", at_), text_.size()));
    if (end == at_) fail("expected a name or a number here");
    Expression word{lower_case(text_.substr(at_, end - at_)), {}, {at_, end - at_}};
    at_ = end;
    return word;
  }

  Expression term(std::size_t depth) {
    if (depth == limits::nesting)
      fail(fmt::format("terms nest deeper than the limit of {}", limits::nesting));
    Expression functor = name();
    if (!take('(')) return functor;
    Expression list{{}, {functor}, functor.span};
    if (take(')')) return functor;
    do {
      list.items.push_back(term(depth + 1));
    } while (take(','));
    if (!take(')')) fail("expected , or ) here");
    list.span.length = at_ - list.span.offset;
    return list;
  }

  const gdl::Source& source_;
  std::string_view text_;
  std::uint32_t at_ = 0;
};

}  // namespace

Expression parse_fact(const gdl::Source& text) {
  const std::size_t start = text.text().find_first_not_of(blanks);
  if (start == std::string_view::npos || text.text()[start] != '(') return InfixReader(text).whole();
  std::vector<Expression> facts = gdl::parse_kif_data(text);
  if (facts.size() > 1) throw gdl::SourceError(facts[1].span, "ask about one fact at a time", text);
  return std::move(facts.front());
}

}  // namespace ludex::why
