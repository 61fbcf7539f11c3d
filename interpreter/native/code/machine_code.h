#pragma once

#include <asmjit/x86.h>

#include <functional>

// AsmJit 1.18 changed the spelling of its names.
#if ASMJIT_LIBRARY_VERSION >= 0x011200
#define LUDEX_ASMJIT(before, since) since
#else
#define LUDEX_ASMJIT(before, since) before
#endif
static_assert(ASMJIT_LIBRARY_VERSION >= 0x010900, "Ludex needs AsmJit 1.9 or later");

namespace ludex::native {

void require(asmjit::Error error);

// One function, in memory that the processor may run. The system must allow that.
class MachineCode {
 public:
  using Write = std::function<void(asmjit::CodeHolder&)>;
  using Memory = asmjit::JitAllocator::CreateParams;

  explicit MachineCode(const Write& write);

  static bool is_allowed();
  // How to get such memory, for code that shares it among many functions. Null if it is forbidden.
  static const Memory* allowed_memory();

  template <class Function>
  [[nodiscard]] Function* as() const {
    return reinterpret_cast<Function*>(entry_);
  }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  MachineCode(const Write& write, const Memory& memory);

  asmjit::JitRuntime runtime_;
  char* entry_ = nullptr;
  std::size_t bytes_ = 0;
};

// Returns where the code starts. It lives as long as the runtime.
char* add_code(asmjit::JitRuntime& runtime, const MachineCode::Write& write);

}  // namespace ludex::native
