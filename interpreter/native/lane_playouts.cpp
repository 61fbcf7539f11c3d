#include "interpreter/native/lane_playouts.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "base/assert.h"
#include "interpreter/faults.h"
#include "interpreter/native/lane_policy.h"
#include "interpreter/native/lane_shares.h"
#include "interpreter/stepwise_playouts.h"

namespace ludex::native {

class LanePlayouts::Batch {
 public:
  Batch(LanePlayouts& owner, const PlayoutPlan& plan, LanePolicy* policy, std::vector<Share> shares,
        PlayoutResults& results)
      : owner_(owner),
        rules_(owner.rules_),
        kernels_(owner.kernels_),
        layout_(kernels_.layout),
        planes_(owner.workspace_.planes),
        plan_(plan),
        policy_(policy),
        shares_(std::move(shares)),
        results_(results),
        phases_(rules_.phases().size()),
        restart_work_(restart_work()) {
    if (plan.endings || plan.lengths || plan.traced) playout_in_.resize(lane_count);
    if (plan.lengths) begun_at_.resize(lane_count);
  }

  void play(States starts, LaneRandom& random, const Deadline& deadline) {
    load(starts);
    const auto stragglers = static_cast<std::size_t>(plan_.stragglers * static_cast<double>(wanted_.count()));
    WorkMeter meter(std::numeric_limits<std::uint64_t>::max() / 2, "", deadline);
    for (std::size_t next_review = 0; playing_ > 0 || wanted_.any(); ++pass_) {
      if (pass_ == next_relief_) put_spare_lanes_to_work(starts);
      if (has_starts_[phase_]) restart_if_worthwhile();
      if (playing_ > 0) {
        meter.spend(layout_.steps[phase_].operations);
        if (owner_.runner_.improve(deadline)) owner_.runner_.note_new_states(active_);
        step(random);
      }
      if (playing_ <= stragglers && !wanted_.any() && are_overdue()) abandon(active_);
      if (pass_ == next_review) {
        end_endless_games();
        next_review += limits::match_steps;
      }
      if (++phase_ == phases_) phase_ = 0;
    }
    score_finished();
    results_.steps += steps_;
  }

 private:
  void load(States starts) {
    Planes& loaded = owner_.starts_.planes;
    wanted_ = Lanes::first(shares_.back().end_lane);
    std::array<const State*, lane_count> in_lane{};
    for (Share& share : shares_) {
      for (std::size_t lane = share.first_lane; lane < share.end_lane; ++lane) {
        in_lane[lane] = starts[share.start];
        share_of_[lane] = &share;
      }
    }
    rules_.state_planes().load(std::span(in_lane).first(shares_.back().end_lane), loaded);
    if (kernels_.enter) owner_.starts_.run(*kernels_.enter, wanted_);
    Lanes unplaced = wanted_;
    for (std::size_t phase = 0; phase < phases_ && unplaced.any(); ++phase) {
      Lanes fitting = unplaced & ~loaded.any_of(owner_.absent_[phase], unplaced);
      for (const Slot slot : owner_.present_[phase]) fitting = fitting & loaded.get(slot);
      if (fitting.words[0] % 2 != 0) phase_ = phase;
      of_phase_[phase] = fitting;
      has_starts_[phase] = fitting.any();
      unplaced = unplaced & ~fitting;
    }
    if (unplaced.any()) throw std::invalid_argument("a state that this game can never reach");
    for (const circuit::Alarm& alarm : layout_.step_alarms) planes_.put(alarm.slot, {});
  }

  // Games from some starts are longer than from others, which adds up where each lane plays many.
  void put_spare_lanes_to_work(States starts) {
    constexpr std::size_t many_games = 4;
    if (policy_ != nullptr || shares_.size() == 1 ||
        plan_.playouts_per_start * shares_.size() < many_games * lane_count)
      return;
    // Loading the starts again costs several restarts.
    next_relief_ += 32 + 64 * restart_work_ / (layout_.steps[phase_].operations + 1);
    if (!wanted_.any() || (wanted_ | active_).count() + lane_count / 32 > shares_.back().end_lane) return;
    score_finished();
    relieve_busy_shares(shares_, active_);
    const std::size_t phase = phase_;
    of_phase_ = {};
    has_starts_ = {};
    load(starts);
    phase_ = phase;
    for (const Share& share : shares_) {
      if (share.to_begin == 0)
        share.for_each_word([&](std::size_t word, std::uint64_t own) { wanted_.words[word] &= ~own; });
    }
  }

  void set_active(const Lanes& lanes) {
    active_ = lanes;
    playing_ = lanes.count();
  }

