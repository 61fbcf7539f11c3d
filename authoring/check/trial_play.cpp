#include "authoring/check/trial_play.h"

#include <limits>

#include "authoring/check/costs.h"
#include "authoring/check/coverage.h"
#include "authoring/check/fault_log.h"
#include "authoring/check/knowledge.h"
#include "authoring/check/omissions.h"
#include "interpreter/faults.h"
#include "interpreter/random_moves.h"
#include "interpreter/relational/relational_game.h"
#include "match/automatic_steps.h"

namespace ludex::check {
namespace {

// Charges in the relational engine's units, for the work that it does not count itself.
constexpr std::uint64_t work_per_step = 30;
constexpr std::uint64_t work_to_sort_a_move = 12;
constexpr std::uint64_t work_per_circuit_pass = 1000;

// Decides whether one more match fits in a budget, by what the matches so far have cost.
class Ration {
 public:
  [[nodiscard]] bool has_room(std::uint64_t spent, std::uint64_t budget) const {
    if (finished_ == 0) return running_ == 0 && spent < budget;
    return spent < budget && running_ * (cost_of_finished_ / finished_) < budget - spent;
  }
  void start() { ++running_; }
  void finish(std::uint64_t cost) {
    --running_;
    ++finished_;
    cost_of_finished_ += cost;
  }
  [[nodiscard]] std::uint64_t finished() const { return finished_; }

 private:
  std::uint64_t running_ = 0;
  std::uint64_t finished_ = 0;
  std::uint64_t cost_of_finished_ = 0;
};

struct TrialGame {
  std::shared_ptr<PlayedLine> line;
  State state;
  Random random;
  KnowledgeCheck::Views views;
  bool watched = false;  // by the coverage, which costs too much to watch all that a circuit plays
  bool over = false;
  std::uint64_t work = 0;
  std::uint64_t coverage_work = 0;
};

// Unlike RandomGames, it starts each match as a lane comes free, meters every call of the engine, and keeps
// each fault with its match.
class Trial {
 public:
  Trial(const std::shared_ptr<const gdl::Program>& program, const CheckPlan& plan, const Progress& progress)
      : program_(program),
        plan_(plan),
        budget_(plan.work.value_or(std::numeric_limits<std::uint64_t>::max() / 4)),
        progress_(progress),
        database_(std::make_shared<const relational::Database>(program)),
        game_(relational::make_relational_game(database_)),
        seeds_(plan.seed),
        faults_(*database_),
        knowledge_(*program, game_->traits()),
        omissions_(program),
        coverage_(*database_) {}

  CheckReport run() {
    // The relational engine goes first, since it meets a fault with no wait for a circuit.
    const std::uint64_t usual = std::min(budget_, CheckPlan::usual_work);
    play_on(*game_, usual / 8);
    const CircuitCosts costs =
        faults_.empty() || plan_.costs ? weigh_circuit(*database_, plan_.costs) : CircuitCosts{};
    if (wants_more()) play_on(costs.circuit && faults_.empty() ? *costs.circuit : *game_, budget_);

    CheckReport report{costs.findings, played_, wants_more(), game_};
    faults_.report(report.findings);
    knowledge_.report(*game_->make_machine(), report.findings);
    omissions_.report(report.findings);
    coverage_.report_unused(report.findings);
    // If every match broke off early, most rules had no chance.
    if (any_ran_its_course_) coverage_.report_unfired(watched_.finished(), report.findings);
    if (played_ == 0 && !stopped_) report.findings.push_back(none_ended());
    return report;
  }

 private:
  [[nodiscard]] bool wants_more() const { return !stopped_ && played_ < plan_.matches; }
  [[nodiscard]] bool on_circuit() const { return &machine_->game() != game_.get(); }
  [[nodiscard]] std::uint64_t spent() const { return work_ + faults_.work_done(); }

