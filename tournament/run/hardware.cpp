#include "tournament/run/hardware.h"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <fstream>

#include "base/build.h"
#include "base/process/cores.h"
#include "base/spelling.h"
#include "interpreter/native/code/backend.h"
#include "tournament/plan.h"

namespace ludex::tournament {
namespace {

#ifdef __clang__
constexpr const char* compiler_name = __VERSION__;
#else
constexpr const char* compiler_name = "GCC " __VERSION__;
#endif

std::string processor_name() {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("model name")) return std::string(without_margins(line.substr(line.find(':') + 1)));
  }
  return "unknown";
}

std::string describe_machine() {
  utsname system{};
  ::uname(&system);
  const double bytes =
      static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * static_cast<double>(::sysconf(_SC_PAGESIZE));
  return as_lines({{"version", std::string(program_version())},
                   {"compiler", compiler_name},
                   {"processor", processor_name()},
                   {"isa", native::available_backends().front().name},
                   {"cores", fmt::to_string(process::available_cores().usable)},
                   {"memory", fmt::format("{:.0f} GiB", bytes / (1U << 30U))},
                   {"system", fmt::format("{} {} {}", system.sysname, system.release, system.machine)}});
}

}  // namespace

const std::string& this_machine() {
  static const std::string description = describe_machine();
  return description;
}

}  // namespace ludex::tournament
