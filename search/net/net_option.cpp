#include "search/net/net_option.h"

#include "base/spelling.h"
#include "gdl/program.h"
#include "search/net/network_evaluator.h"
#include "search/net/network_file.h"

namespace ludex::net {

AgentOption net_option(std::string help) { return AgentOption::file("net", std::move(help)); }

std::optional<std::filesystem::path> named_network(const OptionValues& options) {
  if (!options.has("net") || lower_case(options.text("net")) == "none") return std::nullopt;
  return options.text("net");
}

std::filesystem::path own_network_path(const GameTraits& game) {
  return std::filesystem::path(game.program->source->name()).replace_extension(".safetensors");
}

std::optional<std::filesystem::path> own_network(const GameTraits& game) {
  const std::filesystem::path own = own_network_path(game);
  std::error_code ignored;
  // Rules that came over the wire have a name, but lie nowhere.
  if (!is_regular_file(std::filesystem::path(game.program->source->name()), ignored) || !exists(own, ignored))
    return std::nullopt;
  return read_network(own)->provenance.fingerprint == game.fingerprint ? std::optional(own) : std::nullopt;
}

std::optional<std::filesystem::path> named_or_own_network(const GameTraits& game,
                                                          const OptionValues& options) {
  return options.has("net") ? named_network(options) : own_network(game);
}

void check_network(const GameTraits& game, const OptionValues& options) {
  if (const std::optional<std::filesystem::path> path = named_network(options)) network_for(game, *path);
}

std::optional<std::string> lack_of_a_named_network(const GameTraits& game, const OptionValues& options) {
  check_network(game, options);
  if (named_network(options)) return std::nullopt;
  return "it needs net=FILE, a network from `ludex train`";
}

std::function<std::unique_ptr<eval::Evaluator>()> evaluators_for(const Game& game,
                                                                 const OptionValues& options) {
  const std::optional<std::filesystem::path> file = named_network(options);
  if (!file) return {};
  return [&game, path = *file] { return std::make_unique<NetworkEvaluator>(game, model_for(game, path)); };
}

bool gives_a_path(const AgentOption& option, const OptionValues& options) {
  return option.names_a_file && options.has(option.name) && (option.name != "net" || named_network(options));
}

}  // namespace ludex::net
