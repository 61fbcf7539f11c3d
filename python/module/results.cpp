#include "python/module/bindings.h"
#include "python/module/calls.h"
#include "tournament/report/export.h"

namespace ludex::python {
namespace {

py::object object_of(const report::Cell& cell, report::Column::Kind kind) {
  if (const auto* text = std::get_if<std::string>(&cell))
    return py::bytes(*text).attr("decode")("utf-8", "replace");
  const auto* number = std::get_if<double>(&cell);
  if (number == nullptr) return py::none();
  if (kind == report::Column::Kind::count) return py::int_(std::llround(*number));
  return py::float_(*number);
}

// An estimate takes three columns, as in CSV.
void append_rows(const report::ReportTable& part, py::dict& columns) {
  using Figure = double statistics::Estimate::*;
  constexpr std::array<std::pair<const char*, Figure>, 3> figures = {
      {{"", &statistics::Estimate::value},
       {"_low", &statistics::Estimate::low},
       {"_high", &statistics::Estimate::high}}};
  for (std::size_t index = 0; index < part.columns.size(); ++index) {
    const report::Column& column = part.columns[index];
    for (const auto& [suffix, figure] :
         std::span(figures).first(column.kind == report::Column::Kind::estimate ? 3 : 1)) {
      py::list values = columns.attr("setdefault")(column.key + suffix, py::list());
      for (const std::vector<report::Cell>& row : part.rows) {
        const auto* estimate = std::get_if<statistics::Estimate>(&row[index]);
        values.append(estimate != nullptr ? py::float_(estimate->*figure)
                                          : object_of(row[index], column.kind));
      }
    }
  }
}

py::dict results_table(const std::string& database, const std::string& name,
                       const std::optional<std::string>& build) {
  constexpr std::size_t rows_at_a_time = 4096;
  py::dict columns;
  run_interruptibly([&](const Deadline& deadline) {
    const tournament::Store store(database, build);
    std::optional<report::ReportTable> held;
    const auto hand_over = [&] {
      run_in_python([&] { append_rows(*held, columns); });
      held->rows.clear();
    };
    report::export_table(report::make_report(store), store, name, [&](const report::ReportTable& part) {
      deadline.check();
      if (held) std::ranges::copy(part.rows, std::back_inserter(held->rows));
      if (!held) held = part;
      if (held->rows.size() >= rows_at_a_time) hand_over();
      return true;
    });
    hand_over();
  });
  return columns;
}

}  // namespace

void bind_results(py::module_& module) { module.def("results_table", &results_table); }

}  // namespace ludex::python
