#include "interpreter/native/code/machine_code.h"

#include <optional>
#include <stdexcept>
#include <string>

namespace ludex::native {
namespace {

// AsmJit would otherwise leave out an instruction that it cannot encode.
class ThrowingHandler final : public asmjit::ErrorHandler {
 public:
  void LUDEX_ASMJIT(handleError, handle_error)(asmjit::Error error, const char* /*message*/,
                                               asmjit::BaseEmitter* /*origin*/) override {
    native::require(error);
  }
};

}  // namespace

void require(asmjit::Error error) {
  if (error != asmjit::LUDEX_ASMJIT(kErrorOk, Error::kOk)) {
    throw std::runtime_error(std::string("cannot make machine code: ") +
                             asmjit::DebugUtils::LUDEX_ASMJIT(errorAsString, error_as_string)(error));
  }
}

char* add_code(asmjit::JitRuntime& runtime, const MachineCode::Write& write) {
  ThrowingHandler handler;
  asmjit::CodeHolder code;
  require(code.init(runtime.environment()));
  code.LUDEX_ASMJIT(setErrorHandler, set_error_handler)(&handler);
  write(code);
  char* start = nullptr;
  require(runtime.add(&start, &code));
  return start;
}

MachineCode::MachineCode(const Write& write) : MachineCode(write, *allowed_memory()) {}

MachineCode::MachineCode(const Write& write, const Memory& memory) : runtime_(&memory) {
  entry_ = add_code(runtime_, [&](asmjit::CodeHolder& code) {
    write(code);
    bytes_ = code.LUDEX_ASMJIT(codeSize, code_size)();
  });
}

bool MachineCode::is_allowed() { return allowed_memory() != nullptr; }

// Where no page may be both written and run, as under systemd's MemoryDenyWriteExecute, code is written
// through one mapping and run through another.
const MachineCode::Memory* MachineCode::allowed_memory() {
  static const auto allowed = []() -> std::optional<Memory> {
    using Options = asmjit::JitAllocatorOptions;
    for (const Options options : {Options::kNone, Options::kUseDualMapping}) {
      Memory memory{};
      memory.options = options;
      try {
        const MachineCode trial(
            [](asmjit::CodeHolder& code) { require(asmjit::x86::Assembler(&code).ret()); }, memory);
        return memory;
      } catch (const std::runtime_error&) {
        continue;
      }
    }
    return std::nullopt;
  }();
  return allowed ? &*allowed : nullptr;
}

}  // namespace ludex::native
