#include <fmt/chrono.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

#include "app/commands.h"
#include "app/open_game.h"
#include "app/web_page.h"
#include "base/json.h"
#include "interpreter/native/code/backend.h"
#include "protocols/ggp/player/server.h"
#include "protocols/ggp/remote/remote_agent.h"

namespace ludex::app {
namespace {

struct ServeOptions {
  std::string agent = "auto";
  std::string name = "ludex";
  std::string host = "127.0.0.1";
  std::uint64_t port = ggp::usual_port;
  std::vector<std::string> origins;
  std::size_t threads = 1;
  std::optional<Seconds> margin;
  std::optional<Seconds> idle_timeout;
  std::optional<Seconds> request_timeout;
  std::optional<std::uint64_t> memory;
  bool no_ponder = false;
  std::optional<std::string> record_folder;
  bool ggp_json = false;
};

// Writing to a full pipe or a paused terminal would make the player miss its clock, so lines are left out
// then.
class LogPrinter {
 public:
  LogPrinter(std::ostream& out, bool json) : out_(out), json_(json) {}

  void operator()(const ggp::Event& event) {
    pollfd output{STDOUT_FILENO, POLLOUT, 0};
    if (poll(&output, 1, 0) != 1 || (output.revents & POLLOUT) == 0) {
      ++left_out_;
      return;
    }
    if (left_out_ > 0)
      print({"note", fmt::format("{} lines were left out, since nothing read them", left_out_)});
    left_out_ = 0;
    print(event);
    out_.flush();
    out_.clear();
  }

 private:
  void print(const ggp::Event& event) {
    const std::time_t now = std::time(nullptr);
    if (!json_) {
      std::tm local{};
      out_ << fmt::format("{:%H:%M:%S} {}\n", *localtime_r(&now, &local), event.text);
      return;
    }
    Json line{
        {"event", event.kind}, {"time", fmt::format("{:%FT%TZ}", fmt::gmtime(now))}, {"text", event.text}};
    for (const auto& field : event.fields)
      std::visit([&](const auto& value) { line[field.first] = value; }, field.second);
    print_json(line, out_);
  }

  std::ostream& out_;
  bool json_;
  std::uint64_t left_out_ = 0;
};

// An agent plans by its own option `memory`. The rules, their circuit and the threads need the other half.
AgentSpec fitted_into(std::uint64_t match_mib, const AgentSpec& agent) {
  const std::vector<AgentOption>& options = agent.kind().options;
  const auto memory = std::ranges::find(options, "memory", &AgentOption::name);
  if (memory == options.end() || !memory->fallback || memory->fallback != agent.options().text("memory"))
    return agent;
  return agent.with("memory", std::to_string(std::min(agent.options().whole("memory"), match_mib / 2)));
}

ggp::PlayerSettings settings_for(const CommonOptions& common, const ServeOptions& options) {
  if (options.name.empty() || options.name.find_first_of(" \t\r\n();") != std::string::npos)
    throw UsageError(fmt::format("--name must be one word without parentheses, not '{}'", options.name));
  if (options.ggp_json && !options.record_folder) throw UsageError("--ggp-json needs --record");
  ggp::PlayerSettings settings{AgentSpec(options.agent)};
  if (settings.agent.kind().name == ggp::remote_agent_kind().name)
    throw UsageError("serve needs an agent of its own; remote is for `ludex match`");
  settings.threads = options.threads;
  settings.seed = seed_for(common);
  settings.compiling.engine = common.engine;
  if (!common.instruction_set.empty())
    settings.compiling.backend = &native::backend_named(common.instruction_set);
  settings.ponders = !options.no_ponder;
  settings.name = options.name;
  settings.host = options.host;
  settings.port = static_cast<std::uint16_t>(options.port);
  for (const std::string& origin : options.origins) settings.origins.add(origin);
  settings.relay_window = relay_page("window.html");
  settings.margin = options.margin;
  settings.idle_timeout = options.idle_timeout.value_or(settings.idle_timeout);
  settings.request_timeout = options.request_timeout.value_or(settings.request_timeout);
  if (options.memory) settings.memory_bytes = *options.memory << 20U;
  settings.agent = fitted_into(settings.memory_bytes >> 20U, settings.agent);
  settings.record_folder = options.record_folder;
  settings.records_json = options.ggp_json;
  return settings;
}

}  // namespace

void define_serve(Command& command) {
  auto& options = command.keep<ServeOptions>();
  command.describe("Play for General Game Playing match managers, until Ctrl-C",
                   "--host 0.0.0.0 --port 9147 --record matches");
  command.add_text("--host", "H", options.host,
                   "The address to listen on (default 127.0.0.1); 0.0.0.0 lets other machines in");
  command.add_count("--port", options.port, 0, std::numeric_limits<std::uint16_t>::max(),
                    "The port (default 9147); 0 takes a free one");
  command.add_texts("--allow-origin", "URL", options.origins,
                    "Let the web pages of this site send messages, as a manager in a browser does");
  command.add_text("--agent", "AGENT", options.agent, fmt::format("Who plays (default {})", options.agent));
  command.add_text("--name", "NAME", options.name, "The name that INFO gives (default ludex)");
  command.add_count("--threads", options.threads, 1, Command::most_threads,
                    "Threads for the agent (default 1)");
  command.add_duration("--margin", options.margin,
                       "Answer this long before a clock ends (default a fifth of it, from 250ms to 2s)");
  command.add_duration("--idle-timeout", options.idle_timeout,
                       "Take a new match if the manager is silent this long after a clock (default 2min)");
  command.add_duration("--request-timeout", options.request_timeout,
                       "Refuse a request that stalls this long (default 4s)");
  command.add_count("--memory", options.memory, 128, std::uint64_t{1} << 30U,
                    "MiB that a match may use (default 3072)");
  command.add_flag("--no-ponder", options.no_ponder, "Do not think between messages");
  command.add_text("--record", "FOLDER", options.record_folder,
                   "Save each match and its rules in this folder");
  command.add_flag("--ggp-json", options.ggp_json, "Save each match in ggp-base's JSON form too");
  command.add_engine_options();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    // The player goes on if the reader of its log goes away.
    std::signal(SIGPIPE, SIG_IGN);
    ggp::serve(settings_for(common, options), LogPrinter(console.out, common.json));
    return done;
  });
}

}  // namespace ludex::app
