#include "tournament/spec/entries.h"

#include <fmt/format.h>

#include <set>

#include "base/spelling.h"

namespace ludex::tournament {
namespace {

constexpr std::size_t most_entries = 1000;
constexpr std::uint64_t most_iterations = 1'000'000'000'000;

bool has_budget(const TimeControl& control) {
  return control.per_move || control.per_game || control.iterations;
}

TimeControl read_budget(TableReader& table) {
  return {table.duration("time"), table.duration("clock"), table.count("iterations", 1, most_iterations), {}};
}

// One choice from each list of a table.
struct GridPoint {
  TomlValue table;
  Properties varied;
  Properties all;
};

std::vector<GridPoint> grid_of(const std::vector<const TomlValue*>& entries, gdl::Diagnostics& diagnostics) {
  std::vector<GridPoint> points(1);
  for (const TomlValue* entry : entries) {
    const std::vector<const TomlValue*> values = items_of(*entry);
    if (values.empty() || !std::ranges::all_of(values, &TomlValue::is_single)) {
      diagnostics.error(entry->span, "{} must be a value, or a list of the values to try", entry->key);
      continue;
    }
    if (points.size() * values.size() > most_entries) {
      diagnostics.error(entry->span, "this makes a grid of more than {} points", most_entries);
      return {};
    }
    std::vector<GridPoint> longer;
    for (const GridPoint& point : points) {
      for (const TomlValue* value : values) {
        GridPoint& next = longer.emplace_back(point);
        TomlValue& chosen = next.table.items.emplace_back(*value);
        chosen.key = entry->key;
        chosen.key_span = entry->key_span;
        next.all.emplace_back(entry->key, value->text);
        if (!entry->is_single()) next.varied.push_back(next.all.back());
      }
    }
    points = std::move(longer);
  }
  return points;
}

std::vector<const TomlValue*> entries_of(const TomlValue* table) {
  std::vector<const TomlValue*> entries;
  for (std::size_t index = 0; table != nullptr && index < table->items.size(); ++index)
    entries.push_back(&table->items[index]);
  return entries;
}

std::string labelled(const std::string& name, const Properties& properties) {
  return properties.empty() ? name : fmt::format("{} ({})", name, joined(properties));
}

// A name that is taken gets a number, so that an agent can meet its own kind.
class TakenNames {
 public:
  std::string claim(const std::string& name) {
    std::string free = name;
    for (int number = 2; !taken_.insert(free).second; ++number) free = fmt::format("{} #{}", name, number);
    return free;
  }

