#include "tournament/store/row_id.h"

#include <fmt/format.h>

#include <sstream>

#include "base/option_type.h"
#include "base/spelling.h"

namespace ludex::tournament {

RowId RowId::read(const std::string& text) {
  const std::string plain = lower_case(without_margins(text));
  std::istringstream parts(plain);
  RowId id;
  char letter = 0;
  parts >> letter >> id.pairing >> letter >> id.match;
  if (std::uint64_t step = 0; parts >> letter >> step) id.step = step;
  if (id.text() != plain)
    throw UsageError(must_be("a stored match", "an id from `ludex report --table`, such as p1m0", text));
  return id;
}

std::string RowId::text() const {
  return fmt::format("p{}m{}{}", pairing, match, step ? fmt::format("s{}", *step) : "");
}

}  // namespace ludex::tournament
