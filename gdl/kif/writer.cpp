#include "gdl/kif/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace ludex::gdl {
namespace {

constexpr std::size_t line_width = 100;

bool has_source(const Rule& rule) { return rule.span.length > 0; }

std::vector<const Rule*> in_reading_order(const Program& program) {
  enum class Part : std::uint8_t { roles, source, additions, declarations };
  const auto place_of = [](const Rule* rule) -> std::pair<Part, std::uint32_t> {
    const RelationId head = rule->head.relation;
    if (head == keyword::role) return {Part::roles, 0};
    if (has_source(*rule)) return {Part::source, rule->span.offset};
    return {head == keyword::base || head == keyword::input ? Part::declarations : Part::additions, head};
  };
  std::vector<const Rule*> rules;
  for (const Rule& rule : program.rules) rules.push_back(&rule);
  std::ranges::stable_sort(rules, {}, place_of);
  return rules;
}

class Writer {
 public:
  Writer(const Program& program, const KifNames& names, const Remarks& remarks)
      : program_(program), terms_(*program.terms), names_(names), remarks_(remarks) {}

  std::string run() {
    const Rule* previous = nullptr;
    for (const Rule* rule : in_reading_order(program_)) {
      const bool same_relation = previous != nullptr && previous->head.relation == rule->head.relation;
      const std::string comment = comment_on(*rule);
      if (previous == nullptr || comment != last_comment_ || (comment.empty() && !same_relation))
        start_group(comment);
      last_comment_ = comment;
      variables_ = names_.of_variables(*rule);
      if (rule->body.empty()) {
        write_fact(*rule, same_relation && previous->body.empty());
      } else {
        write_rule(*rule);
      }
      previous = rule;
    }
    end_line();
    return std::move(text_);
  }

 private:
  // A KIF source would only be repeated, so it is not quoted.
  [[nodiscard]] std::string comment_on(const Rule& rule) const {
    if (!has_source(rule)) {
      const auto remark = remarks_.find(rule.head.relation);
      return remark == remarks_.end() ? "" : remark->second;
    }
    if (!program_.infix || rule.head.relation == keyword::role) return "";
    const Source& source = *program_.source;
    const bool included = source.file_name(rule.span) != source.name();
    return fmt::format("{} {}: {}", included ? "Included line" : "Line", source.line_number(rule.span),
                       source.quote(rule.span));
  }

  void end_line() {
    if (column_ > 0) text_ += '\n';
    column_ = 0;
  }

  void start_group(const std::string& comment) {
    end_line();
    text_ += '\n';
    if (comment.empty()) return;
    text_ += "; ";
    for (const char byte : comment) {
      if (byte == '\n') {
        text_ += "\n; ";
      } else if (starts_character(byte)) {
        text_ += byte >= ' ' && byte <= '~' ? byte : '?';
      }
    }
    text_ += '\n';
  }

  void write_fact(const Rule& rule, bool may_share_line) {
    const std::string fact = spell(rule.head);
    if (!may_share_line || column_ + 1 + fact.size() > line_width) end_line();
    if (column_ > 0) text_ += ' ';
    text_ += fact;
    column_ += fact.size() + (column_ > 0 ? 1 : 0);
  }

  void write_rule(const Rule& rule) {
    end_line();
    std::string on_one_line = "(<= " + spell(rule.head);
    std::string on_many_lines = on_one_line;
    for (const Literal& literal : rule.body) {
      const std::string condition = spell(literal);
      on_one_line += " " + condition;
      on_many_lines += "\n    " + condition;
    }
    text_ += (on_one_line.size() < line_width ? on_one_line : on_many_lines) + ")\n";
  }

  template <class Arguments>
  [[nodiscard]] std::string apply(const std::string& name, const Arguments& arguments) const {
    if (arguments.empty()) return name;
    std::string text = "(" + name;
    for (const auto& argument : arguments) text += " " + spell(argument);
    return text + ")";
  }

  [[nodiscard]] std::string spell(Term term) const {
    return apply(names_.of({terms_.functor(term), terms_.arguments(term).size()}), terms_.arguments(term));
  }

  [[nodiscard]] std::string spell(const Pattern& pattern) const {
    if (pattern.kind == Pattern::Kind::variable) return variables_[pattern.variable];
    if (pattern.kind == Pattern::Kind::ground) return spell(pattern.term);
    return apply(names_.of({pattern.term, pattern.arguments.size()}), pattern.arguments);
  }

  [[nodiscard]] std::string spell(const Literal& literal) const {
    switch (literal.kind) {
      case Literal::Kind::holds: return apply(names_.of(literal.relation), literal.arguments);
      case Literal::Kind::fails: return "(not " + apply(names_.of(literal.relation), literal.arguments) + ")";
      case Literal::Kind::distinct: return apply("distinct", literal.arguments);
      default: throw std::logic_error("a condition beyond GDL was left in a program to be written as KIF");
    }
  }

  const Program& program_;
  const TermStore& terms_;
  const KifNames& names_;
  const Remarks& remarks_;
  std::vector<std::string> variables_;
  std::string last_comment_;
  std::string text_;
  std::size_t column_ = 0;
};

}  // namespace

std::string write_kif(const Program& program, const KifNames& names, const Remarks& remarks) {
  return Writer(program, names, remarks).run();
}

}  // namespace ludex::gdl
