#include "base/write_file.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

TEST(ReplaceFile, WritesThroughAPipeAndLeavesItThere) {
  const TemporaryFolder folder;
  const std::string pipe = folder.path("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR), 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  replace_file(pipe, "text");
  std::string received(4, ' ');
  EXPECT_EQ(read(reader, received.data(), received.size()), 4);
  close(reader);
  EXPECT_EQ(received, "text");
  EXPECT_TRUE(std::filesystem::is_fifo(pipe));
}

TEST(ReplaceFile, KeepsTheMode) {
  namespace fs = std::filesystem;
  TemporaryFolder folder;
  for (const fs::perms mode : {fs::perms{0600}, fs::perms{0666}, fs::perms{0750}}) {
    const std::string file = folder.write("file", "old");
    fs::permissions(file, mode);
    replace_file(file, "new");
    EXPECT_EQ(fs::status(file).permissions(), mode);
    EXPECT_EQ(folder.read("file"), "new");
  }
}

TEST(ReplaceFile, WritesWhereALinkPointsEvenIfNothingIsThere) {
  const TemporaryFolder folder;
  std::filesystem::create_symlink("file", folder.path("link"));
  for (const char* text : {"first", "second"}) {
    replace_file(folder.path("link"), text);
    EXPECT_EQ(folder.read("file"), text);
  }
  EXPECT_TRUE(std::filesystem::is_symlink(folder.path("link")));
}

TEST(ReplaceFile, AppendsToALogThatIsNamedByItsDescriptor) {
  TemporaryFolder folder;
  const int log = open(folder.write("log", "old ").c_str(), O_WRONLY | O_APPEND);
  const std::string name = "/dev/fd/" + std::to_string(log);
  std::filesystem::create_symlink(name, folder.path("stdout"));
  replace_file(name, "new ");
  replace_file(folder.path("stdout"), "newer");
  close(log);
  EXPECT_EQ(folder.read("log"), "old new newer");
}

TEST(ReplaceFile, LeavesTheOldFileWholeWhenThereIsNoRoom) {
  TemporaryFolder folder;
  const std::string file = folder.write("file", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{8, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = thrown<InputError>([&] { replace_file(file, "more than eight bytes"); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(error, "cannot write " + file + ": File too large");
  EXPECT_EQ(folder.read("file"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path("")), {}), 1);
}

TEST(ReplaceFile, SaysWhyItCannot) {
  const TemporaryFolder folder;
  EXPECT_THAT(thrown<InputError>([&] { replace_file(folder.path(""), ""); }),
              testing::EndsWith("Is a directory"));
  EXPECT_THAT(thrown<InputError>([&] { replace_file(folder.path("no/file"), ""); }),
              testing::EndsWith("No such file or directory"));
}

}  // namespace
}  // namespace ludex::test