  // A kernel has run, and may have found some games over.
  void read_active() {
    const Lanes still_active = planes_.get(layout_.active);
    if (plan_.lengths) {
      (active_ & ~still_active).for_each([&](std::size_t lane) {
        results_.lengths[playout_in_[lane]] = static_cast<std::uint32_t>(pass_ - begun_at_[lane]);
      });
    }
    set_active(still_active);
  }

  void step(LaneRandom& random) {
    if (plan_.traced) trace();
    if (!kernels_.options.empty()) {
      owner_.runner_.run_options(phase_, active_);
      read_active();
      cut_off(policy_->at_the_limit(pass_) & active_);
      policy_->narrow(phase_, pass_, active_, random);
    }
    planes_.randomise(layout_.steps[phase_].random, random, active_);
    owner_.runner_.run_step(phase_, active_);
    read_active();
    steps_ += playing_;
  }

  // Where all games are about as long, the last to end are no stragglers.
  [[nodiscard]] bool are_overdue() const { return 2 * (pass_ - last_begun_at_) * games_ > 3 * steps_; }

  void end_endless_games() {
    const Lanes unending = since_review_ & active_;
    if (unending.any()) {
      if (!plan_.tolerant) throw faults::endless(owner_.machine_.game());
      results_.faults += unending.count();
      abandon(unending);
    }
    since_review_ = active_;
  }

  // In gates of a kernel, as measured roughly.
  [[nodiscard]] std::size_t restart_work() const {
    constexpr std::size_t fixed = 600;
    constexpr std::size_t per_fluent = 3;
    return layout_.score_operations + per_fluent * rules_.fluents() + fixed;
  }

  // Scoring and restarting cost the same for one lane as for all, so wait until idling has cost as much.
  void restart_if_worthwhile() {
    constexpr std::size_t work_around_a_step = 300;
    const Lanes idle = wanted_ & of_phase_[phase_] & ~active_;
    const std::size_t count = idle.count();
    if (count == 0) return;
    idle_steps_[phase_] += count * phases_;
    const std::size_t step_work = layout_.steps[phase_].operations + work_around_a_step;
    const bool first_games = pass_ < phases_;
    if (first_games || playing_ == 0 || idle_steps_[phase_] * step_work >= restart_work_ * lane_count)
      begin_games(idle);
  }

  void begin_games(Lanes idle) {
    score_finished();
    idle_steps_[phase_] = 0;
    if (shares_.size() == 1 && shares_.front().to_begin > lane_count && playout_in_.empty() &&
        policy_ == nullptr) {
      shares_.front().to_begin -= idle.count();
    } else {
      for_each_share(Lanes(idle), [&](Share& share, std::size_t word, std::uint64_t lanes) {
        idle.words[word] ^= lanes ^ begin(share, word, lanes);
      });
    }
    planes_.copy_from(owner_.starts_.planes, {0, rules_.fluents()}, idle);
    planes_.copy_from(owner_.starts_.planes, layout_.carried, idle);
    games_ += idle.count();
    last_begun_at_ = pass_;
    LUDEX_SLOW_ASSERT(!(idle & (active_ | unscored_)).any());
    unscored_ = unscored_ | idle;
    since_review_ = since_review_ & ~idle;
    set_active(active_ | idle);
    planes_.put(layout_.active, active_);
    owner_.runner_.note_new_states(idle);
  }

  // Calls visit(share, word, its lanes there) for the shares that have some of these lanes.
  template <class Visit>
  void for_each_share(const Lanes& lanes, const Visit& visit) {
    for (std::size_t word = 0; word < lane_words; ++word) {
      for (std::uint64_t rest = lanes.words[word]; rest != 0;) {
        Share& share = *share_of_[64 * word + static_cast<std::size_t>(std::countr_zero(rest))];
        const std::size_t beyond = 64 * (word + 1) - std::min(share.end_lane, 64 * (word + 1));
        const std::uint64_t own = rest & ~std::uint64_t{0} >> beyond;
        rest ^= own;
        visit(share, word, own);
      }
    }
  }

  // Returns those of the lanes that the share has playouts for.
  std::uint64_t begin(Share& share, std::size_t word, std::uint64_t lanes) {
    while (static_cast<std::uint64_t>(std::popcount(lanes)) > share.to_begin) lanes &= lanes - 1;
    share.to_begin -= static_cast<std::uint64_t>(std::popcount(lanes));
    if (share.to_begin == 0)
      share.for_each_word([&](std::size_t own_word, std::uint64_t own) { wanted_.words[own_word] &= ~own; });
    if (!playout_in_.empty())
      for_each_lane(word, lanes, [&](std::size_t lane) { playout_in_[lane] = share.next_playout++; });
    if (plan_.lengths) for_each_lane(word, lanes, [&](std::size_t lane) { begun_at_[lane] = pass_; });
    if (policy_ != nullptr) policy_->begin(share.start, word, lanes, pass_);
    return lanes;
  }

