#include "ui/web/project/places.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "gdl/infix/includes.h"

namespace ludex::web {
namespace {

std::string part_holding(gdl::Span span, const gdl::Source& source) {
  return part_name(source.file_name(span), source.name(), source.in_library(span));
}

// A table that cannot be read is reported at its `include`, as "FILE, row N: CAUSE".
void move_to_its_row(Json& problem, const gdl::Source& source) {
  constexpr std::string_view row = ", row ";
  const std::string message = problem["message"];
  const std::size_t at = message.find(row);
  if (at == std::string::npos || !gdl::infix::is_table(message.substr(0, at))) return;
  std::size_t line = 0;
  const char* end = message.data() + message.size();
  const std::string_view rest(std::from_chars(message.data() + at + row.size(), end, line).ptr, end);
  if (line == 0 || !rest.starts_with(": ")) return;
  problem.update({{"file", part_name(message.substr(0, at), source.name(), false)},
                  {"line", line},
                  {"column", 1},
                  {"length", 0},
                  {"message", rest.substr(2)}});
}

Json json_of_reasons(const std::vector<explain::Explanation>& nodes, const gdl::Program& program) {
  Json list = Json::array();
  for (const explain::Explanation& node : nodes) {
    const bool is_condition = node.kind == explain::Explanation::Kind::condition;
    list.push_back({{"holds", is_condition ? Json(node.holds) : Json()},
                    {"text", why::words_for(node, program)},
                    {"file", part_holding(node.span, *program.source)},
                    {"line", node.span.length > 0 ? Json(program.source->line_number(node.span)) : Json()},
                    {"because", json_of_reasons(node.because, program)}});
  }
  return list;
}

}  // namespace

std::string part_name(const std::filesystem::path& file, const std::filesystem::path& main, bool is_library) {
  if (is_library) return file.stem();
  if (file.lexically_normal() == main.lexically_normal()) return "";
  return file.lexically_normal().lexically_proximate(main.lexically_normal().parent_path());
}

Json json_of(const gdl::Diagnostics& diagnostics, const gdl::Source& source) {
  Json list = Json::array();
  for (const gdl::Diagnostic& found : diagnostics.all()) {
    // A table has become facts, of which only the lines are the file's.
    const bool is_exact = !gdl::infix::is_table(source.file_name(found.span));
    const gdl::Location place = source.locate(found.span);
    const auto length = std::ranges::count_if(source.text(found.span), gdl::starts_character);
    Json& problem = list.emplace_back(Json{{"severity", name_of(found.severity)},
                                           {"file", part_holding(found.span, source)},
                                           {"line", place.line},
                                           {"column", is_exact ? place.column : 1},
                                           {"length", is_exact ? length : 0},
                                           {"message", found.message}});
    move_to_its_row(problem, source);
  }
  return list;
}

Json json_of(const std::vector<why::Answer>& answers, const gdl::Program& program) {
  Json list = Json::array();
  for (const why::Answer& answer : answers) {
    list.push_back({{"holds", answer.holds},
                    {"text", answer.summary},
                    {"file", ""},
                    {"line", nullptr},
                    {"because", json_of_reasons(answer.because, program)}});
  }
  return list;
}

}  // namespace ludex::web
