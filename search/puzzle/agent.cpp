#include "search/puzzle/agent.h"

#include "search/puzzle/beam.h"

namespace ludex::puzzle {
namespace {

// An iteration is one step made.
class WideningBeam final : public Sampler {
 public:
  WideningBeam(const Seat& seat, const OptionValues& options, Random random)
      : machine_(seat.game.make_machine()),
        memory_bytes_((options.whole("memory") << 20U) / seat.threads),
        random_(random),
        beam_(*machine_, std::min(options.whole("playouts"), seat.game.lanes()), best_, random_),
        state_(seat.game.initial_state()) {}

  Samples search(const State& state, const Budget& budget) override {
    if (state != state_) forget();
    state_ = state;
    machine_->set_deadline({});
    const StateInfo position = machine_->inspect(state);
    Samples samples;
    if (position.terminal) return samples;
    machine_->set_deadline(budget.deadline);
    try {
      constexpr std::size_t growth = 3;
      for (std::size_t width = 1; !proved_;) {
        proved_ = beam_.run(state, width, budget.iterations, samples.report);
        if (beam_.bytes() * growth < memory_bytes_) width *= growth;
        if (budget.suggest && !best_.moves.empty()) budget.suggest(best_.moves.front());
      }
    } catch (const Cancelled&) {
      proved_ = beam_.has_won();
    }
    describe_the_line(position.choices[0].moves, samples);
    return samples;
  }

  [[nodiscard]] bool remembers() const override { return true; }

  void follow(std::span<const Move> moves) override {
    if (best_.moves.empty() || best_.moves.front() != moves[0]) return forget();
    best_.moves.pop_front();
    machine_->set_deadline({});
    state_ = machine_->advance(state_, moves).state;
  }

 private:
  void forget() {
    best_ = {};
    proved_ = false;
  }

  void describe_the_line(const std::vector<Move>& legal, Samples& samples) const {
    samples.moves.resize(legal.size());
    if (best_.moves.empty()) return;
    const float reward = static_cast<float>(best_.goal) / 100;
    const auto first =
        static_cast<std::size_t>(std::ranges::find(legal, best_.moves.front()) - legal.begin());
    samples.moves[first] = {1, reward, reward, proved_ ? reward : 1};
    if (proved_) samples.moves[first].steps_to_win = best_.moves.size();
    samples.report.value = best_.goal;
    samples.report.solved = proved_;
    for (const Move move : best_.moves) samples.report.main_line.push_back({move});
  }

  std::unique_ptr<StateMachine> machine_;
  std::size_t memory_bytes_;
  Random random_;
  Line best_;
  bool proved_ = false;
  Beam beam_;
  State state_;  // where the line begins
};

}  // namespace

AgentKind beam_agent_kind() {
  return {"beam",
          "breadth-first search with transpositions and a widening beam, which keeps its best line",
          "puzzles: one role, and no chance or hidden information",
          {AgentOption::whole("playouts", 8, 1, 512, "playouts that rate a state, where a layer is too wide"),
           AgentOption::whole("memory", 1024, 1, 1 << 20, "MiB, at which the beam stops widening")},
          [](const Seat& seat, const OptionValues& options) {
            return make_sampling_agent(seat, {}, [&](Random random) {
              return std::make_unique<WideningBeam>(seat, options, random);
            });
          },
          true,
          [](const GameTraits& game, const OptionValues&) -> std::optional<std::string> {
            if (game.roles.size() == 1) return std::nullopt;
            return "it plans a whole game ahead, so it needs a game with one role and no chance";
          }};
}

}  // namespace ludex::puzzle
