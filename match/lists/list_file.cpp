#include "match/lists/list_file.h"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <memory>

#include "base/errors.h"
#include "base/limits.h"

namespace ludex::lists {

gdl::Source read_list_file(const std::filesystem::path& path) {
  const auto refuse = [&](std::string_view cause) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), cause));
  };
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) refuse(std::generic_category().message(errno));
  std::string bytes;
  std::array<char, 1U << 16U> block{};
  // Just past the limit, which the source then reports.
  for (int size = 0;
       bytes.size() <= limits::file_bytes && (size = gzread(file.get(), block.data(), block.size())) > 0;)
    bytes.append(block.data(), static_cast<std::size_t>(size));
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) refuse(std::generic_category().message(errno));
  if (status != Z_OK) refuse("its compressed data is damaged or cut short");
  return {path.string(), bytes};
}

}  // namespace ludex::lists
