#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gdl/source.h"

namespace ludex::gdl {

struct CsvRecord {
  Span line;  // several, if a quoted field runs over them
  std::vector<std::string> fields;
};

// The first `most`, with the empty ones. Throws SourceError.
std::vector<CsvRecord> csv_records(const Source& source, char separator, std::size_t most = SIZE_MAX);

}  // namespace ludex::gdl
