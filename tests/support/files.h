#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ludex::test {

std::filesystem::path rulesets_folder();
// The text of a file in rulesets/.
std::string ruleset(const std::string& name);

// Reference games beside the repository. It may be absent.
std::filesystem::path shared_folder();

// A fresh folder that is removed with the object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] std::string path(const std::string& name) const { return path_ / name; }
  [[nodiscard]] std::string read(const std::string& name) const;
  // Returns the file's path.
  std::string write(const std::string& name, std::string_view bytes);

 private:
  std::filesystem::path path_;
};

}  // namespace ludex::test
