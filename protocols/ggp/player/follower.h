#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "match/match.h"
#include "protocols/ggp/player/received_rules.h"
#include "search/belief/belief.h"

namespace ludex::ggp {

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
  [[nodiscard]] bool is_sure() const { return !belief_ || belief_->steps_behind() == 0; }
  // The match goes on, and the rules are not at fault here.
  [[nodiscard]] bool can_be_searched() const { return belief_ ? is_sure() : is_well_formed(); }

  [[nodiscard]] Role role() const { return role_; }
  [[nodiscard]] StateMachine& machine() const { return *machine_; }
  // Null where information is hidden.
  [[nodiscard]] const State* state() const { return belief_ ? nullptr : &match_.history().last(); }
  [[nodiscard]] const std::vector<Observation>& steps() const { return steps_; }
  // Its moves and goals are empty where information is hidden.
  [[nodiscard]] MatchRecord record() const;
  // What a reader of that record should know.
  [[nodiscard]] const std::vector<std::string>& remarks() const { return remarks_; }

 private:
  [[nodiscard]] bool is_well_formed() const { return !match_.history().position().choices.empty(); }
  void follow_turns(const Order& order);
  [[nodiscard]] std::optional<JointMove> turn_with(std::string_view move);
  std::optional<Sight> follow_moves(const Order& order, std::vector<Term> items);
  std::optional<Sight> follow_percepts(const Order& order, std::vector<Term> percepts);
  [[nodiscard]] std::optional<JointMove> moves_shown_by(const std::vector<Term>& percepts) const;
  [[nodiscard]] bool look_like_percepts(const std::vector<Term>& items) const;
  bool is_first_joint_move(const std::vector<Term>& items);
  std::optional<JointMove> missed_step_before(const JointMove& moves, bool they_end_it);
  void start_belief();
  void observe(Observation observation, belief::Reliability reliability);
  void make(const JointMove& moves, const Order& order);
  void look();
  void check_own_move(Move played, const Order& order);
  void remark(const std::string& text);

  const ReceivedRules& rules_;
  TermStore& terms_;
  std::shared_ptr<const Game> game_;
  std::unique_ptr<StateMachine> machine_;
  Role role_;
  Dialect dialect_;
  bool may_reread_;
  Note note_;
  Random random_;

  Match match_;  // it stays at its start where information is hidden
  std::optional<belief::Belief> belief_;
  std::vector<belief::Reliability> reliabilities_;  // of each of its steps
  std::vector<Move> likely_moves_;                  // at the last step that it caught up with
  std::vector<Choices> choices_;                    // in the last state of the match

  std::optional<News> last_news_;
  std::uint64_t first_turn_ = 0;
  std::vector<Observation> steps_;
  std::vector<std::chrono::system_clock::time_point> times_;
  std::vector<std::string> remarks_;
};

}  // namespace ludex::ggp
