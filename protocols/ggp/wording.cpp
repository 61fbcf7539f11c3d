#include "protocols/ggp/wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.h"
#include "gdl/kif/dialect.h"
#include "protocols/ggp/message.h"

namespace ludex::ggp {
namespace {

std::span<const gdl::Expression> operands_of(const gdl::Expression& expression) {
  return std::span(expression.items).subspan(expression.items.empty() ? 0 : 1);
}

// --state adds rules for init that stand nowhere in the source.
bool starts_elsewhere(const gdl::Program& program) {
  return std::ranges::any_of(program.rules, [](const gdl::Rule& rule) {
    return rule.head.relation == gdl::keyword::init && rule.span.length == 0;
  });
}

}  // namespace

Wording::Wording(std::span<const gdl::Expression> sentences, const gdl::Source& source) {
  // If a name is spelled in two ways, the spelling in a legal move matters most.
  for (const gdl::Expression& sentence : sentences) {
    if (head_of(sentence).name() == "legal") learn_literal(head_of(sentence), source);
  }
  for (const gdl::Expression& sentence : sentences) learn_literal(sentence, source);
}

Wording::Wording(const Exported& exported) : idle_move_(exported.idle_move) {
  for (const auto& [from, arity, to] : exported.renamed) names_[{from, arity}] = to;
}

void Wording::learn_literal(const gdl::Expression& literal, const gdl::Source& source) {
  for (const gdl::Expression& operand : operands_of(literal))
    is_connective(literal) ? learn_literal(operand, source) : learn_term(operand, source);
}

void Wording::learn_term(const gdl::Expression& term, const gdl::Source& source) {
  if (term.is_variable() || term.name().empty()) return;
  const std::string written(source.text(term.is_list() ? term.items.front().span : term.span));
  names_.try_emplace({term.name(), operands_of(term).size()},
                     term.items.size() == 1 ? "(" + written + ")" : written);
  for (const gdl::Expression& argument : operands_of(term)) learn_term(argument, source);
}

Term Wording::read(std::string_view text, TermStore& terms) const {
  return epilog_ ? epilog_->read(text, terms) : read_term(text, terms);
}

std::string Wording::text(Term term, const TermStore& terms) const {
  if (term == no_move) return idle_move_;
  if (epilog_) return epilog_->write(term, terms);
  const std::string name = terms.text(terms.functor(term));
  const std::span<const Term> arguments = terms.arguments(term);
  const auto known = names_.find({name, arguments.size()});
  std::string written = known != names_.end() ? known->second : lower_case(name);
  if (arguments.empty()) return written;
  for (const Term argument : arguments) written += " " + text(argument, terms);
  return "(" + written + ")";
}

std::string Wording::list(std::span<const Term> items, const TermStore& terms) const {
  std::string written;
  for (const Term item : items) written += (written.empty() ? "" : " ") + text(item, terms);
  return "(" + written + ")";
}

PublishedRules publish(const gdl::Program& program) {
  const gdl::Source& source = *program.source;
  if (program.infix || starts_elsewhere(program)) {
    const Exported exported = export_kif(program);
    if (exported.diagnostics.has_errors()) throw gdl::SourceError(exported.diagnostics, source);
    return {on_one_line(exported.kif), Wording(exported)};
  }
  const std::vector<gdl::Expression> all = gdl::parse_kif_data(source);
  const bool wrapped = all.size() == 1 && all.front().name().empty();
  const std::vector<gdl::Expression>& sentences = wrapped ? all.front().items : all;
  std::string kif;
  for (const gdl::Expression& sentence : sentences) (kif += source.text(sentence.span)) += '\n';
  return {on_one_line(kif), Wording(sentences, source), gdl::function_showing_every_move(program)};
}

bool is_connective(const gdl::Expression& expression) {
  const std::string& name = expression.name();
  return name == "<=" || name == "not" || name == "or" || name == "and";
}

const gdl::Expression& head_of(const gdl::Expression& sentence) {
  return sentence.name() == "<=" && sentence.items.size() > 1 ? sentence.items[1] : sentence;
}

Term read_term(std::string_view text, TermStore& terms) {
  const gdl::Source source("message", text);
  const std::vector<gdl::Expression> found = gdl::parse_kif_data(source);
  if (found.size() != 1) throw InputError(fmt::format("expected one term, not '{}'", excerpt(text)));
  return gdl::ground_term(found.front(), source, terms);
}

}  // namespace ludex::ggp
