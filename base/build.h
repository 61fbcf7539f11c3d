#pragma once

#include <string_view>

namespace ludex {

std::string_view program_version();

// What stored results are labelled with: the commit, as in "b39eb66a01cd". If the source differs from it, or
// there is no repository, a hash of the source is added: "b39eb66a01cd+5d41402a" or "unknown+5d41402a".
std::string_view program_build();

}  // namespace ludex
