#include <unistd.h>

#include <iostream>

#include "app/command_line.h"
#include "base/process/suspension.h"
#include "base/stack.h"

int main(int argc, char** argv) {
  ludex::process::watch_for_suspensions();
  ludex::Console console{std::cout,
                         std::cerr,
                         isatty(STDERR_FILENO) != 0,
                         &std::cin,
                         isatty(STDOUT_FILENO) != 0,
                         isatty(STDIN_FILENO) != 0};
  int status = 0;
  ludex::run_with_usual_stacks([&] {
    status = ludex::app::run_command_line({argv + 1, argv + argc}, console);
  });
  return status;
}
