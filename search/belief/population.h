#pragma once

#include "search/belief/particle.h"

namespace ludex::belief {

// Owns a belief's weighted histories. Each generation takes over the memory of those before.
class Population {
 public:
  struct Heir {
    std::size_t parent;
    double weight;
  };

  // They are equally likely.
  void start_from(const std::vector<HistoryPoint>& starts);

  // Their weights add up to 1.
  [[nodiscard]] const Particles& particles() const { return particles_; }
  [[nodiscard]] std::size_t size() const { return particles_.size(); }
  [[nodiscard]] History& operator[](std::size_t index) { return histories_[index]; }

  // The next generation has a copy of each heir's parent, in their order.
  void replace(std::span<const Heir> heirs);
  // The same for `count` heirs of equal weight, which are drawn from the candidates and shuffled.
  void draw_from(std::span<const Heir> candidates, std::size_t count, Random& random);
  // Draws so many from those that it has, unless that is how it got them.
  void even_out(std::size_t count, Random& random);
  // Unites the copies that drawing has left.
  void merge_copies();

 private:
  void show(std::span<const Heir> heirs);

  std::vector<History> histories_;  // beyond size(), they are kept for their memory
  std::vector<History> spare_;
  Particles particles_;
  bool is_even_ = false;
};

// An assignment that leaves room for more steps.
void copy_history(const History& from, History& to);

}  // namespace ludex::belief
