#include <map>
#include <tuple>

#include "authoring/format/layout.h"
#include "authoring/format/line_breaks.h"

namespace ludex::formatting {
namespace {

constexpr std::size_t indent_step = 2;

class Indenter {
 public:
  Indenter(const Outline& outline, const LexemeSpots& written)
      : outline_(outline), lexemes_(outline.lexemes), written_(written), line_of_(written.size()) {
    for (const LexemeSpot& spot : written) spots_.push_back({spot.width, spot.gap, spot.breaks});
  }

  LexemeSpots run() {
    LineBreaker breaker(outline_, spots_);
    std::size_t line = 0;
    for (std::size_t index = 0; index < spots_.size(); ++index) {
      if (spots_[index].breaks > 0) {
        line = index;
        std::tie(spots_[index].under, spots_[index].indent) =
            lexemes_[index].is_comment() ? for_comment(index) : for_code(index);
        find_column(spots_, index);
        breaker.fit_line(index);
      }
      line_of_[index] = line;
      pass(index);
    }
    return std::move(spots_);
  }

 private:
  using Indentation = std::pair<std::size_t, std::size_t>;  // as `under` and `indent`

  void pass(std::size_t index) {
    const Lexeme& lexeme = lexemes_[index];
    if (lexeme.is_comment()) return;
    if (lexeme.block) in_block_ = lexeme.opens();
    if (outline_.starts_sentence(index)) hooks_.clear();
    if (outline_.kif || outline_.starts_sentence(index) || spots_[index].breaks > 0) return;
    const Lexeme& before = lexemes_[index - 1];
    const bool leads = before.opens() || before.keyword || before.is(":-") || before.is("::") ||
                       before.is("==>") || before.is("=") || before.is(":");
    if (leads || is_operator(lexeme)) hooks_[{lexeme.parent, written_[index].column}] = index;
  }

  static bool is_operator(const Lexeme& lexeme) {
    return lexeme.kind == Lexeme::Kind::sign && !lexeme.opens() && !lexeme.closes() && !lexeme.prefix;
  }

  Indentation for_comment(std::size_t index) {
    // It may carry on a remark at the end of the line above.
    if (index > 0 && lexemes_[index - 1].is_comment() && spots_[index].breaks == 1 &&
        written_[index].column == written_[index - 1].column) {
      return {index - 1, 0};
    }
    if (next_code_ <= index) next_code_ = outline_.code_after(index);
    if (next_code_ == no_lexeme) return {no_lexeme, 0};
    if (lexemes_[next_code_].block && in_block_) return {no_lexeme, indent_step};
    return lexemes_[next_code_].closes() ? inside(next_code_) : for_code(next_code_);
  }

  [[nodiscard]] Indentation for_code(std::size_t index) const {
    const Lexeme& lexeme = lexemes_[index];
    if (lexeme.block) return {no_lexeme, 0};
    if (outline_.starts_sentence(index)) return {no_lexeme, in_block_ ? indent_step : 0};
    if (lexeme.closes()) return {outline_.kif ? lexeme.parent : line_of_[lexeme.parent], 0};
    // The author may have hung this line under the first of its kind, such as the first condition.
    const auto hook = hooks_.find({lexeme.parent, written_[index].column});
    const bool hangs = hook != hooks_.end() && written_[index].breaks > 0 &&
                       is_operator(lexemes_[hook->second]) == is_operator(lexeme);
    return hangs ? Indentation(hook->second, 0) : inside(index);
  }

  [[nodiscard]] Indentation inside(std::size_t index) const {
    const std::size_t parent = lexemes_[index].parent;
    if (!outline_.kif)
      return {line_of_[parent == no_lexeme ? lexemes_[index].sentence : parent], indent_step};
    // As in Lisp, arguments stand under the first.
    const std::size_t argument = parent + 2;
    const bool has_argument = argument < index && lexemes_[argument].parent == parent &&
                              !lexemes_[argument].is_comment() && spots_[argument].breaks == 0;
    return has_argument ? Indentation(argument, 0) : Indentation(parent, indent_step);
  }

  const Outline& outline_;
  const std::vector<Lexeme>& lexemes_;
  const LexemeSpots& written_;
  LexemeSpots spots_;
  std::vector<std::size_t> line_of_;  // the first lexeme on the line of each
  // What a line of this sentence may hang under, by its parent and its column as written.
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> hooks_;
  std::size_t next_code_ = 0;
  bool in_block_ = false;
};

}  // namespace

LexemeSpots arrange_lines(const Outline& outline, const LexemeSpots& written) {
  return Indenter(outline, written).run();
}

}  // namespace ludex::formatting