  [[nodiscard]] Finding none_ended() const {
    const std::string message = fmt::format(
        "no random match ended in the work allowed, which lasted {}; with --matches there is no such bound",
        explain::counted(longest_, "step", "steps"));
    return {"unfinished", {{}, gdl::Severity::note, message}, std::nullopt, {}};
  }

  // Starts matches while they fit in the budget. Those under way may overrun it, since faults gather at the
  // end.
  void play_on(const Game& game, std::uint64_t budget) {
    machine_ = game.make_machine();
    machine_work_ = 0;
    Ration ration;
    while (!stopped_ && spent() < 2 * budget_) {
      while (running_.size() < game.lanes() && played_ + running_.size() < plan_.matches &&
             ration.has_room(spent(), budget)) {
        ration.start();
        start_match();
      }
      if (running_.empty()) break;
      inspect_running();
      retire_finished(ration);
      advance_running();
      retire_finished(ration);
      progress_(std::min(1.0, std::max(static_cast<double>(played_) / static_cast<double>(plan_.matches),
                                       static_cast<double>(spent()) / static_cast<double>(budget_))));
    }
    running_.clear();
    machine_.reset();
  }

  void start_match() {
    auto match = std::make_unique<TrialGame>(TrialGame{nullptr, {}, seeds_.fork(), {}});
    match->line = std::make_shared<PlayedLine>(PlayedLine{plan_.setups.draw(match->random), {}});
    match->state = with_setup(game_->initial_state(), match->line->setup);
    match->views = knowledge_.at_start(match->line->setup);
    match->watched = watched_.has_room(coverage_.work_done(), budget_ / 2) || watched_.finished() == 0;
    if (match->watched) watched_.start();
    running_.push_back(std::move(match));
  }

  void retire_finished(Ration& ration) {
    std::erase_if(running_, [&](const std::unique_ptr<TrialGame>& match) {
      if (!match->over) return false;
      ++played_;
      ration.finish(match->work);
      if (match->watched) watched_.finish(match->coverage_work);
      return true;
    });
  }

  void charge(TrialGame& match, std::uint64_t work) {
    match.work += work;
    work_ += work;
  }

  void charge_for_call() {
    const std::uint64_t total = relational::work_done_by(*machine_);
    work_ += on_circuit() ? work_per_circuit_pass : total - machine_work_;
    machine_work_ = total;
  }

  // A fault spoils the whole of a batch, so then each match is tried alone, and `blame` told of those at
  // fault.
  template <class Input, class Output, class Call, class Blame>
  void call_machine(const std::vector<Input>& inputs, std::vector<Output>& outputs, const Call& call,
                    const Blame& blame) {
    if (inputs.size() > 1) {
      try {
        charge_for_call();
        return call(std::span(inputs), outputs);
      } catch (const InputError&) {
        outputs.clear();
      }
    }
    outputs.resize(inputs.size());
    std::vector<Output> one(1);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      TrialGame& match = *running_[index];
      try {
        std::swap(outputs[index], one.front());
        call(std::span(inputs).subspan(index, 1), one);
        std::swap(outputs[index], one.front());
      } catch (const RuleFault& fault) {
        match.over = true;
        blame(match, fault);
      } catch (const LimitError& limit) {
        match.over = stopped_ = true;
        faults_.add_limit(*match.line, limit);
      }
      charge_for_call();
    }
  }

  void inspect_running() {
    std::vector<const State*> states;
    for (const auto& match : running_) states.push_back(&match->state);
    call_machine(
        states, positions_,
        [&](States some, std::vector<StateInfo>& out) { machine_->inspect_all(some, out); },
        [&](TrialGame& match, const RuleFault& fault) {
          faults_.add_bad_state(*match.line, match.state, fault);
          any_ran_its_course_ |= fault.topic == RuleFault::Topic::goals;
        });
    for (std::size_t index = 0; index < running_.size(); ++index) {
      TrialGame& match = *running_[index];
      charge(match, work_per_step + match.state.facts().size());
      omissions_.check_facts(*match.line, match.state);
      if (!match.over) choose_moves(match, positions_[index]);
      if (!match.watched) continue;
      const std::uint64_t before = coverage_.work_done();
      coverage_.watch(match.state, match.over ? nullptr : &match.line->steps.back());
      match.coverage_work += coverage_.work_done() - before;
    }
  }

