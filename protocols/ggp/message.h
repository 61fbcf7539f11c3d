#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/deadline.h"

// The messages of the General Game Playing protocol. They are cut up without building a tree, so that a
// message takes no more memory than its text, and they keep their spelling.
namespace ludex::ggp {

inline constexpr std::uint16_t usual_port = 9147;

// Gamemaster's messages and rules are in Epilog, and come by way of the relay page.
enum class Dialect : std::uint8_t { kif, gamemaster };

// What PLAY and STOP say of the step just made. From Gamemaster, `list` has the moves that followed the first
// `turn` steps, with commas between them.
struct News {
  // A joint move, percepts, or an atom such as NIL. Only the rules can tell the first two apart.
  std::string list = {};
  // Only in the later form of GDL-II.
  std::optional<std::uint64_t> turn = {};
  std::string own_move = {};

  friend bool operator==(const News&, const News&) = default;
};

struct Start {
  std::string role;
  std::string rules;  // without the parentheses round them all
  Seconds start_clock{};
  Seconds play_clock{};
  Dialect dialect = Dialect::kif;
};

struct Message {
  enum class Kind : std::uint8_t { info, ping, preview, start, play, stop, abort };

  Kind kind = Kind::info;
  std::string match = {};
  Start start = {};
  News news = {};
};

// An empty text is INFO. Throws InputError, saying what form the message should have.
Message read_message(std::string_view text);
// One of the relay page's: Gamemaster's own, with an id put first. It throws likewise.
Message read_relayed_message(std::string_view text);

// Without comments, and with one space for each run of blanks or control characters.
std::string on_one_line(std::string_view text);
// The first terms of a text that is on one line. Throws InputError if their parentheses do not match.
std::vector<std::string_view> split_terms(std::string_view line,
                                          std::size_t most = std::numeric_limits<std::size_t>::max());

inline bool is_list(std::string_view term) { return term.starts_with('('); }
inline std::string_view inside(std::string_view list) { return list.substr(1, list.size() - 2); }

// The start of a text from the network, fit for a log or an error message.
std::string excerpt(std::string_view text, std::size_t longest = 80);

}  // namespace ludex::ggp
