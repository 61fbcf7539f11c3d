#include "search/agent_spec.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "gdl/spelling.h"
#include "search/flat.h"
#include "search/mcts/uct.h"
#include "search/random_agent.h"

namespace ludex {
namespace {

template <class Named>
std::string names_of(const std::vector<Named>& items) {
  std::string names;
  for (const Named& item : items) names += (names.empty() ? "" : ", ") + item.name;
  return names;
}

std::string without_case_or_spaces(std::string text) {
  std::erase(text, ' ');
  return gdl::lower_case(text);
}

}  // namespace

const std::vector<AgentKind>& agent_kinds() {
  static const std::vector<AgentKind> kinds = {random_agent_kind(), flat_agent_kind(),
                                               mcts::uct_agent_kind()};
  return kinds;
}

AgentSpec::AgentSpec(std::string text) : text_(std::move(text)) {
  const std::string plain = without_case_or_spaces(text_);
  const std::string name = plain.substr(0, plain.find(':'));
  const auto kind = std::ranges::find(agent_kinds(), name, &AgentKind::name);
  if (kind == agent_kinds().end()) {
    throw UsageError(fmt::format("there is no agent '{}'; the agents are {}", name, names_of(agent_kinds())));
  }
  kind_ = &*kind;
  for (std::size_t start = name.size() + 1; start < plain.size();) {
    const std::size_t end = std::min(plain.find(',', start), plain.size());
    if (end > start) set_option(std::string_view(plain).substr(start, end - start));
    start = end + 1;
  }
  for (const AgentOption& option : kind_->options) {
    if (option.fallback) values_.try_emplace(option.name, *option.fallback);
  }
}

void AgentSpec::set_option(std::string_view setting) {
  const std::string_view key = setting.substr(0, setting.find('='));
  const auto option = std::ranges::find(kind_->options, key, &AgentOption::name);
  if (option == kind_->options.end()) {
    throw UsageError(
        fmt::format("{} has no option '{}'; {}", kind_->name, key,
                    kind_->options.empty() ? "it takes none" : "it has " + names_of(kind_->options)));
  }
  const std::string_view written = setting.substr(std::min(key.size() + 1, setting.size()));
  double value = 0;
  const auto [end, error] = std::from_chars(written.begin(), written.end(), value);
  const bool in_range = value >= option->lowest && value <= option->highest;
  if (error != std::errc() || end != written.end() || !in_range ||
      (option->whole_number && value != std::floor(value))) {
    throw UsageError(fmt::format("in {}, {} must be a {}number from {} to {}, not '{}'", text_, key,
                                 option->whole_number ? "whole " : "", option->lowest, option->highest,
                                 written));
  }
  if (!values_.emplace(key, value).second)
    throw UsageError(fmt::format("in {}, {} is given twice", text_, key));
}

void AgentSpec::check_suits(const GameTraits& game) const {
  if (kind_->needs_the_state && game.hidden_information) {
    throw InputError(fmt::format(
        "{} cannot play this game: it searches from the true state, which the game's sees rules hide. "
        "Only the agent random plays games with hidden information",
        kind_->name));
  }
}

std::unique_ptr<Agent> AgentSpec::create(const Seat& seat) const {
  check_suits(seat.game.traits());
  return kind_->create(seat, values_);
}

}  // namespace ludex
