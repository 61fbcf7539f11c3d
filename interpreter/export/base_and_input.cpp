#include <algorithm>

#include "interpreter/export/steps.h"

namespace ludex::exporting {
namespace {

// The fluents, or the moves with their roles, that have one name and arity.
struct Family {
  RelationId keyword;
  Term name;
  Tuples members;
  std::vector<Tuples> columns;  // the values of the role, if there is one, and then of each argument

  // Then one rule can declare them all.
  [[nodiscard]] bool is_large_product() const {
    constexpr std::size_t few = 12;
    double combinations = 1;
    for (const Tuples& column : columns) combinations *= static_cast<double>(column.size());
    const auto varying =
        std::ranges::count_if(columns, [](const Tuples& column) { return column.size() > 1; });
    return varying > 1 && members.size() > few && combinations == static_cast<double>(members.size());
  }

  [[nodiscard]] std::size_t sentences() const {
    if (!is_large_product()) return members.size();
    std::size_t count = 1;
    for (const Tuples& column : columns) count += column.size();
    return count;
  }
};

void add_families(RelationId keyword, const Tuples& tuples, const Draft& draft,
                  std::vector<Family>& families) {
  const TermStore& terms = draft.terms();
  std::map<std::pair<Term, std::size_t>, std::size_t> places;
  for (const Tuple& tuple : draft.sorted(tuples)) {
    Tuple values(tuple.begin(), tuple.end() - 1);
    std::ranges::copy(terms.arguments(tuple.back()), std::back_inserter(values));
    const Term name = terms.functor(tuple.back());
    const auto [place, added] = places.try_emplace({name, values.size()}, families.size());
    if (added) families.push_back({keyword, name, {}, std::vector<Tuples>(values.size())});
    Family& family = families[place->second];
    family.members.insert(tuple);
    for (std::size_t column = 0; column < values.size(); ++column)
      family.columns[column].insert({values[column]});
  }
}

void declare_product(const Family& family, Draft& draft, std::map<Tuples, RelationId>& domains) {
  Rule scope;
  Patterns values;
  std::vector<Literal> body;
  for (const Tuples& column : family.columns) {
    if (column.size() == 1) {
      values.push_back(Pattern::of_term(column.begin()->front()));
      continue;
    }
    const auto [domain, added] = domains.try_emplace(column);
    if (added) {
      domain->second = draft.add_relation("domain", 1, "The values that base and input range over.");
      draft.add_facts(domain->second, column);
    }
    values.push_back(new_variable(scope, fmt::format("x{}", body.size() + 1)));
    body.push_back(holds(domain->second, {values.back()}));
  }
  const auto arguments = values.begin() + (family.keyword == keyword::input ? 1 : 0);
  draft.add_rule(scope,
                 holds(family.keyword, joined({values.begin(), arguments},
                                              {compound(family.name, {arguments, values.end()})})),
                 std::move(body));
}

bool leave_out(Draft& draft, std::string_view reason) {
  draft.notes.add(gdl::Severity::note, {}, fmt::format("the export has no base or input, since {}", reason));
  return false;
}

}  // namespace

bool declare_fluents_and_moves(Draft& draft, Possibilities& possible) {
  std::vector<Family> families;
  try {
    add_families(keyword::base, possible.tuples_of(keyword::is_true), draft, families);
    add_families(keyword::input, possible.tuples_of(keyword::does), draft, families);
  } catch (const LimitError& limit) {
    return leave_out(draft,
                     fmt::format("the fluents and moves that can occur cannot be listed: {}", limit.what()));
  }
  std::size_t sentences = 0;
  for (const Family& family : families) sentences += family.sentences();
  if (sentences > draft.limits.declarations) {
    return leave_out(draft, fmt::format("they would take {} sentences, past the limit of {}", sentences,
                                        draft.limits.declarations));
  }
  std::map<Tuples, RelationId> domains;
  for (const Family& family : families) {
    if (family.is_large_product()) {
      declare_product(family, draft, domains);
    } else {
      draft.add_facts(family.keyword, family.members);
    }
  }
  draft.add_remark(keyword::base, "Every fluent that might be true.");
  draft.add_remark(keyword::input, "Every move that might be legal.");
  return true;
}

}  // namespace ludex::exporting
