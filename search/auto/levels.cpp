#include "search/auto/levels.h"

#include "search/hidden/believing_agent.h"

namespace ludex::automatic {
namespace {

// It does not think in the start clock, or while others do.
class HeldBack final : public Agent, public hidden::Believer {
 public:
  HeldBack(std::unique_ptr<Agent> agent, std::uint64_t iterations)
      : agent_(std::move(agent)), iterations_(iterations) {}

  Move choose(const Turn& turn, const Budget& budget) override {
    Budget less = budget;
    less.iterations = std::min(budget.iterations, iterations_);
    const Move move = agent_->choose(turn, less);
    report_ = agent_->report();
    return move;
  }
  void observe(const Observation& observation) override { agent_->observe(observation); }
  [[nodiscard]] hidden::Consistency consistency() const override { return hidden::consistency_of(*agent_); }

 private:
  std::unique_ptr<Agent> agent_;
  std::uint64_t iterations_;
};

}  // namespace

std::vector<std::string> level_names() {
  std::vector<std::string> names = {"full"};
  for (const PlayingLevel& level : levels_below_full) names.emplace_back(level.name);
  return names;
}

std::unique_ptr<Agent> create_at_level(const Seat& seat, OptionValues options,
                                       const decltype(AgentKind::create)& create) {
  const auto* const level = std::ranges::find(levels_below_full, options.text("level"), &PlayingLevel::name);
  if (level == levels_below_full.end()) return create(seat, options);
  if (!level->uses_a_network && !options.has("net")) options.set("net", "none");
  return std::make_unique<HeldBack>(create(seat, options), level->iterations);
}

}  // namespace ludex::automatic
