#include "base/digest.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/errors.h"

namespace ludex {

// The mixing step of SplitMix64.
Digest& Digest::add(std::uint64_t number) {
  value_ = (value_ ^ number) + 0x9E3779B97F4A7C15;
  value_ = (value_ ^ value_ >> 30U) * 0xBF58476D1CE4E5B9;
  value_ = (value_ ^ value_ >> 27U) * 0x94D049BB133111EB;
  value_ ^= value_ >> 31U;
  return *this;
}

Digest& Digest::add(std::string_view text) {
  add(text.size());
  for (std::size_t start = 0; start < text.size(); start += sizeof value_) {
    std::uint64_t word = 0;
    for (const char byte : text.substr(start, sizeof word))
      word = word << 8U | static_cast<unsigned char>(byte);
    add(word);
  }
  return *this;
}

Digest& Digest::add_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(1U << 16U, '\0');
  while (file) {
    file.read(block.data(), static_cast<std::streamsize>(block.size()));
    add(std::string_view(block).substr(0, static_cast<std::size_t>(file.gcount())));
  }
  if (file.eof()) return *this;
  throw InputError(fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
}

std::string in_hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace ludex
