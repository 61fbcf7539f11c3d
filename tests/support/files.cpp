#include "tests/support/files.h"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "gdl/source.h"

namespace ludex::test {

namespace fs = std::filesystem;

namespace {

// ctest names a compile cache. Tests that are run without it leave the user's alone.
[[maybe_unused]] const bool is_cache_off =
    std::getenv("LUDEX_CACHE_DIR") == nullptr && setenv("LUDEX_NO_CACHE", "1", 1) == 0;

}  // namespace

fs::path rulesets_folder() { return fs::path(LUDEX_SOURCE_DIR) / "rulesets"; }

std::string ruleset(const std::string& name) {
  return std::string(gdl::Source::read(rulesets_folder() / (name + ".kif")).text());
}

fs::path shared_folder() { return fs::path(LUDEX_SOURCE_DIR).parent_path() / "shared"; }

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "ludex-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TemporaryFolder::read(const std::string& name) const {
  return std::string(gdl::Source::read(path_ / name).text());
}

std::string TemporaryFolder::write(const std::string& name, std::string_view bytes) {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path(name);
}

}  // namespace ludex::test
