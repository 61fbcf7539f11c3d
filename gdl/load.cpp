#include "gdl/load.h"

#include "gdl/checks.h"
#include "gdl/dependencies.h"
#include "gdl/kif_parser.h"

namespace ludex::gdl {

Checked check_rules(Source source, Notation notation) {
  Checked checked{std::make_shared<const Source>(std::move(source)), {}, nullptr};
  Diagnostics& diagnostics = checked.diagnostics;
  const KifText text = parse_kif(*checked.source, diagnostics);
  if (text.sentences.empty()) {
    if (!diagnostics.has_errors()) diagnostics.error({}, "the file is empty: it holds no rules");
    return checked;
  }
  auto program = std::make_shared<Program>(checked.source);
  const bool whole = lower_kif(text.sentences, notation, *program, diagnostics) && text.whole;
  analyse_dependencies(*program);
  check_keywords(*program, diagnostics);
  if (whole) check_definitions(*program, diagnostics);
  stratify(*program, diagnostics);
  check_recursion(*program, diagnostics);
  check_safety(*program, diagnostics);
  if (!diagnostics.has_errors()) checked.program = std::move(program);
  return checked;
}

std::shared_ptr<Program> load_rules(Source source, Notation notation) {
  Checked checked = check_rules(std::move(source), notation);
  if (!checked.program) throw SourceError(checked.diagnostics, *checked.source);
  return checked.program;
}

void replace_initial_state(Program& program, const Source& facts) {
  // Rules that read init go on seeing the file's own.
  const RelationId original = program.add_relation("init", 1);
  for (Rule& rule : program.rules) {
    if (rule.head.relation == keyword::init) rule.head.relation = original;
    for (Literal& literal : rule.body) {
      if (literal.reads_relation() && literal.relation == keyword::init) literal.relation = original;
    }
  }
  for (const Expression& sentence : parse_kif_data(facts)) {
    const bool wrapped =
        sentence.items.size() == 2 && (sentence.name() == "init" || sentence.name() == "true");
    Rule& rule = program.rules.emplace_back();
    rule.head.relation = keyword::init;
    rule.head.arguments = {
        Pattern::of_term(ground_term(wrapped ? sentence.items[1] : sentence, facts, *program.terms))};
  }
  analyse_dependencies(program);
}

}  // namespace ludex::gdl
