#include "search/mcts/ignored_advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <mutex>
#include <sstream>

#include "gdl/advice_ablation.h"
#include "gdl/spelling.h"
#include "interpreter/compile.h"
#include "interpreter/native/backend.h"

namespace ludex::mcts {
namespace {

std::vector<std::string> ignored_names(const OptionValues& options) {
  if (!options.has("ignore")) return {};
  std::string text = gdl::lower_case(options.text("ignore"));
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

// Agents are made for each match, and compiling takes longer than a short one.
class Variants {
 public:
  const Game& of(const Game& game, const std::vector<std::string>& names) {
    const std::scoped_lock lock(compiling_);
    const std::shared_ptr<const gdl::Program>& program = game.traits().program;
    std::erase_if(variants_, [](const Variant& variant) { return variant.original.expired(); });
    for (const Variant& variant : variants_) {
      if (variant.original.lock() == program && variant.instruction_set == game.instruction_set() &&
          variant.names == names)
        return *variant.game;
    }
    variants_.push_back({program, std::string(game.instruction_set()), names,
                         compile(gdl::without_advice(*program, names), options_like(game)).game});
    return *variants_.back().game;
  }

 private:
  struct Variant {
    std::weak_ptr<const gdl::Program> original;
    std::string instruction_set;
    std::vector<std::string> names;
    std::shared_ptr<const Game> game;
  };

  std::mutex compiling_;
  std::vector<Variant> variants_;
};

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

const Game& game_to_search(const Game& game, const OptionValues& options) {
  const std::vector<std::string> names = ignored_names(options);
  if (names.empty()) return game;
  static Variants variants;
  return variants.of(game, names);
}

}  // namespace ludex::mcts
