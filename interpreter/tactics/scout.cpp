#include "interpreter/tactics/scout.h"

namespace ludex {
namespace {

void note_moves(Role role, std::uint32_t moves, Outlook& outlook) {
  const bool has_choice = moves > 1;
  outlook.choosers += has_choice ? 1 : 0;
  outlook.mover = has_choice ? role : outlook.mover;
  outlook.moves = has_choice ? moves : outlook.moves;
}

}  // namespace

Scout::Scout(StateMachine& machine, const Tactics& tactics)
    : machine_(machine),
      tactics_(tactics),
      vocabulary_(machine.game().traits().vocabulary.get()),
      roles_(machine.game().role_count()) {
  for (const Tactics::Case& own : tactics.cases) {
    frame_.resize(std::max<std::size_t>(frame_.size(), own.glance.frame_words));
    uses_.emplace_back(own.steps ? own.steps->moves() : 0);
  }
}

inline const Tactics::Case* Scout::case_of(const State& state) const {
  if (state.vocabulary() != vocabulary_) return nullptr;
  for (const Tactics::Case& candidate : tactics_.cases) {
    Word misfit = 0;
    for (const auto& [word, mask, value] : candidate.conditions)
      misfit |= (state.words()[word] & mask) ^ value;
    if (misfit == 0) return &candidate;
  }
  return nullptr;
}

inline std::uint32_t Scout::count(const circuit::ScatteredList& list) const {
  std::uint32_t total = 0;
  for (const circuit::ScatteredList::Part& part : list.parts)
    total += static_cast<std::uint32_t>(std::popcount(part.in(frame_.data())));
  return total;
}

inline void Scout::read_threats(Outlook& outlook) const {
  const circuit::ScatteredList* const ripe = outlook.code->glance.lists.data() + roles_;
  const circuit::ScatteredList* const open = ripe + roles_;
  if (outlook.code->can_win[outlook.mover] && count(ripe[outlook.mover]) > 0) {
    outlook.win = &tactics_.wins[outlook.mover];
    return;
  }
  outlook.own_threats = count(open[outlook.mover]);
  for (Role rival = 0; rival + 1 < roles_; ++rival) {
    const Role role = rival + (rival >= outlook.mover ? 1 : 0);
    outlook.ripe_rival_threats += count(ripe[role]);
    outlook.rival_threats += count(open[role]);
  }
}

void Scout::ask_the_machine(const State& state, Outlook& outlook) {
  machine_.inspect_into(state, position_);
  outlook.code = nullptr;
  if (position_.terminal) outlook.ending = &position_;
  for (Role role = 0; role < position_.choices.size(); ++role)
    note_moves(role, static_cast<std::uint32_t>(position_.choices[role].moves.size()), outlook);
}

void Scout::look_at(const State& state, Outlook& outlook) {
  outlook.choosers = outlook.own_threats = outlook.rival_threats = outlook.ripe_rival_threats = 0;
  outlook.mover = 0;
  outlook.moves = 1;
  outlook.ending = outlook.win = nullptr;
  outlook.code = case_of(state);
  if (outlook.code == nullptr) return ask_the_machine(state, outlook);
  const native::LoadedWords& glance = outlook.code->glance;
  Word may_be_over = 0;
  glance.kernel->run(state.words().data(), frame_.data(), nullptr, &may_be_over);
  if (may_be_over != 0) return ask_the_machine(state, outlook);
  Word* kept = outlook.move_words.data();
  for (Role role = 0; role < roles_; ++role) {
    std::uint32_t moves = 0;
    for (const circuit::ScatteredList::Part& part : glance.lists[role].parts)
      moves += static_cast<std::uint32_t>(std::popcount(*kept++ = part.in(frame_.data())));
    note_moves(role, moves, outlook);
  }
  if (!tactics_.wins.empty() && outlook.choosers == 1) read_threats(outlook);
}

void Scout::list_moves(const State& state, const Outlook& outlook, bool sorted, std::vector<Move>& moves,
                       JointMove& joint) {
  joint.resize(roles_);
  moves.clear();
  bool is_listed = outlook.code != nullptr && !sorted;
  const Word* kept = outlook.move_words.data();
  for (Role role = 0; is_listed && role < roles_; ++role) {
    const circuit::ScatteredList& legal = outlook.code->glance.lists[role];
    const Move* const terms = vocabulary_->moves(role).terms().data();
    is_listed = false;
    for (const circuit::ScatteredList::Part& part : legal.parts) {
      for (Word bits = *kept++; bits != 0; bits &= bits - 1) {
        joint[role] = terms[legal.places[part.first_place + std::countr_zero(bits)]];
        if (role == outlook.mover) moves.push_back(joint[role]);
        is_listed = true;
      }
    }
  }
  if (is_listed) return;
  // It also reports a role that has no move.
  machine_.inspect_into(state, position_);
  moves = position_.choices[outlook.mover].moves;
  for (Role role = 0; role < roles_; ++role) joint[role] = position_.choices[role].moves.front();
}

bool Scout::advance_by_move_code(const State& state, const Tactics::Case& code, const JointMove& joint,
                                 State& next) {
  // By then it has cost about as much as building the code does.
  constexpr std::uint32_t uses_worth_building = 2000;
  const std::uint32_t move = vocabulary_->moves(code.stepper)[joint[code.stepper]];
  const native::LoadedWords* const own = code.steps->find(move);
  if (own == nullptr) {
    if (++uses_[&code - tactics_.cases.data()][move] == uses_worth_building) code.steps->build(move);
    return false;
  }
  if (frame_.size() < own->frame_words) frame_.resize(own->frame_words);
  own->kernel->run(state.words().data(), frame_.data(), nullptr, next.overwrite(*vocabulary_));
  return count(own->lists[0]) == 0;
}

}  // namespace ludex
