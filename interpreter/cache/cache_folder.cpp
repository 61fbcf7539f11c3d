#include "interpreter/cache/cache_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

#include "base/digest.h"

// A file holds the bytes, then the whole key, so that two keys with one hash are told apart, and then a seal.
// It needs no fsync, since the seal shows what a crash has left unfinished.
namespace ludex {
namespace {

namespace fs = std::filesystem;

// Drafts have it too. Nothing else is ever removed, whatever folder the user names.
constexpr std::string_view entry_mark = ".ludex-cache";
constexpr std::string_view draft_suffix = "-XXXXXX";

bool is_an_entry_or_draft(const fs::path& file) {
  const std::string stem = file.stem();
  const std::string extension = file.extension();
  const bool is_hex = stem.size() == 16 && stem.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hex && extension.starts_with(entry_mark) &&
         (extension == entry_mark || extension.size() == entry_mark.size() + draft_suffix.size());
}

using OwnedFile = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

OwnedFile as_file(int descriptor, const char* mode) {
  OwnedFile file(descriptor < 0 ? nullptr : fdopen(descriptor, mode));
  if (!file && descriptor >= 0) close(descriptor);
  return file;
}

std::uint64_t checksum_of(std::string_view bytes) { return std::hash<std::string_view>{}(bytes); }

std::string seal_of(std::string_view key, std::string_view bytes) {
  return fmt::format("ludex cache 1 {:016x} {:016x}", key.size(), checksum_of(bytes));
}

std::string_view setting(const char* variable) {
  const char* const value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

bool is_own_folder(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

void make_private_folder(const fs::path& path) {
  if (mkdir(path.c_str(), S_IRWXU) == 0 || errno != ENOENT || !path.has_relative_path()) return;
  make_private_folder(path.parent_path());
  mkdir(path.c_str(), S_IRWXU);
}

// Writing past `ulimit -f` would kill the process.
std::uint64_t largest_file_allowed() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

}  // namespace

std::optional<CacheFolder> CacheFolder::of_the_user() {
  if (const std::string_view off = setting("LUDEX_NO_CACHE"); !off.empty() && off != "0") return std::nullopt;
  if (const fs::path named = setting("LUDEX_CACHE_DIR"); !named.empty()) return CacheFolder(named);
  // The XDG Base Directory Specification says to ignore a relative path.
  if (const fs::path base = setting("XDG_CACHE_HOME"); base.is_absolute()) return CacheFolder(base / "ludex");
  // Under sudo, the home may be another user's.
  const fs::path home = setting("HOME");
  if (!home.is_absolute() || !is_own_folder(home)) return std::nullopt;
  return CacheFolder(home / ".cache" / "ludex");
}

fs::path CacheFolder::file_for(std::string_view key) const {
  return path_ / (in_hex(checksum_of(key)) + std::string(entry_mark));
}

std::optional<std::string> CacheFolder::read(std::string_view key) const {
  const OwnedFile file =
      as_file(open(file_for(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK), "rb");
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0) return std::nullopt;
  // The bytes become code, so nobody else may have had a hand in them.
  if (!S_ISREG(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
    return std::nullopt;
  const auto size = static_cast<std::size_t>(status.st_size);
  const std::size_t after_the_bytes = key.size() + seal_of(key, "").size();
  if (size < after_the_bytes || size > most_bytes_) return std::nullopt;
  std::string whole(size, '\0');
  if (std::fread(whole.data(), 1, size, file.get()) != size) return std::nullopt;
  const std::string_view bytes = std::string_view(whole).substr(0, size - after_the_bytes);
  const std::string_view rest = std::string_view(whole).substr(bytes.size());
  if (!rest.starts_with(key) || !rest.ends_with(seal_of(key, bytes))) return std::nullopt;
  futimens(fileno(file.get()), nullptr);
  whole.resize(bytes.size());
  return whole;
}

void CacheFolder::write(std::string_view key, std::string_view bytes) const {
  const std::string seal = seal_of(key, bytes);
  if (bytes.size() + key.size() + seal.size() > std::min(most_bytes_ / 2, largest_file_allowed())) return;
  make_private_folder(path_);
  const fs::path target = file_for(key);
  std::string draft = target.string() + std::string(draft_suffix);
  const OwnedFile file = as_file(mkostemp(draft.data(), O_CLOEXEC), "wb");
  if (!file) return;
  // A buffer would be written twice if another thread forked meanwhile.
  std::setvbuf(file.get(), nullptr, _IONBF, 0);
  const auto put = [&](std::string_view part) {
    return std::fwrite(part.data(), 1, part.size(), file.get()) == part.size();
  };
  if (!put(bytes) || !put(key) || !put(seal) || std::rename(draft.c_str(), target.c_str()) != 0)
    unlink(draft.c_str());
  evict();
}

void CacheFolder::evict() const {
  // It keeps this search short.
  constexpr std::size_t most_entries = 2000;
  std::vector<std::tuple<std::time_t, long, std::uint64_t, fs::path>> entries;
  std::error_code failure;
  for (fs::directory_iterator next(path_, failure), end; !failure && next != end; next.increment(failure)) {
    struct stat status {};
    if (is_an_entry_or_draft(next->path()) && lstat(next->path().c_str(), &status) == 0 &&
        S_ISREG(status.st_mode) && status.st_uid == geteuid())
      entries.emplace_back(status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size, next->path());
  }
  std::ranges::sort(entries, std::greater());
  std::uint64_t total = 0;
  std::size_t count = 0;
  for (const auto& [seconds, nanoseconds, size, file] : entries) {
    total += size;
    if (total > most_bytes_ || ++count > most_entries) unlink(file.c_str());
  }
}

}  // namespace ludex
