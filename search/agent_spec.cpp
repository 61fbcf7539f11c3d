#include "search/agent_spec.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.h"
#include "search/book/book_agent.h"

namespace ludex {
namespace {

template <class Items>
std::string names_of(const Items& items) {
  std::string names;
  for (const auto& item : items) names += (names.empty() ? "" : ", ") + item.name;
  return names;
}

// The first `wanted` outside parentheses and quotes, or else the end.
std::size_t find_outside_groups(std::string_view text, char wanted) {
  std::size_t depth = 0;
  bool quoted = false;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == '(') ++depth;
    if (letter == ')' && depth > 0) --depth;
    if (letter == wanted && depth == 0) return index;
  }
  return text.size();
}

std::string_view ungrouped(std::string_view value) {
  const bool in_quotes = value.size() >= 2 && value.front() == '"' && value.find('"', 1) == value.size() - 1;
  const bool in_parentheses = value.starts_with('(') && value.ends_with(')');
  return in_quotes || in_parentheses ? value.substr(1, value.size() - 2) : value;
}

}  // namespace

AgentKind with_common_options(AgentKind kind) {
  if (kind.takes_a_book)
    kind.options.push_back(
        AgentOption::file("book", "an opening book from `ludex book`, to play from first"));
  return kind;
}

AgentSpec::AgentSpec(std::string text) : text_(std::move(text)) {
  const std::size_t colon = std::min(text_.find(':'), text_.size());
  const std::string name = plain_name(std::string_view(text_).substr(0, colon));
  const auto kind = std::ranges::find(agent_kinds(), name, &AgentKind::name);
  if (kind == agent_kinds().end()) {
    throw UsageError(fmt::format("there is no agent '{}'; the agents are {}", name, names_of(agent_kinds())));
  }
  kind_ = &*kind;

  for (std::string_view rest = std::string_view(text_).substr(colon); !rest.empty();) {
    rest.remove_prefix(1);
    const std::string_view setting = rest.substr(0, find_outside_groups(rest, ','));
    rest.remove_prefix(setting.size());
    if (without_margins(setting).empty()) continue;
    const std::size_t equals = find_outside_groups(setting, '=');
    const std::string_view written_key = without_margins(setting.substr(0, equals));
    const std::string key = plain_name(written_key);
    const bool keyless =
        !kind_->main_option.empty() && !values_.has(kind_->main_option) &&
        std::ranges::count(kind_->options, key, &AgentOption::name) == 0 &&
        (equals == setting.size() || written_key.find_first_of(" /:") != std::string_view::npos);
    const AgentOption& option = option_named(keyless ? kind_->main_option : key);
    if (values_.has(option.name))
      throw UsageError(fmt::format("in {}, {} is given twice", text_, option.name));
    set_option(
        option,
        ungrouped(without_margins(keyless ? setting : setting.substr(std::min(equals + 1, setting.size())))));
  }
  for (const AgentOption& option : kind_->options) {
    if (option.fallback && !values_.has(option.name)) values_.set(option.name, *option.fallback);
  }
}

const AgentOption& AgentSpec::option_named(std::string_view key) const {
  const auto option = std::ranges::find(kind_->options, plain_name(key), &AgentOption::name);
  if (option != kind_->options.end()) return *option;
  throw UsageError(
      fmt::format("{} has no option '{}'; {}", kind_->name, key,
                  kind_->options.empty() ? "it takes none" : "it has " + names_of(kind_->options)));
}

void AgentSpec::set_option(const AgentOption& option, std::string_view written) {
  // A flag's name alone switches it on.
  if (option.kind == AgentOption::Kind::flag && written.empty()) written = "1";
  std::string value = option.type().read(fmt::format("in {}, {}", text_, option.name), written);
  if (option.name == "book") book_ = std::make_shared<book::BookFile>(value);
  values_.set(option.name, std::move(value));
}

AgentSpec AgentSpec::with(std::string_view key, std::string_view value) const {
  AgentSpec changed = *this;
  changed.set_option(option_named(key), value);
  return changed;
}

void AgentSpec::check_suits(const GameTraits& game) const {
  std::optional<std::string> reason;
  if (kind_->needs_the_state && game.hidden_information) {
    reason = "it searches from the true state, which this game hides";
  } else if (kind_->objection) {
    reason = kind_->objection(game, values_);
  }
  if (reason) {
    throw InputError(
        fmt::format("{} cannot play this game: {}. `ludex agents` says which games each agent suits",
                    kind_->name, *reason));
  }
  if (book_) book_->book_for(game);
}

std::unique_ptr<Agent> AgentSpec::create(const Seat& seat) const {
  check_suits(seat.game.traits());
  std::unique_ptr<Agent> agent = kind_->create(seat, values_);
  if (!book_) return agent;
  const auto use = kind_->name == "random" ? book::BookUse::follow : book::BookUse::check_the_search;
  return book::with_book(std::move(agent), book_->book_for(seat.game.traits()), use, seat);
}

}  // namespace ludex