 private:
  std::set<std::string> taken_;
};

// A bare name is short for a table with only that.
std::optional<TomlValue> as_table(const TomlValue& item, const std::string& key,
                                  gdl::Diagnostics& diagnostics) {
  if (item.kind == TomlValue::Kind::table) return item;
  if (item.kind != TomlValue::Kind::text || item.text.empty()) {
    diagnostics.error(item.span, "this must be a name in quotes, or a table such as {{ {} = \"...\" }}", key);
    return std::nullopt;
  }
  TomlValue table;
  table.items = {item};
  table.items.front().key = key;
  table.span = item.span;
  return table;
}

std::vector<std::string> names_in(const std::vector<const TomlValue*>& values) {
  std::vector<std::string> names;
  for (const TomlValue* value : values) names.push_back(value->text);
  return names;
}

std::vector<GameEntry> read_game(const TomlValue& item, GameEntry game, gdl::Diagnostics& diagnostics) {
  TableReader table(item, diagnostics);
  const std::optional<std::string> rules = table.text("game");
  const std::optional<std::string> name = table.text("name");
  const std::vector<GridPoint> grid = grid_of(entries_of(table.table("set")), diagnostics);
  if (const TomlValue* setups = table.table("setup")) {
    TableReader roles(*setups, diagnostics);
    for (const TomlValue& role : setups->items)
      game.setups[lower_case(role.key)] = names_in(roles.texts(plain_name(role.key)));
  }
  game.pool = names_in(table.texts("pool"));
  game.state_file = table.text("state");
  game.agents = read_mentions(table, "agents");
  read_conditions(table, game);
  table.refuse_rest("a game");
  if (table.find("game") == nullptr) diagnostics.error(item.span, "this needs a key such as game = \"hex\"");
  if (!rules) return {};

  game.span = table.find("game")->span;
  game.rules = *rules;
  std::vector<GameEntry> games;
  for (const GridPoint& point : grid) {
    game.name =
        name ? labelled(*name, point.varied) : labelled(std::filesystem::path(*rules).stem(), point.all);
    game.parameters = {point.all.begin(), point.all.end()};
    games.push_back(game);
  }
  return games;
}

// What is not a key of the tournament's is an option of the agent.
void apply(const TomlValue& settings, AgentEntry& agent, gdl::Diagnostics& diagnostics) {
  TableReader table(settings, diagnostics);
  if (const TimeControl budget = read_budget(table); has_budget(budget)) agent.budget = budget;
  agent.threads = table.count("threads", 1, most_threads).value_or(agent.threads);
  for (const TomlValue* option : table.rest()) {
    try {
      agent.spec = agent.spec.with(option->key, option->text);
    } catch (const UsageError& error) {
      const bool known =
          std::ranges::count(agent.spec.kind().options, plain_name(option->key), &AgentOption::name) > 0;
      diagnostics.error(known ? option->span : option->key_span, "{}{}", error.what(),
                        known ? "" : did_you_mean(plain_name(option->key), table.known_keys()));
    }
  }
}

std::vector<AgentEntry> read_agent(const TomlValue& item, std::size_t threads, TakenNames& families,
                                   gdl::Diagnostics& diagnostics) {
  TableReader table(item, diagnostics);
  const std::optional<std::string> text = table.text("agent");
  const std::optional<std::string> name = table.text("name");
  if (table.find("agent") == nullptr)
    diagnostics.error(item.span, "this needs a key such as agent = \"mcts\"");
  if (!text) return {};
  const gdl::Span span = table.find("agent")->span;
  std::optional<AgentSpec> spec;
  try {
    spec.emplace(*text);
  } catch (const UsageError& error) {
    diagnostics.error(span, "{}", error.what());
    return {};
  }

  std::vector<AgentEntry> agents;
  std::string family;
  for (const GridPoint& point : grid_of(table.rest(), diagnostics)) {
    if (family.empty() && !point.varied.empty()) family = families.claim(name.value_or(*text));
    agents.push_back({span,
                      name ? labelled(*name, point.varied) : labelled(*text, point.all),
                      family,
                      point.varied,
                      *spec,
                      {},
                      threads});
    apply(point.table, agents.back(), diagnostics);
  }
  return agents;
}

template <class Entry, class Read>
std::vector<Entry> read_list(const TomlValue& list, const std::string& key, gdl::Diagnostics& diagnostics,
                             const Read& read) {
  if (items_of(list).empty()) diagnostics.error(list.span, "a tournament needs at least one {}", key);
  std::vector<Entry> entries;
  TakenNames names;
  for (const TomlValue* item : items_of(list)) {
    const std::optional<TomlValue> table = as_table(*item, key, diagnostics);
    if (!table) continue;
    for (Entry& entry : read(*table)) {
      entry.name = names.claim(entry.name);
      entries.push_back(std::move(entry));
    }
    if (entries.size() <= most_entries) continue;
    diagnostics.error(item->span, "this makes more than {} {}s", most_entries, key);
    break;
  }
  return entries;
}

}  // namespace

void override_control(TimeControl& control, const TimeControl& given) {
  const std::optional<Seconds> start_clock = given.start_clock ? given.start_clock : control.start_clock;
  if (has_budget(given)) control = given;
  control.start_clock = start_clock;
}

void read_conditions(TableReader& table, GameEntry& game) {
  game.matches = table.count("matches", 1, most_matches).value_or(game.matches);
  TimeControl control = read_budget(table);
  control.start_clock = table.duration("start_clock");
  override_control(game.control, control);
  if (const TomlValue* opening = table.find("opening")) {
    game.opening =
        plain_name(opening->text) == "auto" ? std::nullopt : table.count("opening", 0, limits::match_steps);
  }
  if (const std::optional<std::size_t> engine = table.choice("engine", {"auto", "relational", "circuit"}))
    game.engine = static_cast<Engine>(*engine);
}

std::vector<Mention> read_mentions(TableReader& table, const std::string& key) {
  std::vector<Mention> mentions;
  for (const TomlValue* value : table.texts(key)) mentions.push_back({value->text, value->span});
  return mentions;
}

std::vector<GameEntry> read_games(const TomlValue& list, const GameEntry& defaults,
                                  gdl::Diagnostics& diagnostics) {
  return read_list<GameEntry>(list, "game", diagnostics,
                              [&](const TomlValue& item) { return read_game(item, defaults, diagnostics); });
}

std::vector<AgentEntry> read_agents(const TomlValue& list, std::size_t threads,
                                    gdl::Diagnostics& diagnostics) {
  TakenNames families;
  return read_list<AgentEntry>(list, "agent", diagnostics, [&](const TomlValue& item) {
    return read_agent(item, threads, families, diagnostics);
  });
}

}  // namespace ludex::tournament
