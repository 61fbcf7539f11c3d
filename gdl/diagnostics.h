#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "base/errors.h"
#include "gdl/source.h"

namespace ludex::gdl {

enum class Severity : std::uint8_t { error, warning, note };

std::string_view name_of(Severity severity);

struct Diagnostic {
  Span span;
  Severity severity = Severity::error;
  std::string message;

  friend bool operator<(const Diagnostic& a, const Diagnostic& b);
};

// Collects findings in the order of the file, each once.
class Diagnostics {
 public:
  void add(Severity severity, Span span, std::string message);

  template <class... Args>
  void error(Span span, fmt::format_string<Args...> format, Args&&... args) {
    add(Severity::error, span, fmt::format(format, std::forward<Args>(args)...));
  }
  template <class... Args>
  void warning(Span span, fmt::format_string<Args...> format, Args&&... args) {
    add(Severity::warning, span, fmt::format(format, std::forward<Args>(args)...));
  }

  [[nodiscard]] const std::set<Diagnostic>& all() const { return all_; }
  [[nodiscard]] std::size_t count(Severity severity) const;
  [[nodiscard]] bool has_errors() const { return errors_ > 0; }

 private:
  std::set<Diagnostic> all_;
  std::size_t errors_ = 0;
};

// "file:line:column: severity: message", then the source line and a caret.
std::string render(const Diagnostic& diagnostic, const Source& source);

// An InputError whose message is rendered diagnostics, so it needs no prefix.
class SourceError : public InputError {
 public:
  SourceError(const Diagnostics& diagnostics, const Source& source);
  SourceError(Span span, std::string message, const Source& source);
};

}  // namespace ludex::gdl
