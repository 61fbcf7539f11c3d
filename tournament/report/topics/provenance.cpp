#include "tournament/report/topics/provenance.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

namespace ludex::report {
namespace {

using tournament::joined;
using tournament::PlannedAgent;
using tournament::Properties;
using tournament::value_of;

std::string options_text(const PlannedAgent& agent) {
  Properties options = options_of(agent);
  std::erase_if(options, [](const auto& option) { return option.second.empty(); });
  for (auto& [key, value] : options) {
    const std::string path = value_of(agent.details, fmt::format("{}{}", PlannedAgent::path_prefix, key));
    if (!path.empty()) value = fmt::format("{} ({})", std::filesystem::path(path).filename().string(), value);
  }
  return joined(options);
}

// Of the games that it plays, unless it has its own.
std::string budgets_text(const tournament::Plan& plan, std::size_t agent) {
  std::vector<std::string> budgets;
  for (const tournament::Pairing& pairing : plan.pairings) {
    if (std::ranges::count(pairing.lineup, agent) == 0) continue;
    std::string budget = joined(plan.budget_of(agent, pairing.game), " and ");
    if (std::ranges::count(budgets, budget) == 0) budgets.push_back(std::move(budget));
  }
  return fmt::to_string(fmt::join(budgets, " or "));
}

}  // namespace

Properties options_of(const PlannedAgent& agent) {
  Properties options = agent.definition;
  std::erase_if(options, [](const auto& property) {
    const std::string& key = property.first;
    return key == "agent" || key == "threads" || tournament::is_budget_key(key);
  });
  std::istringstream unset(value_of(agent.details, "unset"));
  for (std::string key; unset >> key;) options.emplace_back(key, "");
  return options;
}

ReportTable agents_table(const Report& report) {
  ReportTable table{"The agents",
                    {Column::text("agent", "agent"), Column::text("kind", "kind"),
                     Column::text("budget", "budget"), Column::text("threads", "threads"),
                     Column::prose("options", "options").if_any(), Column::prose("unset", "unset").if_any()}};
  for (std::size_t index = 0; index < report.plan.agents.size(); ++index) {
    const PlannedAgent& agent = report.plan.agents[index];
    table.rows.push_back({agent.name, value_of(agent.definition, "agent"),
                          text_cell(budgets_text(report.plan, index)), value_of(agent.definition, "threads"),
                          text_cell(options_text(agent)), text_cell(value_of(agent.details, "unset"))});
  }
  return table;
}

ReportTable rules_table(const Report& report) {
  const tournament::Plan& plan = report.plan;
  ReportTable table{
      "The rules",
      {Column::text("game", "game"), Column::text("file", "file").if_any(),
       Column::text("rules_hash", "fingerprint"), Column::text("parameters", "parameters").if_any(),
       Column::text("setups", "lists").if_any(), Column::text("network", "network").if_any(),
       Column::text("conditions", "conditions"), Column::text("seed", "seed")}};
  std::vector<std::string> networks(plan.games.size());
  for (const tournament::Pairing& pairing : plan.pairings) {
    if (!pairing.network.empty()) networks[pairing.game] = pairing.network;
  }
  for (std::size_t index = 0; index < plan.games.size(); ++index) {
    const tournament::PlannedGame& game = plan.games[index];
    table.rows.push_back({game.name, text_cell(value_of(game.details, "rules")), game.rules_hash(),
                          text_cell(joined(game.parameters())),
                          text_cell(value_of(game.definition, "setups")), text_cell(networks[index]),
                          plan.conditions(index), fmt::to_string(plan.seed)});
  }
  return table;
}

ReportTable machines_table(const Report& report) {
  constexpr std::array keys = {"version", "compiler", "processor", "isa", "cores", "memory", "system"};
  ReportTable table{"The builds and machines", {Column::text("build", "build")}};
  for (const char* const key : keys) table.columns.push_back(Column::text(key, key).if_any());
  table.columns.insert(
      table.columns.end(),
      {Column::count("matches", "matches"), Column::number("seconds", "seconds", 1).if_any(),
       Column::text("first", "first match").if_any(), Column::text("last", "last match").if_any()});
  for (const auto& [where, use] : report.machines) {
    const Properties machine = tournament::properties_in(where.second);
    std::vector<Cell>& row = table.rows.emplace_back(1, where.first);
    for (const char* const key : keys) row.push_back(text_cell(value_of(machine, key)));
    row.insert(row.end(), {cell_of(use.matches), use.seconds > 0 ? Cell(use.seconds) : Cell(),
                           text_cell(use.first), text_cell(use.last)});
  }
  table.is_transposed = table.rows.size() <= 3;
  return table;
}

}  // namespace ludex::report
