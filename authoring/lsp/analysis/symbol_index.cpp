#include "authoring/lsp/analysis/symbol_index.h"

#include <algorithm>
#include <array>

namespace ludex::lsp {

SymbolIndex::SymbolIndex(GameFiles files) : files_(std::move(files)) {
  for (const RuleFilePtr& file : files_) {
    for (const NameUse& use : file->uses) {
      if (use.role >= NameRole::relation) defined_.emplace(use.name, use.arity);
      if (use.role == NameRole::function || use.has_value) with_values_.emplace(use.name, use.arity);
      // Its facts have a position and an item, or an item and a count.
      if (use.is_list) with_values_.emplace(use.name, use.arity + 1);
      if (use.role == NameRole::var) var_arities_.emplace(use.name, use.arity);
    }
  }
  for (const RuleFilePtr& file : files_) {
    for (const NameUse& use : file->uses) {
      if (!use.display_word) uses_[key_of(use)].push_back({file.get(), &use});
    }
  }
}

SymbolKey SymbolIndex::without_value(SymbolKey key) const {
  while (key.second > 0 && with_values_.contains({key.first, key.second - 1})) --key.second;
  return key;
}

SymbolKey SymbolIndex::key_of(const NameUse& use) const {
  if (use.may_be_domain && defined_.contains({use.name, 1})) return without_value({use.name, 1});
  const auto var = use.may_name_var ? var_arities_.find(use.name) : var_arities_.end();
  return without_value({use.name, var == var_arities_.end() ? use.arity : var->second});
}

std::vector<SymbolUse> SymbolIndex::definitions_of(const SymbolKey& key) const {
  const auto role_of = [](const SymbolUse& found) { return found.use->role; };
  std::vector<SymbolUse> definitions = uses_.at(key);
  std::ranges::stable_sort(definitions, std::greater(), role_of);
  const NameRole most = role_of(definitions.front());
  // A move is defined both where it is legal and where it has its effects.
  const NameRole least = most > NameRole::operation ? NameRole::operation : std::min(most, NameRole::move);
  std::erase_if(definitions, [&](const SymbolUse& found) { return role_of(found) < least; });
  if (most <= NameRole::listed) definitions.resize(most == NameRole::listed ? 1 : 0);
  std::ranges::stable_partition(definitions,
                                [](const SymbolUse& found) { return found.use->role == NameRole::move; });
  return definitions;
}

std::string_view name_of(NameRole role) {
  static constexpr std::array names = {"term",   "term",     "fact of the state", "move",  "role",
                                       "effect", "relation", "function",          "phase", "parameter",
                                       "var"};
  return names.at(static_cast<std::size_t>(role));
}

std::vector<std::size_t> uses_of_variable(const RuleFile& file, std::size_t lexeme) {
  if (lexeme == no_lexeme || file.lexeme(lexeme).kind != Lexeme::Kind::variable) return {};
  const std::string name = file.spelling(file.lexeme(lexeme).text);
  if (name == "_") return {lexeme};
  std::vector<std::size_t> uses;
  const std::size_t first = file.lexeme(lexeme).sentence;
  for (std::size_t index = first, end = file.end_of_sentence(first); index < end; ++index) {
    if (file.spelling(file.lexeme(index).text) == name) uses.push_back(index);
  }
  return uses;
}

}  // namespace ludex::lsp
