#include "authoring/lsp/analysis/name_uses.h"

#include <algorithm>
#include <span>

#include "authoring/lsp/analysis/glossary.h"
#include "gdl/infix/text/text.h"

namespace ludex::lsp {
namespace {

class NameUseFinder {
 public:
  explicit NameUseFinder(RuleFile& file)
      : file_(file), outline_(file.outline), lexemes_(file.outline.lexemes), items_(lexemes_.size()) {}

  void run() {
    for (std::size_t index = 0; index < lexemes_.size(); ++index) {
      count_item(index);
      if (lexemes_[index].kind == Lexeme::Kind::name) lexemes_[index].keyword |= looks_like_keyword(index);
    }
    for (std::size_t first = 0; first < lexemes_.size(); ++first) {
      if (outline_.starts_sentence(first)) read_sentence(first, file_.end_of_sentence(first));
    }
  }

 private:
  struct Parts {
    std::size_t subject = no_lexeme;
    NameRole role = NameRole::used;
    std::size_t head_end = 0;
  };

  [[nodiscard]] std::string word_at(std::size_t index) const {
    return index < lexemes_.size() ? file_.spelling(lexemes_[index].text) : "";
  }

  void count_item(std::size_t index) {
    const Lexeme& lexeme = lexemes_[index];
    if (lexeme.parent == no_lexeme || lexeme.is_comment() || lexeme.closes()) return;
    if (outline_.kif || lexeme.is(",") || items_[lexeme.parent] == 0) ++items_[lexeme.parent];
  }

  // For where no parser has said.
  [[nodiscard]] bool looks_like_keyword(std::size_t index) const {
    if (outline_.kif) {
      if (!starts_list(index)) return false;
    } else {
      const Lexeme* next = index + 1 < lexemes_.size() ? &lexemes_[index + 1] : nullptr;
      const bool leads =
          next != nullptr && next->breaks == 0 && (next->kind != Lexeme::Kind::sign || next->is("{"));
      if (!outline_.syntax_errors.has_errors() || !leads || lexemes_[index].prefix) return false;
      // In "phase play by" only the first and the last are.
      if (!outline_.starts_sentence(index) && lexemes_[index - 1].keyword) return false;
    }
    const std::string word = word_at(index);
    return std::ranges::any_of(built_in_words(outline_.kif), [&](const BuiltInWord& known) {
      return known.sort == BuiltInWord::Sort::keyword && known.name == word;
    });
  }

  [[nodiscard]] bool starts_list(std::size_t index) const {
    return lexemes_[index].parent != no_lexeme && outline_.code_before(index) == lexemes_[index].parent;
  }

  [[nodiscard]] std::size_t arity_at(std::size_t index) const {
    if (outline_.kif) return starts_list(index) ? items_[lexemes_[index].parent] - 1 : 0;
    const std::size_t next = outline_.code_after(index);
    return next != no_lexeme && lexemes_[next].is("(") ? items_[next] : 0;
  }

  [[nodiscard]] std::size_t find_outside_brackets(std::string_view sign, std::size_t first,
                                                  std::size_t end) const {
    while (first < end && (!lexemes_[first].is(sign) || lexemes_[first].parent != no_lexeme)) ++first;
    return first;
  }

  [[nodiscard]] Parts parts_of_kif(std::size_t first, std::size_t end) const {
    const auto name_in = [&](std::size_t item) {
      return item < end && lexemes_[item].opens() ? outline_.code_after(item) : item;
    };
    const std::size_t name = name_in(first);
    if (word_at(name) != "<=") return {name, NameRole::relation, end};
    const std::size_t head = outline_.code_after(name);
    if (head >= end) return {};
    std::size_t head_end = head + 1;
    while (head_end < end && lexemes_[head_end].parent != first) ++head_end;
    return {name_in(head), NameRole::relation, head_end};
  }

