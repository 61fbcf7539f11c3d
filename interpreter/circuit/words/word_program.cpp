#include "interpreter/circuit/words/word_program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ludex::circuit {
namespace {

std::string name_of(WordPlace place) {
  constexpr std::string_view letters = "wsrm";
  const std::string name = fmt::format("{}{}", letters[static_cast<std::size_t>(place.area)], place.index);
  return place.area == WordPlace::Area::row ? fmt::format("{}@{}", name, place.role) : name;
}

std::string text_of_operand(const WordOperand& operand) {
  std::string text = (operand.flip == ~Word{0} ? "~" : "") + name_of(operand.word);
  if (operand.rotation != 0) text += fmt::format("<<{}", operand.rotation);
  if (operand.flip != 0 && operand.flip != ~Word{0}) text += fmt::format("^{:x}", operand.flip);
  if (operand.mask != ~Word{0}) text += fmt::format("[{:x}]", operand.mask);
  return operand.weight == 1 ? text : fmt::format("{}*{}", operand.weight, text);
}

}  // namespace

std::size_t WordProgram::cost() const {
  std::size_t total = 0;
  std::size_t times = 1;
  for (const WordOperation& operation : operations) {
    using Kind = WordOperation::Kind;
    if (operation.kind == Kind::loop_start) times = rounds_of_a_loop;
    if (operation.kind == Kind::loop_end) times = 1;
    total += times * (operation.kind == Kind::none_set ? 3 : 1);
    for (const WordOperand& operand : operation.operands) {
      const bool is_plain = operand.rotation == 0 && operand.flip == 0;
      total += times * (operation.kind == Kind::count ? 5 : operand.mask != ~Word{0} ? 3 : is_plain ? 1 : 2);
    }
  }
  for (const ScatteredList& list : lists) total += 5 * list.parts.size();
  return total;
}

std::string WordProgram::listing() const {
  constexpr std::array kinds = {"all", "parity", "none", "count", "do", "recall", "while changed"};
  std::string text;
  for (const WordOperation& operation : operations) {
    const std::string_view kind = kinds[static_cast<std::size_t>(operation.kind)];
    if (operation.kind == WordOperation::Kind::loop_start ||
        operation.kind == WordOperation::Kind::loop_end) {
      text += fmt::format("{}\n", kind);
      continue;
    }
    std::vector<std::string> operands;
    std::ranges::transform(operation.operands, std::back_inserter(operands), text_of_operand);
    text += fmt::format("{} = {}({}){}\n", name_of(operation.target), kind, fmt::join(operands, " "),
                        operation.kept == ~Word{0} ? "" : fmt::format(" & {:x}", operation.kept));
  }
  return text;
}

}  // namespace ludex::circuit
