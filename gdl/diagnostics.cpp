#include "gdl/diagnostics.h"

#include <algorithm>
#include <tuple>

#include "base/limits.h"

namespace ludex::gdl {
namespace {

// Control characters in a file must not reach the terminal.
std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](char byte) { return static_cast<unsigned char>(byte) < ' ' || byte == '\x7F'; }, ' ');
  return shown;
}

std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::string render_errors(const Diagnostics& diagnostics, const Source& source) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (diagnostic.severity != Severity::error) continue;
    text += (text.empty() ? "" : "\n") + render(diagnostic, source);
  }
  return text;
}

}  // namespace

std::string_view name_of(Severity severity) {
  switch (severity) {
    case Severity::error: return "error";
    case Severity::warning: return "warning";
    default: return "note";
  }
}

bool operator<(const Diagnostic& a, const Diagnostic& b) {
  return std::tie(a.span.offset, a.severity, a.message) < std::tie(b.span.offset, b.severity, b.message);
}

void Diagnostics::add(Severity severity, Span span, std::string message) {
  const bool is_error = severity == Severity::error;
  // Counted apart, so that a flood of warnings cannot hide an error.
  const std::size_t so_far = is_error ? errors_ : all_.size() - errors_;
  if (so_far > limits::errors) return;
  if (so_far == limits::errors)
    message = fmt::format("too many {}s; the rest are not shown", name_of(severity));
  if (all_.insert({span, severity, std::move(message)}).second && is_error) ++errors_;
}

std::size_t Diagnostics::count(Severity severity) const {
  return static_cast<std::size_t>(std::ranges::count(all_, severity, &Diagnostic::severity));
}

std::string render(const Diagnostic& diagnostic, const Source& source) {
  // Some files are one long line: show a window of it.
  constexpr std::size_t context = 100;
  const Span line = source.line_around(diagnostic.span);
  const std::string_view text = source.text(line);
  const std::size_t at = diagnostic.span.offset - line.offset;
  std::size_t from = at > context ? at - context / 2 : 0;
  std::size_t to = std::min(text.size(), at + context);
  while (from < at && !starts_character(text[from])) ++from;
  while (to > at && to < text.size() && !starts_character(text[to])) --to;

  const std::string before = (from > 0 ? "..." : "") + printable(text.substr(from, at - from));
  const std::string after = printable(text.substr(at, to - at)) + (to < text.size() ? "..." : "");
  const std::size_t marked =
      width_of(text.substr(at, std::min<std::size_t>(diagnostic.span.length, to - at)));
  const Location place = source.locate(diagnostic.span);
  return fmt::format("{}:{}:{}: {}: {}\n{:>5} | {}{}\n      | {}^{}", source.file_name(diagnostic.span),
                     place.line, place.column, name_of(diagnostic.severity), diagnostic.message, place.line,
                     before, after, std::string(width_of(before), ' '),
                     std::string(std::max<std::size_t>(marked, 1) - 1, '~'));
}

SourceError::SourceError(const Diagnostics& diagnostics, const Source& source)
    : InputError(render_errors(diagnostics, source)) {}

SourceError::SourceError(Span span, std::string message, const Source& source)
    : InputError(render({span, Severity::error, std::move(message)}, source)) {}

}  // namespace ludex::gdl
