#pragma once

#include <memory>

#include "gdl/program.h"
#include "interpreter/state.h"

namespace ludex {

// What `base` and `input` declare. Play ignores them, but other programs rely on them.
class Declarations {
 public:
  explicit Declarations(std::shared_ptr<const gdl::Program> program);
  Declarations(const Declarations&) = delete;
  Declarations& operator=(const Declarations&) = delete;
  ~Declarations();

  // False if the rules don't declare that kind at all, or not in a way that can be evaluated.
  bool omits_fact(Term fact);
  bool omits_move(Role role, Move move);

 private:
  struct Queries;
  std::unique_ptr<Queries> queries_;
};

}  // namespace ludex
