#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "match/referee.h"
#include "protocols/ggp/player/received_rules.h"
#include "search/belief/consistent_states.h"

namespace ludex::ggp {

// One step as the player knows it.
struct KnownStep {
  Move own_move = no_move;
  std::vector<Term> percepts = {};  // in a game with hidden information
  JointMove all_moves = {};         // in any other
};

// Keeps up with a match from what the manager says, and knows the role's legal moves. No agent runs here.
class Follower {
 public:
  using Note = std::function<void(const std::string&)>;

  // Throws InputError if the game has no such role.
  Follower(const ReceivedRules& rules, std::shared_ptr<const Game> game, const Assignment& assignment,
           Note note);

  // If the order shows that the manager's lists are not of the kind expected, it returns their kind.
  [[nodiscard]] std::optional<Sight> follow(const Order& order);
  // Another engine for the same program.
  void use(std::shared_ptr<const Game> game);

  // Works out the legal moves. Where information is hidden that may take many calls, until it returns true.
  bool settle(const Deadline& deadline);
  // Until it is sure, they are a guess. There are none only if the rules give none.
  [[nodiscard]] const std::vector<Move>& legal_moves() const;
  [[nodiscard]] bool is_sure() const { return !belief_ || belief_->has_states(); }
  // The match goes on, and the rules are not at fault here.
  [[nodiscard]] bool can_be_searched() const { return belief_ ? is_sure() : well_formed_; }

  [[nodiscard]] Role role() const { return role_; }
  [[nodiscard]] StateMachine& machine() const { return *machine_; }
  // Null where information is hidden.
  [[nodiscard]] const State* state() const { return belief_ ? nullptr : &state_; }
  [[nodiscard]] const std::vector<KnownStep>& steps() const { return steps_; }
  // Its moves and goals are empty where information is hidden.
  [[nodiscard]] const MatchRecord& record() const { return record_; }
  // What a reader of that record should know.
  [[nodiscard]] const std::vector<std::string>& remarks() const { return remarks_; }

 private:
  std::optional<Sight> follow_moves(const Order& order, std::vector<Term> items);
  std::optional<Sight> follow_percepts(const Order& order, std::vector<Term> percepts);
  [[nodiscard]] std::optional<JointMove> moves_shown_by(const std::vector<Term>& percepts) const;
  [[nodiscard]] bool look_like_percepts(const std::vector<Term>& items) const;
  bool is_first_joint_move(const std::vector<Term>& items);
  std::optional<JointMove> missed_step_before(const JointMove& moves, bool they_end_it);
  void make(const JointMove& moves, const Order& order);
  void look();
  void check_own_move(Move played, const Order& order);
  void remark(const std::string& text);

  const ReceivedRules& rules_;
  TermStore& terms_;
  // The belief refers to the first game, so it is kept.
  std::shared_ptr<const Game> first_game_;
  std::shared_ptr<const Game> game_;
  std::unique_ptr<StateMachine> machine_;
  Role role_;
  bool may_reread_;
  Note note_;
  Random random_;

  std::optional<belief::ConsistentStates> belief_;
  State state_;
  std::vector<Choices> choices_;
  bool well_formed_ = false;

  std::optional<News> last_news_;
  std::uint64_t first_turn_ = 0;
  std::vector<KnownStep> steps_;
  MatchRecord record_;
  std::vector<std::string> remarks_;
};

}  // namespace ludex::ggp
