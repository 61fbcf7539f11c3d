#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace ludex {

// A hash that is the same everywhere. Stored results depend on it, so it must never change.
class Digest {
 public:
  Digest& add(std::uint64_t number);
  Digest& add(std::string_view text);
  // Throws InputError if the file cannot be read.
  Digest& add_file(const std::filesystem::path& path);

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

std::string in_hex(std::uint64_t hash);

}  // namespace ludex
