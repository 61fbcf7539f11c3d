// Feeds arbitrary bytes to both parsers and the checks. From the repository's root:
//   cmake --preset fuzz && cmake --build --preset fuzz
//   build/fuzz/fuzz_rules -dict=tests/fuzz/rules.dict -max_total_time=600 CORPUS_FOLDER rulesets

#include <cstdint>
#include <cstdlib>

#include "gdl/load.h"

namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ludex::gdl;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  // Each text is read in the syntax that it looks like. The core notation differs only in names that start
  // with $.
  for (const Notation notation : {Notation::automatic, Notation::core}) {
    if (notation == Notation::core && bytes.find('$') == std::string_view::npos) break;
    const Checked checked = check_rules({"fuzz.gdl", bytes}, notation);
    require((checked.program == nullptr) == checked.diagnostics.has_errors());
    for (const Diagnostic& diagnostic : checked.diagnostics.all()) {
      require(std::size_t{diagnostic.span.offset} + diagnostic.span.length <= checked.source->text().size());
      require(!diagnostic.message.empty());
      const std::string shown = render(diagnostic, *checked.source);
      require(shown.starts_with("fuzz.gdl:"));
      // An escape in the file must not reach the terminal.
      require(shown.find('\x1B') == std::string::npos);
    }
  }
  return 0;
}
