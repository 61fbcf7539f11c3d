#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "interpreter/game.h"
#include "search/agent_options.h"
#include "search/eval/evaluator.h"

// The agents' option `net`, which is a file or `none`.
namespace ludex::net {

AgentOption net_option(std::string help);

std::optional<std::filesystem::path> named_network(const OptionValues& options);
// The game's own network, if it was trained on these very rules. Throws InputError if it is damaged.
std::optional<std::filesystem::path> own_network(const GameTraits& game);
// Where that would lie: it is the rule file, with another extension.
std::filesystem::path own_network_path(const GameTraits& game);
std::optional<std::filesystem::path> named_or_own_network(const GameTraits& game,
                                                          const OptionValues& options);

// Throws InputError if the options name a network that is damaged or is for other rules.
void check_network(const GameTraits& game, const OptionValues& options);
// That too, as the objection of an agent that cannot do without one.
std::optional<std::string> lack_of_a_named_network(const GameTraits& game, const OptionValues& options);

// Makes an evaluator for each thread. It is empty if the options name no network.
std::function<std::unique_ptr<eval::Evaluator>()> evaluators_for(const Game& game,
                                                                 const OptionValues& options);

// Whether any option is set to a file.
bool gives_a_path(const AgentOption& option, const OptionValues& options);

}  // namespace ludex::net
