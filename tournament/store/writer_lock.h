#pragma once

#include <filesystem>

namespace ludex::tournament {

// Keeps other tournaments from playing into a database. Closing any descriptor of a file drops SQLite's locks
// on it, so this must outlive the connection.
class WriterLock {
 public:
  // Makes the file if need be. Throws InputError if it cannot be written, or another process has the lock.
  explicit WriterLock(const std::filesystem::path& path);
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock();

 private:
  int descriptor_;
};

}  // namespace ludex::tournament
