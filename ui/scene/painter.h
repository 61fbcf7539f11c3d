#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

#include "interpreter/game.h"
#include "ui/scene/advised/advice.h"
#include "ui/scene/observation_history.h"
#include "ui/scene/scene.h"

namespace ludex::scene {

// A state that the viewer may see whole, and the step that led to it, if there was one.
struct OpenView {
  const State& state;
  const State* before = nullptr;
  std::span<const Move> moves = {};
};

// Makes the scenes of one game, from its display advice or else from the shape of its facts, and the words
// that go with them. It serves one thread, and must not outlive the game. Faulty advice never throws: the
// scene's note tells of it.
class Painter {
 public:
  // Once `stop` is requested, it and every later call may throw Cancelled.
  explicit Painter(const Game& game, std::stop_token stop = {});
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  ~Painter();

  // For a game without hidden information, or someone who may see everything. The moves are the role's.
  Scene paint(const OpenView& view, std::optional<Role> role, std::span<const Move> legal_moves);
  // For a seat in a game with hidden information. It shows only what must hold, and is never given the state.
  // Work is shared with earlier calls whose observations began alike.
  Scene paint(const ObservationHistory& observations, std::span<const Move> legal_moves);

  // For the latest scene, if the game has ended there: marks the line that ended it.
  void mark_the_end(Scene& scene);

  // The facts behind such a scene. Throws LimitError if they cannot be worked out.
  State known_facts(const ObservationHistory& observations);

  // The step that led to the view, or the last that the observations have. Like a scene, the second has only
  // what must be so. `things` are to be named.
  Story tell(const OpenView& view, std::span<const Term> things);
  Story tell(const ObservationHistory& observations, std::span<const Term> things);
  // Why the game has ended with these goals. Empty if the rules don't say, or the role cannot know.
  std::string result(const OpenView& view, std::span<const int> goals);
  std::string result(const ObservationHistory& observations, std::span<const int> goals);
  // The game's name, and how to play it: its description, or else the comment that opens its file.
  [[nodiscard]] Caption caption() const;

  // For each role, as at the start.
  [[nodiscard]] std::vector<std::string> role_colours() const;
  // A move, a percept or a fact, in words.
  [[nodiscard]] std::string words(Term term) const;
  // The same in that state, or after those observations.
  std::string words(const State& state, Term term);
  std::string words(const ObservationHistory& observations, Term term);
  // The same as the latest scene would have it, where words depend on the state.
  [[nodiscard]] std::string present_words(Term term) const;
  // The move, legal or not, that the latest scene would call by these words.
  [[nodiscard]] std::optional<Move> move_called(std::string_view text) const;
  // What was wrong with the advice for the latest scene.
  [[nodiscard]] const std::vector<Mistake>& mistakes() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ludex::scene
