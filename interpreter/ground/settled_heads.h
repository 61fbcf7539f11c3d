#pragma once

#include <functional>
#include <vector>

#include "interpreter/ground/join_stage.h"

namespace ludex::relational {

using HeadSink = std::function<void(const Term* head, circuit::Signal condition)>;

// Turns the heads that have a symbolic number in a SettledColumn into tuples of terms.
class SettledHeads {
 public:
  SettledHeads(JoinContext& context, const NumericRule& rule)
      : context_(context), head_(rule.rule.head), settled_(*rule.settled), keys_(head_.arguments.size()) {}

  void add(std::vector<Term> head, circuit::Signal condition);
  void flush(const HeadSink& sink);

 private:
  void list_values(std::vector<Term> head, Contribution number, const HeadSink& sink);
  void report_fault(std::vector<Term> head, circuit::Signal condition, const HeadSink& sink);

  JoinContext& context_;
  const gdl::Literal& head_;
  SettledColumn settled_;
  TupleSet keys_;                                   // the heads, with no_term in that column
  std::vector<std::vector<Contribution>> numbers_;  // for each of those
};

}  // namespace ludex::relational
