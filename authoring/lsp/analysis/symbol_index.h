#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "authoring/lsp/analysis/editor_files.h"

namespace ludex::lsp {

// A name and its number of arguments, which for a var or a function leaves out the value.
using SymbolKey = std::pair<std::string, std::size_t>;

struct SymbolUse {
  const RuleFile* file = nullptr;
  const NameUse* use = nullptr;

  [[nodiscard]] const Lexeme& lexeme() const { return file->lexeme(use->lexeme); }
  [[nodiscard]] FileRange place() const { return file->place_of(lexeme().span()); }
};

// Which uses of names, in some files, are of one thing.
class SymbolIndex {
 public:
  explicit SymbolIndex(GameFiles files);

  [[nodiscard]] const GameFiles& files() const { return files_; }
  [[nodiscard]] const std::map<SymbolKey, std::vector<SymbolUse>>& all() const { return uses_; }
  [[nodiscard]] SymbolKey key_of(const NameUse& use) const;
  // The most telling first. A mere term has the first place that lists it, if any does.
  [[nodiscard]] std::vector<SymbolUse> definitions_of(const SymbolKey& key) const;

 private:
  [[nodiscard]] SymbolKey without_value(SymbolKey key) const;

  GameFiles files_;
  std::set<SymbolKey> with_values_;  // functions, and vars that have a domain
  std::set<SymbolKey> defined_;
  std::map<std::string, std::size_t> var_arities_;
  std::map<SymbolKey, std::vector<SymbolUse>> uses_;
};

// Such as "var" or "relation".
std::string_view name_of(NameRole role);

// The lexemes of a logic variable in its sentence, or none if it is no variable.
std::vector<std::size_t> uses_of_variable(const RuleFile& file, std::size_t lexeme);

}  // namespace ludex::lsp
