#include <fmt/format.h>

#include <algorithm>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "match/study/bench.h"

namespace ludex::app {
namespace {

struct CircuitOptions {
  std::string print;
  std::optional<std::string> part;
  std::optional<Seconds> play;
};

struct StageLine {
  std::string part;
  std::string stage;
  std::size_t size = 0;
  std::string unit;
  std::optional<std::string> listing;
};

std::vector<StageLine> watch_the_passes(CommonOptions common, const CircuitOptions& options,
                                        Console& console) {
  std::vector<StageLine> lines;
  common.engine = Engine::circuit;
  common.passes.watcher = [&](const PassResult& result) {
    if (options.part && result.part != *options.part) return;
    lines.push_back({result.part, std::string(result.pass), result.size, std::string(result.unit), {}});
    if (result.pass == options.print) lines.back().listing = result.listing();
  };
  const OpenGame opened = open_game(common, console);
  if (options.play) {
    BenchPlan plan;
    plan.duration = *options.play;
    plan.seed = seed_for(common);
    plan.setups = opened.setups;
    bench(*opened.game, plan, ignore_progress);
  }
  if (lines.empty()) throw UsageError(fmt::format("--part: this game has no part called {}", *options.part));
  return lines;
}

void print(const std::vector<StageLine>& lines, const CircuitOptions& options, std::ostream& out) {
  for (const StageLine& line : lines) {
    if (line.listing) {
      out << fmt::format("# {}, after {}: {} {}\n{}", line.part, line.stage, line.size, line.unit,
                         *line.listing);
    } else if (options.print.empty()) {
      out << fmt::format("{:16}{:12}{:9} {}\n", line.part, line.stage, line.size, line.unit);
    }
  }
}

Json to_json(const std::vector<StageLine>& lines) {
  Json stages = Json::array();
  for (const StageLine& line : lines) {
    stages.push_back({{"part", line.part}, {"stage", line.stage}, {"size", line.size}, {"unit", line.unit}});
    if (line.listing) stages.back()["listing"] = *line.listing;
  }
  return {{"stages", stages}};
}

}  // namespace

void define_circuit(Command& command) {
  auto& options = command.keep<CircuitOptions>();
  command.describe("Show what each pass of the optimiser does to a game",
                   "connect_four --part 'step 0' --print share");
  command.add_game();
  std::vector<std::string> stages = {"ground", "draw"};
  stages.insert(stages.begin() + 1, pass_names.begin(), pass_names.end());
  command.add_choice("--print", stages, options.print, "List what this stage leaves, and not just its size");
  command.add_text("--part", "NAME", options.part, "Only this kernel");
  command.add_duration("--play", options.play,
                       "Play random games for this long, which builds the hot kernels");
  command.add_circuit_options();
  command.add_state_file();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    const std::vector<StageLine> lines = watch_the_passes(common, options, console);
    if (common.json) {
      print_json(to_json(lines), console.out);
    } else {
      print(lines, options, console.out);
    }
    return done;
  });
}

}  // namespace ludex::app
