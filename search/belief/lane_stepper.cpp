#include "interpreter/native/compiled_rules.h"
#include "search/belief/stepper.h"

namespace ludex::belief {
namespace {

using circuit::Slot;
using native::lane_count;

// A whole number in each lane, with a set of lanes for each bit.
class LaneSums {
 public:
  void add(Slot bit, Lanes carry) {
    for (; carry.any(); ++bit) {
      for (; used_ <= bit; ++used_) bits_[used_] = {};
      const Lanes both = bits_[bit] & carry;
      bits_[bit] = (bits_[bit] | carry) & ~both;
      carry = both;
    }
  }

  // Most bits are the same in all the lanes.
  void read(const Lanes& lanes, std::array<double, lane_count>& sums) const {
    const auto is_shared = [&](Slot bit) { return !(lanes & ~bits_[bit]).any(); };
    const auto value_of = [](Slot bit) { return static_cast<double>(std::uint64_t{1} << bit); };
    double shared = 0;
    for (Slot bit = 0; bit < used_; ++bit) shared += is_shared(bit) ? value_of(bit) : 0;
    sums.fill(shared);
    for (Slot bit = 0; bit < used_; ++bit) {
      if (!is_shared(bit))
        (lanes & bits_[bit]).for_each([&](std::size_t lane) { sums[lane] += value_of(bit); });
    }
  }

 private:
  std::array<Lanes, 64> bits_;
  Slot used_ = 0;
};

class LaneStepper final : public Stepper {
 public:
  LaneStepper(const Game& game, Role observer)
      : rules_(*game.circuit()),
        layout_(rules_.queries().layout),
        percepts_(layout_.roles[observer].percepts),
        percept_numbers_(game.traits().vocabulary->percepts(observer)),
        percept_slots_(percepts_.terms.size()),
        workspace_(rules_.queries().footprint),
        open_moves_(game.role_count()) {
    for (Slot index = 0; index < percepts_.terms.size(); ++index)
      percept_slots_[percept_numbers_[percepts_.terms[index]]] = percepts_.first + index;
    for (Slot index = 0; index < layout_.faults.terms.size(); ++index)
      fault_slots_.push_back(layout_.faults.first + index);
  }

  [[nodiscard]] std::size_t width() const override { return lane_count; }

  void load(States states) override {
    rules_.state_planes().load(states, planes_);
    live_ = Lanes::first(states.size());
    inspect(false);
  }

  void read(std::span<State* const> states) const override { rules_.state_planes().read(planes_, states); }

  void list_choices(Role role, const Lanes& lanes, std::span<Choices> choices) const override {
    const circuit::QueryLayout::OfRole& slots = layout_.roles[role];
    lanes.for_each([&](std::size_t lane) {
      choices[lane].moves.clear();
      choices[lane].weights.clear();
    });
    for (const auto& [number, legal] : open_moves_[role]) {
      const Lanes asked = legal & lanes;
      const Move move = slots.legal.terms[number];
      asked.for_each([&](std::size_t lane) { choices[lane].moves.push_back(move); });
      if (!is_weighted(slots, number)) continue;
      asked.for_each([&](std::size_t lane) { choices[lane].weights.push_back(0); });
      for (Slot bit = 0; bit < slots.weights[number].count; ++bit) {
        (asked & planes_.get(slots.weights[number].first + bit)).for_each([&](std::size_t lane) {
          choices[lane].weights.back() += 1U << bit;
        });
      }
    }
  }

  Lanes play(Role role, std::span<const Move> moves) override {
    const circuit::TermSlots& inputs = layout_.roles[role].moves;
    const Numbering& numbers = rules_.move_numbers(role);
    planes_.clear({inputs.first, static_cast<Slot>(inputs.terms.size())});
    if (moves.size() > 1) {
      live_.for_each([&](std::size_t lane) {
        const std::uint32_t number = numbers.find(moves[lane]);
        if (number != Numbering::absent) planes_.set(inputs.first + number, lane);
      });
    } else if (const std::uint32_t number = numbers.find(moves.front()); number != Numbering::absent) {
      planes_.put(inputs.first + number, live_);
    }
    Lanes allowed;
    for (const auto& [number, legal] : open_moves_[role])
      allowed = allowed | (legal & planes_.get(inputs.first + number));
    return allowed;
  }

