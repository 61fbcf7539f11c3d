#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "authoring/lsp/analysis/language_service.h"

namespace ludex::lsp {
namespace {

// All that a new name must leave alone: for each rule, the keywords that it gives and reads, and its tests.
std::multiset<std::vector<std::size_t>> shape_of(const gdl::Program& program) {
  const auto keyword_of = [](const gdl::Literal& literal) {
    return std::min<std::size_t>(literal.relation, gdl::keyword::count);
  };
  std::multiset<std::vector<std::size_t>> shapes;
  for (const gdl::Rule& rule : program.rules) {
    std::vector<std::size_t> shape;
    for (const gdl::Literal& literal : rule.body)
      shape.push_back(static_cast<std::size_t>(literal.kind) * (gdl::keyword::count + 1) +
                      keyword_of(literal));
    std::ranges::sort(shape);
    shape.push_back(keyword_of(rule.head));
    shapes.insert(std::move(shape));
  }
  return shapes;
}

void check_spelling(const std::string& name, const RuleFile& file, Lexeme::Kind kind) {
  const std::vector<Lexeme> lexemes =
      formatting::split_into_lexemes(name, file.outline.kif, formatting::Strings::whole);
  if (lexemes.size() == 1 && lexemes.front().kind == kind && lexemes.front().text == name && name != "_" &&
      name != "?") {
    return;
  }
  const bool variable = kind == Lexeme::Kind::variable;
  throw InputError(fmt::format("'{}' cannot be a {}, which is one word that {}", name,
                               variable ? "variable" : "name",
                               file.outline.kif ? (variable ? "starts with ?" : "does not start with ?")
                               : variable       ? "starts with a capital"
                                                : "starts with a small letter"));
}

std::vector<FileRange> places_of(const RuleFile& file, const std::vector<std::size_t>& lexemes) {
  std::vector<FileRange> places;
  for (const std::size_t index : lexemes) places.push_back(file.place_of(file.lexeme(index).span()));
  return places;
}

// A name may mean a var to one game and a relation to another, so each has its own index.
std::set<SymbolKey> keys_in(const SymbolIndex& game, const std::vector<SymbolUse>& uses) {
  std::set<SymbolKey> keys;
  for (const SymbolUse& found : uses) {
    if (std::ranges::count(game.files(), found.file->identity, &RuleFile::identity) > 0)
      keys.insert(game.key_of(*found.use));
  }
  return keys;
}

void add_uses(const SymbolIndex& game, std::vector<SymbolUse>& uses) {
  std::set<std::pair<std::string, std::size_t>> known;
  for (const SymbolUse& found : uses) known.emplace(found.file->identity, found.use->lexeme);
  for (const SymbolKey& key : keys_in(game, uses)) {
    for (const SymbolUse& found : game.all().at(key)) {
      if (known.emplace(found.file->identity, found.use->lexeme).second) uses.push_back(found);
    }
  }
}

// A list has facts that are named after it, such as pile_size.
void check_derived_names(const SymbolIndex& game, const NameUse& list) {
  for (const auto& [key, uses] : game.all()) {
    for (const std::string_view ending : {"_size", "_undrawn", "_shuffled"}) {
      if (key.first == list.name + std::string(ending))
        throw InputError(
            fmt::format("{} cannot be renamed, since {} takes its name from it", list.name, key.first));
    }
  }
}

}  // namespace

// A name in an included file belongs to every game that includes it, except in the library.
LanguageService::SharedUses LanguageService::shared_uses(const Cursor& cursor) {
  SharedUses shared;
  if (cursor.use == nullptr || cursor.use->display_word) return shared;
  std::set<Path> roots;
  const auto add_game = [&](GameFiles game) {
    if (roots.insert(game.front()->identity).second)
      add_uses(shared.games.emplace_back(std::move(game)), shared.uses);
  };
  shared.uses = {{cursor.file.get(), cursor.use}};
  add_game(files_.game_of(cursor.file));
  std::set<Path> searched;
  for (std::size_t index = 0; index < shared.uses.size(); ++index) {
    const RuleFile& file = *shared.uses[index].file;
    if (!searched.insert(file.identity).second || files_.is_in_library(file)) continue;
    for (const RuleFilePtr& includer : files_.includers_of(file)) add_game(files_.game_of(includer));
  }
  std::ranges::sort(shared.uses, {},
                    [](const SymbolUse& found) { return std::tie(found.file->identity, found.use->lexeme); });
  return shared;
}

std::vector<FileRange> LanguageService::references(const Path& path, TextPosition position,
                                                   bool with_definitions) {
  const Cursor cursor = cursor_at(path, position);
  std::vector<FileRange> places = places_of(*cursor.file, uses_of_variable(*cursor.file, cursor.lexeme));
  const SharedUses shared = shared_uses(cursor);
  for (const SymbolUse& found : shared.uses) {
    if (with_definitions || found.use->role < NameRole::operation) places.push_back(found.place());
  }
  return places;
}

void LanguageService::check_renamable(const Cursor& cursor, const SharedUses& shared) const {
  if (shared.uses.empty()) {
    if (uses_of_variable(*cursor.file, cursor.lexeme).empty())
      throw InputError("only the game's own names and variables can be renamed");
    return;
  }
  const std::string& name = cursor.use->name;
  const bool is_own = std::ranges::any_of(
      shared.uses, [](const SymbolUse& found) { return found.use->role >= NameRole::operation; });
  for (const SymbolUse& found : shared.uses) {
    const std::size_t arity = found.use->arity;
    for (const BuiltInWord& word : built_in_words(cursor.file->outline.kif)) {
      const bool binds =
          word.sort == BuiltInWord::Sort::hook
              ? word.takes(arity) || (found.use->role == NameRole::function && word.takes(arity + 1))
              : word.takes(arity) && !is_own;
      if (word.name == name && binds) throw InputError(fmt::format("{} is a word of the language", name));
    }
    for (const SymbolIndex& game : shared.games) {
      if (found.use->is_list) check_derived_names(game, *found.use);
    }
    const std::string file = found.file->identity.filename();
    if (files_.is_in_library(*found.file))
      throw InputError(fmt::format("{} cannot be renamed, since the library's {} uses it", name, file));
    if (found.file->is_table)
      throw InputError(fmt::format("{} comes from the table {}, so it must be renamed there", name, file));
  }
}

TextRange LanguageService::renamable(const Path& path, TextPosition position) {
  const Cursor cursor = cursor_at(path, position);
  check_renamable(cursor, shared_uses(cursor));
  return range_of(cursor.file->lexeme(cursor.lexeme).span(), cursor.file->source());
}

// The front end has the last word, since it may know a meaning of either name that the index does not.
void LanguageService::check_same_rules(const SharedUses& shared, const std::string& name) {
  std::map<Path, std::pair<std::string, std::size_t>> texts;  // so far, and up to which old offset
  for (const SymbolUse& found : shared.uses) {
    auto& [text, done] = texts[found.file->source().name()];
    text.append(found.file->source().text().substr(done, found.lexeme().offset - done)).append(name);
    done = found.lexeme().end();
  }
  EditorFiles renamed = files_;
  for (const auto& [path, start] : texts)
    renamed.set_text(path,
                     start.first + std::string(files_.file(path)->source().text().substr(start.second)));

  for (const SymbolIndex& game : shared.games) {
    const RuleFile& first = *game.files().front();
    const gdl::Checked& before = checked(game.files());
    const gdl::Checked after = renamed.check(*renamed.file(first.source().name()));
    const bool same =
        after.diagnostics.all().size() <= before.diagnostics.all().size() &&
        (!before.program || (after.program && shape_of(*before.program) == shape_of(*after.program)));
    if (!same) {
      throw InputError(fmt::format("{} would mean something else with {} in place of {}",
                                   first.identity.filename().string(), name, shared.uses.front().use->name));
    }
  }
}

std::vector<FileRange> LanguageService::rename(const Path& path, TextPosition position,
                                               const std::string& name) {
  const Cursor cursor = cursor_at(path, position);
  const RuleFile& file = *cursor.file;
  const SharedUses shared = shared_uses(cursor);
  check_renamable(cursor, shared);
  const Lexeme& old = file.lexeme(cursor.lexeme);
  check_spelling(name, file, old.kind);
  const bool is_new = file.spelling(name) != file.spelling(old.text);

  if (shared.uses.empty()) {
    for (std::size_t index = old.sentence, end = file.end_of_sentence(index); is_new && index < end;
         ++index) {
      if (file.spelling(file.lexeme(index).text) == file.spelling(name))
        throw InputError(fmt::format("this sentence already has a variable {}", name));
    }
    return places_of(file, uses_of_variable(file, cursor.lexeme));
  }
  for (const SymbolIndex& game : shared.games) {
    for (const auto& [key, uses] : game.all()) {
      if (!is_new || key.first != file.spelling(name)) continue;
      const FileRange place = uses.front().place();
      throw InputError(fmt::format("{} is already used in {}, line {}", name, place.file.filename().string(),
                                   place.range.start.line + 1));
    }
  }
  check_same_rules(shared, name);
  std::vector<FileRange> places;
  for (const SymbolUse& found : shared.uses) places.push_back(found.place());
  return places;
}

}  // namespace ludex::lsp
