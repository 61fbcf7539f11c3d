#pragma once

#include <filesystem>
#include <istream>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

// The base of the Language Server Protocol: messages behind a Content-Length, and files named by URI.
namespace ludex::lsp {

// Nothing at the end of the input. Throws InputError for a bad header.
std::optional<std::string> read_message(std::istream& in);
void write_message(std::string_view body, std::ostream& out);

// A URI that is no file's, such as an unsaved buffer's, is kept as it is.
std::filesystem::path path_of_uri(std::string_view uri);
std::string uri_of_path(const std::filesystem::path& path);

}  // namespace ludex::lsp
