#pragma once

#include <array>

#include "interpreter/tactics/tactics.h"

namespace ludex {

// What can be told of a state at a glance. If it has an ending, it has no `win` and the rest means nothing.
struct Outlook {
  const StateInfo* ending = nullptr;  // valid until the Scout's next call
  std::uint32_t choosers = 0;         // the roles with several moves
  Role mover = 0;                     // the last of those
  std::uint32_t moves = 1;            // that it has
  // The ending in which the one chooser wins by its next move, if it is sure that it can.
  const StateInfo* win = nullptr;

  // These are only guides. A threat is a fact that would win, and it is ripe if one move can add it.
  std::uint32_t own_threats = 0;
  std::uint32_t rival_threats = 0;
  std::uint32_t ripe_rival_threats = 0;

  // For the Scout: the code that it ran, if any, and the words of its lists of moves.
  const Tactics::Case* code = nullptr;
  std::array<Word, Tactics::most_move_words> move_words = {};
};

// One thread's means to size up states, and to step those in which at most one role has a choice. It asks its
// machine whatever the Tactics cannot tell.
class Scout {
 public:
  Scout(StateMachine& machine, const Tactics& tactics);

  void look_at(const State& state, Outlook& outlook);
  // The mover's moves, in the order of moves only if `sorted`, and a move for each role.
  void list_moves(const State& state, const Outlook& outlook, bool sorted, std::vector<Move>& moves,
                  JointMove& joint);
  void advance(const State& state, const Outlook& outlook, const JointMove& joint, State& next) {
    if (outlook.code == nullptr || !outlook.code->steps ||
        !advance_by_move_code(state, *outlook.code, joint, next))
      machine_.advance_into(state, joint, next);
  }

 private:
  [[nodiscard]] const Tactics::Case* case_of(const State& state) const;
  [[nodiscard]] std::uint32_t count(const circuit::ScatteredList& list) const;
  void ask_the_machine(const State& state, Outlook& outlook);
  void read_threats(Outlook& outlook) const;
  bool advance_by_move_code(const State& state, const Tactics::Case& code, const JointMove& joint,
                            State& next);

  StateMachine& machine_;
  const Tactics& tactics_;
  const Vocabulary* vocabulary_;
  std::size_t roles_;
  std::vector<Word> frame_;
  std::vector<std::vector<std::uint32_t>> uses_;  // for each case, of each move that has no code of its own
  StateInfo position_;
};

}  // namespace ludex
