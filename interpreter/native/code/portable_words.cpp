#include "interpreter/native/code/portable.h"

#include <utility>

namespace ludex::native {
namespace {

class PortableWordKernel final : public WordKernel {
 public:
  explicit PortableWordKernel(const circuit::WordProgram& program) : operations_(program.operations) {}

  void run(const Word* state, Word* frame, const Word* const* rows, Word* result) const override {
    const auto read = [&](circuit::WordPlace place) {
      return (place.area == Area::frame   ? frame
              : place.area == Area::state ? state
                                          : rows[place.role])[place.index];
    };
    bool changed = false;
    auto loop = operations_.begin();
    for (auto next = operations_.begin(); next != operations_.end(); ++next) {
      if (next->kind == Kind::loop_start) {
        loop = next;
      } else if (next->kind == Kind::loop_end) {
        if (std::exchange(changed, false)) next = loop;
      } else {
        Word& target = (next->target.area == Area::result ? result : frame)[next->target.index];
        const Word value = value_of(*next, read);
        changed |= next->kind == Kind::recall && value != target;
        target = value;
      }
    }
  }

 private:
  using Area = circuit::WordPlace::Area;
  using Kind = circuit::WordOperation::Kind;

  template <class Read>
  static Word value_of(const circuit::WordOperation& operation, const Read& read) {
    Word all = operation.kept;
    Word any = 0;
    Word odd = 0;
    Word count = 0;
    for (const circuit::WordOperand& operand : operation.operands) {
      const Word bits = (std::rotl(read(operand.word), operand.rotation) ^ operand.flip) & operand.mask;
      all &= bits | ~operand.mask;
      any |= bits;
      odd ^= bits;
      count += operand.weight * static_cast<Word>(std::popcount(bits));
    }
    switch (operation.kind) {
      case Kind::parity: return odd;
      case Kind::none_set: return any == 0 ? ~Word{0} : 0;
      case Kind::count: return count;
      default: return all;
    }
  }

  std::vector<circuit::WordOperation> operations_;
};

}  // namespace

std::unique_ptr<WordKernel> load_portable_words(const circuit::WordProgram& program) {
  return std::make_unique<PortableWordKernel>(program);
}

}  // namespace ludex::native
