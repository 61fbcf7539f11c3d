#include "gdl/kif/dialect.h"

#include <algorithm>

#include "base/option_type.h"
#include "base/spelling.h"

namespace ludex::gdl {
namespace {

// In the order of RandomRole.
const std::vector<std::string>& random_role_names() {
  static const std::vector<std::string> names = {"hidden", "open", "player"};
  return names;
}

std::optional<RandomRole> random_role_in(const std::map<std::string, std::string>& parameters) {
  for (const auto& [name, value] : parameters) {
    if (is_random_parameter(name))
      return static_cast<RandomRole>(option_type::choice(random_role_names()).read(name, value));
  }
  return std::nullopt;
}

void warn_that_nothing_is_seen(const Program& program, Diagnostics& diagnostics) {
  for (const std::size_t index : program.relations[keyword::role].rules) {
    const Literal& role = program.rules[index].head;
    if (role.arguments.front().term != program.chance) continue;
    diagnostics.warning(role.span,
                        "random is chance and there is no rule for sees, so as in GDL-II no role sees "
                        "another's moves; --set random=open shows every move, and --set random=player makes "
                        "random an ordinary role");
  }
}

}  // namespace

bool is_random_parameter(std::string_view name) { return lower_case(name) == "random"; }

void settle_chance_and_sight(Program& program, const LoadOptions& options, Diagnostics& diagnostics) {
  const Term random = program.terms->symbol("random");
  const bool has_random = std::ranges::count(program.roles, random) > 0;
  const bool has_sees = program.defines(keyword::sees);
  if (has_random) program.chance = random;
  program.hidden_information = has_sees;
  // The author may have a parameter of that name.
  if (program.parameters.contains("random")) return;
  const std::optional<RandomRole> chosen = random_role_in(options.parameters);
  if (program.persistent || options.notation == Notation::core) {
    if (chosen) throw UsageError("random cannot be set: this game's own rules say what is hidden");
    return;
  }
  if (chosen && !has_random && !diagnostics.has_errors())
    throw UsageError("random cannot be set: this game has no role of that name");

  const RandomRole meaning =
      chosen.value_or(random_role_in(options.recorded_parameters).value_or(options.random_role));
  if (has_random) program.parameters["random"] = random_role_names()[static_cast<std::size_t>(meaning)];
  if (meaning == RandomRole::player) program.chance = no_term;
  const bool is_open = meaning == RandomRole::open || function_showing_every_move(program);
  program.hidden_information = !is_open && (has_sees || program.chance != no_term);
  if (program.hidden_information && !has_sees && !chosen) warn_that_nothing_is_seen(program, diagnostics);
}

std::optional<Term> function_showing_every_move(const Program& program) {
  const std::vector<std::size_t>& rules = program.relations[keyword::sees].rules;
  if (rules.size() != 1) return std::nullopt;
  const Rule& rule = program.rules[rules.front()];
  const Pattern& viewer = rule.head.arguments[0];
  const Pattern& percept = rule.head.arguments[1];
  if (rule.body.size() != 2 || percept.arguments.size() != 2) return std::nullopt;

  const std::vector<Pattern> places = {viewer, percept.arguments[0], percept.arguments[1]};
  const auto has_condition = [&](RelationId relation, const std::vector<Pattern>& arguments) {
    return std::ranges::any_of(rule.body, [&](const Literal& literal) {
      return literal.kind == Literal::Kind::holds && literal.relation == relation &&
             literal.arguments == arguments;
    });
  };
  const bool shows_all = std::ranges::count(places, Pattern::Kind::variable, &Pattern::kind) == 3 &&
                         variables_of(places).size() == 3 && has_condition(keyword::role, {viewer}) &&
                         has_condition(keyword::does, percept.arguments);
  return shows_all ? std::optional(percept.term) : std::nullopt;
}

bool refuse_gdl3(const Program& program, Diagnostics& diagnostics) {
  for (const Rule& rule : program.rules) {
    for (const Literal& literal : rule.body) {
      if (!literal.reads_relation() || program.defines(literal.relation)) continue;
      const Relation& relation = program.relations[literal.relation];
      // With one argument it is common knowledge, and with two a role's own.
      const bool is_knows = relation.name == "knows" && (relation.arity == 1 || relation.arity == 2);
      if (!is_knows || !relation.used_in_play) continue;
      diagnostics.error(literal.span,
                        "knows has no rules, so this is GDL-III, which Ludex does not play; it plays GDL and "
                        "GDL-II");
      return true;
    }
  }
  return false;
}

}  // namespace ludex::gdl
