#include "interpreter/export/arithmetic.h"

namespace ludex::exporting {
namespace {

using Kind = Literal::Kind;

struct Description {
  const char* name;
  const char* meaning;
};

Description describe(Kind operation) {
  switch (operation) {
    case Kind::less: return {"less", "a < b"};
    case Kind::at_most: return {"at_most", "a <= b"};
    case Kind::add: return {"plus", "a + b = c"};
    case Kind::subtract: return {"minus", "a - b = c"};
    case Kind::multiply: return {"times", "a * b = c"};
    case Kind::divide: return {"quotient", "a / b = c, rounded down"};
    case Kind::modulo: return {"remainder", "a mod b = c"};
    case Kind::smaller: return {"smaller", "min(a, b) = c"};
    case Kind::larger: return {"larger", "max(a, b) = c"};
    case Kind::between: return {"between", "a <= c <= b"};
    default: throw std::logic_error("not an integer operation");
  }
}

}  // namespace

RelationId ArithmeticTables::cover(Kind operation, const Tuples& tuples, Span cause) {
  const auto [entry, added] = tables_.try_emplace(operation);
  Table& table = entry->second;
  if (added) {
    const Description description = describe(operation);
    table.relation =
        draft_.add_relation(description.name, operation < Kind::add ? 2 : 3,
                            fmt::format("{}, for the values that can occur.", description.meaning));
  }
  const std::size_t before = table.tuples.size();
  table.tuples.insert(tuples.begin(), tuples.end());
  draft_.count_table_facts(table.tuples.size() - before, cause);
  return table.relation;
}

void ArithmeticTables::add_to_draft() {
  for (const auto& [operation, table] : tables_) draft_.add_facts(table.relation, table.tuples);
}

}  // namespace ludex::exporting
