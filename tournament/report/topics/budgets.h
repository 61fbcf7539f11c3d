#pragma once

#include "tournament/report/curves.h"
#include "tournament/report/results.h"
#include "tournament/report/tables.h"

// Strength against budget.
namespace ludex::report {

// Of the rated agents that have one kind of budget, those that differ in nothing else go together.
std::vector<Scaling> scalings_from(const tournament::Plan& plan, std::optional<std::size_t> game,
                                   const Results& results, const Evidence& evidence);

// A row for each agent of a scaling.
ReportTable budgets_table(const Report& report, const Section& section);
// A row for each scaling.
ReportTable scaling_table(const Report& report, const Section& section);
// One for each kind of budget.
std::vector<Curve> budget_curves(const Section& section);

}  // namespace ludex::report
