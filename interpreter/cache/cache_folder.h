#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ludex {

// Bytes by key, in files that only this user can read. Any number of threads and processes may share the
// folder. Nothing that goes wrong with it is an error: the bytes are just not there.
class CacheFolder {
 public:
  static constexpr std::uint64_t usual_bytes = std::uint64_t{512} << 20U;

  // It is made at the first write.
  explicit CacheFolder(std::filesystem::path path, std::uint64_t most_bytes = usual_bytes)
      : path_(std::move(path)), most_bytes_(most_bytes) {}

  // The one that the environment names, if any.
  static std::optional<CacheFolder> of_the_user();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::optional<std::string> read(std::string_view key) const;
  // Then removes the entries that were used longest ago, until the rest fit.
  void write(std::string_view key, std::string_view bytes) const;

 private:
  [[nodiscard]] std::filesystem::path file_for(std::string_view key) const;
  void evict() const;

  std::filesystem::path path_;
  std::uint64_t most_bytes_;
};

}  // namespace ludex
