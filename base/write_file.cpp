#include "base/write_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <optional>
#include <system_error>

#include "base/errors.h"

namespace ludex {
namespace {

namespace fs = std::filesystem;

constexpr mode_t usual_mode = 0666;

// Takes the cause from errno, and removes what was half written.
[[noreturn]] void fail_to_write(const fs::path& path, const fs::path& remains = {}) {
  const std::string cause = std::generic_category().message(errno);
  std::error_code ignored;
  fs::remove(remains, ignored);
  throw InputError(fmt::format("cannot write {}: {}", path.string(), cause));
}

int create_file(const fs::path& path, mode_t mode) {
  return open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

bool write_and_close(int descriptor, std::string_view text, bool to_the_disk) {
  if (descriptor < 0) return false;
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && errno != EINTR) break;
    if (count > 0) text.remove_prefix(static_cast<std::size_t>(count));
  }
  const bool written = text.empty() && (!to_the_disk || fsync(descriptor) == 0);
  return close(descriptor) == 0 && written;
}

// The number of the open descriptor, if the path is one such as /dev/fd/1.
std::optional<int> descriptor_named(const fs::path& path) {
  std::error_code ignored;
  if (!fs::equivalent(path.parent_path(), "/proc/self/fd", ignored) || !fs::is_symlink(path, ignored))
    return std::nullopt;
  return std::stoi(path.filename());
}

// Stops at a descriptor, whose link leads to a file that somebody else opened, perhaps to append to it.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code ignored;
  for (int link = 0; link < most_links && fs::is_symlink(path, ignored) && !descriptor_named(path); ++link)
    path = path.parent_path() / fs::read_symlink(path, ignored);
  return path;
}

// What the old file's group could do is given to no other group.
void copy_access(const struct stat& old, int descriptor) {
  const bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                          fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
  fchmod(descriptor, old.st_mode & (same_group ? 0777U : 0707U));
}

}  // namespace

bool write_new_file(const fs::path& path, std::string_view text) {
  const int descriptor = create_file(path, usual_mode);
  if (descriptor < 0 && errno == EEXIST) return false;
  if (descriptor < 0) fail_to_write(path);
  if (!write_and_close(descriptor, text, false)) fail_to_write(path, path);
  return true;
}

void replace_file(const fs::path& path, std::string_view text) {
  const fs::path target = follow_links(path);
  if (const std::optional<int> descriptor = descriptor_named(target)) {
    std::cout.flush();
    if (!write_and_close(fcntl(*descriptor, F_DUPFD_CLOEXEC, 0), text, false)) fail_to_write(path);
    return;
  }
  struct stat old {};
  const bool exists = stat(target.c_str(), &old) == 0;
  if (exists ? access(target.c_str(), W_OK) != 0 : errno != ENOENT) fail_to_write(path);
  if (exists && !S_ISREG(old.st_mode)) {
    if (!write_and_close(open(target.c_str(), O_WRONLY | O_CLOEXEC), text, false)) fail_to_write(path);
    return;
  }

  fs::path draft;
  int descriptor = -1;
  for (int attempt = 0; descriptor < 0; ++attempt) {
    draft = target.parent_path() / fmt::format(".ludex-{}-{}.tmp", getpid(), attempt);
    descriptor = create_file(draft, exists ? S_IRUSR | S_IWUSR : usual_mode);
    if (descriptor < 0 && errno != EEXIST) fail_to_write(path);
  }
  if (exists) copy_access(old, descriptor);
  if (!write_and_close(descriptor, text, true) || std::rename(draft.c_str(), target.c_str()) != 0)
    fail_to_write(path, draft);
}

}  // namespace ludex
