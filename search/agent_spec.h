#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "search/agent.h"
#include "search/agent_options.h"

namespace ludex {

namespace book {
class BookFile;
}

// One search algorithm. To add one, write a function that returns its AgentKind, and list it in
// agent_kinds.cpp or pass it to register_agent_kind.
struct AgentKind {
  std::string name;
  std::string summary;
  std::string suits;  // the games that it is for
  std::vector<AgentOption> options;
  std::function<std::unique_ptr<Agent>(const Seat&, const OptionValues&)> create;
  bool needs_the_state = true;
  // Why it cannot play this game with these options, if it cannot.
  std::function<std::optional<std::string>(const GameTraits&, const OptionValues&)> objection = {};
  // The option that a value without a key sets, if any.
  std::string main_option = {};
  // False for an agent that must be asked at every step, so that no book can move for it.
  bool takes_a_book = true;
};

// Adds the options that AgentSpec itself acts on.
AgentKind with_common_options(AgentKind kind);

const std::deque<AgentKind>& agent_kinds();
// Adds a kind, unless one has its name. Call it before other threads use agents.
void register_agent_kind(AgentKind kind);

// An agent as the user names it: `name` or `name:key=value,key=value`. A value that holds commas goes in
// parentheses or quotes.
class AgentSpec {
 public:
  // Throws UsageError, listing what is valid.
  explicit AgentSpec(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const AgentKind& kind() const { return *kind_; }
  [[nodiscard]] const OptionValues& options() const { return values_; }
  // The same agent with one option changed, and the same text. Throws UsageError for a bad key or value.
  [[nodiscard]] AgentSpec with(std::string_view key, std::string_view value) const;

  // Throws InputError if this agent cannot play the game, or its book is damaged or for another game.
  void check_suits(const GameTraits& game) const;
  [[nodiscard]] std::unique_ptr<Agent> create(const Seat& seat) const;

 private:
  [[nodiscard]] const AgentOption& option_named(std::string_view key) const;
  void set_option(const AgentOption& option, std::string_view written);

  std::string text_;
  const AgentKind* kind_ = nullptr;
  OptionValues values_;
  std::shared_ptr<book::BookFile> book_;  // copies share it, so that it is read once
};

}  // namespace ludex
