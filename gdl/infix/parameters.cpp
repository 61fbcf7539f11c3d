#include "gdl/infix/parameters.h"

#include <algorithm>
#include <cctype>

#include "base/spelling.h"

namespace ludex::gdl::infix {
namespace {

Pattern value_of(const Syntax& declaration, Context& context) {
  return RuleBuilder(context, declaration.span).term(declaration.items.front());
}

Term parse_setting(const std::string& name, const std::string& text, Context& context) {
  const Term number = context.program.terms->symbol(text.starts_with('+') ? text.substr(1) : text);
  if (is_integer(number)) return number;
  const auto is_letter = [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_';
  };
  if (text.empty() || !std::ranges::all_of(text, is_letter)) {
    throw UsageError(fmt::format("{} must be set to a whole number or a name, not '{}'", name, text));
  }
  return context.program.terms->symbol(lower_case(text));
}

bool fits_domain(const Syntax& declaration, Context& context) {
  const Syntax* domain = declaration.part(Syntax::Kind::domain);
  const Pattern value = value_of(declaration, context);
  if (domain == nullptr || value.kind != Pattern::Kind::ground) return true;
  RuleBuilder scratch(context, declaration.span);
  if (domain->kind == Syntax::Kind::set) return std::ranges::count(scratch.terms(domain->items), value) > 0;
  if (domain->kind != Syntax::Kind::range || !is_integer(value.term)) return false;
  const Term lowest = scratch.number(domain->items[0]).term;
  const Term highest = scratch.number(domain->items[2]).term;
  return is_integer(lowest) && is_integer(highest) && integer_value(lowest) <= integer_value(value.term) &&
         integer_value(value.term) <= integer_value(highest);
}

}  // namespace

void settle_parameters(const std::map<std::string, std::string>& settings, Context& context) {
  Names& names = context.names;
  std::vector<std::string> declared;
  std::string listing;
  std::map<std::string, Pattern> chosen;
  for (const auto& [name, declaration] : names.parameters) {
    declared.push_back(name);
    listing += (listing.empty() ? "; they are " : ", ") + name;
    value_of(*declaration, context);
  }
  for (const auto& [name, text] : settings) {
    const auto found = std::ranges::find(declared, lower_case(name), lower_case);
    if (found == declared.end()) {
      if (!context.names_are_complete) continue;
      throw UsageError(
          fmt::format("{} is not one of this game's parameters{}", name,
                      did_you_mean(name, declared, declared.empty() ? "; it has none" : listing)));
    }
    const Term value = parse_setting(name, text, context);
    if (is_integer(names.parameter_values.at(*found).term) && !is_integer(value)) {
      throw UsageError(fmt::format("{} must be set to a whole number, not '{}'", name, text));
    }
    chosen[*found] = Pattern::of_term(value);
  }
  // Those that depend on the chosen ones are worked out again.
  names.parameter_values = std::move(chosen);
  for (const auto& [name, declaration] : names.parameters) {
    if (fits_domain(*declaration, context)) continue;
    const Syntax& domain = *declaration->part(Syntax::Kind::domain);
    const std::string cause = fmt::format("{} must be in {}, not {}", name, context.quote(domain),
                                          context.program.terms->text(names.parameter_values.at(name).term));
    if (!settings.empty()) throw UsageError(cause);
    context.diagnostics.add(Severity::error, domain.span, cause);
  }
  for (const auto& [name, value] : names.parameter_values) {
    if (value.kind == Pattern::Kind::ground)
      context.program.parameters[name] = context.program.terms->text(value.term);
  }
}

}  // namespace ludex::gdl::infix
