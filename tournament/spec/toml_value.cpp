#include "tournament/spec/toml_value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "gdl/diagnostics.h"

// Some malformed files break assumptions that toml++ would otherwise assert, or hand to the optimiser.
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#undef NDEBUG
#include <toml++/toml.h>

namespace ludex::tournament {
namespace {

class Converter {
 public:
  explicit Converter(const gdl::Source& source) : text_(source.text()) {
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (text_[at] == '\n') line_starts_.push_back(at + 1);
    }
  }

  // Only as far as the end of its first line.
  [[nodiscard]] gdl::Span span_of(const toml::source_region& region) const {
    const std::uint32_t start = offset_of(region.begin);
    const std::uint32_t end = offset_of(
        {region.begin.line, region.end.line == region.begin.line ? region.end.column : region.begin.column});
    return {start, std::max(start, end) - start};
  }

  [[nodiscard]] TomlValue convert(const toml::node& node) const {
    using Kind = TomlValue::Kind;
    TomlValue value{Kind::other, {}, {}, span_of(node.source()), {}, {}};
    if (const toml::table* table = node.as_table()) {
      value.kind = Kind::table;
      for (const auto& [key, item] : *table) {
        TomlValue& entry = value.items.emplace_back(convert(item));
        entry.key = key.str();
        entry.key_span = span_of(key.source());
      }
      std::ranges::sort(value.items, {}, [](const TomlValue& entry) { return entry.key_span.offset; });
    } else if (const toml::array* list = node.as_array()) {
      value.kind = Kind::list;
      for (const toml::node& item : *list) value.items.push_back(convert(item));
    } else if (const auto* text = node.as_string()) {
      value.kind = Kind::text;
      value.text = text->get();
    } else if (node.is_number()) {
      value.kind = Kind::number;
      value.text = node.is_integer() ? fmt::to_string(node.as_integer()->get())
                                     : fmt::to_string(node.as_floating_point()->get());
    } else if (const auto* flag = node.as_boolean()) {
      value.text = fmt::to_string(flag->get());
    } else {
      value.text = text_.substr(value.span.offset, value.span.length);
    }
    return value;
  }

 private:
  [[nodiscard]] std::uint32_t offset_of(const toml::source_position& position) const {
    std::size_t at = line_starts_[std::clamp<std::size_t>(position.line, 1, line_starts_.size()) - 1];
    for (std::size_t column = 1; column < position.column && at < text_.size() && text_[at] != '\n';
         ++column) {
      do ++at;
      while (at < text_.size() && !gdl::starts_character(text_[at]));
    }
    return static_cast<std::uint32_t>(at);
  }

  std::string_view text_;
  std::vector<std::size_t> line_starts_{0};
};

}  // namespace

TomlValue parse_toml(const gdl::Source& source) {
  const Converter converter(source);
  try {
    return converter.convert(toml::parse(source.text()));
  } catch (const toml::parse_error& error) {
    const gdl::Span span = converter.span_of(error.source());
    const std::string_view description = error.description();
    const std::string_view cause =
        description.substr(description.find(": ") == std::string_view::npos ? 0 : description.find(": ") + 2);
    const bool in_value = source.text(source.line_around(span)).find('=') != std::string_view::npos &&
                          cause.find("redefine") == std::string_view::npos &&
                          !cause.starts_with("expected space") && !cause.starts_with("expected keys");
    throw gdl::SourceError(
        span,
        fmt::format("this is not TOML: {}{}", cause,
                    in_value ? "; names and times go in straight quotes, as in \"100ms\"" : ""),
        source);
  }
}

}  // namespace ludex::tournament
