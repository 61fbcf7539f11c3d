#include "authoring/new_game.h"

#include <algorithm>
#include <cctype>

#include "gdl/infix/text/text.h"

namespace ludex::authoring {

const std::vector<std::string>& template_kinds() {
  static const std::vector<std::string> kinds = {"board", "card", "dice"};
  return kinds;
}

std::string new_game(const Rulesets& rulesets, const std::string& kind, const std::string& name) {
  std::string title = name;
  std::ranges::replace(title, '_', ' ');
  if (!title.empty())
    title.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(title.front())));
  std::string rules(gdl::Source::read(rulesets.folder() / "templates" / (kind + ".gdl")).text());
  constexpr std::string_view placeholder = "\"New game\"";
  if (const std::size_t at = rules.find(placeholder); at != std::string::npos)
    rules.replace(at, placeholder.size(), gdl::string_literal(title));
  return rules;
}

}  // namespace ludex::authoring
