#include "arena/ggp/player/link.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace ludex::ggp {
namespace {

// Not JSON, since a move must keep its bytes even if they are not UTF-8.
class FieldWriter {
 public:
  void operator()(std::string text) {
    std::ranges::replace_if(
        text, [](char byte) { return byte == '\t' || byte == '\n'; }, ' ');
    (line += text) += '\t';
  }
  void operator()(Clock::time_point time) { (*this)(time.time_since_epoch().count()); }
  template <class Value>
  void operator()(const std::optional<Value>& value) {
    value ? (*this)(*value) : (*this)(std::string());
  }
  template <class Number>
  void operator()(Number number) {
    if constexpr (std::is_enum_v<Number>) {
      (*this)(static_cast<unsigned>(number));
    } else {
      (*this)(fmt::format("{}", +number));
    }
  }

  std::string line;
};

class FieldReader {
 public:
  explicit FieldReader(const std::string& line) : fields_(line) {}

  void operator()(std::string& text) { std::getline(fields_, text, '\t'); }
  void operator()(Clock::time_point& time) { time = Clock::time_point(Clock::duration(next<Clock::rep>())); }
  template <class Value>
  void operator()(std::optional<Value>& value) {
    const bool given = fields_.peek() != '\t';
    const auto read = next<Value>();
    if (given) value = read;
  }
  template <class Number>
  void operator()(Number& number) {
    number = static_cast<Number>(next<std::uint64_t>());
  }

 private:
  template <class Number>
  Number next() {
    std::string text;
    (*this)(text);
    Number number{};
    std::istringstream(text) >> number;
    return number;
  }

  std::istringstream fields_;
};

template <class AnOrder, class Visit>
void visit_order(AnOrder& order, Visit& visit) {
  visit(order.kind);
  visit(order.arrival);
  visit(order.deadline);
  visit(order.last_answer);
  visit(order.news.list);
  visit(order.news.turn);
  visit(order.news.own_move);
}

template <class AReport, class Visit>
void visit_report(AReport& report, Visit& visit) {
  visit(report.kind);
  visit(report.text);
  visit(report.order);
  visit(report.step);
  visit(report.engine);
  visit(report.playouts);
  visit(report.nodes);
  visit(report.value);
  visit(report.solved);
}

}  // namespace

std::string encode(const Order& order) {
  FieldWriter writer;
  visit_order(order, writer);
  return writer.line + "\n";
}

std::string encode(const Report& report) {
  FieldWriter writer;
  visit_report(report, writer);
  return writer.line + "\n";
}

Order decode_order(const std::string& line) {
  Order order;
  FieldReader reader(line);
  visit_order(order, reader);
  return order;
}

Report decode_report(const std::string& line) {
  Report report;
  FieldReader reader(line);
  visit_report(report, reader);
  return report;
}

std::optional<std::string> LineBuffer::next_line() {
  const std::size_t end = unread_.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return line;
}

}  // namespace ludex::ggp
