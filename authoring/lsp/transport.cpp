#include "authoring/lsp/transport.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>

#include "base/errors.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "base/spelling.h"

namespace ludex::lsp {

std::optional<std::string> read_message(std::istream& in) {
  // In JSON a byte of a file takes up to six.
  constexpr std::size_t most_bytes = 8 * limits::file_bytes;
  constexpr std::string_view field = "content-length:";
  std::optional<std::size_t> length;
  for (std::string line; std::getline(in, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (line.empty() && length) {
      std::string body(*length, '\0');
      return in.read(body.data(), std::ssize(body)) ? std::optional(std::move(body)) : std::nullopt;
    }
    if (lower_case(line).starts_with(field)) {
      length = read_number<std::size_t>(without_margins(std::string_view(line).substr(field.size())));
      if (!length || *length > most_bytes)
        throw InputError(fmt::format("Content-Length must be a number up to {}", most_bytes));
    } else if (!line.empty() && (line.starts_with('{') || line.find(':') == std::string::npos)) {
      throw InputError("lsp is for editors to start, and each message must follow a Content-Length header");
    }
  }
  return std::nullopt;
}

void write_message(std::string_view body, std::ostream& out) {
  out << "Content-Length: " << body.size() << "\r\n\r\n" << body << std::flush;
}

std::filesystem::path path_of_uri(std::string_view uri) {
  constexpr int hexadecimal = 16;
  if (!uri.starts_with("file:/")) return uri;
  uri.remove_prefix(uri.find('/'));
  if (uri.starts_with("//")) uri.remove_prefix(std::min(uri.find('/', 2), uri.size()));
  std::string path;
  while (!uri.empty()) {
    unsigned char byte = 0;
    const bool escaped =
        uri.size() >= 3 && uri.front() == '%' &&
        std::from_chars(uri.data() + 1, uri.data() + 3, byte, hexadecimal).ptr == uri.data() + 3;
    path += escaped ? static_cast<char>(byte) : uri.front();
    uri.remove_prefix(escaped ? 3 : 1);
  }
  return path;
}

std::string uri_of_path(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const char byte : path.string()) {
    const auto code = static_cast<unsigned char>(byte);
    const bool plain =
        std::isalnum(code) != 0 || std::string_view("/-._~").find(byte) != std::string_view::npos;
    uri += plain ? std::string(1, byte) : fmt::format("%{:02X}", code);
  }
  return uri;
}

}  // namespace ludex::lsp
