#include "search/hidden/face_up.h"
#include "search/hidden/kinds.h"

namespace ludex::hidden {
namespace {

class Cheat final : public CheatingAgent {
 public:
  Cheat(const Seat& seat, const OptionValues& options) : search_(seat, options) {}

  Move choose(const Turn& turn, const Budget& budget) override {
    if (turn.state == nullptr) throw InputError("cheat needs a referee that shows it the true state");
    const Move move = search_.agent().choose(turn, budget);
    report_ = search_.agent().report();
    report_.note =
        "CHEATING: it was shown the true state" + (report_.note.empty() ? "" : "; " + report_.note);
    return move;
  }

 private:
  FaceUpSearch search_;
};

}  // namespace

AgentKind cheat_agent_kind() {
  return {
      "cheat",
      "CHEATS: it is shown the true state, as an upper bound for experiments",
      "any game that Ludex referees",
      {FaceUpSearch::option()},
      [](const Seat& seat, const OptionValues& options) { return std::make_unique<Cheat>(seat, options); },
      false,
      FaceUpSearch::objection};
}

}  // namespace ludex::hidden
