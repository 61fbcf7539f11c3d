#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "authoring/lsp/analysis/editor_files.h"
#include "authoring/lsp/analysis/glossary.h"
#include "authoring/lsp/analysis/symbol_index.h"

namespace ludex::lsp {

struct EditorDiagnostic {
  TextRange range;
  gdl::Severity severity = gdl::Severity::error;
  std::string message;

  friend bool operator==(const EditorDiagnostic&, const EditorDiagnostic&) = default;
};

struct HoverText {
  TextRange range;
  std::string code;  // the author's sentences with their comments, or the form of a built-in word
  std::string remark;
};

struct CompletionItem {
  enum class Sort : std::uint8_t { variable, symbol, built_in, keyword, file };

  Sort sort = Sort::symbol;
  std::string text;
  std::string detail = {};
  NameRole role = NameRole::used;  // of a symbol
};

struct CompletionList {
  TextRange replaced;
  std::vector<CompletionItem> items;  // the client picks those that match what is typed
};

struct OutlineEntry {
  std::string name;
  NameRole role = NameRole::used;
  TextRange range;
};

// What an editor asks about rule files, whatever carries the questions. A file may be half typed. Each
// question throws InputError if its file cannot be read, or with the reason why it cannot be done.
class LanguageService {
 public:
  using Path = std::filesystem::path;

  // `display_forms` are the terms of display advice, such as "flip(Role)", and must outlive the service.
  LanguageService(gdl::LoadOptions options, const std::vector<std::string_view>& display_forms);

  // From now on this text stands for the file, in every file that includes it too.
  void set_text(const Path& path, std::string text) { files_.set_text(path, std::move(text)); }
  void close(const Path& path);

  // What `ludex check` finds without play. An included file's errors are shown at the include as well.
  std::vector<EditorDiagnostic> diagnostics(const Path& path);
  std::optional<HoverText> hover(const Path& path, TextPosition position);
  CompletionList completions(const Path& path, TextPosition position);
  std::vector<FileRange> definitions(const Path& path, TextPosition position);
  // In every game that shares the files which hold them.
  std::vector<FileRange> references(const Path& path, TextPosition position, bool with_definitions);
  std::vector<OutlineEntry> outline(const Path& path);

  // The word that `rename` would replace.
  TextRange renamable(const Path& path, TextPosition position);
  // Where to put the new name. It refuses if the rules could then mean something else.
  std::vector<FileRange> rename(const Path& path, TextPosition position, const std::string& name);

  // The whole text and what to replace it by, unless it is laid out already.
  std::optional<std::pair<TextRange, std::string>> formatted(const Path& path);

 private:
  struct Cursor {
    RuleFilePtr file;
    std::uint32_t offset = 0;
    std::size_t lexeme = no_lexeme;
    const NameUse* use = nullptr;
  };
  struct CheckedGame {
    GameFiles files;
    gdl::Checked checked;
  };
  // The uses of one symbol, in order, and the games that hold them.
  struct SharedUses {
    std::vector<SymbolIndex> games;
    std::vector<SymbolUse> uses;
  };

  Cursor cursor_at(const Path& path, TextPosition position);
  const gdl::Checked& checked(const GameFiles& game);
  SharedUses shared_uses(const Cursor& cursor);
  void check_renamable(const Cursor& cursor, const SharedUses& shared) const;
  void check_same_rules(const SharedUses& shared, const std::string& name);
  std::optional<CompletionList> complete_include(const Cursor& cursor);

  EditorFiles files_;
  std::vector<BuiltInWord> display_words_;
  std::map<Path, CheckedGame> checked_;  // by the game's first file
};

}  // namespace ludex::lsp
