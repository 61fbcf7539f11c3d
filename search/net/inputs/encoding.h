#pragma once

#include <optional>

#include "search/net/chains/chains.h"
#include "search/net/inputs/derived.h"
#include "search/net/inputs/features.h"
#include "search/net/inputs/orienter.h"

namespace ludex::net {

// The rows by which terms enter a network. Where the terms can be listed, each has one row, into which its
// features are folded. Otherwise the rows are the features themselves.
class RowTable {
 public:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  // Each list is viewed under its shift. With no lists, the terms have no bound.
  struct List {
    std::vector<Term> terms;
    std::size_t shift = 0;
  };
  RowTable(const FeatureNames& names, const FeatureList& features, const std::vector<List>& lists);

  [[nodiscard]] bool is_listed() const { return !rows_.empty(); }
  [[nodiscard]] const FeatureIndex& index() const { return index_; }
  [[nodiscard]] std::size_t size() const { return recipes_.size(); }
  // The features that a row is the sum of.
  [[nodiscard]] ScaledRows recipe(std::size_t row) const { return recipes_[row]; }
  // For each term of a list. It is `none` for a term with no features.
  [[nodiscard]] const std::vector<std::uint32_t>& rows(std::size_t list) const { return rows_[list]; }
  [[nodiscard]] Tensor fold(const Tensor& features) const;

 private:
  FeatureIndex index_;
  std::vector<std::vector<ScaledRow>> recipes_;
  std::vector<std::vector<std::uint32_t>> rows_;
};

// An Interface, fitted to a compiled game. Threads may share it.
class Encoding {
 public:
  // Folding takes a row for each term, so a game with more than this is read as if they had no bound.
  static constexpr std::size_t most_listed = 16'384;

  // `tuples` is null unless a circuit finds them.
  Encoding(const Game& game, Interface interface, std::shared_ptr<const TupleCircuit> tuples);
  // Throws InputError if the interface is for other rules.
  Encoding(const Game& game, const Interface& interface);

  [[nodiscard]] const Interface& interface() const { return interface_; }
  [[nodiscard]] const std::vector<Role>& players() const { return players_; }
  // A viewer is a player's place among those.
  [[nodiscard]] std::size_t viewer_of(Role role) const { return viewers_[role]; }
  [[nodiscard]] std::size_t viewer_of(StateView state) const { return orienter_.viewer_of(state); }

  [[nodiscard]] const Orienter& orienter() const { return orienter_; }
  [[nodiscard]] const TupleCircuit* tuples() const { return tuples_.get(); }
  [[nodiscard]] const Chains* chains() const { return chains_.get(); }
  // The tuples of those two, each from the start of a word. A gap holds no_term.
  [[nodiscard]] const std::vector<Term>& derived() const { return derived_; }
  // A list for each shift: the facts by their bits, and then the derived tuples.
  [[nodiscard]] const RowTable& inputs() const { return inputs_; }
  // A list for each player, by the numbers of its moves, and then the marks of the chains.
  [[nodiscard]] const RowTable& moves() const { return moves_; }

 private:
  Interface interface_;
  std::vector<Role> players_;
  std::vector<std::size_t> viewers_;
  Orienter orienter_;
  std::shared_ptr<const TupleCircuit> tuples_;
  std::unique_ptr<const Chains> chains_;
  std::vector<Term> derived_;
  RowTable inputs_;
  RowTable moves_;
};

}  // namespace ludex::net
