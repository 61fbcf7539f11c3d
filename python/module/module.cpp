#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>
#include <sstream>

#include "app/command_line.h"
#include "app/open_game.h"
#include "base/build.h"
#include "base/process/suspension.h"
#include "base/stack.h"
#include "protocols/exec/exec_agent.h"
#include "protocols/ggp/remote/remote_agent.h"
#include "python/env/vector_env.h"
#include "python/module/bindings.h"

// Debian's AsmJit is compiled for programs, and reads `stderr` in a way that only a symbol of this library
// can satisfy. The linker's --wrap gives it this one.
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-throwing-static-initialization)
extern "C" {
extern FILE* __real_stderr;
FILE* __wrap_stderr = __real_stderr;
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-throwing-static-initialization)

namespace ludex::python {
namespace {

// As the program's main does. It is for a process that ends with the command.
int run_command(const std::vector<std::string>& arguments, Console& console) {
  const py::gil_scoped_release unlocked;
  process::watch_for_suspensions();
  int status = 0;
  run_with_usual_stacks([&] { status = app::run_command_line(arguments, console); });
  return status;
}

int run_in_terminal(const std::vector<std::string>& arguments) {
  Console console{std::cout,
                  std::cerr,
                  isatty(STDERR_FILENO) != 0,
                  &std::cin,
                  isatty(STDOUT_FILENO) != 0,
                  isatty(STDIN_FILENO) != 0};
  return run_command(arguments, console);
}

// Returns the status and the output.
py::tuple run_for_parent(const std::vector<std::string>& arguments) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::ostringstream out;
  Console console{out, std::cerr};
  const int status = run_command(arguments, console);
  return py::make_tuple(status, py::bytes(out.str()));
}

void raise_as(const char* name, const std::exception& error) {
  // A message may quote a file that is not in UTF-8.
  const py::object message = py::bytes(error.what()).attr("decode")("utf-8", "replace");
  PyErr_SetObject(py::module_::import("ludex.errors").attr(name).ptr(), message.ptr());
}

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's type
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const env::IllegalMove& error) {
    raise_as("IllegalMove", error);
  } catch (const exec::ProgramFailure& error) {
    raise_as(error.cause == exec::ProgramFailure::Cause::illegal ? "IllegalMove" : "Error", error);
  } catch (const RuleFault& error) {
    raise_as("RuleFault", error);
  } catch (const InputError& error) {
    raise_as("Error", error);
  } catch (const UsageError& error) {
    raise_as("Error", error);
  }
}

void bind_all(py::module_& module) {
  py::register_local_exception_translator(translate);
  register_agent_kind(ggp::remote_agent_kind());
  register_agent_kind(exec::exec_agent_kind());
  register_python_agents();
  bind_states(module);
  bind_games(module);
  bind_environments(module);
  bind_matches(module);
  bind_results(module);
  module.attr("version") = std::string(program_version());
  module.def("set_folder", [](const std::string& folder) { app::set_program_folder(folder); });
  module.def("run_in_terminal", &run_in_terminal);
  module.def("run_for_parent", &run_for_parent);
}

}  // namespace
}  // namespace ludex::python

PYBIND11_MODULE(_core, module) { ludex::python::bind_all(module); }
