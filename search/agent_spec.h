#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "search/agent.h"

namespace ludex {

struct AgentOption {
  std::string name;
  std::optional<double> fallback;  // without one, the agent chooses
  double lowest;
  double highest;
  bool whole_number;
  std::string help;
};

using OptionValues = std::map<std::string, double>;

// One search algorithm. To add one, write a function that returns its AgentKind and list it in agent_kinds().
struct AgentKind {
  std::string name;
  std::string summary;
  std::vector<AgentOption> options;
  bool needs_the_state = false;
  std::function<std::unique_ptr<Agent>(const Seat&, const OptionValues&)> create;
};

const std::vector<AgentKind>& agent_kinds();

// An agent as the user names it: `name` or `name:key=value,key=value`.
class AgentSpec {
 public:
  // Throws UsageError, listing what is valid.
  explicit AgentSpec(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  // Throws InputError if this agent cannot play the game.
  void check_suits(const GameTraits& game) const;
  [[nodiscard]] std::unique_ptr<Agent> create(const Seat& seat) const;

 private:
  void set_option(std::string_view setting);

  std::string text_;
  const AgentKind* kind_ = nullptr;
  OptionValues values_;
};

}  // namespace ludex
