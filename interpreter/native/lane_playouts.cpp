#include "interpreter/native/lane_playouts.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "interpreter/faults.h"

namespace ludex::native {

// The playouts of up to lane_count starts.
class LanePlayouts::Batch {
 public:
  Batch(LanePlayouts& owner, States starts, std::size_t first_start, std::uint64_t playouts,
        PlayoutResults& results)
      : owner_(owner),
        rules_(owner.rules_),
        layout_(rules_.playout),
        planes_(owner.workspace_.planes),
        fluents_(static_cast<Slot>(rules_.query.fluents.terms.size())),
        first_start_(first_start),
        results_(results),
        lanes_per_start_(std::min<std::uint64_t>(lane_count / starts.size(), playouts)),
        to_begin_(starts.size(), playouts),
        of_phase_(layout_.phases.size()),
        idle_steps_(layout_.phases.size()) {
    owner.starts_.clear(fluents_);
    for (std::size_t start = 0; start < starts.size(); ++start) {
      const std::size_t phase = owner.phase_of(*starts[start]);
      if (start == 0) phase_ = phase;
      for_each_word(start, [&](std::size_t word, std::uint64_t lanes) {
        of_phase_[phase].words[word] |= lanes;
        for (const Term fact : starts[start]->facts())
          owner.starts_.word(rules_.fluent_slots[fact], word) |= lanes;
      });
      wanted_ = wanted_ | of_phase_[phase];
    }
    for (const circuit::Alarm& alarm : layout_.step_alarms) planes_.put(alarm.slot, {});
    planes_.put(layout_.active, {});
  }

  void play(LaneRandom& random, const Deadline& deadline) {
    WorkMeter meter(std::numeric_limits<std::uint64_t>::max() / 2, "", deadline);
    // The lanes that have played one game since the last multiple of the limit on steps.
    Lanes unending;
    for (std::size_t pass = 0; active_.any() || wanted_.any(); ++pass) {
      const Lanes idle = wanted_ & of_phase_[phase_] & ~active_;
      if (worth_restarting(idle, pass)) begin_games(idle);
      if (active_.any()) {
        const circuit::PlayoutLayout::Step& step = layout_.steps[phase_];
        meter.spend(step.operations);
        planes_.randomise(step.random, random);
        owner_.workspace_.run(*rules_.steps[phase_], active_);
        active_ = planes_.get(layout_.active);
        results_.steps += active_.count();
      }
      unending = unending & active_;
      if (pass % limits::match_steps == 0) {
        if (unending.any()) throw faults::endless();
        unending = active_;
      }
      if (++phase_ == layout_.phases.size()) phase_ = 0;
    }
    score_finished();
  }

 private:
  template <class Visit>
  void for_each_word(std::size_t start, const Visit& visit) const {
    const std::size_t first = start * lanes_per_start_;
    const std::size_t end = first + lanes_per_start_;
    for (std::size_t word = first / 64; word * 64 < end; ++word)
      visit(word, Lanes::range_in_word(first, end, word));
  }

  // Scoring and restarting cost the same for one lane as for all, so wait until idling has cost as much.
  bool worth_restarting(const Lanes& idle, std::size_t pass) {
    const std::size_t count = idle.count();
    if (count == 0) return false;
    constexpr std::size_t fixed_cost = 200;
    const std::size_t restart_cost = layout_.score_operations + fluents_ + fixed_cost;
    idle_steps_[phase_] += count * layout_.phases.size();
    const bool first_games = pass < layout_.phases.size();
    return first_games || !active_.any() ||
           idle_steps_[phase_] * layout_.steps[phase_].operations >= restart_cost * lane_count;
  }

  void begin_games(Lanes idle) {
    score_finished();
    idle_steps_[phase_] = 0;
    for (std::size_t start = 0; start < to_begin_.size(); ++start) {
      std::uint64_t& left = to_begin_[start];
      for_each_word(start, [&](std::size_t word, std::uint64_t lanes) {
        std::uint64_t begun = idle.words[word] & lanes;
        while (static_cast<std::uint64_t>(std::popcount(begun)) > left) begun &= begun - 1;
        left -= static_cast<std::uint64_t>(std::popcount(begun));
        idle.words[word] &= begun | ~lanes;
      });
      if (left == 0)
        for_each_word(start, [&](std::size_t word, std::uint64_t lanes) { wanted_.words[word] &= ~lanes; });
    }
    planes_.copy_from(owner_.starts_, fluents_, idle);
    unscored_ = unscored_ | idle;
    active_ = active_ | idle;
    planes_.put(layout_.active, active_);
  }