  void choose_moves(TrialGame& match, const StateInfo& position) {
    if (position.terminal) {
      match.over = any_ran_its_course_ = true;
      return;
    }
    omissions_.check_moves(*match.line, position);
    knowledge_.compare(match.views, match.line, position);
    match.line->steps.push_back(draw_joint_move(position.choices, match.random));
    for (const Choices& choices : position.choices)
      charge(match, choices.moves.size() * (on_circuit() ? 1 : work_to_sort_a_move));
    longest_ = std::max(longest_, match.line->steps.size());
    if (match.line->steps.size() <= limits::match_steps) return;
    faults_.add_endless(*match.line, endless_loop_from(match.state));
    match.over = stopped_ = any_ran_its_course_ = true;
  }

  std::optional<faults::ErrorPlace> endless_loop_from(const State& state) try {
    return find_endless_loop(*machine_, state);
  } catch (const InputError&) {
    return std::nullopt;  // then it does end, though too late
  }

  void advance_running() {
    const Percepts percepts = game_->traits().hidden_information ? Percepts::report : Percepts::skip;
    std::vector<Transition> transitions;
    for (const auto& match : running_) transitions.push_back({&match->state, match->line->steps.back()});
    call_machine(
        transitions, successors_,
        [&](std::span<const Transition> some, std::vector<Successor>& out) {
          machine_->advance_all(some, percepts, out);
        },
        [&](TrialGame& match, const RuleFault& fault) {
          faults_.add_bad_step(*match.line, match.state, fault);
        });
    for (std::size_t index = 0; index < running_.size(); ++index) {
      TrialGame& match = *running_[index];
      if (match.over) continue;
      knowledge_.observe(match.views, match.line->steps.back(), successors_[index]);
      match.state = std::move(successors_[index].state);
    }
  }

  std::shared_ptr<const gdl::Program> program_;
  const CheckPlan& plan_;
  std::uint64_t budget_;
  const Progress& progress_;
  std::shared_ptr<const relational::Database> database_;
  std::shared_ptr<const Game> game_;
  Random seeds_;

  FaultLog faults_;
  KnowledgeCheck knowledge_;
  Omissions omissions_;
  Coverage coverage_;
  Ration watched_;

  std::unique_ptr<StateMachine> machine_;
  std::vector<std::unique_ptr<TrialGame>> running_;
  std::vector<StateInfo> positions_;
  std::vector<Successor> successors_;

  std::uint64_t work_ = 0;
  std::uint64_t machine_work_ = 0;
  std::uint64_t played_ = 0;
  std::size_t longest_ = 0;
  bool any_ran_its_course_ = false;
  bool stopped_ = false;  // by a fault that is too slow to meet again and again
};

CheckReport report_of(std::string_view kind, const faults::ErrorPlace& error) {
  CheckReport report;
  report.findings.push_back({kind, {error.span, gdl::Severity::error, error.cause}, std::nullopt, {}});
  return report;
}

}  // namespace

CheckReport play(const std::shared_ptr<const gdl::Program>& program, const CheckPlan& plan,
                 const Progress& progress) {
  if (plan.matches == 0 && !plan.costs) return {};
  try {
    if (plan.matches == 0)
      return {weigh_circuit(relational::Database(program), true).findings, 0, false, nullptr};
    return Trial(program, plan, progress).run();
  } catch (const LimitError& limit) {
    return report_of("limit", faults::place_of(limit));
  } catch (const faults::Placed<RuleFault>& start) {
    return report_of("bad_start", start);
  }
}

}  // namespace ludex::check
