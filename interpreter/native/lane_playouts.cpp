#include "interpreter/native/lane_playouts.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "interpreter/faults.h"
#include "interpreter/native/lane_steering.h"
#include "interpreter/stepwise_playouts.h"

namespace ludex::native {
namespace {

// Some playouts of one start, and the lanes that play them.
struct Share {
  std::size_t start = 0;
  std::size_t first_lane = 0;
  std::size_t end_lane = 0;
  std::uint64_t next_playout = 0;
  std::uint64_t to_begin = 0;

  template <class Visit>
  void for_each_word(const Visit& visit) const {
    for (std::size_t word = first_lane / 64; word * 64 < end_lane; ++word)
      visit(word, Lanes::range_in_word(first_lane, end_lane, word));
  }
};

// The playouts from `first` on that one batch can take.
std::vector<Share> share_out(std::uint64_t first, std::size_t starts, std::uint64_t each, bool restarting) {
  const std::size_t first_start = first / each;
  const std::size_t count = std::min(starts - first_start, lane_count);
  std::vector<Share> shares;
  for (std::size_t lane = 0; shares.size() < count && lane < lane_count; lane = shares.back().end_lane) {
    const std::uint64_t left = each - first % each;
    const std::size_t lanes =
        std::min<std::uint64_t>(left, restarting ? lane_count / count : lane_count - lane);
    shares.push_back({first / each, lane, lane + lanes, first, restarting ? left : lanes});
    first += shares.back().to_begin;
  }
  return shares;
}

}  // namespace

class LanePlayouts::Batch {
 public:
  Batch(LanePlayouts& owner, const PlayoutPlan& plan, LaneSteering* steering, std::vector<Share> shares,
        PlayoutResults& results)
      : owner_(owner),
        rules_(owner.rules_),
        kernels_(owner.kernels_),
        layout_(kernels_.layout),
        planes_(owner.workspace_.planes),
        plan_(plan),
        steering_(steering),
        shares_(std::move(shares)),
        results_(results),
        idle_steps_(rules_.phases().size()) {}

  void play(States starts, LaneRandom& random, const Deadline& deadline) {
    load(starts);
    WorkMeter meter(std::numeric_limits<std::uint64_t>::max() / 2, "", deadline);
    // The lanes that have played one game since the last multiple of the limit on steps.
    Lanes unending;
    for (; active_.any() || wanted_.any(); ++pass_) {
      const Lanes idle = wanted_ & of_phase_[phase_] & ~active_;
      if (worth_restarting(idle)) begin_games(idle);
      if (active_.any()) {
        meter.spend(layout_.steps[phase_].operations);
        step(random);
      }
      unending = unending & active_;
      if (pass_ % limits::match_steps == 0) {
        if (unending.any() && !plan_.tolerant) throw faults::endless();
        results_.faults += unending.count();
        abandon(unending);
        unending = active_;
      }
      if (++phase_ == of_phase_.size()) phase_ = 0;
    }
    score_finished();
  }

 private:
  void load(States starts) {
    Planes& loaded = owner_.starts_;
    wanted_ = Lanes::first(shares_.back().end_lane);
    loaded.clear(rules_.fluents(), shares_.back().end_lane);
    for (const Share& share : shares_) {
      share.for_each_word([&](std::size_t word, std::uint64_t lanes) {
        for (const Term fact : starts[share.start]->facts())
          loaded.word(rules_.fluent_slots()[fact], word) |= lanes;
      });
    }
    Lanes unplaced = wanted_;
    for (std::size_t phase = 0; phase < rules_.phases().size(); ++phase) {
      Lanes fitting = unplaced & ~loaded.any_of(owner_.absent_[phase], unplaced);
      for (const Slot slot : owner_.present_[phase]) fitting = fitting & loaded.get(slot);
      if (fitting.words[0] % 2 != 0) phase_ = phase;
      of_phase_.push_back(fitting);
      unplaced = unplaced & ~fitting;
    }
    if (unplaced.any()) throw std::invalid_argument("a state that this game can never reach");
    for (const circuit::Alarm& alarm : layout_.step_alarms) planes_.put(alarm.slot, {});
  }

  void run(const Kernel& kernel) {
    owner_.workspace_.run(kernel, active_);
    active_ = planes_.get(layout_.active);
  }