  void check(const std::vector<circuit::Alarm>& alarms, const Lanes& lanes) const {
    for (const circuit::Alarm& alarm : alarms) {
      if ((planes_.get(alarm.slot) & lanes).any()) throw RuleFault("in a random playout, " + alarm.message);
    }
  }

  void score_finished() {
    const Lanes finished = unscored_ & ~active_;
    if (!finished.any()) return;
    unscored_ = active_;
    check(layout_.step_alarms, finished);
    owner_.workspace_.run(*rules_.score, finished);
    check(layout_.score_alarms, finished);
    for (std::size_t start = 0; start < to_begin_.size(); ++start) {
      for_each_word(start, [&](std::size_t word, std::uint64_t lanes) {
        if ((lanes & finished.words[word]) != 0)
          add_goals(first_start_ + start, word, lanes & finished.words[word]);
      });
    }
  }

  void add_goals(std::size_t start, std::size_t word, std::uint64_t lanes) {
    results_.add_finished(start, static_cast<std::uint64_t>(std::popcount(lanes)));
    Slot slot = layout_.first_goal_bit;
    for (Role role = 0; role < rules_.query.roles.size(); ++role) {
      int sum = 0;
      for (Slot bit = 0; bit < circuit::goal_bits; ++bit)
        sum += std::popcount(planes_.word(slot++, word) & lanes) << bit;
      results_.add_goals(start, role, static_cast<std::uint64_t>(sum));
    }
  }

  LanePlayouts& owner_;
  const CompiledRules& rules_;
  const circuit::PlayoutLayout& layout_;
  Planes& planes_;
  Slot fluents_;
  std::size_t first_start_;
  PlayoutResults& results_;

  std::size_t lanes_per_start_;
  std::vector<std::uint64_t> to_begin_;  // playouts, for each start
  std::vector<Lanes> of_phase_;
  std::vector<std::size_t> idle_steps_;  // for each phase, since its lanes were last restarted
  std::size_t phase_ = 0;
  Lanes wanted_;  // their start has playouts to begin
  Lanes active_;
  Lanes unscored_;
};

LanePlayouts::LanePlayouts(const CompiledRules& rules, Workspace& workspace)
    : rules_(rules),
      workspace_(workspace),
      starts_(static_cast<Slot>(rules.query.fluents.terms.size()), rules.words_per_vector) {
  for (const circuit::Phase& phase : rules.playout.phases) {
    const auto fluents = std::span(phase.known).first(rules.query.fluents.terms.size());
    certain_facts_.push_back(static_cast<std::size_t>(std::ranges::count(fluents, std::optional(true))));
  }
}

std::size_t LanePlayouts::phase_of(const State& state) const {
  for (std::size_t phase = 0; phase < certain_facts_.size(); ++phase) {
    std::size_t certain = 0;
    const bool possible = std::ranges::all_of(state.facts(), [&](Term fact) {
      const std::optional<bool> known = rules_.playout.phases[phase].known[rules_.fluent_slots[fact]];
      certain += known ? 1 : 0;
      return known.value_or(true);
    });
    if (possible && certain == certain_facts_[phase]) return phase;
  }
  throw std::invalid_argument("a state that this game can never reach");
}

PlayoutResults LanePlayouts::play(States starts, std::uint64_t playouts_per_start, Random& random,
                                  const Deadline& deadline) {
  PlayoutResults results(starts.size(), rules_.query.roles.size());
  LaneRandom lane_random(random);
  for (std::size_t first = 0; first < starts.size() && playouts_per_start > 0; first += lane_count) {
    const States some = starts.subspan(first, std::min(lane_count, starts.size() - first));
    Batch(*this, some, first, playouts_per_start, results).play(lane_random, deadline);
  }
  return results;
}

}  // namespace ludex::native
