#pragma once

#include "authoring/balance/balance.h"
#include "tournament/report/table.h"

// The tables that the page, the terminal and JSON share.
namespace ludex::balance {

// As the author would write it, after its name if it has one.
std::string written(const Balance& balance, Term term);

report::ReportTable seats_table(const Balance& balance);
// These have one row.
report::ReportTable endings_table(const Balance& balance);
report::ReportTable length_table(const Balance& balance);
report::ReportTable leads_table(const Balance& balance);
report::ReportTable luck_table(const Balance& balance);

report::ReportTable skill_table(const Balance& balance);
report::ReportTable moves_table(const Balance& balance);
report::ReportTable cards_table(const Balance& balance);
report::ReportTable dealt_table(const Balance& balance);
report::ReportTable quiet_rules_table(const Balance& balance);

// A row for each value of the parameter.
report::ReportTable side_by_side_table(const std::string& parameter, const std::vector<Balance>& variants);

}  // namespace ludex::balance
