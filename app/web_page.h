#pragma once

#include <map>
#include <string>
#include <string_view>

namespace ludex::app {

// The files that were bundled from app/web, by name. Empty if the program was built without them.
std::map<std::string, std::string_view> web_page();
// One of the pages of the relay to Gamemaster, or nothing likewise.
std::string_view relay_page(const std::string& name);

}  // namespace ludex::app
