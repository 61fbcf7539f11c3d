#pragma once

#include <deque>

#include "python/env/byte_rows.h"
#include "python/env/lane_block.h"

namespace ludex::env {

class IllegalMove : public InputError {
 public:
  using InputError::InputError;
};

// Where a step's results go. Each has a row for each game.
struct StepArrays {
  std::uint8_t* observation;
  std::uint8_t* legal;
  std::int32_t* player;
  std::uint8_t* done;
  float* goals;
  std::uint64_t* key;  // if the options ask for keys
};

// Many games, each of which waits for the caller to choose for one of its players. One thread at a time may
// use it. After a RuleFault or Cancelled it must be reset.
class VectorEnv {
 public:
  VectorEnv(const Playable& playable, EnvOptions options, std::uint64_t seed, const Deadline& deadline);

  [[nodiscard]] const LanePlan& plan() const { return plan_; }

  void reset(std::optional<std::uint64_t> seed, const StepArrays& results, const Deadline& deadline);
  // A game that ends gives its goals, and the first observation of the next. Throws IllegalMove before it has
  // changed any game.
  void step(const std::int64_t* actions, const StepArrays& results, const Deadline& deadline);
  // For each game a legal action, drawn uniformly. It leaves the draws of chance as they would have been.
  void sample(std::int64_t* actions);

 private:
  struct Batch {
    Batch(const LanePlan& plan, LaneTools& tools, std::size_t first_game);

    std::size_t first;
    std::size_t size;
    Lanes used;
    LaneBlock games;
    // Games that have been played up to the caller's first choice, so that a long deal costs one pass for
    // each of its steps, and not one for each of those after every step in which some game ends.
    LaneBlock spares;
    Lanes has_spare;
    std::vector<Lanes> turn_of;  // for each of the caller's roles
  };

  void check_started() const;
  void check_actions(const Batch& batch, const std::int64_t* actions);
  [[noreturn]] void refuse(const Batch& batch, Role role, std::size_t lane, std::int64_t action) const;
  void restart(Batch& batch, const Lanes& lanes);
  void report(Batch& batch, const Lanes& over, const StepArrays& results);
  [[nodiscard]] Lanes entry_of(const Batch& batch, std::int32_t entry) const;

  LanePlan plan_;
  LaneTools tools_;
  Random sampler_;
  std::deque<Batch> batches_;
  std::vector<Slot> moves_;  // for each game, the action that was checked
  ByteRows observations_;
  ByteRows masks_;
  bool is_started_ = false;
  bool has_ever_asked_ = false;
};

}  // namespace ludex::env
