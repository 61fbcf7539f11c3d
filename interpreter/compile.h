#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "gdl/program.h"
#include "interpreter/game.h"
#include "interpreter/passes.h"

namespace ludex {

namespace native {
struct Backend;
}

enum class Engine : std::uint8_t { automatic, relational, circuit };

struct CompileOptions {
  Engine engine = Engine::automatic;
  const native::Backend* backend = nullptr;  // by default the fastest that the processor has
  // Bounds the time and the memory of building a circuit. It is counted in work and not in seconds, so that a
  // game gets the same engine on every machine.
  std::uint64_t circuit_work = limits::circuit_work;
  Deadline deadline;
  Passes passes;
};

struct Compiled {
  std::shared_ptr<const Game> game;
  // Why the automatic choice fell back to the relational engine, if it did.
  std::string fallback_reason;
};

// Throws LimitError if a circuit was demanded and is too large, and Cancelled if the deadline passes.
Compiled compile(std::shared_ptr<const gdl::Program> program, const CompileOptions& options = {});

}  // namespace ludex
