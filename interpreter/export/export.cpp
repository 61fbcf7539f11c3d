#include "interpreter/export/export.h"

#include "gdl/load.h"
#include "interpreter/export/blame.h"
#include "interpreter/export/steps.h"

namespace ludex {
namespace exporting {
namespace {

const std::vector<RelationId>& standard_keywords() {
  static const std::vector<RelationId> keywords = {keyword::role,  keyword::init, keyword::next,
                                                   keyword::legal, keyword::goal, keyword::terminal,
                                                   keyword::sees};
  return keywords;
}

void expand_extensions(Draft& draft) {
  const bool some_do_not_act = draft.program.defines(keyword::acts);
  std::vector<RelationId> roots = standard_keywords();
  roots.insert(roots.end(), {keyword::acts, keyword::weight});
  prune(draft, roots);
  list_worked_out_relations(draft);
  prune(draft, roots);
  Possibilities possible(draft);
  expand_numbers(draft, possible);
  expand_weights(draft, possible);
  give_chance_a_goal(draft, possible);
  if (some_do_not_act) add_idle_moves(draft);
  if (draft.program.persistent) draft.add_remark(keyword::next, "A fact persists until it is deleted.");
}

// Pruning may have taken every rule of a keyword.
void keep_keywords(const gdl::Program& original, Draft& draft) {
  for (const RelationId required : {keyword::legal, keyword::goal, keyword::terminal}) {
    if (draft.program.defines(required)) continue;
    const gdl::Relation& relation = original.relations[required];
    throw Obstacle(relation.rules.empty() ? Span{} : original.rules[relation.rules.front()].span,
                   fmt::format("no rule for {} can ever hold, and every game needs one", relation.name));
  }
}

// Programs disagree on what a game with random and no sees hides, so an export always says.
void say_what_is_seen(Draft& draft) {
  const bool has_sees = draft.program.defines(keyword::sees);
  Rule scope;
  const Pattern role = new_variable(scope, "role");
  if (draft.program.hidden_information) {
    if (has_sees) return;
    draft.add_rule(scope, holds(keyword::sees, {role, role}),
                   {holds(keyword::role, {role}), distinct(role, role)});
    draft.remarks[keyword::sees] = "Nobody sees anything. Without a rule for sees, some show every move.";
  } else if (draft.chance_role()) {
    const Patterns move = {new_variable(scope, "mover"), new_variable(scope, "move")};
    draft.add_rule(scope, holds(keyword::sees, {role, compound(draft.terms().symbol("did"), move)}),
                   {holds(keyword::role, {role}), holds(keyword::does, move)});
    draft.remarks[keyword::sees] = "Nothing is hidden: every role sees every move.";
  }
  draft.analyse();
}

void record_names(const Draft& draft, const gdl::KifNames& names, Exported& exported) {
  constexpr std::size_t arity_of_a_copy = 3;
  exported.idle_move = names.of({draft.idle_move, 0});
  exported.copy_function = names.of({draft.copy_function, arity_of_a_copy});
  for (const auto& [symbol, span] : names.changes()) {
    if (symbol.name == draft.idle_move || symbol.name == draft.copy_function) continue;
    const std::string name = draft.terms().text(symbol.name);
    exported.renamed.push_back({name, symbol.arity, names.of(symbol)});
    exported.diagnostics.add(
        gdl::Severity::note, span,
        fmt::format("{} is written {}, since in KIF its own name is taken or not allowed", name,
                    names.of(symbol)));
  }
}

// The result must pass the checks of any other rule file, which include limits on its size.
void check_result(const std::string& kif) {
  if (kif.size() > limits::file_bytes) {
    throw Obstacle({}, fmt::format("the result has {} bytes, past the limit of {} for a rule file",
                                   kif.size(), limits::file_bytes));
  }
  const gdl::Checked checked = gdl::check_rules(gdl::Source("export.kif", kif), gdl::Notation::kif);
  if (checked.diagnostics.all().empty()) return;
  const gdl::Diagnostic& first = *checked.diagnostics.all().begin();
  throw Obstacle({}, fmt::format("the result would not be standard GDL: at {}, {}",
                                 checked.source->quote(first.span), first.message));
}

void run(const gdl::Program& program, const ExportLimits& limits, Exported& exported) {
  Draft draft(program, limits, exported.diagnostics);
  report_losses(draft);
  // Where every move is seen, percepts add nothing.
  if (!program.hidden_information) draft.set_apart(keyword::sees, "perceives");
  expand_extensions(draft);
  simplify_comparisons(draft);
  place_keywords(draft);
  prune(draft, standard_keywords());

  Possibilities possible(draft);
  restrict_recursion(draft, possible);
  prune(draft, standard_keywords());
  keep_keywords(program, draft);
  exported.has_base_and_input = declare_fluents_and_moves(draft, possible);
  say_what_is_seen(draft);

  const gdl::KifNames names(draft.program);
  record_names(draft, names, exported);
  exported.gdl2 = draft.program.defines(keyword::sees);
  exported.sentences = draft.program.rules.size();
  std::string kif = fmt::format("; {}, exported by Ludex.\n", exported.gdl2 ? "GDL-II" : "GDL");
  kif += gdl::write_kif(draft.program, names, draft.remarks);
  check_result(kif);
  exported.kif = std::move(kif);
}

}  // namespace
}  // namespace exporting

Exported export_kif(const gdl::Program& program, const ExportLimits& limits) {
  Exported exported;
  try {
    exporting::run(program, limits, exported);
  } catch (const exporting::Obstacle& obstacle) {
    exported = {};
    exported.diagnostics.error(obstacle.span, "cannot export: {}", obstacle.what());
  }
  exported.diagnostics = exporting::at_authors_places(exported.diagnostics, program);
  return exported;
}

}  // namespace ludex
