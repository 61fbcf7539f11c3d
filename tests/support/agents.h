#pragma once

#include <string>
#include <vector>

#include "match/series.h"
#include "tests/support/analyse.h"

namespace ludex::test {

// The guest chooses a door while the car is hidden, sees another door opened, and chooses again.
inline constexpr std::string_view monty_hall = R"(
  (role guest) (role random) (door 1) (door 2) (door 3) (init (step 1)) (after 1 2) (after 2 3) (after 3 4)
  (<= (legal guest (choose ?d)) (not (true (step 2))) (door ?d) (not (true (open ?d))))
  (<= (legal guest wait) (true (step 2)))
  (<= (legal random (hide ?d)) (true (step 1)) (door ?d))
  (<= (legal random (open ?d)) (true (step 2)) (door ?d) (not (true (car ?d))) (not (true (chosen ?d))))
  (<= (legal random wait) (true (step 3)))
  (<= (next (step ?t)) (true (step ?s)) (after ?s ?t))
  (<= (next (car ?d)) (or (does random (hide ?d)) (true (car ?d))))
  (<= (next (open ?d)) (does random (open ?d)))
  (<= (next (chosen ?d)) (does guest (choose ?d)))
  (<= (sees guest (opened ?d)) (does random (open ?d)))
  (<= won (true (car ?d)) (true (chosen ?d)))
  (<= terminal (true (step 4))) (<= (goal guest 100) won) (<= (goal guest 0) (not won)))";

// The standing of the first agent.
Standing series(const Player& player, const std::vector<std::string>& agents, std::uint64_t games,
                std::uint64_t iterations);

// The steps of a match for two between agents of one kind.
std::string match_text(const Player& player, const std::string& spec, std::uint64_t iterations,
                       std::uint64_t seed, std::size_t threads = 1);

// A bundled .gdl ruleset, on the fastest circuit.
Player bundled(const std::string& name, const std::map<std::string, std::string>& parameters = {});

}  // namespace ludex::test
