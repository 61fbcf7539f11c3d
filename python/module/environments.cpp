#include "python/env/vector_env.h"
#include "python/module/bindings.h"
#include "python/module/calls.h"

namespace ludex::python {
namespace {

class BoundEnv {
 public:
  BoundEnv(GamePointer game, std::size_t games, std::uint64_t seed,
           const std::map<int, std::string>& opponents, std::optional<double> seconds,
           std::optional<std::uint64_t> iterations, bool planes, bool keys)
      : game_(std::move(game)) {
    env::EnvOptions options{games, {}, time_control(seconds, iterations), keys, {}};
    for (const auto& [player, agent] : opponents)
      options.opponents.emplace(game_->playable.role_of(player), agent);
    if (planes) options.entries = game_->planes().entries;
    run_interruptibly(
        [&](const Deadline& deadline) { env_.emplace(game_->playable, options, seed, deadline); });
  }

  void reset(std::optional<std::uint64_t> seed, const py::tuple& arrays) {
    const env::StepArrays results = memory_in(arrays);
    run([&](const Deadline& deadline) { env_->reset(seed, results, deadline); });
  }

  void step(py::handle actions, const py::tuple& arrays) {
    const std::int64_t* const chosen = items_of<std::int64_t>(actions, games()).data();
    const env::StepArrays results = memory_in(arrays);
    run([&](const Deadline& deadline) { env_->step(chosen, results, deadline); });
  }

  void sample(py::handle actions) {
    std::int64_t* const drawn = items_of<std::int64_t>(actions, games()).data();
    const SoleUse use(in_use_);
    const py::gil_scoped_release unlocked;
    env_->sample(drawn);
  }

 private:
  [[nodiscard]] std::size_t games() const { return env_->plan().options.games; }

  [[nodiscard]] env::StepArrays memory_in(const py::tuple& arrays) const {
    const env::EnvOptions& options = env_->plan().options;
    const env::Playable& playable = game_->playable;
    return {items_of<std::uint8_t>(arrays[0], games() * options.entries.size()).data(),
            items_of<std::uint8_t>(arrays[1], games() * playable.numbers().actions.terms().size()).data(),
            items_of<std::int32_t>(arrays[2], games()).data(),
            items_of<std::uint8_t>(arrays[3], games()).data(),
            items_of<float>(arrays[4], games() * playable.players().size()).data(),
            options.keys ? items_of<std::uint64_t>(arrays[5], games()).data() : nullptr};
  }

  void run(const std::function<void(const Deadline&)>& work) {
    // A step of fewer operations is over before Ctrl-C could matter, and a thread would only slow it.
    constexpr std::size_t long_step = 4'000'000;
    const SoleUse use(in_use_);
    const env::LanePlan& plan = env_->plan();
    if (plan.has_agents ||
        plan.rules.queries().step_operations * (games() / native::lane_count + 1) > long_step)
      return run_interruptibly(work);
    const py::gil_scoped_release unlocked;
    work({});
  }

  GamePointer game_;
  std::optional<env::VectorEnv> env_;
  std::atomic<bool> in_use_ = false;
};

}  // namespace

void bind_environments(py::module_& module) {
  py::class_<BoundEnv>(module, "VectorEnv")
      .def(py::init<GamePointer, std::size_t, std::uint64_t, const std::map<int, std::string>&,
                    std::optional<double>, std::optional<std::uint64_t>, bool, bool>())
      .def("reset", &BoundEnv::reset)
      .def("step", &BoundEnv::step)
      .def("sample", &BoundEnv::sample);
}

}  // namespace ludex::python
