#include "app/table_json.h"

#include <cmath>

namespace ludex::app {
namespace {

using report::Cell;
using report::Column;

// JSON has no infinity, so a bound that the results do not set is written as null.
void put_cell(Json& object, const Column& column, const Cell& cell) {
  Json value;
  Json interval;
  if (const auto* text = std::get_if<std::string>(&cell)) {
    value = *text;
  } else if (const auto* number = std::get_if<double>(&cell)) {
    value = column.kind == Column::Kind::count ? Json(std::llround(*number)) : Json(*number);
  } else if (const auto* estimate = std::get_if<report::Estimate>(&cell)) {
    value = estimate->value;
    interval = Json::array({estimate->low, estimate->high});
  }
  object[column.key] = std::move(value);
  if (column.kind == Column::Kind::estimate) object[column.key + "_interval"] = std::move(interval);
}

}  // namespace

Json rows_as_json(report::ReportTable table, std::string_view named_by) {
  for (Column& column : table.columns) {
    if (column.key == named_by) column.key = "name";
  }
  Json rows = Json::array();
  for (const std::vector<Cell>& row : table.rows) {
    Json object;
    for (std::size_t column = 0; column < row.size(); ++column)
      put_cell(object, table.columns[column], row[column]);
    rows.push_back(std::move(object));
  }
  return rows;
}

Json properties_as_json(const tournament::Properties& properties) {
  Json object = Json::object();
  for (const auto& [key, value] : properties) object[key] = value;
  return object;
}

}  // namespace ludex::app