  void step(LaneRandom& random) {
    if (plan_.traced) trace();
    if (steering_ != nullptr) {
      run(*kernels_.options[phase_]);
      cut_off(steering_->at_the_limit(pass_) & active_);
      steering_->narrow(phase_, pass_, active_, random);
    }
    planes_.randomise(layout_.steps[phase_].random, random);
    run(*kernels_.steps[phase_]);
    results_.steps += active_.count();
    if (steering_ != nullptr) steering_->note_moves(phase_, active_);
  }

  // Scoring and restarting cost the same for one lane as for all, so wait until idling has cost as much.
  bool worth_restarting(const Lanes& idle) {
    const std::size_t count = idle.count();
    if (count == 0) return false;
    constexpr std::size_t fixed_cost = 200;
    constexpr std::size_t cost_per_share = 30;
    const std::size_t restart_cost =
        layout_.score_operations + rules_.fluents() + fixed_cost + cost_per_share * shares_.size();
    idle_steps_[phase_] += count * of_phase_.size();
    const bool first_games = pass_ < of_phase_.size();
    return first_games || !active_.any() ||
           idle_steps_[phase_] * layout_.steps[phase_].operations >= restart_cost * lane_count;
  }

  void begin_games(Lanes idle) {
    score_finished();
    idle_steps_[phase_] = 0;
    for (Share& share : shares_) {
      share.for_each_word([&](std::size_t word, std::uint64_t lanes) {
        idle.words[word] &= begin(share, word, idle.words[word] & lanes) | ~lanes;
      });
      if (share.to_begin == 0)
        share.for_each_word([&](std::size_t word, std::uint64_t lanes) { wanted_.words[word] &= ~lanes; });
    }
    planes_.copy_from(owner_.starts_, rules_.fluents(), idle);
    unscored_ = unscored_ | idle;
    active_ = active_ | idle;
    planes_.put(layout_.active, active_);
  }

  // Returns those of the lanes that the share has playouts for.
  std::uint64_t begin(Share& share, std::size_t word, std::uint64_t lanes) {
    while (static_cast<std::uint64_t>(std::popcount(lanes)) > share.to_begin) lanes &= lanes - 1;
    share.to_begin -= static_cast<std::uint64_t>(std::popcount(lanes));
    if (plan_.endings || plan_.traced)
      for_each_lane(word, lanes, [&](std::size_t lane) { playout_in_[lane] = share.next_playout++; });
    if (steering_ != nullptr) steering_->begin(share.start, word, lanes, pass_);
    return lanes;
  }

  void abandon(const Lanes& lanes) {
    active_ = active_ & ~lanes;
    unscored_ = unscored_ & ~lanes;
    planes_.put(layout_.active, active_);
  }

  void cut_off(const Lanes& lanes) {
    if (!lanes.any()) return;
    abandon(lanes);
    if (!plan_.endings || !owner_.machine_.game().traits().has_heuristic) return;
    std::vector<std::uint64_t> playouts;
    lanes.for_each([&](std::size_t lane) { playouts.push_back(playout_in_[lane]); });
    estimate_endings(owner_.machine_, states_in(lanes), playouts, results_);
  }

  [[nodiscard]] std::vector<State> states_in(const Lanes& lanes) const {
    const std::vector<Term>& fluents = rules_.queries().layout.fluents.terms;
    std::vector<std::vector<Term>> facts(lane_count);
    for (Slot slot = 0; slot < fluents.size(); ++slot) {
      const std::optional<bool> known = rules_.phases()[phase_].known[slot];
      if (!known.value_or(true)) continue;
      (known ? lanes : lanes & planes_.get(slot)).for_each([&](std::size_t lane) {
        facts[lane].push_back(fluents[slot]);
      });
    }
    std::vector<State> states;
    lanes.for_each([&](std::size_t lane) { states.emplace_back(std::move(facts[lane])); });
    return states;
  }

  void trace() {
    Lanes traced;
    active_.for_each([&](std::size_t lane) {
      if (playout_in_[lane] == plan_.traced) traced.add(lane);
    });
    if (traced.any()) results_.trace.push_back(states_in(traced).front());
  }

  // Returns the lanes that raised none.
  Lanes check(const std::vector<circuit::Alarm>& alarms, const Lanes& lanes) {
    Lanes faulty;
    for (const circuit::Alarm& alarm : alarms) {
      const Lanes raised = planes_.get(alarm.slot) & lanes;
      if (!raised.any()) continue;
      if (!plan_.tolerant) throw RuleFault("in a random playout, " + alarm.message);

      planes_.put(alarm.slot, planes_.get(alarm.slot) & ~raised);
      faulty = faulty | raised;
    }
    results_.faults += faulty.count();
    return lanes & ~faulty;
  }

