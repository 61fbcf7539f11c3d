#pragma once

#include "search/agent_spec.h"

namespace ludex::exec {

inline constexpr std::string_view kind_name = "exec";

// The program broke off, or broke the protocol, so it cannot finish its match.
class ProgramFailure : public InputError {
 public:
  enum class Cause : std::uint8_t { crash, killed, timeout, illegal };

  ProgramFailure(Cause why, const std::string& message) : InputError(message), cause(why) {}

  Cause cause;
};

// Runs a program for each match, and speaks the protocol of docs/agents/exec.md with it.
AgentKind exec_agent_kind();

}  // namespace ludex::exec
