#include "search/hidden/carry_over.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>

#include "search/belief/setup_space.h"
#include "search/prior/prior_file.h"

namespace ludex::hidden {
namespace {

constexpr double chance_of_a_new_list = 0.2;
constexpr std::size_t new_lists = 256;

}  // namespace

CarryOver::CarryOver(std::filesystem::path file, const Seat& seat, const prior::Prior* general)
    : file_(std::move(file)), game_(seat.game.traits()), random_(Random(seat.seed).fork().fork()) {
  std::error_code ignored;
  if (access(std::filesystem::absolute(file_, ignored).parent_path().c_str(), W_OK) != 0)
    throw InputError(
        fmt::format("cannot write {}: {}", file_.string(), std::generic_category().message(errno)));
  if (std::filesystem::exists(file_, ignored)) so_far_ = prior::read_prior(file_, game_);

  belief::SetupSpace setups(seat, general, random_);
  for (std::size_t count = 0; count < new_lists; ++count) {
    const belief::ListsPointer lists = setups.draw();
    for (const prior::Counts& list : *lists)
      like_anybodys_.push_back({list, chance_of_a_new_list / new_lists});
  }
}

void CarryOver::save(const belief::Particles& particles) {
  std::vector<prior::WeightedList> lists = like_anybodys_;
  for (const belief::Particle& particle : particles) {
    // The file's format has no place for vanishing weights.
    const double weight = std::max((1 - chance_of_a_new_list) * particle.weight, 1e-9);
    for (const prior::Counts& list : *particle.now->lists) lists.push_back({list, weight});
  }
  if (!lists.empty()) prior::save_prior(prior::prior_of(lists, random_), game_, file_);
}

}  // namespace ludex::hidden
