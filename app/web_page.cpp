#include "app/web_page.h"

namespace ludex::app {

std::map<std::string, std::string_view> web_page() {
  return {
#include "web_page.inc"
  };
}

}  // namespace ludex::app
