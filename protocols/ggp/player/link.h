#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process/packing.h"
#include "protocols/ggp/message.h"
#include "protocols/ggp/player/settings.h"

// What passes between the server and the worker process that plays one match.
namespace ludex::ggp {

// What the lists in PLAY hold. The rules usually say, but some managers do otherwise.
enum class Sight : std::uint8_t { as_the_rules_say, moves, percepts };

// A PLAY, or the end of the match. Orders are numbered from 1, and START is number 0.
struct Order {
  enum class Kind : std::uint8_t { play, stop, abort };

  Kind kind = Kind::play;
  Clock::time_point arrival = {};
  Clock::time_point deadline = {};  // for the search
  std::string last_answer = {};     // what the server really answered to the PLAY before
  News news = {};

  void serialize(auto& archive) {
    archive(kind, arrival, deadline, last_answer, news.list, news.turn, news.own_move);
  }
};

// All that a worker needs to take up a match, at its start or after another worker was lost.
struct Assignment {
  PlayerSettings settings;
  std::string match;
  Start start;
  Clock::time_point arrival = {};
  Clock::time_point deadline = {};
  Sight sight = Sight::as_the_rules_say;
  std::vector<Order> orders = {};
};

struct WorkerReport {
  enum class Kind : std::uint8_t {
    suggestion,  // the best answer so far
    answer,
    note,
    result,   // of the match, in words
    refusal,  // of the rules
    // The lists in PLAY are not what the rules led the worker to expect, so a new one must start again.
    sees_moves,
    sees_percepts,
  };

  Kind kind = Kind::note;
  std::string text = {};
  std::uint64_t order = 0;
  std::uint64_t step = 0;
  std::string engine = {};  // empty if no search was made
  std::uint64_t playouts = 0;
  std::uint64_t nodes = 0;
  std::optional<double> value = {};
  bool solved = false;
  std::string search = {};  // what the agent says of how it chose

  void serialize(auto& archive) {
    archive(kind, text, order, step, engine, playouts, nodes, value, solved, search);
  }
};

// An Order or a WorkerReport as bytes, which start with their number.
template <class Item>
std::string encode(const Item& item) {
  return process::pack(process::pack(item));
}

// Collects such bytes from a stream.
template <class Item>
class Inbox {
 public:
  void add(std::string_view bytes) { unread_ += bytes; }

  std::optional<Item> take() {
    constexpr std::size_t prefix = sizeof(cereal::size_type);
    if (unread_.size() < prefix) return std::nullopt;
    const auto size = process::unpack<cereal::size_type>(unread_.substr(0, prefix));
    if (unread_.size() - prefix < size) return std::nullopt;
    std::optional<Item> item = process::unpack<Item>(unread_.substr(prefix, size));
    unread_.erase(0, prefix + size);
    return item;
  }

 private:
  std::string unread_;
};

}  // namespace ludex::ggp
