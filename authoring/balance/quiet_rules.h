#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gdl/program.h"
#include "interpreter/state.h"

namespace ludex::balance {

struct QuietRule {
  enum class Reason : std::uint8_t { unused, never_fired, weak_play_only };

  gdl::Span span;
  Reason reason = Reason::never_fired;
};

// The author's sentences that did not fire in self-play, in the order of the file.
struct QuietRules {
  std::uint64_t matches = 0;  // of self-play, that were watched
  std::vector<QuietRule> rules;
};

// Watching is slow, so it stops once a bounded amount of work is spent.
class RuleWatcher {
 public:
  explicit RuleWatcher(const std::shared_ptr<const gdl::Program>& program);
  ~RuleWatcher();

  // Whether to watch this one.
  bool begin_match();
  // `moves` is null at the end.
  void watch(const State& state, const JointMove* moves);
  // The matches after this may have weaker players.
  void end_self_play();

  [[nodiscard]] QuietRules result() const;

 private:
  struct Engine;

  [[nodiscard]] std::vector<gdl::Span> unfired() const;

  std::unique_ptr<Engine> engine_;
  std::uint64_t work_allowed_;
  std::uint64_t matches_ = 0;
  QuietRules of_self_play_;
};

}  // namespace ludex::balance
