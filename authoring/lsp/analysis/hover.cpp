#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "authoring/explain/wording.h"
#include "authoring/lsp/analysis/language_service.h"

namespace ludex::lsp {
namespace {

// Without the indentation of its first line.
std::string sentence_with_remark(const RuleFile& file, std::size_t first) {
  constexpr std::size_t longest = 600;
  std::size_t last = file.end_of_sentence(first) - 1;
  if (last + 1 < file.outline.lexemes.size() && file.lexeme(last + 1).is_comment() &&
      file.lexeme(last + 1).breaks == 0) {
    ++last;
  }
  const std::size_t margin = file.lexeme(first).column;
  std::string text;
  for (std::size_t index = first; index <= last; ++index) {
    const Lexeme& lexeme = file.lexeme(index);
    if (text.size() > longest) return text + " ...";
    if (index > first && lexeme.breaks > 0) {
      text += '\n' + std::string(lexeme.column - std::min(margin, lexeme.column), ' ');
    } else if (index > first && lexeme.offset > file.lexeme(index - 1).end()) {
      text += lexeme.is_comment() ? "  " : " ";
    }
    text += lexeme.text;
  }
  return file.lexeme(last).block ? text + " ... }" : text;
}

// The lines of comment directly above the line of a sentence, unless they start the file and so are its
// title.
std::string comment_above(const RuleFile& file, std::size_t first) {
  while (first > 0 && file.lexeme(first).breaks == 0) --first;
  std::string text;
  for (; first > 0 && file.lexeme(first).breaks == 1 && file.lexeme(first - 1).is_comment(); --first) {
    if (first == 1) return "";
    if (file.lexeme(first - 1).breaks == 0) break;
    text.insert(0, fmt::format("{}\n", file.lexeme(first - 1).text));
  }
  return text;
}

std::string sentences_of(const std::vector<SymbolUse>& definitions) {
  constexpr std::size_t most = 6;
  std::vector<std::string> sentences;
  std::set<std::pair<const RuleFile*, std::size_t>> shown;
  for (const SymbolUse& found : definitions) {
    const std::size_t first = found.lexeme().sentence;
    if (!shown.emplace(found.file, first).second || shown.size() > most) continue;
    sentences.push_back((sentences.empty() ? comment_above(*found.file, first) : "") +
                        sentence_with_remark(*found.file, first));
  }
  if (shown.size() > most) {
    sentences.push_back(fmt::format("{} and {} more", definitions.front().file->outline.kif ? ';' : '%',
                                    shown.size() - most));
  }
  return fmt::format("{}", fmt::join(sentences, "\n"));
}

// The form that fits best. A function such as goal(P) = N has one argument fewer than its relation.
const BuiltInWord* word_named(std::span<const BuiltInWord> words, const std::string& name,
                              const NameUse* use) {
  const BuiltInWord* found = nullptr;
  for (const BuiltInWord& word : words) {
    if (word.name != name) continue;
    if (use == nullptr ? word.sort == BuiltInWord::Sort::keyword : word.takes(use->arity)) return &word;
    if (use != nullptr && word.sort == BuiltInWord::Sort::hook && word.takes(use->arity + 1)) found = &word;
  }
  return found;
}

}  // namespace

std::optional<HoverText> LanguageService::hover(const Path& path, TextPosition position) {
  const Cursor cursor = cursor_at(path, position);
  if (cursor.lexeme == no_lexeme) return std::nullopt;
  const RuleFile& file = *cursor.file;
  const Lexeme& lexeme = file.lexeme(cursor.lexeme);
  HoverText hover{range_of(lexeme.span(), file.source()), std::string(lexeme.text), ""};
  if (const std::size_t uses = uses_of_variable(file, cursor.lexeme).size(); uses > 0) {
    hover.remark = lexeme.text == "_" ? "A blank, which stands for any value."
                                      : fmt::format("A variable, with {} in this sentence.",
                                                    explain::counted(uses, "use", "uses"));
    return hover;
  }
  if (cursor.use == nullptr && !lexeme.keyword) return std::nullopt;

  const bool draws = cursor.use != nullptr && cursor.use->display_word;
  const BuiltInWord* word = word_named(draws ? display_words_ : built_in_words(file.outline.kif),
                                       file.spelling(lexeme.text), cursor.use);
  if (cursor.use != nullptr && !draws) {
    const SymbolIndex index(files_.game_of(cursor.file));
    const std::vector<SymbolUse> definitions = index.definitions_of(index.key_of(*cursor.use));
    const bool hides_word = !definitions.empty() && definitions.front().use->role >= NameRole::operation &&
                            (word == nullptr || word->sort == BuiltInWord::Sort::provided);
    if (!definitions.empty() && (word == nullptr || hides_word)) {
      const FileRange place = definitions.front().place();
      hover.code = sentences_of(definitions);
      hover.remark = fmt::format("{} in {}, line {}", name_of(definitions.front().use->role),
                                 place.file.filename().string(), place.range.start.line + 1);
      return hover;
    }
  }
  if (word == nullptr) return std::nullopt;
  return HoverText{hover.range, std::string(word->form), std::string(word->meaning)};
}

}  // namespace ludex::lsp
