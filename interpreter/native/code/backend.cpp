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
      if (can_run(vectors)) found.push_back(x86_backend(vectors));
    }
    found.push_back(portable_backend());
    return found;
  }();
  return backends;
}

const Backend& backend_named(std::string_view name) {
  std::string names;
  for (const Backend& backend : available_backends()) {
    if (backend.name == name) return backend;
    names += (names.empty() ? "" : ", ") + backend.name;
  }
  throw InputError(fmt::format("this processor cannot run {}; it has {}", name, names));
}

}  // namespace ludex::native
