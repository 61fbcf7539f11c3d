#include "learn/prior/lesson.h"

#include <fmt/format.h>

#include "learn/prior/matrix_file.h"
#include "match/seats.h"

namespace ludex::learn {
namespace {

using prior::Counts;

constexpr std::size_t share_to_test = 5;

std::vector<Counts> take_some(std::vector<Counts>& lists, std::size_t count, Random& random) {
  prior::shuffle(lists, random);
  std::vector<Counts> taken(lists.end() - static_cast<std::ptrdiff_t>(count), lists.end());
  lists.resize(lists.size() - count);
  return taken;
}

}  // namespace

Lesson learn_prior(const Game& game, const Setups& setups, const LessonPlan& plan, const Progress& progress) {
  constexpr std::size_t fewest_to_split = 10;
  Lesson lesson;
  Random random(plan.seed);
  const Term role = game.traits().roles[plan.roles.front()];
  std::vector<Counts> lists = lists_in(plan.files, game, setups, plan.roles, lesson.notices);
  std::vector<Counts> tests = lists_in(plan.test_files, game, setups, plan.roles, lesson.notices);
  if (plan.with_the_pool) {
    const Setups of_the_rules(game.traits().program, {});
    if (!of_the_rules.has_a_list_for(role)) throw InputError("the rules have no pool to learn from");
    std::ranges::move(prior::counts_of_each(game.traits(), of_the_rules.options_of(role)),
                      std::back_inserter(lists));
  }
  // It needs some valid list to find out the limits from.
  const std::vector<Counts> examples = !lists.empty() ? lists
                                       : !tests.empty()
                                           ? tests
                                           : prior::counts_of_each(game.traits(), setups.options_of(role));
  prior::ListSampler uniform({game.traits(), plan.roles.front(), examples}, nullptr);

  const std::size_t hold_out = plan.hold_out.value_or(plan.pipeline ? plan.keep / share_to_test : 0);
  if (plan.pipeline) {
    if (plan.keep + hold_out > plan.pipeline->lists) {
      throw UsageError(
          fmt::format("cannot keep {} lists and hold out {} of the {} generated; change --keep or --generate",
                      plan.keep, hold_out, plan.pipeline->lists));
    }
    lesson.harvest = breed_lists(game, uniform, plan.roles, setups.first(), *plan.pipeline,
                                 plan.keep + hold_out, random, progress);
    lists = lesson.harvest.lists;
  }
  if (hold_out > 0 && hold_out >= lists.size())
    throw UsageError(fmt::format("cannot hold out {} of {} lists", hold_out, lists.size()));
  lesson.held_out = take_some(lists, hold_out, random);
  std::ranges::copy(lesson.held_out, std::back_inserter(tests));
  lesson.lists = lists.size();

  const auto fit = [&] {
    prior::Prior fitted = prior::fit(lists, uniform.space().groups(), random);
    if (!plan.with_a_mixture) fitted.lists.clear();
    return fitted;
  };
  if (plan.matrix) {
    lesson.prior = {read_matrix(gdl::Source::read(*plan.matrix), uniform.space(), game.terms())};
    lesson.prior.origin = *plan.matrix;
    // This refuses means that add up to the wrong size.
    prior::model_of(&lesson.prior, uniform.space());
  } else {
    lesson.prior = fit();
  }
  if (tests.empty() && lists.size() >= fewest_to_split) {
    tests = take_some(lists, lists.size() / share_to_test, random);
    lesson.losses = prior::log_losses(fit(), uniform, tests, random);
  } else {
    prior::shuffle(tests, random);
    lesson.losses = prior::log_losses(lesson.prior, uniform, tests, random);
  }
  return lesson;
}

}  // namespace ludex::learn
