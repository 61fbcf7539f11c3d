#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "interpreter/game.h"

// The relations that the rules derive from a state, as inputs: the author has written the game's concepts
// down in them. A tuple is given as a term, such as (@can_place black 3 4).
namespace ludex::net {

// As "name/arity", sorted: those that the author named, that play or advice uses, and that a state settles.
std::vector<std::string> derived_relations(const gdl::Program& program);

// Finds the tuples on the relational engine, for one thread.
class TupleFinder {
 public:
  // Throws InputError if the program lacks one of the relations.
  TupleFinder(const GameTraits& game, const std::vector<std::string>& relations);
  TupleFinder(const TupleFinder&) = delete;
  TupleFinder& operator=(const TupleFinder&) = delete;
  ~TupleFinder();

  void set_state(const State& state);
  // Adds to `tuples`. Throws LimitError.
  void find(std::size_t relation, std::vector<Term>& tuples);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// Finds them by a circuit. Threads may share it.
class TupleCircuit {
 public:
  // The game must have a circuit. Throws LimitError if this one would be too large.
  TupleCircuit(const Game& game, const std::vector<std::string>& relations);
  TupleCircuit(const TupleCircuit&) = delete;
  TupleCircuit& operator=(const TupleCircuit&) = delete;
  ~TupleCircuit();

  // All that might hold, in the order of terms.
  [[nodiscard]] const std::vector<Term>& tuples() const { return tuples_; }

  // Sets a bit for each tuple that holds, in words that are clear. Each state's are `stride` after the
  // last's.
  using Runner = std::function<void(States states, Word* bits, std::size_t stride)>;
  // For one thread.
  [[nodiscard]] Runner make_runner() const;

 private:
  struct Code;
  std::vector<Term> tuples_;
  std::unique_ptr<Code> code_;
};

}  // namespace ludex::net
