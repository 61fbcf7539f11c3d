#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/random.h"
#include "gdl/term.h"
#include "interpreter/vocabulary.h"

// The values that pass between engines and agents. They mean the same on both engines.
namespace ludex {

// An index into Game::roles.
using Role = std::size_t;

using Move = Term;
// The only move of a role that does not act in this step.
inline constexpr Move no_move = no_term;
// One move for each role.
using JointMove = std::vector<Move>;

using Word = std::uint64_t;

// A State in memory that something else owns, such as a search's tree.
struct StateView {
  const Vocabulary* vocabulary = nullptr;
  std::span<const Word> words;

  // In no meaningful order.
  template <class Visit>
  void for_each_fact(const Visit& visit) const {
    for (std::size_t index = 0; index < words.size(); ++index) {
      if (vocabulary == nullptr) {
        for (const Term fact : std::bit_cast<std::array<Term, 2>>(words[index])) {
          if (fact != no_term) visit(fact);
        }
        continue;
      }
      for (Word rest = words[index]; rest != 0; rest &= rest - 1)
        visit(vocabulary->facts().terms()[index * 64 + static_cast<std::size_t>(std::countr_zero(rest))]);
    }
  }
  // Sorted by value. It takes time, so searches go by the words.
  [[nodiscard]] std::vector<Term> facts() const;
  void list_facts(std::vector<Term>& facts) const;

  // For the states of one game. Without a vocabulary it differs between runs.
  [[nodiscard]] std::uint64_t hash() const {
    const auto fold = [](std::uint64_t value) {
      const auto product = static_cast<unsigned __int128>(value) * 0x9E37'79B9'7F4A'7C15ULL;
      return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
    };
    std::uint64_t hash = 0x243F'6A88'85A3'08D3ULL;
    for (const Word word : words) hash = fold(hash ^ word);
    return fold(hash);
  }
};

// A set of facts. With a vocabulary, which must outlive it, it has a bit for each fact of that. Without, as
// on the relational engine, it lists its facts, two to a word.
class State {
 public:
  State() = default;
  // Throws std::invalid_argument for a fact that the vocabulary lacks.
  explicit State(std::vector<Term> facts, const Vocabulary* vocabulary = nullptr);
  explicit State(StateView view) { assign(view); }

  // These reuse its memory.
  void assign(StateView view) {
    vocabulary_ = view.vocabulary;
    words_.assign(view.words.begin(), view.words.end());
  }
  void assign_sorted(std::span<const Term> facts);
  // For an engine, which sets the words itself.
  Word* overwrite(const Vocabulary& vocabulary) {
    words_.resize(vocabulary.words_per_state());
    vocabulary_ = &vocabulary;
    return words_.data();
  }

  // The same facts, as a game with that vocabulary holds them.
  [[nodiscard]] State in(const Vocabulary* vocabulary) const {
    return vocabulary == vocabulary_ ? *this : State(facts(), vocabulary);
  }

  [[nodiscard]] const Vocabulary* vocabulary() const { return vocabulary_; }
  [[nodiscard]] std::span<const Word> words() const { return words_; }
  [[nodiscard]] StateView view() const { return {vocabulary_, words_}; }
  [[nodiscard]] std::vector<Term> facts() const { return view().facts(); }
  [[nodiscard]] std::uint64_t hash() const { return view().hash(); }
  // The same in every run.
  [[nodiscard]] std::uint64_t repeatable_hash(const TermStore& terms) const {
    return vocabulary_ != nullptr ? hash() : key(terms);
  }
  // The same in every run and on both engines, so it may be stored.
  [[nodiscard]] std::uint64_t key(const TermStore& terms) const;

  friend bool operator==(const State& a, const State& b) {
    return a.vocabulary_ == b.vocabulary_ ? a.words_ == b.words_ : a.facts() == b.facts();
  }

 private:
  const Vocabulary* vocabulary_ = nullptr;
  std::vector<Word> words_;
};

// What one role may do in a state.
struct Choices {
  std::vector<Move> moves;             // never empty, and in the order of TermStore::compare
  std::vector<std::uint32_t> weights;  // the odds of a chance role's moves; empty if they are equal

  // The index of a move, as chance or a uniformly random player would pick it.
  [[nodiscard]] std::size_t draw(Random& random) const {
    return weights.empty() ? random.below(moves.size()) : random.weighted(weights);
  }

  friend bool operator==(const Choices&, const Choices&) = default;
};

// Only the chance role may end a game without a goal.
inline constexpr int no_goal = -1;

// What the rules say of a state.
struct StateInfo {
  bool terminal = false;
  std::vector<Choices> choices;  // for each role, unless terminal
  std::vector<int> goals;        // for each role, if terminal
  // Points beside the goal: for each role that has just one, if terminal and the game keeps a score.
  std::vector<std::optional<std::int32_t>> scores;

  friend bool operator==(const StateInfo&, const StateInfo&) = default;
};

struct Successor {
  State state;
  std::vector<std::vector<Term>> percepts;  // for each role, sorted; empty unless asked for

  friend bool operator==(const Successor&, const Successor&) = default;
};

}  // namespace ludex
