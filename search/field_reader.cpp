#include "search/field_reader.h"

#include "base/errors.h"

namespace ludex {
namespace {

constexpr std::string_view blanks = " \t\n";

}  // namespace

FieldReader::FieldReader(const std::filesystem::path& path, const Format& format)
    : source_(gdl::Source::read(path, most_bytes)), kind_(format.kind), rest_(source_.text()) {
  const std::string signature = fmt::format("ludex {} ", kind_);
  const std::string_view line = at_end() ? "" : next_line();
  if (line.starts_with(signature)) std::from_chars(line.begin() + signature.size(), line.end(), version_);
  if (version_ <= 0) {
    refuse(fmt::format("this is not {}, which starts with 'ludex {}'; `ludex {}` makes one", format.described,
                       kind_, format.command));
  }
  if (version_ > format.latest_version) {
    refuse(fmt::format("this {} has format {}, but this Ludex reads only up to {}", kind_, version_,
                       format.latest_version));
  }
}

bool FieldReader::at_end() const { return rest_.find_first_not_of(blanks) == rest_.npos; }

bool FieldReader::comes(std::string_view keyword) const {
  return !at_end() && rest_.substr(rest_.find_first_not_of(blanks)).starts_with(keyword);
}

std::string_view FieldReader::next_line() {
  std::string_view line;
  while (line.empty()) {
    ++line_number_;
    if (rest_.empty()) fail("it stops here, before its end");
    line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    line = line.substr(0, line.find_last_not_of(blanks) + 1);
  }
  line.remove_prefix(line.find_first_not_of(blanks));
  keyword_ = line.substr(0, line.find('\t'));
  fields_.clear();
  for (std::size_t tab = keyword_.size(); tab < line.size(); tab += fields_.back().size() + 1)
    fields_.push_back(line.substr(tab + 1, line.find('\t', tab + 1) - tab - 1));
  return line;
}

void FieldReader::expect_keyword(std::string_view keyword) const {
  if (keyword_ != keyword) fail(fmt::format("this line should start with '{}' and a tab", keyword));
}

void FieldReader::expect_fields(std::size_t count) const {
  if (fields_.size() != count)
    fail(fmt::format("'{}' has {} fields here, not {}", keyword_, fields_.size(), count));
}

void FieldReader::expect_no_more() const {
  if (!at_end()) fail(fmt::format("there is more after the {}'s end", kind_));
}

std::string FieldReader::place() const {
  return fmt::format("{}:{}", source_.name(), std::max<std::size_t>(line_number_, 1));
}

void FieldReader::refuse(const std::string& cause) const { throw InputError(place() + ": " + cause); }

void FieldReader::fail(const std::string& cause) const {
  refuse(fmt::format("the {} is damaged: {}", kind_, cause));
}

}  // namespace ludex
