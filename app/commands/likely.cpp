#include <fmt/format.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "learn/prior/companions.h"
#include "match/seats.h"
#include "search/prior/prior_file.h"

namespace ludex::app {
namespace {

struct LikelyOptions {
  std::vector<std::string> items;
  std::string prior;
  std::string model;
  std::optional<std::string> role;
  std::size_t top = 20;
};

prior::ListSampler sampler_for(const OpenGame& opened, const LikelyOptions& options,
                               const prior::Prior& learned) {
  const GameTraits& game = opened.game->traits();
  const std::vector<Role> owners = prior::roles_with_lists(game);
  const Role role = options.role ? player_named(game, *options.role) : owners.front();
  if (std::ranges::count(owners, role) == 0)
    throw UsageError(opened.game->role_name(role) + " brings no list");
  // It needs some valid list to find out the limits from.
  std::vector<prior::Counts> examples;
  for (const prior::WeightedList& list : learned.lists) examples.push_back(list.counts);
  if (examples.empty()) examples = prior::counts_of_each(game, opened.setups.options_of(game.roles[role]));
  return {{game, role, std::move(examples)}, &learned};
}

void run_likely(CommonOptions common, const LikelyOptions& options, Console& console) {
  if (options.prior.empty()) throw UsageError("likely needs --prior FILE, from `ludex learn`");
  common.engine = Engine::relational;
  const OpenGame opened = open_game(common, console);
  const Game& game = *opened.game;
  const prior::Prior learned = prior::read_prior(options.prior, game.traits(), options.model);
  const prior::Counts seen = learn::items_named(options.items, game.traits());
  prior::ListSampler sampler = sampler_for(opened, options, learned);
  Random random(common.seed.value_or(0));
  std::vector<learn::Companion> companions = learn::companions_of(seen, sampler, random);
  companions.resize(std::min(companions.size(), options.top));

  const auto name_of = [&](std::size_t item) { return game.terms().text(sampler.space().items()[item]); };
  if (common.json) {
    Json json = {{"seen", Json::object()}, {"items", Json::array()}};
    for (const auto& [item, count] : prior::centre_of(seen)) json["seen"][name_of(item)] = seen[item];
    for (const auto& [item, probability, count] : companions)
      json["items"].push_back({{"item", name_of(item)}, {"probability", probability}, {"count", count}});
    return print_json(json, console.out);
  }
  console.out << "probability  mean count  item\n";
  for (const auto& [item, probability, count] : companions) {
    console.out << fmt::format("{:11.2f} {:11.1f}  {}{}\n", probability, count, name_of(item),
                               seen[item] > 0 ? fmt::format(", beyond the {} seen", seen[item]) : "");
  }
}

}  // namespace

void define_likely(Command& command) {
  auto& options = command.keep<LikelyOptions>();
  command.describe("Given a few items of a list, such as cards of a deck, say what else it is likely to hold",
                   "magic lr '2 c1r' --prior magic.prior");
  command.add_game();
  command.add_optional_texts("ITEM", "", options.items, "A name, or a count and a name");
  command.add_text("--prior", "FILE", options.prior, "From `ludex learn`");
  command.add_choice("--model", prior::model_names(), options.model,
                     "By default the mixture, if the prior has one");
  command.add_text("--role", "R", options.role, "Whose list it is (default: the first that brings one)");
  command.add_count("--top", options.top, 1, Command::very_many, "Items to show (default 20)");
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_likely(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
