#pragma once

#include <map>

#include "interpreter/export/draft.h"

namespace ludex::exporting {

// A table of facts for each integer operation. All rules share it, since every fact in it is true.
class ArithmeticTables {
 public:
  explicit ArithmeticTables(Draft& draft) : draft_(draft) {}

  // Makes the operation's table hold these tuples, which are its operands and then any result.
  RelationId cover(Literal::Kind operation, const Tuples& tuples, Span cause);
  void add_to_draft();

 private:
  struct Table {
    RelationId relation = 0;
    Tuples tuples;
  };

  Draft& draft_;
  std::map<Literal::Kind, Table> tables_;
};

}  // namespace ludex::exporting
