#pragma once

#include <map>
#include <string>
#include <string_view>

namespace ludex::app {

// The files that were bundled from app/web, by name. Empty if the program was built without them.
std::map<std::string, std::string_view> web_page();

}  // namespace ludex::app
