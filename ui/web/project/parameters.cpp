#include "ui/web/project/parameters.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/spelling.h"
#include "gdl/infix/includes.h"
#include "gdl/kif/dialect.h"
#include "gdl/notation.h"

namespace ludex::web {
namespace {

using gdl::infix::Syntax;

// A game's own declaration replaces a library's. They come in the order of the text, the libraries' last.
std::vector<Syntax> parameter_declarations(gdl::Source& source, const gdl::LoadOptions& options) {
  if (gdl::is_kif(source)) return {};
  gdl::Diagnostics ignored;
  std::vector<Syntax> all = gdl::infix::parse_with_includes(source, options, ignored).sentences;
  std::vector<Syntax> declarations;
  for (const bool of_library : {false, true}) {
    for (const Syntax& sentence : all) {
      if (sentence.kind != Syntax::Kind::param || source.in_library(sentence.span) != of_library) continue;
      const auto is_same = [&](const Syntax& other) { return other.items[0].text == sentence.items[0].text; };
      if (std::ranges::none_of(declarations, is_same)) declarations.push_back(sentence);
    }
  }
  return declarations;
}

std::string name_of_bound(const Syntax& declaration, std::string_view end) {
  return fmt::format("ludex_{}_of_{}", end, declaration.items[0].text);
}

// A range may be arithmetic on other parameters. The front end works that out for any parameter, so each end
// is declared as one.
std::string bounds_as_parameters(const std::vector<Syntax>& declarations, const gdl::Source& source) {
  std::string text = "\n";
  for (const Syntax& declaration : declarations) {
    const Syntax* domain = declaration.part(Syntax::Kind::domain);
    if (domain == nullptr || domain->kind != Syntax::Kind::range) continue;
    text += fmt::format("param {} = {}\nparam {} = {}\n", name_of_bound(declaration, "lowest"),
                        source.text(domain->items[0].span), name_of_bound(declaration, "highest"),
                        source.text(domain->items[2].span));
  }
  return text;
}

std::string comment_after(gdl::Span sentence, const gdl::Source& source) {
  const std::uint32_t end = sentence.offset + sentence.length;
  const gdl::Span line = source.line_around({end, 0});
  const std::string_view rest = without_margins(source.text({end, line.offset + line.length - end}));
  return rest.starts_with('%') ? std::string(without_margins(rest.substr(1))) : "";
}

Json describe_parameter(const Syntax& declaration, const gdl::Source& source, const Assignments& values) {
  const auto bound = [&](std::string_view end) {
    const auto found = values.find(name_of_bound(declaration, end));
    return found == values.end() ? Json() : Json::parse(found->second, nullptr, false);
  };
  const Syntax* domain = declaration.part(Syntax::Kind::domain);
  const Syntax* usual = declaration.part(Syntax::Kind::value);
  std::vector<std::string> choices;
  if (domain != nullptr && domain->kind == Syntax::Kind::set) {
    for (const Syntax& item : domain->items) {
      const std::string text(source.text(item.span));
      choices.push_back(values.contains(text) ? values.at(text) : text);
    }
    if (!std::ranges::all_of(domain->items, [](const Syntax& item) { return item.items.empty(); }))
      choices.clear();
  }
  const std::string& name = declaration.items[0].text;
  const std::string written = usual != nullptr ? source.quote(usual->span) : "";
  const bool is_derived = usual != nullptr && (!usual->items.empty() || values.contains(written)) &&
                          usual->kind != Syntax::Kind::minus;
  return {{"name", name},
          {"value", values.contains(name) ? values.at(name) : ""},
          {"usual", written},
          {"lowest", bound("lowest")},
          {"highest", bound("highest")},
          {"choices", choices},
          {"remark", comment_after(declaration.span, source)},
          {"isMinor",
           source.in_library(declaration.span) || (is_derived && domain == nullptr) || choices.size() == 1}};
}

Json describe_random(const std::string& value) {
  return {{"name", "random"},
          {"value", value},
          {"usual", "hidden"},
          {"lowest", nullptr},
          {"highest", nullptr},
          {"choices", {"hidden", "open", "player"}},
          {"remark", "whether chance moves unseen or in the open, or is a player"},
          {"isMinor", true}};
}

}  // namespace

Json describe_parameters(const GameLoader& loader, EditedRules rules) {
  gdl::Source source = loader.source_of(rules);
  const std::vector<Syntax> declarations = parameter_declarations(source, loader.options_for(rules));
  Assignments settings;
  for (const auto& [name, value] : rules.parameters) {
    const auto found = std::ranges::find(declarations, lower_case(name),
                                         [](const Syntax& one) { return lower_case(one.items[0].text); });
    if (found != declarations.end()) {
      settings[found->items[0].text] = value;
    } else if (gdl::is_random_parameter(name)) {
      settings["random"] = value;
    }
  }
  rules.text += bounds_as_parameters(declarations, source);
  rules.parameters = settings;
  std::string problem;
  std::shared_ptr<gdl::Program> program;
  try {
    program = loader.check(rules).program;
  } catch (const UsageError& error) {
    problem = error.what();
  }
  if (!program && !settings.empty()) {
    rules.parameters.clear();
    program = loader.check(rules).program;
  }
  if (!program) return nullptr;

  Json list = Json::array();
  for (const Syntax& declaration : declarations)
    list.push_back(describe_parameter(declaration, source, program->parameters));
  const auto is_random = [](const Json& one) { return one["name"] == "random"; };
  if (program->parameters.contains("random") && std::none_of(list.begin(), list.end(), is_random))
    list.push_back(describe_random(program->parameters.at("random")));
  return {{"parameters", list}, {"settings", settings}, {"problem", problem}};
}

}  // namespace ludex::web
