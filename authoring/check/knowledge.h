#pragma once

#include <memory>
#include <unordered_map>

#include "authoring/check/finding.h"
#include "gdl/program.h"
#include "interpreter/game.h"
#include "search/information_state.h"

namespace ludex::check {

// Looks for two matches that a role cannot tell apart, but in which it has different legal moves.
class KnowledgeCheck {
 public:
  // Of one match, for each role.
  using Views = std::vector<InformationState>;

  KnowledgeCheck(const gdl::Program& program, const GameTraits& traits);

  [[nodiscard]] Views at_start(const Setup& setup) const;
  void observe(Views& views, const JointMove& moves, const Successor& successor) const;
  // `position` is where `line` has led so far. The line may grow later.
  void compare(const Views& views, const std::shared_ptr<const PlayedLine>& line, const StateInfo& position);

  // The machine plays the two matches again, to tell how their moves differ.
  void report(StateMachine& machine, std::vector<Finding>& findings) const;

 private:
  struct FirstVisit {
    std::uint64_t moves_hash;
    std::shared_ptr<const PlayedLine> line;
  };
  struct Clash {
    std::size_t steps;
    std::shared_ptr<const PlayedLine> first, second;
  };
  [[nodiscard]] Finding describe(Role role, const Clash& clash, StateMachine& machine) const;
  [[nodiscard]] Finding describe_leak(Role role, std::vector<PlayedLine> lines) const;

  const gdl::Program& program_;
  const GameTraits& traits_;
  std::unordered_map<InformationState, FirstVisit> seen_;
  std::vector<std::optional<Clash>> shortest_;  // for each role
};

}  // namespace ludex::check
