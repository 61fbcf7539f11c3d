#include "gdl/kif/names.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.h"

namespace ludex::gdl {
namespace {

const std::set<std::string>& keywords() {
  static const std::set<std::string> words = {"role", "init",     "true", "does",     "next",  "legal",
                                              "goal", "terminal", "sees", "base",     "input", "not",
                                              "or",   "and",      "<=",   "distinct", "_"};
  return words;
}

// Validators refuse these even as constants.
bool is_reserved_everywhere(const std::string& name) {
  return name == "not" || name == "or" || name == "distinct";
}

bool is_letter(char byte) { return byte >= 'a' && byte <= 'z'; }

bool is_word_character(char byte) {
  constexpr std::string_view punctuation = "!%&*+-./<=>?@_~";
  return is_letter(byte) || (byte >= '0' && byte <= '9') || punctuation.find(byte) != std::string_view::npos;
}

bool is_word(const std::string& name) {
  return !name.empty() && name.front() != '?' && name != "<=" && std::ranges::all_of(name, is_word_character);
}

// The nearest plain word that starts with a letter.
std::string plain_word(const std::string& name, std::string_view prefix) {
  std::string word;
  bool gap = false;
  for (const char byte : lower_case(name)) {
    const bool fits = is_word_character(byte) && byte != '?' && byte != '_';
    if (fits && gap && !word.empty()) word += '_';
    if (fits) word += byte;
    gap = !fits;
  }
  return !word.empty() && is_letter(word.front()) ? word : std::string(prefix) + word;
}

std::string take_numbered(const std::string& word, std::set<std::string>& taken) {
  std::string name = word;
  for (std::size_t number = 2; !taken.insert(name).second; ++number)
    name = fmt::format("{}_{}", word, number);
  return name;
}

// For each variable that the rule uses. The value of a fluent is named after it, as in (true (pot ?pot)).
std::vector<std::string> suggest_names(const Rule& rule, const TermStore& terms) {
  std::vector<std::string> names(rule.variable_count);
  for (const Literal& literal : rule.body) {
    if (literal.kind != Literal::Kind::holds) continue;
    if (literal.relation == keyword::is_true && literal.arguments[0].kind == Pattern::Kind::compound) {
      const Pattern& fluent = literal.arguments[0];
      const Pattern& value = fluent.arguments.back();
      if (value.kind == Pattern::Kind::variable) names[value.variable] = terms.text(fluent.term);
    }
    for (const Variable variable : variables_of(literal.arguments)) {
      if (names[variable].empty()) names[variable] = std::string("v");
    }
  }
  return names;
}

}  // namespace

KifNames::KifNames(const Program& program)
    : terms_(*program.terms), relations_(program.relations.size()), taken_(keywords()) {
  // No other role may come by the name that means chance.
  taken_.insert("random");
  // Where two functions have one name, the first keeps it, so moves go first.
  for (const Rule& rule : program.rules) {
    if (rule.head.relation == keyword::legal) collect(rule.head.arguments[1], rule.span);
  }
  std::vector<bool> mentioned(program.relations.size());
  for (const Rule& rule : program.rules) {
    const auto visit = [&](const Literal& literal) {
      if (literal.reads_relation()) mentioned[literal.relation] = true;
      for (const Pattern& argument : literal.arguments) collect(argument, rule.span);
    };
    visit(rule.head);
    std::ranges::for_each(rule.body, visit);
  }
  keep_symbols(program);
  keep_relations(program, mentioned);

  for (const Change& use : uses_) {
    std::string& name = symbols_[use.symbol];
    if (!name.empty()) continue;
    const std::string wish = terms_.text(use.symbol.name);
    name = take_unused(wish);
    if (name != lower_case(wish)) changes_.push_back(use);
  }
  for (const bool helpers : {false, true}) {
    for (RelationId id = 0; id < relations_.size(); ++id) {
      if (mentioned[id] && relations_[id].empty() && program.relations[id].helper == helpers)
        relations_[id] = take_unused(program.relations[id].name);
    }
  }
}

void KifNames::collect(Term term, Span span) {
  const KifSymbol symbol{terms_.functor(term), terms_.arguments(term).size()};
  if (symbols_.try_emplace(symbol).second) uses_.push_back({symbol, span});
  for (const Term argument : terms_.arguments(term)) collect(argument, span);
}

void KifNames::collect(const Pattern& pattern, Span span) {
  if (pattern.span.length > 0) span = pattern.span;
  if (pattern.kind == Pattern::Kind::ground) collect(pattern.term, span);
  if (pattern.kind != Pattern::Kind::compound) return;
  const KifSymbol symbol{pattern.term, pattern.arguments.size()};
  if (symbols_.try_emplace(symbol).second) uses_.push_back({symbol, span});
  for (const Pattern& argument : pattern.arguments) collect(argument, span);
}

// Symbols come before relations, since players see them in moves and percepts.
void KifNames::keep_symbols(const Program& program) {
  for (const Change& use : uses_) {
    const std::string name = terms_.text(use.symbol.name);
    const bool would_be_chance = name == "random" && use.symbol.name != program.chance &&
                                 std::ranges::count(program.roles, use.symbol.name) > 0;
    if (!is_word(name) || is_reserved_everywhere(name) || would_be_chance) continue;
    if (use.symbol.arity > 0 && (keywords().contains(name) || !functions_.insert(name).second)) continue;
    symbols_[use.symbol] = name;
    taken_.insert(name);
  }
}

void KifNames::keep_relations(const Program& program, const std::vector<bool>& mentioned) {
  std::set<std::string> kept = keywords();
  for (RelationId id = 0; id < relations_.size(); ++id) {
    const Relation& relation = program.relations[id];
    if (!mentioned[id] || relation.helper || !is_word(relation.name)) continue;
    if (id >= keyword::count && (functions_.contains(relation.name) || !kept.insert(relation.name).second))
      continue;
    relations_[id] = relation.name;
    taken_.insert(relation.name);
  }
}

std::string KifNames::take_unused(const std::string& wish) {
  const std::string lower = lower_case(wish);
  return take_numbered(is_word(lower) ? lower : plain_word(wish, "name"), taken_);
}

std::string KifNames::of(KifSymbol symbol) const {
  const auto found = symbols_.find(symbol);
  return found == symbols_.end() ? std::string() : found->second;
}

std::vector<std::string> KifNames::of_variables(const Rule& rule) const {
  const std::vector<std::string> fallbacks = suggest_names(rule, terms_);
  std::vector<std::string> names(rule.variable_count);
  std::set<std::string> taken;
  for (const bool authors : {true, false}) {
    for (Variable variable = 0; variable < names.size(); ++variable) {
      std::string wish = variable < rule.variable_names.size() ? rule.variable_names[variable] : "";
      if (wish.starts_with('?')) wish = wish.substr(1);
      const bool named = !wish.empty() && wish != "_";
      if (fallbacks[variable].empty() || named != authors) continue;
      wish = lower_case(named ? wish : fallbacks[variable]);
      names[variable] =
          fmt::format("?{}", take_numbered(is_word(wish) ? wish : plain_word(wish, "v"), taken));
    }
  }
  return names;
}

}  // namespace ludex::gdl
