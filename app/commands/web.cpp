#include <fmt/format.h>

#include <cstdlib>
#include <thread>

#include "app/commands.h"
#include "app/open_game.h"
#include "app/web_page.h"
#include "base/json.h"
#include "interpreter/native/code/backend.h"
#include "protocols/http/event_loop.h"
#include "ui/web/server.h"
#include "ui/web/site.h"

namespace ludex::app {
namespace {

constexpr std::uint16_t usual_port = 9148;

struct WebOptions {
  std::optional<std::string> game;
  std::vector<std::string> folders;
  std::vector<std::string> agents;
  std::optional<std::string> store;
  std::optional<std::uint64_t> port;
  web::SiteSettings site;
};

// By the XDG Base Directory Specification, which says to ignore a relative path.
std::filesystem::path usual_store() {
  for (const auto& [variable, folder] :
       {std::pair("XDG_STATE_HOME", "ludex"), {"HOME", ".local/state/ludex"}}) {
    const char* base = std::getenv(variable);
    if (base != nullptr && *base == '/') return std::filesystem::path(base) / folder / "web.db";
  }
  throw UsageError("HOME is not set, so say with --store where to keep matches and edits");
}

web::SiteSettings settings_for(const CommonOptions& common, const WebOptions& options) {
  web::SiteSettings settings = options.site;
  settings.folders = {load_options(common).library.parent_path()};
  settings.folders.insert(settings.folders.end(), options.folders.begin(), options.folders.end());
  if (options.game && std::filesystem::is_directory(*options.game)) {
    settings.folders.emplace_back(*options.game);
  } else if (options.game) {
    settings.game = std::filesystem::weakly_canonical(read_rules(*options.game).name());
    settings.folders.push_back(settings.game.parent_path());
  }
  if (settings.game.empty() && !settings.parameters.empty()) throw UsageError("--set needs a GAME");
  for (const std::string& agent : options.agents) settings.agents.emplace_back(agent);
  settings.program = program_folder() / "ludex";
  settings.seed = common.seed;
  settings.compiling.engine = common.engine;
  if (!common.instruction_set.empty())
    settings.compiling.backend = &native::backend_named(common.instruction_set);
  settings.page = web_page();
  if (settings.page.empty()) {
    throw InputError(
        "this program was built without its page; install Node.js 18 and npm, "
        "run cmake again with -DLUDEX_WEB_PAGE=ON, and rebuild");
  }
  if (options.store && options.store->empty()) throw UsageError("--store needs the name of a file");
  settings.store = options.store ? std::filesystem::path(*options.store) : usual_store();
  return settings;
}

std::unique_ptr<web::PageServer> open_server(std::optional<std::uint64_t> port) {
  try {
    return std::make_unique<web::PageServer>(static_cast<std::uint16_t>(port.value_or(usual_port)));
  } catch (const InputError&) {
    if (port) throw;
    return std::make_unique<web::PageServer>(0);
  }
}

void run_web(const CommonOptions& common, const WebOptions& options, Console& console) {
  web::Site site(settings_for(common, options));
  const std::unique_ptr<web::PageServer> server = open_server(options.port);
  http::EventLoop signals;
  signals.on_interrupt([&] { signals.stop(); });
  const std::jthread serving(
      [&](const std::stop_token& stop) { server->run(std::bind_front(&web::Site::answer, &site), stop); });
  const std::string address = fmt::format("http://127.0.0.1:{}{}", server->port(), site.path());
  if (common.json) {
    print_json({{"url", address}, {"port", server->port()}}, console.out);
  } else {
    console.out << fmt::format("Open {} in a browser. Ctrl-C stops the server.\n", address);
  }
  console.out.flush();
  signals.run();
}

}  // namespace

void define_web(Command& command) {
  auto& options = command.keep<WebOptions>();
  command.describe("Play, watch and edit games in a browser, until Ctrl-C", "my_game.gdl --folder matches");
  command.add_text("GAME", "", options.game,
                   "A rule file or a bundled ruleset to start with, or a folder to pick from");
  command.add_assignments("--set", "NAME=VALUE", options.site.parameters, "Set one of GAME's parameters");
  command.add_assignments("--setup", "ROLE=FILE", options.site.setups,
                          "What a role brings, such as a deck list");
  command.add_texts("--folder", "FOLDER", options.folders,
                    "Offer the rule files and saved matches in this folder too");
  command.add_texts("--agent", "AGENT", options.agents, "Offer this agent too, with its options");
  command.add_text("--store", "FILE", options.store,
                   "Keep matches and edits in this file (default ~/.local/state/ludex/web.db)");
  command.add_count("--port", options.port, 0, std::numeric_limits<std::uint16_t>::max(),
                    fmt::format("The port (default {} if it is free); 0 takes a free one", usual_port));
  command.add_time_control(options.site.control, std::nullopt);
  command.add_count("--threads", options.site.threads, 1, Command::most_threads,
                    "Threads for each agent (default 1)");
  command.add_engine_options();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_web(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
