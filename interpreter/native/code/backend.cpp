#include "interpreter/native/code/backend.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "interpreter/native/code/portable.h"
#include "interpreter/native/code/x86.h"

namespace ludex::native {

const std::vector<Backend>& available_backends() {
  static const std::vector<Backend> backends = [] {
    std::vector<Backend> found;
    for (const X86Vectors vectors : {X86Vectors::avx512, X86Vectors::avx2}) {
      if (processor_has(vectors) && system_allows_machine_code()) found.push_back(x86_backend(vectors));
    }
    found.push_back(portable_backend());
    return found;
  }();
  return backends;
}

bool machine_code_is_forbidden() { return processor_has(X86Vectors::avx2) && !system_allows_machine_code(); }

const Backend& backend_named(std::string_view name) {
  std::string names;
  for (const Backend& backend : available_backends()) {
    if (backend.name == name) return backend;
    names += (names.empty() ? "" : ", ") + backend.name;
  }
  if (machine_code_is_forbidden())
    throw InputError(fmt::format("cannot run {}: this system forbids making machine code", name));
  throw InputError(fmt::format("this processor cannot run {}; it has {}", name, names));
}

}  // namespace ludex::native
