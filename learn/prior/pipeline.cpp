#include "learn/prior/pipeline.h"

#include <cmath>

#include "search/prior/log_loss.h"

namespace ludex::learn {
namespace {

double mean_over(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// The share of a list's items that the other has too.
template <class Number>
double overlap_of(const prior::Counts& list, const std::vector<Number>& other) {
  double shared = 0;
  for (std::size_t item = 0; item < list.size(); ++item) shared += std::min<double>(list[item], other[item]);
  return shared / std::max(prior::size_of(list), 1);
}

// An evolution strategy in which children replace their parents, since a rating is too noisy to keep.
class ListBreeder {
 public:
  ListBreeder(prior::ListSampler& sampler, ListTrials& trials, const PipelinePlan& plan, Random& random)
      : sampler_(sampler), trials_(trials), random_(random) {
    constexpr std::size_t least_population = 12;
    generations_ =
        std::max<std::size_t>(static_cast<std::size_t>(std::sqrt(static_cast<double>(plan.lists)) / 3), 1);
    const std::size_t in_a_generation = (plan.lists + generations_ - 1) / generations_;
    populations_.resize(std::clamp<std::size_t>(in_a_generation / least_population, 1, plan.archetypes));
    size_ = (in_a_generation + populations_.size() - 1) / populations_.size();
  }

  Harvest run(std::size_t count, const Progress& progress) {
    Harvest harvest{{}, {}, generations_};
    for (std::size_t generation = 0; generation < generations_; ++generation) {
      progress(static_cast<double>(generation) / static_cast<double>(generations_));
      std::vector<prior::Counts> lists;
      std::vector<prior::Counts> rivals;
      for (const Breed& population : populations_) {
        for (std::size_t made = 0; made < size_; ++made)
          lists.push_back(generation == 0 ? sampler_.draw(random_) : child_of(population));
        rivals.push_back(generation == 0 ? lists.back() : any_parent(population));
      }
      const std::vector<double> goals = trials_.rate(lists, rivals, random_);
      if (generation == 0) {
        set_scales(lists, goals);
        harvest.mean_goal_of_the_first = mean_over(trials_.rate(lists, {}, random_));
      }
      for (std::size_t population = 0; population < populations_.size(); ++population)
        select(population, std::span(lists).subspan(population * size_, size_),
               std::span(goals).subspan(population * size_, size_), generation);
    }
    std::ranges::stable_sort(tried_, {}, &Tried::place);
    for (Tried& tried : std::span(tried_).first(count)) harvest.lists.push_back(std::move(tried.list));
    for (const Breed& population : populations_) harvest.archetypes.push_back(population.centre);
    harvest.mean_goal = mean_over(trials_.rate(harvest.lists, {}, random_));
    return harvest;
  }

 private:
  struct Breed {
    std::vector<prior::Counts> parents;
    std::vector<double> centre;  // their mean
  };
  struct Tried {
    prior::Counts list;
    std::tuple<bool, std::size_t, std::size_t> place;  // the better halves first, then by age and rank
  };

  const prior::Counts& any_parent(const Breed& population) {
    return population.parents[random_.below(population.parents.size())];
  }

  // It draws each group's items from two parents' together, and may then change a count or two.
  prior::Counts child_of(const Breed& population) {
    constexpr int most_tries = 20;
    constexpr std::size_t kinds_for_a_change = 20;
    prior::ListSpace& space = sampler_.space();
    const prior::Groups& groups = space.groups();
    const prior::Counts& mother = any_parent(population);
    const prior::Counts& father = any_parent(population);
    const prior::Counts totals = groups.totals(mother);
    prior::Counts child(mother.size());
    for (std::size_t group = 0; group < groups.count; ++group) {
      prior::Counts both(mother.size());
      for (std::size_t item = 0; item < both.size(); ++item)
        both[item] = groups.of_item[item] == group ? mother[item] + father[item] : 0;
      std::ranges::transform(child, prior::sample_of(both, totals[group], random_), child.begin(),
                             std::plus());
    }
    if (!space.allows(child)) child = mother;
    // With few kinds of item a change upsets much of a list, so it must be rare for a population to settle.
    if (child.size() < kinds_for_a_change && random_.below(kinds_for_a_change) >= child.size()) return child;
    for (int tries = 0; tries < most_tries; ++tries) {
      if (std::optional<prior::Counts> changed = space.neighbour(child, random_)) return *std::move(changed);
    }
    return child;
  }

  // Two archetypes may be as alike as two random lists. Beyond that, a tenth more costs the spread of the
  // goals.
  void set_scales(const std::vector<prior::Counts>& lists, const std::vector<double>& goals) {
    const double mean = mean_over(goals);
    std::vector<double> overlaps;
    std::vector<double> squares;
    for (std::size_t list = 0; list < lists.size(); ++list) {
      overlaps.push_back(overlap_of(lists[list], lists[(list + lists.size() / 2) % lists.size()]));
      squares.push_back((goals[list] - mean) * (goals[list] - mean));
    }
    free_overlap_ = mean_over(overlaps);
    price_of_overlap_ = 10 * std::sqrt(mean_over(squares));
  }

  void select(std::size_t number, std::span<const prior::Counts> lists, std::span<const double> goals,
              std::size_t generation) {
    constexpr std::size_t children_for_a_parent = 4;
    std::vector<std::pair<double, std::size_t>> ranking;
    for (std::size_t list = 0; list < lists.size(); ++list) {
      double overlap = free_overlap_;
      for (const Breed& earlier : std::span(populations_).first(number))
        overlap = std::max(overlap, overlap_of(lists[list], earlier.centre));
      ranking.emplace_back(price_of_overlap_ * overlap - goals[list], list);
    }
    std::ranges::sort(ranking);
    const std::size_t parents = (lists.size() + children_for_a_parent - 1) / children_for_a_parent;
    Breed& population = populations_[number] = {{}, std::vector<double>(lists.front().size())};
    for (std::size_t rank = 0; rank < ranking.size(); ++rank) {
      const prior::Counts& list = lists[ranking[rank].second];
      tried_.push_back({list, {2 * rank >= ranking.size(), generations_ - generation, rank}});
      if (rank >= parents) continue;
      population.parents.push_back(list);
      for (std::size_t item = 0; item < list.size(); ++item)
        population.centre[item] += list[item] / static_cast<double>(parents);
    }
  }

  prior::ListSampler& sampler_;
  ListTrials& trials_;
  Random& random_;
  std::size_t generations_ = 0;
  std::size_t size_ = 0;  // of a population
  std::vector<Breed> populations_;
  std::vector<Tried> tried_;
  double free_overlap_ = 0;
  double price_of_overlap_ = 0;
};

}  // namespace

Harvest breed_lists(const Game& game, prior::ListSampler& sampler, const std::vector<Role>& seats,
                    const Setup& reference, const PipelinePlan& plan, std::size_t count, Random& random,
                    const Progress& progress) {
  ListTrials trials(game, seats, reference, plan.trials);
  return ListBreeder(sampler, trials, plan, random).run(count, progress);
}

}  // namespace ludex::learn
