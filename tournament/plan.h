#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/statistics/sequential_test.h"

// What a tournament consists of. It is stored with the results, so a report needs no other file.
namespace ludex::tournament {

// Keys and values, in order.
using Properties = std::vector<std::pair<std::string, std::string>>;

// Such as "size=5, komi=7".
std::string joined(const Properties& properties, std::string_view separator = ", ");
// As they are stored, and back.
inline std::string as_lines(const Properties& properties) { return joined(properties, "\n"); }
Properties properties_in(const std::string& lines);
// Empty if it is absent.
std::string value_of(const Properties& properties, std::string_view key);
bool is_budget_key(std::string_view key);

// A definition holds everything but the build that could change a result. Matches count only while the
// definitions of their game and agents stay the same. Details, such as where a file lay, may change.
struct PlannedGame {
  // Sets the rules' parameters apart from the other keys.
  static constexpr std::string_view parameter_prefix = "set.";

  std::string name;
  Properties definition;
  std::vector<std::string> seats;  // the roles but chance
  Properties details = {};         // `rules` as the file names them, and the `folder` where that path starts

  [[nodiscard]] std::string rules_hash() const;
  [[nodiscard]] Properties parameters() const;
};

struct PlannedAgent {
  static constexpr std::string_view path_prefix = "path.";

  std::string name;
  Properties definition;
  std::string family;       // shared by the agents of one grid
  Properties grid;          // its place in that grid
  Properties details = {};  // the path of each option that is a file, and the options left `unset`
};

struct Pairing {
  std::size_t game = 0;
  // An agent for each seat, in the order of their names, so that the order of the file changes no match.
  std::vector<std::size_t> lineup;
  std::size_t challenger = 0;  // the agent that a sequential test is about
  std::uint64_t matches = 0;
  // The hash of the game's own network, if one of the agents uses that. It counts like a definition.
  std::string network = {};
  // If not, every match has deals of its own. Only a tournament that is not stored may do without.
  bool has_rounds = true;

  // A round is a match for each rotation of the seats. Its matches share their deals and openings.
  [[nodiscard]] std::size_t round_size() const { return lineup.size(); }
  // Each agent once, in the order of the lineup.
  [[nodiscard]] std::vector<std::size_t> agents() const;
  // Who has each seat. From round to round it also goes through the orders round the table.
  [[nodiscard]] std::vector<std::size_t> seating(std::uint64_t match) const;
};

struct Plan {
  std::string title;
  std::uint64_t seed = 0;
  std::vector<PlannedGame> games;
  std::vector<PlannedAgent> agents;
  std::vector<Pairing> pairings;
  std::optional<statistics::Hypotheses> sprt;

  [[nodiscard]] std::uint64_t matches() const;
  // Such as "mcts v flat".
  [[nodiscard]] std::string lineup_text(const Pairing& pairing) const;
  // The agent's own, or else the game's if one is given.
  [[nodiscard]] Properties budget_of(std::size_t agent, std::optional<std::size_t> game) const;
  // For a reader: the budgets that these agents have in the game, its opening and its engine.
  [[nodiscard]] std::string conditions(std::size_t game, const std::vector<std::size_t>& players) const;
  // The same for all that play it.
  [[nodiscard]] std::string conditions(std::size_t game) const;
};

}  // namespace ludex::tournament