  void weigh(Role role, std::span<double> odds) override {
    if (open_moves_[role].size() == 1) return;
    const circuit::QueryLayout::OfRole& slots = layout_.roles[role];
    LaneSums own;
    LaneSums all;
    if (slots.weights.empty()) own.add(0, live_);
    for (const auto& [number, legal] : open_moves_[role]) {
      const bool has_weight = is_weighted(slots, number);
      for (Slot bit = 0; bit < (has_weight ? slots.weights[number].count : 1); ++bit) {
        const Lanes set = legal & (has_weight ? planes_.get(slots.weights[number].first + bit) : live_);
        all.add(bit, set);
        if (!slots.weights.empty()) own.add(bit, set & planes_.get(slots.moves.first + number));
      }
    }
    own.read(live_, weights_);
    all.read(live_, totals_);
    // Dead lanes are cheaper to include than to skip.
    for (std::size_t lane = 0; lane < odds.size(); ++lane)
      odds[lane] *= weights_[lane] / std::max(totals_[lane], 1.0);
  }

  Lanes shows(std::span<const Term> percepts) override {
    workspace_.run(*rules_.queries().percepts, live_);
    Lanes alike = live_;
    unwanted_ = percept_slots_;
    for (const Term percept : percepts) {
      const std::uint32_t number = percept_numbers_.find(percept);
      if (number == Numbering::absent) return {};
      alike = alike & planes_.get(percept_slots_[number]);
      // It is not set in any live lane.
      unwanted_[number] = layout_.terminal;
    }
    return alike & ~planes_.any_of(unwanted_, alike);
  }

  void list_percepts(std::span<std::vector<Term>> percepts) const override {
    live_.for_each([&](std::size_t lane) { percepts[lane].clear(); });
    for (Slot index = 0; index < percepts_.terms.size(); ++index) {
      (live_ & planes_.get(percepts_.first + index)).for_each([&](std::size_t lane) {
        percepts[lane].push_back(percepts_.terms[index]);
      });
    }
  }

  void advance(bool ends) override {
    if (!live_.any()) return;
    workspace_.run(*rules_.queries().advance, live_);
    keep(~planes_.any_of(fault_slots_, live_));
    inspect(ends);
  }

 private:
  struct OpenMove {
    Slot number;
    Lanes legal;
  };

  static bool is_weighted(const circuit::QueryLayout::OfRole& slots, Slot number) {
    return !slots.weights.empty() && slots.legal.terms[number] != no_move;
  }

  void inspect(bool ends) {
    workspace_.run(*rules_.queries().choices, live_);
    keep(ends ? planes_.get(layout_.terminal) : ~planes_.get(layout_.terminal));
    for (Role role = 0; !ends && role < open_moves_.size(); ++role) find_open_moves(role);
  }

  [[nodiscard]] bool holds_anywhere(Slot slot) const {
    const std::size_t offset = slot * planes_.words_per_block();
    const std::uint64_t* const lower = planes_.first_of(0) + offset;
    const std::uint64_t* const upper = planes_.first_of(native::half_words) + offset;
    std::uint64_t any = 0;
#pragma GCC unroll 4
    for (std::size_t word = 0; word < native::half_words; ++word)
      any |= (lower[word] & live_.words[word]) | (upper[word] & live_.words[native::half_words + word]);
    return any != 0;
  }

  void find_open_moves(Role role) {
    const circuit::QueryLayout::OfRole& slots = layout_.roles[role];
    open_moves_[role].clear();
    Lanes can_move;
    for (Slot number = 0; number < slots.legal.terms.size(); ++number) {
      if (!holds_anywhere(slots.legal.first + number)) continue;
      Lanes legal = live_ & planes_.get(slots.legal.first + number);
      if (is_weighted(slots, number)) {
        Lanes possible;
        for (Slot bit = 0; bit < slots.weights[number].count; ++bit)
          possible = possible | planes_.get(slots.weights[number].first + bit);
        legal = legal & possible;
      }
      open_moves_[role].push_back({number, legal});
      can_move = can_move | legal;
    }
    keep(can_move);
  }

  const native::CompiledRules& rules_;
  const circuit::QueryLayout& layout_;
  const circuit::TermSlots& percepts_;
  const Numbering& percept_numbers_;
  std::vector<Slot> percept_slots_;  // by those numbers
  std::vector<Slot> unwanted_;
  std::vector<Slot> fault_slots_;
  native::Workspace workspace_;
  native::Planes& planes_ = workspace_.planes;
  std::vector<std::vector<OpenMove>> open_moves_;  // for each role, those that are legal in some lane
  std::array<double, lane_count> weights_{}, totals_{};
};

}  // namespace

std::unique_ptr<Stepper> make_lane_stepper(const Game& game, Role observer) {
  return std::make_unique<LaneStepper>(game, observer);
}

}  // namespace ludex::belief
