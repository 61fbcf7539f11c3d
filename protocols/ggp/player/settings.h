#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "interpreter/compile.h"
#include "protocols/ggp/message.h"
#include "protocols/ggp/player/origins.h"
#include "search/agent_spec.h"

namespace ludex::ggp {

struct PlayerSettings {
  explicit PlayerSettings(AgentSpec chosen) : agent(std::move(chosen)) {}

  AgentSpec agent;
  std::size_t threads = 1;
  std::uint64_t seed = 0;
  CompileOptions compiling;
  bool ponders = true;

  std::string name = "ludex";
  std::string host = "127.0.0.1";
  std::uint16_t port = usual_port;
  AllowedOrigins origins;
  // The page that passes on the relay's messages where a browser keeps sites from reaching this machine.
  std::string_view relay_window;

  // How long before the end of a clock to answer. By default it depends on the clock.
  std::optional<Seconds> margin;
  // How long after the end of a clock a manager may be silent before another may take the player.
  Seconds idle_timeout{120};
  // How long a request may stall.
  Seconds request_timeout{4};
  std::uint64_t memory_bytes = std::uint64_t{3} << 30U;  // for one match

  std::optional<std::filesystem::path> record_folder;
  bool records_json = false;
};

}  // namespace ludex::ggp
