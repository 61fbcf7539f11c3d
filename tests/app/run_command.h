#pragma once

#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "app/command_line.h"

namespace ludex::test {

using Json = nlohmann::json;

struct Outcome {
  int status;
  std::string out;
  std::string err;

  [[nodiscard]] Json json() const { return Json::parse(out); }

  [[nodiscard]] std::vector<Json> json_lines() const {
    std::vector<Json> lines;
    std::istringstream text(out);
    for (std::string line; std::getline(text, line);) lines.push_back(Json::parse(line));
    return lines;
  }
};

inline Outcome run(std::vector<std::string> arguments, bool err_is_terminal = false) {
  std::ostringstream out;
  std::ostringstream err;
  Console console{out, err, err_is_terminal};
  const int status = app::run_command_line(std::move(arguments), console);
  return {status, out.str(), err.str()};
}

}  // namespace ludex::test
