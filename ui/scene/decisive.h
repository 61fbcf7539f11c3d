#pragma once

#include <optional>
#include <set>
#include <string>

#include "ui/scene/bounds.h"
#include "ui/scene/scene.h"

namespace ludex::scene {

// Finds a winning line without advice: the fewest pieces of one colour that settle the end and the goals,
// whatever became of all the other pieces.
class DecisivePieces {
 public:
  // The game must outlive it.
  DecisivePieces(const gdl::Program& program, const Deadline& deadline)
      : program_(program), deadline_(deadline) {}

  // The scene is of a game that has ended with these facts. Nothing is marked if there is no such line.
  void mark(const FactBounds& facts, const DrawnFacts& drawn, Scene& scene);

 private:
  using Cells = std::set<std::string>;

  Cells find(const FactBounds& facts, const DrawnFacts& drawn, const Scene& scene);
  bool is_settled_without(const Cells& doubted, const FactBounds& facts, const DrawnFacts& drawn);

  const gdl::Program& program_;
  Deadline deadline_;
  std::optional<BoundsEvaluator> rules_;
  FactBounds last_facts_;
  Cells last_found_;
};

// Why the game ended, as far as a marked scene shows it. For rules that do not say.
std::string evident_result(const Scene& scene, const gdl::Program& program);

}  // namespace ludex::scene
