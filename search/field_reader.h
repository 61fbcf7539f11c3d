#pragma once

#include <fmt/format.h>

#include <charconv>
#include <filesystem>
#include <string>
#include <vector>

#include "gdl/source.h"

namespace ludex {

// Reads a file such as a book or a prior. Its first line is "ludex KIND VERSION", and every other line is a
// keyword and its fields, with tabs between them. Each failure throws InputError, with the line and the
// cause.
class FieldReader {
 public:
  struct Format {
    std::string_view kind;
    std::string_view described;  // such as "an opening book"
    std::string_view command;    // that makes one
    int latest_version;

    [[nodiscard]] std::string first_line() const {
      return fmt::format("ludex {} {}\n", kind, latest_version);
    }
  };

  static constexpr std::size_t most_bytes = std::size_t{1} << 30U;

  FieldReader(const std::filesystem::path& path, const Format& format);
  FieldReader(const FieldReader&) = delete;
  FieldReader& operator=(const FieldReader&) = delete;

  [[nodiscard]] int version() const { return version_; }

  // Whether the next line has this keyword.
  [[nodiscard]] bool comes(std::string_view keyword) const;
  // Moves to the next line that is not empty, and returns all of it.
  std::string_view next_line();
  // Of the current line.
  void expect_keyword(std::string_view keyword) const;
  void expect_fields(std::size_t count) const;
  // Fails if the current line is not the last.
  void expect_no_more() const;

  // Of the current line, after its keyword.
  [[nodiscard]] const std::vector<std::string_view>& fields() const { return fields_; }
  // For a whole number, `base` may be given.
  template <class Number, class... Base>
  [[nodiscard]] Number number(std::size_t field, Number lowest, Number highest, Base... base) const {
    const std::string_view text = fields_[field];
    Number value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
    if (error == std::errc() && end == text.end() && value >= lowest && value <= highest) return value;
    fail(fmt::format("'{}' should be a number from {} to {}", text, lowest, highest));
  }

  // Such as "openings.book:2".
  [[nodiscard]] std::string place() const;
  [[nodiscard]] bool at_end() const;
  [[noreturn]] void refuse(const std::string& cause) const;
  // Refuses the file as damaged.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  gdl::Source source_;
  std::string_view kind_;
  std::string_view rest_;
  std::size_t line_number_ = 0;
  int version_ = 0;
  std::string_view keyword_;
  std::vector<std::string_view> fields_;
};

}  // namespace ludex
