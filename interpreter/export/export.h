#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/limits.h"
#include "gdl/diagnostics.h"
#include "gdl/program.h"

namespace ludex {

struct ExportLimits {
  // For finding the tuples that might hold.
  std::uint64_t work = limits::circuit_work;
  // In all the tables that stand for arithmetic, aggregates and weights.
  std::size_t table_facts = 250'000;
  // For one aggregate: the pairs of a tuple and a total so far.
  std::size_t running_totals = 2'000'000;
  // Past this many sentences, base and input are left out.
  std::size_t declarations = 100'000;
};

struct Exported {
  // A constant or function that could not keep its name.
  struct Renaming {
    std::string from;
    std::size_t arity;
    std::string to;
  };

  // Empty if an error among the diagnostics prevents the export. Their places are in the program's source.
  std::string kif;
  gdl::Diagnostics diagnostics;

  bool gdl2 = false;  // it has sees or the role random
  bool has_base_and_input = false;
  std::size_t sentences = 0;
  std::vector<Renaming> renamed;
  // Each is empty if the game needs none.
  std::string idle_move;      // the move of a role that does not act
  std::string copy_function;  // (this MOVE NUMBER WEIGHT) is a chance move with the effect of MOVE
};

// The program as standard GDL or GDL-II.
Exported export_kif(const gdl::Program& program, const ExportLimits& limits = {});

}  // namespace ludex
