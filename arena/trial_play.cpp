#include "arena/trial_play.h"

#include "arena/moves_file.h"
#include "interpreter/compile.h"
#include "interpreter/declarations.h"
#include "interpreter/faults.h"

namespace ludex {
namespace {

namespace keyword = gdl::keyword;

gdl::Span first_rule_for(const gdl::Program& program, gdl::RelationId relation) {
  return program.defines(relation) ? program.rules[program.relations[relation].rules.front()].head.span
                                   : gdl::Span{};
}

gdl::RelationId keyword_for(RuleFault::Topic topic) {
  switch (topic) {
    case RuleFault::Topic::moves: return keyword::legal;
    case RuleFault::Topic::goals: return keyword::goal;
    case RuleFault::Topic::ending: return keyword::terminal;
    default: return keyword::role;
  }
}

class Trial {
 public:
  Trial(const std::shared_ptr<const gdl::Program>& program, const Deadline& deadline,
        gdl::Diagnostics& diagnostics)
      : program_(*program),
        game_(compile(program, {Engine::relational, nullptr, 0, deadline}).game),
        machine_(game_->make_machine()),
        declarations_(program),
        diagnostics_(diagnostics) {
    machine_->set_deadline(deadline);
  }

  // Returns false after a fault.
  bool play_one(Random& random) {
    std::vector<JointMove> history;
    try {
      State state = game_->initial_state();
      for (Position position = look_at(state); !position.terminal; position = look_at(state)) {
        if (history.size() == limits::match_steps) throw faults::endless();
        JointMove& moves = history.emplace_back();
        for (const Choices& choices : position.choices) moves.push_back(choices.moves[choices.draw(random)]);
        state = machine_->advance(state, moves).state;
      }
      return true;
    } catch (const RuleFault& fault) {
      diagnostics_.warning(first_rule_for(program_, keyword_for(fault.topic)), "{}, {}", describe(history),
                           fault.what());
      return false;
    }
  }

 private:
  [[nodiscard]] std::string describe(const std::vector<JointMove>& history) const {
    constexpr std::size_t most_shown = 12;
    if (history.empty()) return "at the start";
    if (history.size() > most_shown) return fmt::format("at step {} of a random match", history.size());
    std::string text = "after the moves";
    for (const JointMove& moves : history) text += " " + format_step(moves, game_->terms());
    return text;
  }

  // Only the first omission of each kind is reported, since one mistake tends to cause many.
  Position look_at(const State& state) {
    for (const Term fact : state.facts()) {
      if (base_reported_ || !declarations_.omits_fact(fact)) continue;
      base_reported_ = true;
      diagnostics_.warning(first_rule_for(program_, keyword::base),
                           "{} can be true but is missing from base, which other programs rely on",
                           game_->terms().text(fact));
    }
    Position position = machine_->inspect(state);
    for (Role role = 0; role < position.choices.size(); ++role) {
      for (const Move move : position.choices[role].moves) {
        if (input_reported_ || !declarations_.omits_move(role, move)) continue;
        input_reported_ = true;
        diagnostics_.warning(first_rule_for(program_, keyword::input),
                             "{} is legal for {} but is missing from input, which other programs rely on",
                             game_->terms().text(move), game_->role_name(role));
      }
    }
    return position;
  }

  const gdl::Program& program_;
  std::shared_ptr<const Game> game_;
  std::unique_ptr<StateMachine> machine_;
  Declarations declarations_;
  gdl::Diagnostics& diagnostics_;
  bool base_reported_ = false;
  bool input_reported_ = false;
};

}  // namespace

void trial_play(const std::shared_ptr<const gdl::Program>& program, std::uint64_t seed,
                const Deadline& deadline, gdl::Diagnostics& diagnostics) {
  constexpr int matches = 100;
  Random random(seed);
  int played = 0;
  try {
    Trial trial(program, deadline, diagnostics);
    while (played < matches && trial.play_one(random)) ++played;
  } catch (const LimitError& limit) {
    diagnostics.warning({}, "a random match had to stop: {}", limit.what());
  } catch (const Cancelled&) {
    if (played == 0)
      diagnostics.add(gdl::Severity::note, {}, "no random match ended in the time allowed for trying");
  }
}

}  // namespace ludex
