#include <algorithm>

#include "authoring/lsp/analysis/language_service.h"

namespace ludex::lsp {
namespace {

using ItemSort = CompletionItem::Sort;

// A name with its arguments, as its definition has them.
std::string head_of(const SymbolUse& found) {
  constexpr std::size_t longest = 80;
  const RuleFile& file = *found.file;
  if (found.use->arity == 0) return std::string(found.lexeme().text);
  const std::size_t bracket =
      file.outline.kif ? found.lexeme().parent : file.outline.code_after(found.use->lexeme);
  const std::uint32_t start = std::min(found.lexeme().offset, file.lexeme(bracket).offset);
  std::size_t last = bracket;
  while (last + 1 < file.outline.lexemes.size() && file.lexeme(last).end() < start + longest &&
         (!file.lexeme(last).closes() || file.lexeme(last).parent != bracket)) {
    ++last;
  }
  return file.source().quote({start, file.lexeme(last).end() - start});
}

// The last lexeme that starts before the offset, or no_lexeme.
std::size_t lexeme_before(const RuleFile& file, std::uint32_t offset) {
  const std::vector<Lexeme>& lexemes = file.outline.lexemes;
  return static_cast<std::size_t>(std::ranges::lower_bound(lexemes, offset, {}, &Lexeme::offset) -
                                  lexemes.begin()) -
         1;
}

bool is_within_text(const RuleFile& file, const Lexeme& before, std::uint32_t offset) {
  if (before.is_comment()) return file.source().line_around({offset, 0}).offset <= before.offset;
  if (before.kind != Lexeme::Kind::string || offset > before.end()) return false;
  const bool is_closed = before.text.size() > 1 && (before.text.ends_with('"') || before.text.ends_with('{'));
  return offset < before.end() || !is_closed;
}

void add_variables(const RuleFile& file, std::size_t near, std::size_t typed,
                   std::vector<CompletionItem>& items) {
  if (near != no_lexeme && file.lexeme(near).is_comment()) near = file.outline.code_before(near);
  if (near == no_lexeme) return;
  std::set<std::string_view> names = {"_", "?"};
  const std::size_t first = file.lexeme(near).sentence;
  for (std::size_t index = first, end = file.end_of_sentence(first); index < end; ++index) {
    const Lexeme& lexeme = file.lexeme(index);
    if (lexeme.kind == Lexeme::Kind::variable && index != typed && names.insert(lexeme.text).second)
      items.push_back({ItemSort::variable, std::string(lexeme.text)});
  }
}

void add_symbols(const SymbolIndex& index, const NameUse* typed, std::vector<CompletionItem>& items) {
  for (const auto& [key, uses] : index.all()) {
    if (uses.size() == 1 && uses.front().use == typed) continue;
    const std::vector<SymbolUse> definitions = index.definitions_of(key);
    const SymbolUse& first = definitions.empty() ? uses.front() : definitions.front();
    items.push_back({ItemSort::symbol, std::string(first.lexeme().text),
                     std::string(name_of(first.use->role)) + ' ' + head_of(first), first.use->role});
  }
}

// They take the place of the game's mere uses of them.
void add_built_ins(std::span<const BuiltInWord> words, std::vector<CompletionItem>& items) {
  for (const BuiltInWord& word : words) {
    const bool is_keyword = word.sort == BuiltInWord::Sort::keyword;
    std::erase_if(items, [&](const CompletionItem& item) {
      const bool is_own = word.sort != BuiltInWord::Sort::hook && item.role >= NameRole::operation;
      return item.sort == ItemSort::symbol && item.text == word.name && !is_keyword && !is_own;
    });
    items.push_back({is_keyword ? ItemSort::keyword : ItemSort::built_in, std::string(word.name),
                     std::string(word.form.substr(0, word.form.find('\n')))});
  }
}

}  // namespace

std::optional<CompletionList> LanguageService::complete_include(const Cursor& cursor) {
  constexpr std::string_view keyword = "include ";
  const gdl::Source& source = cursor.file->source();
  const std::uint32_t line = source.line_around({cursor.offset, 0}).offset;
  std::string_view typed = source.text({line, cursor.offset - line});
  typed.remove_prefix(std::min(typed.find_first_not_of(" \t"), typed.size()));
  if (!typed.starts_with(keyword)) return std::nullopt;
  typed.remove_prefix(std::min(typed.find_first_not_of(' ', keyword.size()), typed.size()));

  std::vector<std::string> names;
  if (typed.starts_with('"') && typed.find('"', 1) == std::string_view::npos) {
    const std::size_t name = typed.find_last_of("\"/") + 1;
    names = files_.names_in(cursor.file->identity.parent_path() / typed.substr(1, name - 1));
    typed.remove_prefix(name);
  } else if (typed.find_first_of("\" %") == std::string_view::npos) {
    names = files_.library_names();
  } else {
    return std::nullopt;
  }
  const auto length = static_cast<std::uint32_t>(typed.size());
  CompletionList list{range_of({cursor.offset - length, length}, source), {}};
  for (std::string& name : names) list.items.push_back({ItemSort::file, std::move(name)});
  return list;
}

CompletionList LanguageService::completions(const Path& path, TextPosition position) {
  const Cursor cursor = cursor_at(path, position);
  if (std::optional<CompletionList> list = complete_include(cursor)) return std::move(*list);
  const RuleFile& file = *cursor.file;
  const std::size_t near = lexeme_before(file, cursor.offset);
  const bool in_word = near != no_lexeme && file.lexeme(near).kind <= Lexeme::Kind::variable &&
                       cursor.offset <= file.lexeme(near).end();
  const std::size_t typed = in_word ? near : no_lexeme;
  const std::uint32_t start = in_word ? file.lexeme(near).offset : cursor.offset;
  CompletionList list{range_of({start, cursor.offset - start}, file.source()), {}};
  if (near != no_lexeme && is_within_text(file, file.lexeme(near), cursor.offset)) return list;

  if (!in_word || file.lexeme(typed).kind == Lexeme::Kind::variable)
    add_variables(file, near, typed, list.items);
  if (in_word && file.lexeme(typed).kind == Lexeme::Kind::variable) return list;

  const std::size_t bracket = lexeme_before(file, start);
  const bool is_first_argument = bracket != no_lexeme && bracket > 0 && file.lexeme(bracket).is("(");
  const std::string_view caller = is_first_argument && !file.outline.kif ? file.lexeme(bracket - 1).text : "";
  if (caller == "display" || caller == "just") {
    list.items.clear();
    add_built_ins(display_words_, list.items);
    return list;
  }
  add_symbols(SymbolIndex(files_.game_of(cursor.file)), file.use_at(typed), list.items);
  if (caller == "goto") {
    std::erase_if(list.items, [](const CompletionItem& item) {
      return item.sort == ItemSort::symbol && item.role != NameRole::phase;
    });
    return list;
  }
  add_built_ins(built_in_words(file.outline.kif), list.items);
  return list;
}

}  // namespace ludex::lsp
