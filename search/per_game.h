#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "interpreter/game.h"

namespace ludex {

// Keeps what takes long to work out about a game, since agents are made anew for each match.
template <class Value>
class PerGame {
 public:
  // The value lasts as long as the game's program does, and must not own that program.
  template <class Make>
  const Value& get(const Game& game, const std::string& variant, const Make& make) {
    const std::scoped_lock lock(making_);
    const std::shared_ptr<const gdl::Program>& program = game.traits().program;
    const std::string key = std::string(game.instruction_set()) + ' ' + variant;
    std::erase_if(entries_, [](const Entry& entry) { return entry.program.expired(); });
    for (const Entry& entry : entries_) {
      if (entry.program.lock() == program && entry.key == key) return *entry.value;
    }
    entries_.push_back({program, key, std::make_unique<const Value>(make())});
    return *entries_.back().value;
  }

 private:
  struct Entry {
    std::weak_ptr<const gdl::Program> program;
    std::string key;
    std::unique_ptr<const Value> value;
  };

  std::mutex making_;
  std::vector<Entry> entries_;
};

}  // namespace ludex
