#pragma once

#include "search/belief/setup_space.h"
#include "search/belief/stepper.h"

namespace ludex::belief {

// Where a list is a bag that chance draws from, all that a history says of it is what has come out. The rest
// can then be drawn again from the prior, given that sample, without playing the history again.
//
// The rules don't say that a list is such a bag. So each step is tried once in resampled particles, and
// resampling ends for good at the first one that goes differently.
class ListResampler {
 public:
  ListResampler(Stepper& stepper, SetupSpace& setups, Random& random)
      : stepper_(stepper), setups_(setups), random_(random), works_(!setups.is_known()) {}

  [[nodiscard]] bool works() const { return works_; }
  // Whether lists need no other kind of change.
  [[nodiscard]] bool suffices() const { return works_ && suffices_; }

  // A step of Gibbs sampling in each particle. With hints, half of them get an item that those mention.
  void resample(Particles& particles, std::span<const Observation> seen, Hints* hints = nullptr);

  // A particle's earlier nodes keep the lists of their time. This gives them as they would be with other
  // lists, or null where that cannot be.
  std::vector<HistoryPointer> with_lists(
      const std::vector<std::pair<const HistoryNode*, ListsPointer>>& changes);

 private:
  [[nodiscard]] std::optional<State> state_with(const HistoryNode& node, const Lists& lists) const;
  ListsPointer draw_for(const HistoryNode& now, Hints* hints);
  bool audit(const std::vector<HistoryPointer>& changed, std::span<const Observation> seen);
  [[nodiscard]] bool goes_alike(const HistoryNode& old, const HistoryNode* fresh,
                                const Observation& seen) const;

  Stepper& stepper_;
  SetupSpace& setups_;
  Random& random_;
  bool works_;
  bool suffices_ = false;
  std::size_t steps_audited_ = 0;
};

}  // namespace ludex::belief
