#include "interpreter/ground/numbers/value_watch.h"

#include <algorithm>

#include "interpreter/ground/numbers/number_columns.h"

namespace ludex::relational {

const ValueSet& ValueWatch::look(const gdl::Literal& literal, Term number) {
  if (const auto news = news_.find(number); with_news_ == &literal && news != news_.end())
    return news->second;
  const ValueSet& values = numbers_.values(number);
  seen_[&literal].try_emplace(number, values);
  return values;
}

bool ValueWatch::find_news(const gdl::Literal& literal) {
  const auto watched = seen_.find(&literal);
  if (watched == seen_.end()) return false;
  ValuesByNumber& seen = watched->second;
  meter_.spend(seen.size());
  const auto has_grown = [&](const auto& entry) {
    return numbers_.values(entry.first).size() > entry.second.size();
  };
  if (std::ranges::none_of(seen, has_grown)) return false;
  news_.clear();
  for (auto& [number, values] : seen) {
    news_[number] = numbers_.values(number).without(values);
    values = numbers_.values(number);
    meter_.spend(1 + values.runs().size() / 8);
  }
  // A comparison looks only where it fails, and will do so afresh.
  if (is_comparison(literal.kind) && !literal.result) {
    seen.clear();
  } else {
    with_news_ = &literal;
  }
  return true;
}

}  // namespace ludex::relational