  void abandon(Lanes lanes) {
    set_active(active_ & ~lanes);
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
    std::vector<State> states(lanes.count());
    std::array<State*, lane_count> in_lane{};
    State* next = states.data();
    lanes.for_each([&](std::size_t lane) { in_lane[lane] = next++; });
    const StatePlanes& planes = rules_.state_planes();
    planes.read(planes_, in_lane);
    // A kernel does not write what is certain in the next phase.
    for (State& state : states) {
      Word* const words = state.overwrite(planes.vocabulary());
      for (const Slot slot : owner_.present_[phase_])
        words[planes.bit_of(slot) / 64] |= Word{1} << planes.bit_of(slot) % 64;
      for (const Slot slot : owner_.absent_[phase_])
        words[planes.bit_of(slot) / 64] &= ~(Word{1} << planes.bit_of(slot) % 64);
    }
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
    owner_.workspace_.run(*kernels_.score, finished);
    if ((planes_.get(layout_.any_alarm) & finished).any())
      finished = check(layout_.score_alarms, check(layout_.step_alarms, finished));
    add_goals(finished);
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

  void add_goals(const Lanes& finished) {
    const auto count_by_start = [&](const Lanes& lanes, const auto& add) {
      if (shares_.size() == 1) return add(shares_.front().start, lanes.count());
      for_each_share(lanes, [&](const Share& share, std::size_t /*word*/, std::uint64_t own) {
        add(share.start, static_cast<std::size_t>(std::popcount(own)));
      });
    };
    count_by_start(finished,
                   [&](std::size_t start, std::size_t count) { results_.add_finished(start, count); });
    for (Role role = 0; role < layout_.goal_parts.size(); ++role) {
      for (const std::pair<Slot, std::uint64_t>& part : layout_.goal_parts[role]) {
        count_by_start(planes_.get(part.first) & finished, [&](std::size_t start, std::size_t count) {
          results_.add_goals(start, role, count * part.second);
        });
      }
    }
  }

  LanePlayouts& owner_;
  const CompiledRules& rules_;
  const PlayoutKernels& kernels_;
  const circuit::PlayoutLayout& layout_;
  Planes& planes_;
  const PlayoutPlan& plan_;
  LanePolicy* policy_;  // null if the kernels do it all
  std::vector<Share> shares_;
  PlayoutResults& results_;

  std::size_t phases_;
  std::size_t restart_work_;

  // For each phase:
  std::array<Lanes, circuit::longest_period> of_phase_;
  std::array<bool, circuit::longest_period> has_starts_{};
  std::array<std::size_t, circuit::longest_period> idle_steps_{};  // since its lanes were last restarted

  std::array<Share*, lane_count> share_of_{};
  std::vector<std::uint64_t> playout_in_;  // for each lane, if the plan needs to know
  std::vector<std::size_t> begun_at_;      // the pass, likewise
  std::size_t pass_ = 0;
  std::size_t phase_ = 0;
  std::size_t last_begun_at_ = 0;
  std::size_t next_relief_ = 0;
  std::uint64_t games_ = 0;
  std::uint64_t steps_ = 0;
  Lanes wanted_;  // their start has playouts to begin
  Lanes active_;
  std::size_t playing_ = 0;  // how many those are
  Lanes unscored_;
  Lanes since_review_;  // they have been in one game since the last look for endless ones
};

LanePlayouts::LanePlayouts(const CompiledRules& rules, const PlayoutKernels& kernels, StateMachine& machine)
    : rules_(rules),
      kernels_(kernels),
      machine_(machine),
      workspace_(kernels.footprint),
      starts_(kernels.footprint),
      runner_(rules, kernels, workspace_),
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
  std::optional<LanePolicy> policy;
  if (kernels_.policy && (kernels_.policy->pauses || kernels_.policy->notes_moves))
    policy.emplace(rules_, kernels_, machine_.game().traits(), plan, workspace_.planes);
  for (std::uint64_t first = 0; first < total;) {
    std::vector<Share> shares = share_out(first, starts.size(), plan.playouts_per_start, !policy);
    const std::uint64_t end = shares.back().next_playout + shares.back().to_begin;
    if (policy) policy->begin_batch();
    Batch(*this, plan, policy ? &*policy : nullptr, std::move(shares), results)
        .play(starts, lane_random, deadline);
    if (policy) policy->end_batch(first, results);
    first = end;
  }
  if (total > lane_count) results.sort_played(machine_.game().terms());
  return results;
}

}  // namespace ludex::native
