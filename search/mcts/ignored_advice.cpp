#include "search/mcts/ignored_advice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "base/spelling.h"
#include "gdl/analysis/advice_ablation.h"
#include "interpreter/compile.h"
#include "interpreter/native/code/backend.h"
#include "search/per_game.h"

namespace ludex::mcts {
namespace {

std::vector<std::string> ignored_names(const OptionValues& options) {
  if (!options.has("ignore")) return {};
  std::string text = lower_case(options.text("ignore"));
  std::ranges::replace_if(
      text, [](char letter) { return letter == '+' || letter == ','; }, ' ');
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

CompileOptions options_like(const Game& game) {
  CompileOptions options;
  options.engine = game.engine() == "relational" ? Engine::relational : Engine::automatic;
  for (const native::Backend& backend : native::available_backends()) {
    if (backend.name == game.instruction_set()) options.backend = &backend;
  }
  return options;
}

}  // namespace

AgentOption ignore_option() {
  return AgentOption::text("ignore", std::nullopt,
                           "relations of the rule file's advice to take as never holding, joined by +");
}

std::optional<std::string> objection_to_ignoring(const GameTraits& game, const OptionValues& options) {
  for (const std::string& name : ignored_names(options)) {
    const std::vector<std::string> known = gdl::relations_of_advice(*game.program);
    if (std::ranges::count(known, name) > 0) continue;
    return fmt::format(
        "it cannot ignore '{}', which is not a relation that only the advice reads; {}", name,
        known.empty() ? "there are none" : fmt::format("those are {}", fmt::join(known, ", ")));
  }
  return std::nullopt;
}

Seat seat_to_search(const Seat& seat, const OptionValues& options) {
  const Game& game = seat.game;
  const std::vector<std::string> names = ignored_names(options);
  if (names.empty()) return seat;
  static PerGame<Compiled> variants;
  const auto make = [&] {
    return compile(gdl::without_advice(*game.traits().program, names), options_like(game));
  };
  return {*variants.get(game, options.text("ignore"), make).game, seat.role, seat.seed, seat.threads,
          seat.setup};
}

}  // namespace ludex::mcts
