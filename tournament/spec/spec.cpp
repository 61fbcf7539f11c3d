#include "tournament/spec/spec.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>

#include "base/spelling.h"
#include "tournament/spec/entries.h"

namespace ludex::tournament {
namespace {

constexpr std::uint64_t format_version = 1;
constexpr std::uint64_t largest_count = std::numeric_limits<std::uint64_t>::max();

void check_version(const TomlValue& file, const gdl::Source& source) {
  gdl::Diagnostics diagnostics;
  TableReader table(file, diagnostics);
  const std::uint64_t version = table.count("version", 1, largest_count).value_or(format_version);
  if (version > format_version) {
    diagnostics.error(table.find("version")->span,
                      "this file has format {}, but this Ludex reads only up to {}", version, format_version);
  }
  if (diagnostics.has_errors()) throw gdl::SourceError(diagnostics, source);
}

bool is_budget(const TomlValue& entry) { return is_budget_key(plain_name(entry.key)); }

TomlValue with_setting(TomlValue file, const TomlValue& setting) {
  const bool new_budget = std::ranges::any_of(setting.items, is_budget);
  std::erase_if(file.items, [&](const TomlValue& old) {
    const auto same_key = [&](const TomlValue& entry) {
      return plain_name(entry.key) == plain_name(old.key);
    };
    return (new_budget && is_budget(old)) || std::ranges::any_of(setting.items, same_key);
  });
  file.items.insert(file.items.end(), setting.items.begin(), setting.items.end());
  return file;
}

void read_pairing(TableReader& table, Spec& spec, gdl::Diagnostics& diagnostics) {
  spec.challengers = read_mentions(table, "challengers");
  const auto scheme = table.choice("pairing", {"round_robin", "gauntlet", "ladder"});
  if (scheme) spec.scheme = static_cast<Scheme>(*scheme);
  if (spec.challengers.empty()) return;
  if (scheme && spec.scheme != Scheme::gauntlet)
    diagnostics.error(table.find("challengers")->key_span, "only a gauntlet has challengers");
  spec.scheme = Scheme::gauntlet;
}

statistics::Hypotheses read_sprt(const TomlValue& value, gdl::Diagnostics& diagnostics) {
  constexpr double widest_elo = 1000;
  constexpr double least_risk = 1e-9;
  constexpr double most_risk = 0.49;
  TableReader table(value, diagnostics);
  statistics::Hypotheses test;
  const std::optional<double> elo0 = table.number("elo0", -widest_elo, widest_elo);
  const std::optional<double> elo1 = table.number("elo1", -widest_elo, widest_elo);
  test.elo0 = elo0.value_or(test.elo0);
  test.elo1 = elo1.value_or(test.elo1);
  test.alpha = table.number("alpha", least_risk, most_risk).value_or(test.alpha);
  test.beta = table.number("beta", least_risk, most_risk).value_or(test.beta);
  table.refuse_rest("sprt");
  const bool refused = (!elo0 && table.find("elo0") != nullptr) || (!elo1 && table.find("elo1") != nullptr);
  if (!refused && test.elo1 <= test.elo0) {
    diagnostics.error(value.key_span, "elo1 ({}{}) must be more than elo0 ({}{})", test.elo1,
                      elo1 ? "" : " by default", test.elo0, elo0 ? "" : " by default");
  }
  return test;
}

void read_keys(const TomlValue& file, const Overrides& overrides, Spec& spec, gdl::Diagnostics& diagnostics) {
  TableReader table(file, diagnostics);
  const TomlValue* games = table.find("games");
  const TomlValue* agents = table.find("agents");
  GameEntry defaults{};
  defaults.control.per_move = std::chrono::milliseconds(100);
  read_conditions(table, defaults);
  const std::size_t threads = overrides.threads.value_or(table.count("threads", 1, most_threads).value_or(1));
  spec.seed = overrides.seed.value_or(table.count("seed", 0, largest_count).value_or(1));
  spec.title = table.text("title").value_or(std::filesystem::path(spec.source.name()).stem());
  spec.timeout = table.duration("timeout");
  read_pairing(table, spec, diagnostics);
  if (const TomlValue* sprt = table.table("sprt")) {
    spec.sprt = read_sprt(*sprt, diagnostics);
    spec.sprt_span = sprt->key_span;
  }
  table.find("settings");
  table.find("version");
  table.refuse_rest("a tournament");

  if (games == nullptr)
    diagnostics.error({}, R"(a tournament needs a list such as games = ["connect_four"])");
  if (agents == nullptr)
    diagnostics.error({}, R"(a tournament needs a list such as agents = ["mcts", "flat"])");
  if (games != nullptr) spec.games = read_games(*games, defaults, diagnostics);
  if (agents != nullptr) spec.agents = read_agents(*agents, threads, diagnostics);
  for (GameEntry& game : spec.games) {
    game.matches = overrides.matches.value_or(game.matches);
    override_control(game.control, overrides.control);
  }
}

}  // namespace

Spec read_spec(gdl::Source source, const Overrides& overrides) {
  const TomlValue file = parse_toml(source);
  check_version(file, source);
  Spec spec{std::move(source)};
  spec.folder = std::filesystem::path(spec.source.name()).parent_path();
  gdl::Diagnostics diagnostics;

  const TomlValue* settings = TableReader(file, diagnostics).table("settings");
  std::vector<std::string> names;
  std::optional<Spec> chosen;
  // Every setting is read, so that a mistake in the long one shows while trying the short one.
  for (std::size_t index = 0; settings != nullptr && index < settings->items.size(); ++index) {
    const TomlValue& setting = settings->items[index];
    if (setting.kind != TomlValue::Kind::table) {
      diagnostics.error(setting.key_span, "a setting is a table, as in [settings.quick]");
      continue;
    }
    names.push_back(setting.key);
    Spec variant = spec;
    variant.setting = plain_name(setting.key);
    read_keys(with_setting(file, setting), overrides, variant, diagnostics);
    if (!chosen && plain_name(overrides.setting.value_or(setting.key)) == variant.setting)
      chosen = std::move(variant);
  }
  if (names.empty()) read_keys(file, overrides, spec, diagnostics);
  if (diagnostics.has_errors()) throw gdl::SourceError(diagnostics, spec.source);
  if (overrides.setting && !chosen) {
    throw UsageError(fmt::format("{} has no setting '{}'; it has {}", spec.source.name(), *overrides.setting,
                                 names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
  }
  return chosen ? std::move(*chosen) : std::move(spec);
}

std::filesystem::path default_database(const Spec& spec) {
  std::string setting = spec.setting;
  std::ranges::replace(setting, '/', '_');
  return std::filesystem::path(spec.source.name())
      .replace_extension(setting.empty() ? "db" : setting + ".db");
}

}  // namespace ludex::tournament
