#include "gdl/load.h"

#include <algorithm>
#include <set>

#include "base/spelling.h"
#include "gdl/analysis/checks.h"
#include "gdl/analysis/dependencies.h"
#include "gdl/analysis/lookahead.h"
#include "gdl/infix/includes.h"
#include "gdl/infix/lowering.h"
#include "gdl/kif/dialect.h"
#include "gdl/kif/lowering.h"
#include "gdl/notation.h"

namespace ludex::gdl {

namespace {

enum class Reading : std::uint8_t { nothing, part, whole };

Reading read_kif(const LoadOptions& options, Program& program, Diagnostics& diagnostics) {
  for (const auto& [name, value] : options.parameters) {
    if (!is_random_parameter(name))
      throw UsageError(fmt::format("{} cannot be set: a KIF game has no parameters of its own", name));
  }
  const KifText text = parse_kif(*program.source, diagnostics);
  if (text.sentences.empty()) return Reading::nothing;
  return lower_kif(text.sentences, options.notation, program, diagnostics) && text.whole ? Reading::whole
                                                                                         : Reading::part;
}

Reading read_infix(Source& source, LoadOptions options, Program& program, Diagnostics& diagnostics) {
  infix::Text text = infix::parse_with_includes(source, options, diagnostics);
  if (text.sentences.empty()) return Reading::nothing;
  const auto declares_random = [](const infix::Syntax& sentence) {
    return sentence.kind == infix::Syntax::Kind::param && is_random_parameter(sentence.items.front().text);
  };
  if (std::ranges::none_of(text.sentences, declares_random))
    std::erase_if(options.parameters, [](const auto& setting) { return is_random_parameter(setting.first); });
  return infix::lower(std::move(text), options, program, diagnostics) ? Reading::whole : Reading::part;
}

// A file that was reworded since version 0.1.0 may keep its former text in a folder of that name beside it.
void find_former_wording(Program& program, LoadOptions options) {
  const std::filesystem::path file = program.source->name();
  const std::filesystem::path former = file.parent_path() / "0.1.0" / file.filename();
  std::error_code ignored;
  const bool may_read = options.may_include_files && !options.vet_include;
  if (!may_read || !std::filesystem::is_regular_file(former, ignored)) return;
  options.parameters.clear();
  for (const auto& [name, value] : program.parameters) options.recorded_parameters[lower_case(name)] = value;
  program.as_first_released = [former, options] {
    const std::shared_ptr<Program> worded = load_rules(Source::read(former), options);
    return worded->as_first_released ? worded->as_first_released() : worded;
  };
}

}  // namespace

Checked check_rules(Source source, const LoadOptions& options) {
  const bool infix =
      options.notation == Notation::automatic ? !is_kif(source) : options.notation == Notation::infix;
  const auto text = std::make_shared<Source>(std::move(source));
  Checked checked{text, {}, nullptr};
  Diagnostics& diagnostics = checked.diagnostics;
  auto program = std::make_shared<Program>(text);
  const Reading reading =
      infix ? read_infix(*text, options, *program, diagnostics) : read_kif(options, *program, diagnostics);
  if (reading == Reading::nothing) {
    if (!diagnostics.has_errors()) diagnostics.error({}, "the file is empty: it holds no rules");
    return checked;
  }
  analyse_dependencies(*program);
  check_all(*program, reading == Reading::whole && !refuse_gdl3(*program, diagnostics), diagnostics);
  if (!diagnostics.has_errors()) expand_lookaheads(*program, diagnostics);
  settle_chance_and_sight(*program, options, diagnostics);
  find_former_wording(*program, options);
  if (!diagnostics.has_errors()) checked.program = std::move(program);
  return checked;
}

std::shared_ptr<Program> load_rules(Source source, const LoadOptions& options) {
  Checked checked = check_rules(std::move(source), options);
  if (!checked.program) throw SourceError(checked.diagnostics, *checked.source);
  return checked.program;
}

void replace_initial_state(Program& program, const Source& facts) {
  // The author's rules that read init go on seeing the file's own, but range checks see the new one.
  const RelationId original = program.add_relation("init", 1);
  for (Rule& rule : program.rules) {
    if (rule.head.relation == keyword::init) rule.head.relation = original;
    for (Literal& literal : rule.body) {
      if (literal.reads_relation() && literal.relation == keyword::init && !rule.generated)
        literal.relation = original;
    }
  }
  std::set<Term> functors;
  std::string& listed = program.replaced_start.emplace();
  for (const Expression& sentence : parse_kif_data(facts)) {
    const bool wrapped =
        sentence.items.size() == 2 && (sentence.name() == "init" || sentence.name() == "true");
    Rule& rule = program.rules.emplace_back();
    rule.head.relation = keyword::init;
    rule.head.arguments = {
        Pattern::of_term(ground_term(wrapped ? sentence.items[1] : sentence, facts, *program.terms))};
    listed.append(listed.empty() ? "" : " ").append(program.terms->text(rule.head.arguments.front().term));
    functors.insert(program.terms->functor(rule.head.arguments.front().term));
  }
  // A state from the middle of a match already holds what became of the set-ups.
  std::erase_if(program.rules, [&](const Rule& rule) {
    return rule.head.relation == keyword::setup &&
           functors.contains(program.terms->functor(rule.head.arguments.front().term));
  });
  analyse_dependencies(program);
}

}  // namespace ludex::gdl
