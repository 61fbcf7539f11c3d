#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "interpreter/game.h"
#include "search/net/network.h"

namespace ludex::net {

// A pattern that a fact or a move fits. Terms that share one share its weights.
struct Feature {
  std::string name;
  std::int32_t amount = 1;
  bool is_a_players_count = false;  // of the arguments that it keeps, one is a player and none is a number
};

// Gives terms their features, with no knowledge of what they mean. Those of (checkers white 6 5) are:
//   (checkers ?me 6 5)   itself, in the view of white
//   (checkers ? 6 5)     itself with each argument blanked
//   (checkers ?me 6 ?)   each argument alone, and each pair of neighbours, but always with the players
//   (checkers ?me 6 #)   its last number, whose amount is 5
// With secrets and seats that differ, each ends in its viewer, as in (hand north 5)@0.
class FeatureNames {
 public:
  FeatureNames(const GameTraits& game, const Interface& interface);

  // The term's own comes first. `shift` is as Interface::shift_of gives it.
  [[nodiscard]] std::vector<Feature> of(Term term, std::size_t shift) const;
  // What stands for a role's move.
  [[nodiscard]] Term term_of_move(Role role, Move move) const {
    return terms_->compound(does_, std::array{roles_[role], move});
  }

 private:
  std::shared_ptr<TermStore> terms_;
  std::vector<Term> roles_;
  std::vector<Term> players_;
  Term does_;
  bool seats_are_alike_;
  bool names_the_viewer_;
};

// The features of terms, as a network numbers them.
class FeatureIndex {
 public:
  FeatureIndex(FeatureNames names, const FeatureList& list);

  [[nodiscard]] const FeatureNames& names() const { return names_; }
  // Whether any term with this functor and some arguments has one.
  [[nodiscard]] bool has_kind(const std::string& functor) const { return kinds_.contains(functor); }
  // Each with its amount. Those that the network lacks are left out.
  [[nodiscard]] std::vector<ScaledRow> of(Term term, std::size_t shift) const;

 private:
  FeatureNames names_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::unordered_set<std::string> kinds_;
};

}  // namespace ludex::net
