#include "authoring/lsp/analysis/language_service.h"

#include <fmt/format.h>

#include <algorithm>

#include "authoring/format/format.h"

namespace ludex::lsp {

LanguageService::LanguageService(gdl::LoadOptions options, const std::vector<std::string_view>& display_forms)
    : files_(std::move(options)) {
  for (const std::string_view form : display_forms) {
    display_words_.push_back(
        {BuiltInWord::Sort::provided, form.substr(0, form.find('(')), form, "A word of display advice."});
  }
}

void LanguageService::close(const Path& path) {
  files_.close(path);
  checked_.clear();
}

LanguageService::Cursor LanguageService::cursor_at(const Path& path, TextPosition position) {
  Cursor cursor{files_.file(path)};
  cursor.offset = offset_of(position, cursor.file->source());
  cursor.lexeme = cursor.file->lexeme_at(cursor.offset);
  cursor.use = cursor.file->use_at(cursor.lexeme);
  return cursor;
}

const gdl::Checked& LanguageService::checked(const GameFiles& game) {
  CheckedGame& known = checked_[game.front()->identity];
  // Why a file cannot be read may change, and leave no trace among the files.
  if (known.files != game || !known.checked.program) known = {game, files_.check(*game.front())};
  return known.checked;
}

std::vector<EditorDiagnostic> LanguageService::diagnostics(const Path& path) {
  const RuleFilePtr file = files_.file(path);
  const GameFiles game = files_.game_of(file);
  std::vector<EditorDiagnostic> found;
  if (files_.is_in_library(*game.front())) {
    for (const gdl::Diagnostic& error : file->outline.syntax_errors.all())
      found.push_back({range_of(error.span, file->source()), error.severity, error.message});
    return found;
  }

  // The include through which each other file is reached.
  std::map<Path, gdl::Span> routes;
  for (const IncludeLine& include : file->includes) {
    const Path identity = identity_of(files_.path_of(include, *file));
    const auto included = std::ranges::find(game, identity, &RuleFile::identity);
    if (included == game.end()) continue;
    for (const RuleFilePtr& part : files_.with_includes(*included))
      routes.emplace(part->identity, file->lexeme(include.lexeme).span());
  }
  const gdl::Checked& result = checked(game);
  for (const gdl::Diagnostic& diagnostic : result.diagnostics.all()) {
    const Path holder = identity_of(result.source->file_name(diagnostic.span));
    if (holder == file->identity) {
      found.push_back({range_of(diagnostic.span, *result.source), diagnostic.severity, diagnostic.message});
    } else if (routes.contains(holder) && diagnostic.severity != gdl::Severity::note) {
      found.push_back({range_of(routes.at(holder), file->source()), diagnostic.severity,
                       fmt::format("{}:{}: {}", holder.filename().string(),
                                   result.source->line_number(diagnostic.span), diagnostic.message)});
    }
  }
  return found;
}

std::vector<FileRange> LanguageService::definitions(const Path& path, TextPosition position) {
  const Cursor cursor = cursor_at(path, position);
  const RuleFile& file = *cursor.file;
  if (const std::vector<std::size_t> uses = uses_of_variable(file, cursor.lexeme); !uses.empty())
    return {file.place_of(file.lexeme(uses.front()).span())};
  const SymbolIndex index(files_.game_of(cursor.file));
  std::vector<FileRange> places;
  if (const auto include = std::ranges::find(file.includes, cursor.lexeme, &IncludeLine::lexeme);
      include != file.includes.end()) {
    const auto included =
        std::ranges::find(index.files(), identity_of(files_.path_of(*include, file)), &RuleFile::identity);
    if (included != index.files().end()) places.push_back((*included)->place_of({}));
  } else if (cursor.use != nullptr && !cursor.use->display_word) {
    for (const SymbolUse& found : index.definitions_of(index.key_of(*cursor.use)))
      places.push_back(found.place());
  }
  return places;
}

std::vector<OutlineEntry> LanguageService::outline(const Path& path) {
  const RuleFilePtr file = files_.file(path);
  const SymbolIndex index({file});
  std::vector<OutlineEntry> entries;
  std::set<std::pair<SymbolKey, NameRole>> listed;
  for (const NameUse& use : file->uses) {
    if (use.role >= NameRole::operation && listed.emplace(index.key_of(use), use.role).second)
      entries.push_back({use.name, use.role, range_of(file->lexeme(use.lexeme).span(), file->source())});
  }
  return entries;
}

std::optional<std::pair<TextRange, std::string>> LanguageService::formatted(const Path& path) {
  const RuleFilePtr file = files_.file(path);
  const gdl::Source& source = file->source();
  // Editors do this on saving, and the errors are shown already.
  if (file->outline.syntax_errors.has_errors()) return std::nullopt;
  std::string text = formatting::format_rules(source);
  if (text == source.text()) return std::nullopt;
  return std::pair(range_of({0, static_cast<std::uint32_t>(source.text().size())}, source), std::move(text));
}

}  // namespace ludex::lsp
