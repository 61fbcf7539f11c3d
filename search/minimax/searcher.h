#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "search/minimax/ply_stack.h"
#include "search/minimax/transposition_table.h"

namespace ludex::minimax {

enum class Pruning : std::uint8_t { none, alpha_beta, scout };
enum class ChancePruning : std::uint8_t { none, star1, star2 };

struct MinimaxSettings {
  Pruning pruning = Pruning::alpha_beta;
  ChancePruning chance = ChancePruning::none;
  bool double_oracle = true;
  bool max_n = false;
  bool ordering = true;
  bool table = true;
  std::size_t table_bytes = 0;

  // How the root is driven.
  bool deepening = true;
  std::optional<std::size_t> depth;
  bool only_proves = false;   // the leaves say nothing, so a depth is of use only if it proves something
  bool null_windows = false;  // MTD(f)
  Value aspiration = 0;       // half of the first window's width; 0 for none
  bool every_move = false;
  bool proof_numbers = false;

  // What it takes from the rules, beyond the textbook.
  bool symmetries = false;
  bool decisive = false;
  bool fewest_replies = false;

  // What it takes from a network.
  bool has_policy = false;
  float reductions = 0;  // a ply less for each time that a move's odds trail the best by e to this power
};

// What searches of the root to one depth have found so far. It stays true if one is cancelled.
struct RootResult {
  Bounds value;
  std::vector<Bounds> moves;        // for each of our moves
  std::vector<double> odds;         // for each of our moves, if we should mix them
  std::optional<std::size_t> cell;  // the best, or else the likeliest, of the root's step
  bool is_in_the_table = true;      // with the best moves below the root
};

struct RootTask {
  std::size_t depth = 1;
  Window window = {};
  bool every_move = false;                  // find each move's value, and not just the best
  std::span<const std::size_t> order = {};  // of our moves
};

// One way to back values up the tree.
class Searcher {
 public:
  Searcher() = default;
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;
  virtual ~Searcher() = default;

  // Searches the tree's root until its value settles the window, and adds to `finding`. Throws Cancelled.
  virtual Bounds search(const RootTask& task, RootResult& finding) = 0;
  // Whether its values take the other players to care only about our goal.
  [[nodiscard]] virtual bool assumes_enemies() const = 0;
};

// Minimax, alpha-beta (Knuth and Moore, 1975), NegaScout (Reinefeld, 1983) and expectimax with Star1 and
// Star2 (Ballard, 1983). All other players are one side, as in paranoid search (Sturtevant and Korf, 2000).
// Beside the papers' values it backs up the bounds that ends of the game prove.
std::unique_ptr<Searcher> make_negamax(const MinimaxSettings& settings, PlyStack& tree,
                                       TranspositionTable& table);
// Max-n (Luckhardt and Irani, 1986): each player maximises its own goal, and of equal moves takes the one
// that gives the others least.
std::unique_ptr<Searcher> make_max_n(const MinimaxSettings& settings, PlyStack& tree,
                                     TranspositionTable& table);

}  // namespace ludex::minimax
