#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "authoring/format/outline.h"
#include "authoring/lsp/analysis/position.h"

namespace ludex::lsp {

using formatting::Lexeme;
using formatting::no_lexeme;

// What one use of a name says about it. A later one says more.
enum class NameRole : std::uint8_t {
  used,
  listed,  // somewhere in a head or a declaration
  fluent,  // as what init, next or base give
  move,    // as what is legal
  role,
  operation,  // from here on, it is what its sentence is about
  relation,
  function,
  phase,
  parameter,
  var,
};

struct NameUse {
  std::size_t lexeme = 0;
  std::string name;  // in lower case, in KIF
  std::size_t arity = 0;
  NameRole role = NameRole::used;
  bool display_word = false;  // it is a word of display advice, and none of the game's
  bool has_value = false;     // a var that it declares
  bool is_list = false;       // or a bag
  bool may_be_domain = false;
  bool may_name_var = false;  // without its arguments, as in grid(3, 3, mark)
};

struct IncludeLine {
  std::size_t lexeme = 0;  // the name of the library or the file
  std::string name;        // without quotes
  bool from_library = false;
};

// The names in one file, which may be half typed.
class RuleFile {
 public:
  explicit RuleFile(gdl::Source text);

  [[nodiscard]] const gdl::Source& source() const { return *outline.source; }
  [[nodiscard]] const Lexeme& lexeme(std::size_t index) const { return outline.lexemes[index]; }
  [[nodiscard]] FileRange place_of(gdl::Span span) const;
  // The lexeme that holds the offset, unless a word ends there and none starts; or no_lexeme.
  [[nodiscard]] std::size_t lexeme_at(std::uint32_t offset) const;
  [[nodiscard]] const NameUse* use_at(std::size_t lexeme) const;
  // One past the last lexeme of the sentence that starts here.
  [[nodiscard]] std::size_t end_of_sentence(std::size_t first) const;
  // The name whose arguments the lexeme is directly among, or no_lexeme.
  [[nodiscard]] std::size_t caller_of(std::size_t index) const;
  // As names are compared.
  [[nodiscard]] std::string spelling(std::string_view word) const;

  formatting::Outline outline;
  std::filesystem::path identity;  // the same by whatever path it is reached
  bool is_table;                   // turned into rules, of which only the lines match the file's
  std::vector<NameUse> uses;
  std::vector<IncludeLine> includes;
};

std::filesystem::path identity_of(const std::filesystem::path& path);

}  // namespace ludex::lsp
