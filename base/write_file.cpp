#include "base/write_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/errors.h"

namespace ludex {
namespace {

namespace fs = std::filesystem;

// Takes the cause from errno, and removes what was half written.
[[noreturn]] void fail_to_write(const fs::path& path, const fs::path& remains) {
  const std::string cause = std::generic_category().message(errno);
  std::error_code ignored;
  fs::remove(remains, ignored);
  throw InputError(fmt::format("cannot write {}: {}", path.string(), cause));
}

bool write_and_close(std::FILE* file, std::string_view text, bool to_the_disk) {
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                       std::fflush(file) == 0 && (!to_the_disk || fsync(fileno(file)) == 0);
  return std::fclose(file) == 0 && written;
}

}  // namespace

bool write_new_file(const fs::path& path, std::string_view text) {
  // The x makes it fail even if another run has only just made the file.
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr && errno == EEXIST) return false;
  if (file == nullptr) fail_to_write(path, {});
  if (!write_and_close(file, text, false)) fail_to_write(path, path);
  return true;
}

void replace_file(const fs::path& path, std::string_view text) {
  std::error_code ignored;
  // A pipe or a device must stay what it is.
  if (fs::is_other(fs::status(path, ignored))) {
    std::FILE* stream = std::fopen(path.c_str(), "wb");
    if (stream == nullptr || !write_and_close(stream, text, false)) fail_to_write(path, {});
    return;
  }
  const fs::path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path, ignored) : path;
  const std::string draft = fmt::format("{}.{}.tmp", target.string(), getpid());
  std::FILE* file = std::fopen(draft.c_str(), "wb");
  if (file == nullptr || !write_and_close(file, text, true) ||
      std::rename(draft.c_str(), target.c_str()) != 0)
    fail_to_write(path, draft);
}

}  // namespace ludex
