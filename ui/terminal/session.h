#pragma once

#include "ui/terminal/console.h"
#include "ui/terminal/display.h"
#include "ui/terminal/saver.h"

namespace ludex::terminal {

struct SessionOptions {
  std::optional<std::filesystem::path> save_file;  // kept up to date after every step
  bool is_json = false;
};

// Plays at the table, reading lines from the console, until the people leave. However it ends, even by an
// exception, an unfinished match is saved.
void run_session(table::Table& table, Display& display, Saver& saver, const SessionOptions& options,
                 Console& console);

}  // namespace ludex::terminal