  void score_finished() {
    Lanes finished = unscored_ & ~active_;
    if (!finished.any()) return;
    unscored_ = active_;
    finished = check(layout_.step_alarms, finished);
    owner_.workspace_.run(*kernels_.score, finished);
    finished = check(layout_.score_alarms, finished);
    for (const Share& share : shares_) {
      share.for_each_word([&](std::size_t word, std::uint64_t lanes) {
        if ((lanes & finished.words[word]) != 0) add_goals(share.start, word, lanes & finished.words[word]);
      });
    }
    if (!plan_.endings) return;
    for (Role role = 0; role < layout_.goals.size(); ++role) {
      const auto ending = [&](std::size_t lane) -> Ending& {
        return results_.ending(playout_in_[lane], role);
      };
      planes_.read_numbers(layout_.goals[role], finished,
                           [&](std::size_t lane) -> int& { return ending(lane).goal; });
      if (layout_.scores[role].bits.count == 0) continue;
      planes_.read_numbers(layout_.scores[role], finished,
                           [&](std::size_t lane) -> int& { return ending(lane).points; });
    }
  }

  void add_goals(std::size_t start, std::size_t word, std::uint64_t lanes) {
    results_.add_finished(start, static_cast<std::uint64_t>(std::popcount(lanes)));
    for (Role role = 0; role < layout_.goals.size(); ++role) {
      int sum = 0;
      for (Slot bit = 0; bit < circuit::goal_bits; ++bit)
        sum += std::popcount(planes_.word(layout_.goals[role].bits.first + bit, word) & lanes) << bit;
      results_.add_goals(start, role, static_cast<std::uint64_t>(sum));
    }
  }

  LanePlayouts& owner_;
  const CompiledRules& rules_;
  const PlayoutKernels& kernels_;
  const circuit::PlayoutLayout& layout_;
  Planes& planes_;
  const PlayoutPlan& plan_;
  LaneSteering* steering_;  // null in a plain plan
  std::vector<Share> shares_;
  PlayoutResults& results_;

  std::vector<Lanes> of_phase_;
  std::vector<std::size_t> idle_steps_;  // for each phase, since its lanes were last restarted
  std::array<std::uint64_t, lane_count> playout_in_{};
  std::size_t pass_ = 0;
  std::size_t phase_ = 0;
  Lanes wanted_;  // their start has playouts to begin
  Lanes active_;
  Lanes unscored_;
};

LanePlayouts::LanePlayouts(const CompiledRules& rules, const PlayoutKernels& kernels, StateMachine& machine)
    : rules_(rules),
      kernels_(kernels),
      machine_(machine),
      workspace_(kernels.footprint),
      starts_(rules.fluents(), kernels.footprint.words_per_vector),
      present_(rules.phases().size()),
      absent_(rules.phases().size()) {
  const std::vector<circuit::Phase>& phases = rules.phases();
  for (std::size_t phase = 0; phase < phases.size(); ++phase) {
    for (Slot slot = 0; slot < rules.fluents(); ++slot) {
      const std::optional<bool> known = phases[phase].known[slot];
      if (known) (*known ? present_ : absent_)[phase].push_back(slot);
    }
  }
}

PlayoutResults LanePlayouts::play(States starts, const PlayoutPlan& plan, Random& random,
                                  const Deadline& deadline) {
  const std::uint64_t total = starts.size() * plan.playouts_per_start;
  PlayoutResults results(starts.size(), kernels_.layout.goals.size(), plan);
  LaneRandom lane_random(random);
  std::optional<LaneSteering> steering;
  if (kernels_.steering)
    steering.emplace(rules_, kernels_, machine_.game().traits(), plan, workspace_.planes);
  for (std::uint64_t first = 0; first < total;) {
    std::vector<Share> shares = share_out(first, starts.size(), plan.playouts_per_start, !steering);
    const std::uint64_t end = shares.back().next_playout + shares.back().to_begin;
    Batch(*this, plan, steering ? &*steering : nullptr, std::move(shares), results)
        .play(starts, lane_random, deadline);
    if (steering) steering->end_batch(first, results);
    first = end;
  }
  if (total > lane_count) results.sort_played(machine_.game().terms());
  return results;
}

}  // namespace ludex::native
