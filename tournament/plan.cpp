#include "tournament/plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace ludex::tournament {
namespace {

Properties picked(Properties properties, std::initializer_list<std::string_view> keys) {
  std::erase_if(properties,
                [&](const auto& property) { return std::ranges::count(keys, property.first) == 0; });
  return properties;
}

Properties budget_in(Properties definition) {
  std::erase_if(definition, [](const auto& property) { return !is_budget_key(property.first); });
  return definition;
}

}  // namespace

std::string joined(const Properties& properties, std::string_view separator) {
  std::string text;
  for (const auto& [key, value] : properties)
    text += fmt::format("{}{}={}", text.empty() ? "" : separator, key, value);
  return text;
}

Properties properties_in(const std::string& lines) {
  Properties properties;
  std::istringstream text(lines);
  for (std::string line; std::getline(text, line);) {
    const std::size_t equals = std::min(line.find('='), line.size());
    properties.emplace_back(line.substr(0, equals), line.substr(std::min(equals + 1, line.size())));
  }
  return properties;
}

std::string value_of(const Properties& properties, std::string_view key) {
  const auto found = std::ranges::find(properties, key, &Properties::value_type::first);
  return found == properties.end() ? "" : found->second;
}

bool is_budget_key(std::string_view key) { return key == "time" || key == "clock" || key == "iterations"; }

std::string PlannedGame::rules_hash() const { return value_of(definition, "rules"); }

Properties PlannedGame::parameters() const {
  Properties parameters;
  for (const auto& [key, value] : definition) {
    if (key.starts_with(parameter_prefix))
      parameters.emplace_back(key.substr(parameter_prefix.size()), value);
  }
  return parameters;
}

std::vector<std::size_t> Pairing::agents() const {
  std::vector<std::size_t> distinct = lineup;
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  return distinct;
}

std::vector<std::size_t> Pairing::seating(std::uint64_t match) const {
  std::vector<std::size_t> seats = lineup;
  // The round's digits in the factorial number system pick an order for all but the first.
  std::uint64_t digits = match / seats.size();
  for (std::size_t place = 1; place + 1 < seats.size(); ++place) {
    const std::size_t options = seats.size() - place;
    std::swap(seats[place], seats[place + digits % options]);
    digits /= options;
  }
  std::ranges::rotate(seats, seats.end() - static_cast<std::ptrdiff_t>(match % seats.size()));
  return seats;
}

std::uint64_t Plan::matches() const {
  std::uint64_t total = 0;
  for (const Pairing& pairing : pairings) total += pairing.matches;
  return total;
}

std::string Plan::lineup_text(const Pairing& pairing) const {
  std::vector<std::size_t> order = pairing.lineup;
  std::ranges::sort(order, {},
                    [&](std::size_t agent) { return std::pair(agent != pairing.challenger, agent); });
  std::string text;
  for (const std::size_t agent : order) text += (text.empty() ? "" : " v ") + agents[agent].name;
  return text;
}

Properties Plan::budget_of(std::size_t agent, std::optional<std::size_t> game) const {
  Properties own = budget_in(agents[agent].definition);
  if (own.empty() && game) return budget_in(games[*game].definition);
  return own;
}

std::string Plan::conditions(std::size_t game, const std::vector<std::size_t>& players) const {
  std::vector<Properties> budgets;
  for (const std::size_t agent : players) {
    Properties budget = budget_of(agent, game);
    if (std::ranges::count(budgets, budget) == 0) budgets.push_back(std::move(budget));
  }
  std::vector<std::string> texts;
  for (const Properties& budget : budgets)
    texts.push_back(joined(budget, budgets.size() > 1 ? " and " : ", "));
  return fmt::format("{}, {}", fmt::join(texts, " or "),
                     joined(picked(games[game].definition, {"start_clock", "opening", "engine"})));
}

std::string Plan::conditions(std::size_t game) const {
  std::set<std::size_t> players;
  for (const Pairing& pairing : pairings) {
    if (pairing.game == game) players.insert(pairing.lineup.begin(), pairing.lineup.end());
  }
  return conditions(game, {players.begin(), players.end()});
}

}  // namespace ludex::tournament
