#include "tournament/store/writer_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <thread>

#include "base/errors.h"

namespace ludex::tournament {

WriterLock::WriterLock(const std::filesystem::path& path)
    : descriptor_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644)) {
  // SQLite would try again for reading, and then report that the file is missing.
  if (descriptor_ < 0)
    throw InputError(
        fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(errno)));
  // SQLite's own locks are on bytes far from the first.
  struct flock first_byte {};
  first_byte.l_type = F_WRLCK;
  first_byte.l_len = 1;
  // A run that was just killed may take a moment to let go. Where there are no locks, we do without.
  constexpr int tries = 50;
  for (int tried = 0; ::fcntl(descriptor_, F_OFD_SETLK, &first_byte) != 0 && errno == EAGAIN; ++tried) {
    if (tried == tries) {
      ::close(descriptor_);
      throw InputError(fmt::format("another tournament is playing into {}", path.string()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

WriterLock::~WriterLock() { ::close(descriptor_); }

}  // namespace ludex::tournament
