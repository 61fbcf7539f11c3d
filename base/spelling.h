#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ludex {

// ASCII letters only, so that it does not depend on the locale.
std::string lower_case(std::string_view text);

// Without the spaces and tabs at its ends.
std::string_view without_margins(std::string_view text);

// An option's name or a choice in its standard form: in lower case, with _ for - and for a space.
std::string plain_name(std::string_view written);

// The known name that is a slip or two away, if there is one.
std::optional<std::string> closest_name(std::string_view name, const std::vector<std::string>& known);

// "; did you mean ...?" for the end of a message, or else `otherwise`.
std::string did_you_mean(std::string_view name, const std::vector<std::string>& known,
                         std::string otherwise = "");

}  // namespace ludex
