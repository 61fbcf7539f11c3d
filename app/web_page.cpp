#include "app/web_page.h"

namespace ludex::app {
namespace {

constexpr const char* relay_folder = "relay/";

std::map<std::string, std::string_view> bundled_files() {
  return {
#include "web_page.inc"
  };
}

}  // namespace

std::map<std::string, std::string_view> web_page() {
  std::map<std::string, std::string_view> files = bundled_files();
  std::erase_if(files, [](const auto& file) { return file.first.starts_with(relay_folder); });
  return files;
}

std::string_view relay_page(const std::string& name) { return bundled_files()[relay_folder + name]; }

}  // namespace ludex::app
