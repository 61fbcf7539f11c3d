#include "match/record_header.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <sstream>

#include "base/build.h"
#include "base/digest.h"
#include "base/spelling.h"
#include "gdl/kif/parser.h"
#include "gdl/program.h"

namespace ludex {
namespace {

constexpr std::uint64_t moves_format = 2;

// A line such as "; ludex set size=5".
class HeaderLine {
 public:
  HeaderLine(const gdl::Source& source, gdl::Span span) : source_(source), span_(span) {
    if (source.text(span).find(';') == std::string_view::npos) return;
    // Text that is copied from a web page may have no-break spaces.
    const std::string line = boost::replace_all_copy(std::string(source.text(span)), "\xC2\xA0", " ");
    const std::size_t start = line.find_first_not_of("; \t");
    if (start == std::string::npos || line.find(';') > start) return;
    words_.str(line.substr(start));
    if (lower_case(word()) == "ludex") keyword_ = lower_case(word());
  }

  [[nodiscard]] bool is_about_the_game() const {
    return keyword_ == "moves" || keyword_ == "rules" || keyword_ == "build" || keyword_ == "set" ||
           keyword_ == "state";
  }

  void add_to(RecordHeader& header) {
    if (keyword_ == "moves") check_version();
    if (keyword_ == "rules") header.rules_fingerprint = number(16);
    if (keyword_ == "build") header.build = word();
    if (keyword_ == "set") read_parameters(header.parameters);
    if (keyword_ == "state") header.state = facts();
    if (keyword_ == "setup") header.setup = facts();
  }

 private:
  std::string word() {
    std::string next;
    words_ >> next;
    return next;
  }

  std::optional<std::uint64_t> number(int base) {
    const std::string text = word();
    const char* end = text.data() + text.size();
    std::uint64_t value = 0;
    const auto parsed = std::from_chars(text.data(), end, value, base);
    return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(value) : std::nullopt;
  }

  void check_version() {
    const std::uint64_t version = number(10).value_or(moves_format);
    if (version <= moves_format) return;
    throw gdl::SourceError(
        span_,
        fmt::format("this file has format {}, but this Ludex reads only up to {}", version, moves_format),
        source_);
  }

  void read_parameters(std::map<std::string, std::string>& parameters) {
    for (std::string setting = word(); !setting.empty(); setting = word()) {
      const std::size_t equals = setting.find('=');
      if (equals == 0 || equals >= setting.size() - 1)
        throw gdl::SourceError(span_, fmt::format("a parameter is written NAME=VALUE, not '{}'", setting),
                               source_);
      parameters[lower_case(setting.substr(0, equals))] = lower_case(setting.substr(equals + 1));
    }
  }

  // The rest of the line, at its own line and column, so that errors in it point into the record.
  gdl::Source facts() {
    std::string rest;
    std::getline(words_, rest);
    return {source_.name(), std::string(source_.line_number(span_) - 1, '\n') +
                                std::string(span_.length - rest.size(), ' ') + rest};
  }

  const gdl::Source& source_;
  gdl::Span span_;
  std::istringstream words_;
  std::string keyword_;
};

State state_of(const gdl::Source& source, TermStore& terms) {
  std::vector<Term> facts;
  for (const gdl::Expression& fact : gdl::parse_kif_data(source))
    facts.push_back(gdl::ground_term(fact, source, terms));
  return State(std::move(facts));
}

template <class Visit>
void for_each_line(const gdl::Source& source, const Visit& visit) {
  for (std::uint32_t offset = 0; offset < source.text().size();) {
    const gdl::Span line = source.line_around({offset, 0});
    visit(line);
    offset += line.length + 1;
  }
}

}  // namespace

RecordHeader::RecordHeader(const gdl::Source& moves) : file(moves.name()) {
  for_each_line(moves, [&](gdl::Span line) { HeaderLine(moves, line).add_to(*this); });
}

void RecordHeader::check_fits(const GameTraits& game) const {
  for (const auto& [name, value] : game.program->parameters) {
    const auto recorded = parameters.find(lower_case(name));
    if (recorded == parameters.end() || recorded->second == value) continue;
    throw InputError(fmt::format("{0} was played with {1}={2}, but this game has {1}={3}", file, name,
                                 recorded->second, value));
  }
  if (state && state_of(*state, *game.terms) != game.initial_state)
    throw InputError(fmt::format("{} was played from another initial state, which it records", file));
  if (!state && rules_fingerprint && game.program->replaced_start)
    throw InputError(
        fmt::format("{} was played from the rules' own initial state, not from a state file", file));
}

std::optional<std::string> RecordHeader::notice_of_other_rules(const GameTraits& game) const {
  if (!rules_fingerprint || *rules_fingerprint == game.rules_fingerprint) return std::nullopt;
  return fmt::format(
      "{} was played under other rules (fingerprint {}, now {}), so its moves may have another outcome here",
      file, in_hex(*rules_fingerprint), in_hex(game.rules_fingerprint));
}

std::string format_record_header(const GameTraits& game) {
  std::string text = fmt::format("; ludex moves {}\n; ludex rules {}\n; ludex build {}\n", moves_format,
                                 in_hex(game.rules_fingerprint), program_build());
  if (const std::string settings = gdl::settings_of(*game.program); !settings.empty())
    text += fmt::format("; ludex set {}\n", settings);
  if (game.program->replaced_start) text += fmt::format("; ludex state {}\n", *game.program->replaced_start);
  return text;
}

std::string without_record_header(const gdl::Source& moves) {
  std::string text;
  for_each_line(moves, [&](gdl::Span line) {
    if (!HeaderLine(moves, line).is_about_the_game()) text += moves.text({line.offset, line.length + 1});
  });
  return text;
}

}  // namespace ludex
