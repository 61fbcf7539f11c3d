#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

// Property tests. RapidCheck's headers are slow to compile, so only property.cpp includes them.
namespace ludex::test {

// Runs `property` on seeded cases, which it builds with pick(). It fails by throwing, and then the picks are
// shrunk towards 0. The environment variable LUDEX_TEST_SEED gives other cases.
void for_all(int cases, const std::function<void()>& property);

// From 0 to count - 1.
std::size_t pick(std::size_t count);

inline bool one_in(std::size_t count) { return pick(count) == count - 1; }

template <class T>
T pick_from(const std::vector<T>& items) {
  return items[pick(items.size())];
}

template <class T>
void shuffle(std::vector<T>& items) {
  for (std::size_t at = 0; at + 1 < items.size(); ++at)
    std::swap(items[at], items[at + pick(items.size() - at)]);
}

// Fails the case unless the condition holds.
void demand(bool condition, const std::string& failure);

}  // namespace ludex::test
