#include "app/command_line.h"

#include "app/commands.h"
#include "gdl/diagnostics.h"
#include "learn/train/start_clock.h"
#include "protocols/exec/exec_agent.h"
#include "protocols/ggp/remote/remote_agent.h"

namespace ludex::app {
namespace {

// In the order of the help.
std::vector<Subcommand> subcommands() {
  std::vector<Subcommand> all;
  all.push_back({"new", define_new});
  all.push_back({"check", define_check});
  all.push_back({"test", define_test});
  all.push_back({"why", define_why});
  all.push_back({"fmt", define_fmt});
  all.push_back({"lsp", define_lsp});
  all.push_back({"balance", define_balance});
  all.push_back({"replay", define_replay});
  all.push_back({"export", define_export});
  all.push_back({"perft", define_perft});
  all.push_back({"bench", define_bench});
  all.push_back({"circuit", define_circuit});
  all.push_back({"agents", define_agents});
  all.push_back({"analyze", define_analyze});
  all.push_back({"beliefs", define_beliefs});
  all.push_back({"solve", define_solve});
  all.push_back({"exploit", define_exploit});
  all.push_back({"play", define_play});
  all.push_back({"match", define_match});
  all.push_back({"web", define_web});
  all.push_back({"serve", define_serve});
  all.push_back({"learn", define_learn});
  all.push_back({"likely", define_likely});
  all.push_back({"book", define_book});
  all.push_back({"train", define_train});
  all.push_back({"tournament", define_tournament});
  all.push_back({"report", define_report});
  all.push_back({"tune", define_tune});
  all.push_back({"generate", define_generate});
  return all;
}

}  // namespace

Usage usage_of_commands() { return usage_of(subcommands()); }

ExitStatus run_command_line(std::vector<std::string> arguments, Console& console) {
  const auto fail = [&](ExitStatus status, std::string_view prefix, const char* message) {
    console.out.flush();
    console.err << prefix << message << '\n';
    return status;
  };
  register_agent_kind(ggp::remote_agent_kind());
  register_agent_kind(exec::exec_agent_kind());
  automatic::teacher = train::learn_in_the_start_clock;
  try {
    const ExitStatus status = parse_and_run(subcommands(), std::move(arguments), console);
    return console.out.flush() ? status : fail(bad_input, "ludex: ", "cannot write the output");
  } catch (const gdl::SourceError& error) {
    return fail(bad_input, "", error.what());
  } catch (const InputError& error) {
    return fail(bad_input, "ludex: ", error.what());
  } catch (const UsageError& error) {
    return fail(bad_usage, "ludex: ", error.what());
  } catch (const std::bad_alloc&) {
    return fail(bad_input, "ludex: ", "out of memory");
  } catch (const std::exception& error) {
    return fail(internal_error, "ludex: internal error: ", error.what());
  }
}

}  // namespace ludex::app
