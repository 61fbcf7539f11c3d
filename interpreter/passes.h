#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace ludex {

// The circuit engine's optimisations, in the order in which they run. None changes what a game means.
enum class Pass : std::uint8_t {
  phases,
  carry,
  simplify,
  exclusion,
  tables,
  share,
  order,
  addressing,
  hot,
  words
};

inline constexpr std::array<std::string_view, 10> pass_names = {
    "phases", "carry", "simplify", "exclusion", "tables", "share", "order", "addressing", "hot", "words"};

// What a pass left of one part of the game.
struct PassResult {
  std::string_view pass;  // or "ground", for what the first pass starts from
  std::string part;
  std::size_t size = 0;
  std::string_view unit;
  std::function<std::string()> listing;  // valid only during the call
};

struct Passes {
  std::bitset<pass_names.size()> switched_off;
  // Kernels are also built in play, so it is called for as long as the game lives, from any thread.
  std::function<void(const PassResult&)> watcher;

  [[nodiscard]] bool has(Pass pass) const { return !switched_off[static_cast<std::size_t>(pass)]; }
  void switch_off(Pass pass) { switched_off.set(static_cast<std::size_t>(pass)); }
};

constexpr std::string_view name_of(Pass pass) { return pass_names[static_cast<std::size_t>(pass)]; }

}  // namespace ludex
