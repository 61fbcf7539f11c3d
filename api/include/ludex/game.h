#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// The public interface of Ludex. It includes nothing but the standard library.
namespace ludex::api {

struct Internals;

// Faulty rules, files or arguments. The message is fit to show as it is.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A move, a fact or a percept. It is cheap to copy, and valid as long as its game.
class Term {
 public:
  // In KIF, such as "(mark 1 2)".
  [[nodiscard]] std::string text() const;

  friend bool operator==(const Term&, const Term&) = default;

 private:
  friend Internals;
  Term(const void* store, std::uint32_t number) : store_(store), number_(number) {}

  const void* store_;
  std::uint32_t number_;
};

using Move = Term;
// An index into Game::roles.
using Role = std::size_t;

// It never changes, is cheap to copy, and is valid as long as its game.
class State {
 public:
  [[nodiscard]] bool is_terminal() const;
  // In a fixed order. Empty if the role does not act, or the game is over.
  [[nodiscard]] std::vector<Move> legal_moves(Role role) const;
  // From 0 to 100. Throws Error before the end, and for a chance role that has none.
  [[nodiscard]] int goal(Role role) const;
  // Sorted.
  [[nodiscard]] std::vector<Term> facts() const;
  // A hash of the facts that is the same in every run.
  [[nodiscard]] std::uint64_t key() const;

 private:
  friend Internals;
  struct Parts;
  explicit State(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

struct GameOptions {
  std::map<std::string, std::string> parameters = {};  // as --set gives them, KIF's `random` too
  std::map<std::string, std::string> setups = {};      // as --setup gives them
  // The bundled games and the standard library. The CMake target defines where they lie.
  std::filesystem::path rulesets =
#ifdef LUDEX_RULESETS
      LUDEX_RULESETS;
#else
      {};
#endif
};

// Compiled rules. Copies share them, and so may threads.
class Game {
 public:
  // `rules` is a path, or the name of a bundled game. Throws Error with the diagnostics.
  explicit Game(const std::string& rules, const GameOptions& options = {});

  [[nodiscard]] std::vector<std::string> roles() const;
  // The role named random, if there is one.
  [[nodiscard]] std::optional<Role> chance() const;
  [[nodiscard]] bool has_hidden_information() const;
  // What reading the set-ups left out, such as a sideboard.
  [[nodiscard]] std::vector<std::string> notices() const;

  // Fixed numbers, as a network needs. They follow from the rules alone, and are those of the Python package.
  // A game that is too large for a circuit has none, and the calls after the first then throw Error.
  [[nodiscard]] bool is_numbered() const;
  // Every move that a player may ever make, and every fact that may ever hold. A number is a place in these.
  [[nodiscard]] std::vector<Move> actions() const;
  [[nodiscard]] std::vector<Term> facts() const;
  // They throw Error for a term that is not in the list, such as a move that only chance makes.
  [[nodiscard]] std::size_t action_number(Move move) const;
  [[nodiscard]] std::size_t fact_number(Term fact) const;

 private:
  friend Internals;
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

// Looks ahead in a game, for one thread. Its calls throw Error if play meets a fault of the rules.
class Simulator {
 public:
  explicit Simulator(const Game& game, std::uint64_t seed = 0);
  Simulator(Simulator&&) noexcept;
  Simulator& operator=(Simulator&&) noexcept;
  ~Simulator();

  // With each role's given set-up, or else the first of the rules' pool.
  State initial_state();
  // The next state. Roles that act and are not in `moves` draw theirs, chance by its odds. Throws Error for
  // an illegal move.
  State after(const State& state, const std::map<Role, Move>& moves);
  // Each role's mean goal in random games from this state. The circuit engine plays 512 at a time.
  std::vector<double> play_out(const State& state, std::uint64_t games);

 private:
  friend Internals;
  struct Parts;
  explicit Simulator(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace ludex::api