  [[nodiscard]] Parts parts_of_infix(std::size_t first, std::size_t end) const {
    if (lexemes_[first].keyword) {
      const std::string_view word = lexemes_[first].text;
      if (word == "var" || word == "setup") return {first + 1, NameRole::var, end};
      if (word == "param") return {first + 1, NameRole::parameter, end};
      return word == "phase" ? Parts{first + 1, NameRole::phase, first + 2} : Parts{};
    }
    if (const std::size_t neck = find_outside_brackets("::", first, end); neck < end)
      return {first, NameRole::operation, neck};
    const std::size_t neck = find_outside_brackets(":-", first, end);
    const std::size_t equals = find_outside_brackets("=", first, neck);
    const bool gives_text = equals + 1 < neck && lexemes_[equals + 1].kind == Lexeme::Kind::string;
    // Such a sentence describes its subject, and defines nothing.
    if (gives_text && std::ranges::count(gdl::text_words, lexemes_[first].text) > 0) return {};
    return {first, equals < neck ? NameRole::function : NameRole::relation, neck};
  }

  [[nodiscard]] NameRole role_in_head(std::size_t index, const Parts& parts) const {
    if (file_.caller_of(index) != parts.subject) return NameRole::listed;
    const std::string head = word_at(parts.subject);
    if (head == "role") return NameRole::role;
    if (head == "init" || head == "next" || head == "base") return NameRole::fluent;
    return head == "legal" && is_last_argument(index) ? NameRole::move : NameRole::listed;
  }

  [[nodiscard]] bool is_last_argument(std::size_t index) const {
    const std::size_t caller = file_.caller_of(index);
    if (arity_at(caller) == 1) return true;
    return outline_.code_after(outline_.kif ? caller : caller + 1) != index;
  }

  [[nodiscard]] bool is_display_word(std::size_t index) const {
    if (outline_.kif || arity_at(index) == 0) return false;
    std::size_t caller = file_.caller_of(index);
    if (word_at(caller) == "just") caller = file_.caller_of(caller);
    return caller == lexemes_[index].sentence && word_at(caller) == "display";
  }

  void read_include(std::size_t name) {
    std::string_view text = lexemes_[name].text;
    const bool from_library = lexemes_[name].kind != Lexeme::Kind::string;
    if (!from_library) text = text.substr(1, text.find('"', 1) - 1);
    file_.includes.push_back({name, std::string(text), from_library});
  }

  void read_sentence(std::size_t first, std::size_t end) {
    if (lexemes_[first].keyword && lexemes_[first].text == "include" && first + 1 < end)
      return read_include(first + 1);
    const Parts parts = outline_.kif ? parts_of_kif(first, end) : parts_of_infix(first, end);
    const std::size_t value = parts.role == NameRole::var ? find_outside_brackets("=", first, end) : first;
    const auto is_of = [](const Lexeme& lexeme) { return lexeme.keyword && lexeme.text == "of"; };
    const bool is_list = std::ranges::any_of(std::span(lexemes_).subspan(first, value - first), is_of);
    for (std::size_t index = first; index < end; ++index) {
      const Lexeme& lexeme = lexemes_[index];
      if (lexeme.kind != Lexeme::Kind::name || lexeme.keyword) continue;
      NameUse use{index, word_at(index), arity_at(index)};
      if (index == parts.subject) {
        use.role = parts.role;
        use.has_value = find_outside_brackets(":", first, value) < value;
        use.is_list = is_list;
      } else if (index < parts.head_end) {
        use.role = role_in_head(index, parts);
      }
      use.display_word = is_display_word(index);
      if (use.arity == 0 && index != parts.subject && !outline_.kif)
        read_bare_name(use, index < value || is_list);
      file_.uses.push_back(std::move(use));
    }
  }

  void read_bare_name(NameUse& use, bool among_domains) const {
    const Lexeme& lexeme = lexemes_[use.lexeme];
    const std::string before = word_at(outline_.code_before(use.lexeme));
    const bool is_item = lexeme.parent != no_lexeme && !lexemes_[lexeme.parent].is("(");
    const std::size_t caller = file_.caller_of(use.lexeme);
    const std::string word = word_at(caller);
    use.may_be_domain = before == "in" || (!is_item && (among_domains || word == "shuffled"));
    const bool is_drawn = (word == "pieces" || word == "grid" || word.starts_with("hex_")) &&
                          is_display_word(caller) && word_at(outline_.code_after(use.lexeme)) == ")";
    use.may_name_var = is_drawn || word == "position_includes";
  }

  RuleFile& file_;
  const formatting::Outline& outline_;
  std::vector<Lexeme>& lexemes_;
  std::vector<std::size_t> items_;  // by open bracket
};

}  // namespace

void find_name_uses(RuleFile& file) { NameUseFinder(file).run(); }

}  // namespace ludex::lsp
