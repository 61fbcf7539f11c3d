#include "interpreter/native/circuit_game.h"

#include "interpreter/cache/compile_cache.h"
#include "interpreter/faults.h"
#include "interpreter/native/lane_playouts.h"
#include "interpreter/native/words/single_playouts.h"

namespace ludex::native {
namespace {

using circuit::TermSlots;

constexpr std::size_t most_spare_outputs = 8 * lane_count;

// Calls `handle` on parts of the inputs and outputs that fit the lanes. The batches of a search keep changing
// their size, so outputs that are not needed wait in `spare` with their memory.
template <class Input, class Output, class Handle>
void in_batches(std::span<Input> inputs, std::vector<Output>& outputs, std::vector<Output>& spare,
                const Handle& handle) {
  for (; outputs.size() > inputs.size(); outputs.pop_back()) {
    if (spare.size() < most_spare_outputs) spare.push_back(std::move(outputs.back()));
  }
  for (; outputs.size() < inputs.size() && !spare.empty(); spare.pop_back())
    outputs.push_back(std::move(spare.back()));
  outputs.resize(inputs.size());
  for (std::size_t first = 0; first < inputs.size(); first += lane_count) {
    const std::size_t count = std::min(lane_count, inputs.size() - first);
    handle(inputs.subspan(first, count), std::span(outputs).subspan(first, count));
  }
}

class CircuitMachine final : public StateMachine {
 public:
  CircuitMachine(const Game& game, const CompiledRules& rules, const Game& twin)
      : StateMachine(game),
        twin_(twin),
        rules_(rules),
        layout_(rules.queries().layout),
        workspace_(rules.queries().footprint) {
    if (rules.words() == nullptr) return;
    stepper_.emplace(game, rules, *rules.words());
    single_playouts_.emplace(*this, *stepper_);
  }

  void set_deadline(const Deadline& deadline) override { deadline_ = deadline; }

  void inspect_all(States states, std::vector<StateInfo>& positions) override {
    in_batches(states, positions, spare_positions_, [&](States some, std::span<StateInfo> out) {
      const auto singly = [&](std::size_t index) { return stepper_->inspect(*some[index], out[index]); };
      if (!is_done_singly(some.size(), singly)) inspect_batch(some, out);
    });
  }

  void inspect_into(const State& state, StateInfo& position) override {
    if (!stepper_ || !stepper_->inspect(state, position)) inspect_batch(std::array{&state}, {&position, 1});
  }

  bool is_terminal(const State& state) override {
    const std::optional<bool> over = stepper_ ? stepper_->is_terminal(state) : std::nullopt;
    return over ? *over : StateMachine::is_terminal(state);
  }

  void advance_into(const State& state, std::span<const Move> moves, State& next) override {
    if (!stepper_ || !stepper_->advance(state, moves, next)) StateMachine::advance_into(state, moves, next);
  }

  void advance_all(std::span<const Transition> transitions, Percepts percepts,
                   std::vector<Successor>& successors) override {
    in_batches(transitions, successors, spare_successors_,
               [&](std::span<const Transition> some, std::span<Successor> out) {
                 const auto singly = [&](std::size_t index) {
                   out[index].percepts.clear();
                   return stepper_->advance(*some[index].state, some[index].moves, out[index].state);
                 };
                 if (percepts == Percepts::report || !is_done_singly(some.size(), singly))
                   advance_batch(some, percepts, out);
               });
  }

  void estimate_all(States states, std::vector<std::int32_t>& values) override {
    // The gates that take as long as the relational engine does over one state, roughly.
    constexpr std::size_t gates_per_state = 20'000;
    if (heuristic_ == nullptr) heuristic_ = rules_.heuristic();
    const HeuristicKernel* heuristic = heuristic_;
    if (heuristic != nullptr && heuristic->words && estimate_singly(states, values)) return;
    if (heuristic == nullptr ||
        heuristic->operations > std::min(states.size(), lane_count / 2) * gates_per_state)
      return relational().estimate_all(states, values);
    if (!estimates_) estimates_.emplace(heuristic->footprint);
    const std::size_t roles = game().role_count();
    values.resize(states.size() * roles);
    for (std::size_t first = 0; first < states.size(); first += lane_count) {
      const Lanes used =
          load_all(states.subspan(first, std::min(lane_count, states.size() - first)), estimates_->planes);
      estimates_->run(*heuristic->kernel, used);
      for (Role role = 0; role < roles; ++role) {
        estimates_->planes.read_numbers(heuristic->values[role], used, [&](std::size_t lane) -> int& {
          return values[(first + lane) * roles + role];
        });
      }
    }
  }

  std::vector<std::uint32_t> advised_odds(const State& state, Role role,
                                          std::span<const Move> moves) override {
    return relational().advised_odds(state, role, moves);
  }

  PlayoutResults play_out(States starts, const PlayoutPlan& plan, Random& random) override {
    if (stepper_ && plan.is_plain() &&
        starts.size() * plan.playouts_per_start <= rules_.most_single_playouts())
      return single_playouts_->play(starts, plan, random, deadline_);
    const PlayoutKernels* kernels = rules_.playouts_for(plan);
    if (kernels == nullptr) return StateMachine::play_out(starts, plan, random);
    try {
      return playouts_.try_emplace(kernels, rules_, *kernels, *this)
          .first->second.play(starts, plan, random, deadline_);
    } catch (const RuleFault& fault) {
      // The lanes know only the kind of fault. Played step by step, it shows its line and its state.
      constexpr std::size_t playouts_to_try = 4 * lane_count;
      PlayoutPlan closer_look;
      closer_look.playouts_per_start = playouts_to_try / starts.size() + 1;
      if (fault.topic != RuleFault::Topic::ending) StateMachine::play_out(starts, closer_look, random);
      throw;
    }
  }

 private:
  template <class Step>
  bool is_done_singly(std::size_t count, const Step& step) {
    if (count > rules_.most_single_states()) return false;
    deadline_.check();
    for (std::size_t index = 0; index < count; ++index) {
      if (!step(index)) return false;
    }
    return true;
  }

  bool estimate_singly(States states, std::vector<std::int32_t>& values) {
    const LoadedWords& code = *heuristic_->words;
    if (states.size() * code.cost > heuristic_->operations + cost_of_loading_a_slot * rules_.fluents())
      return false;
    const std::size_t roles = game().role_count();
    heuristic_frame_.resize(code.frame_words + roles);
    Word* const results = heuristic_frame_.data() + code.frame_words;
    values.resize(states.size() * roles);
    for (std::size_t index = 0; index < states.size(); ++index) {
      if (states[index]->vocabulary() != game().traits().vocabulary.get()) return false;
      code.kernel->run(states[index]->words().data(), heuristic_frame_.data(), nullptr, results);
      for (Role role = 0; role < roles; ++role)
        values[index * roles + role] =
            heuristic_->values[role].lowest + static_cast<std::int32_t>(results[role]);
    }
    return true;
  }

  StateMachine& relational() {
    if (!relational_) relational_ = twin_.make_machine();
    relational_->set_deadline(deadline_);
    return *relational_;
  }

  // Returns their lanes.
  Lanes load_all(States states, Planes& planes) {
    deadline_.check();
    rules_.state_planes().load(states, planes);
    return Lanes::first(states.size());
  }

  // Calls visit(lane, index) for each term that holds in one of the lanes, in the order of the terms.
  template <class Visit>
  void read(const TermSlots& slots, const Lanes& lanes, const Visit& visit) const {
    const std::size_t stride = workspace_.planes.words_per_block();
    const std::size_t count = slots.terms.size();
    for (std::size_t word = 0; word < lane_words; ++word) {
      const std::uint64_t used = lanes.words[word];
      if (used == 0) continue;
      const std::uint64_t* const words = workspace_.planes.first_of(word) + slots.first * stride;
      for (Slot index = 0; index < count; ++index)
        for_each_lane(word, words[index * stride] & used, [&](std::size_t lane) { visit(lane, index); });
    }
  }

  // Leaves each lane's terms in found_.
  void gather(const TermSlots& slots, const Lanes& lanes, std::size_t count) {
    for (std::size_t lane = 0; lane < count; ++lane) found_[lane].clear();
    read(slots, lanes, [&](std::size_t lane, Slot index) { found_[lane].push_back(slots.terms[index]); });
  }

  void inspect_batch(States states, std::span<StateInfo> positions) {
    const Lanes used = load_all(states, workspace_.planes);
    workspace_.run(*rules_.queries().choices, used);
    const Lanes over = used & workspace_.planes.get(layout_.terminal);
    workspace_.run(*rules_.queries().goals, over);

    for (std::size_t lane = 0; lane < states.size(); ++lane) {
      StateInfo& position = positions[lane];
      position.terminal = workspace_.planes.test(layout_.terminal, lane);
      position.goals.resize(position.terminal ? game().role_count() : 0);
      position.scores.resize(position.terminal && game().traits().keeps_score ? game().role_count() : 0);
      position.choices.resize(position.terminal ? 0 : game().role_count());
      for (Choices& choices : position.choices) {
        choices.moves.clear();
        choices.weights.clear();
      }
    }
    for (Role role = 0; role < game().role_count(); ++role) {
      read_choices(role, used & ~over, positions);
      gather(layout_.roles[role].goals, over, states.size());
      for (std::size_t lane = 0; lane < states.size(); ++lane) {
        if (positions[lane].terminal) {
          positions[lane].goals[role] = settle_goal(*states[lane], role, found_[lane]);
        } else {
          faults::check_choices(game(), *states[lane], role, positions[lane].choices[role]);
        }
      }
      if (game().traits().keeps_score) read_scores(role, over, positions);
    }
  }

  int settle_goal(const State& state, Role role, std::span<Term> values) try {
    return faults::settle_goal(game(), state, role, values);
  } catch (const RuleFault&) {
    // The circuit may know only that the goal is wrong. The relational engine says what it is.
    static_cast<void>(relational().inspect(state));
    throw;
  }

  void read_scores(Role role, const Lanes& lanes, std::span<StateInfo> positions) {
    const circuit::QueryLayout::OfRole& slots = layout_.roles[role];
    lanes.for_each([&](std::size_t lane) { positions[lane].scores[role] = 0; });
    workspace_.planes.read_numbers(slots.score, lanes,
                                   [&](std::size_t lane) -> int& { return *positions[lane].scores[role]; });
    (lanes & ~workspace_.planes.get(slots.has_score)).for_each([&](std::size_t lane) {
      positions[lane].scores[role].reset();
    });
  }

  void read_choices(Role role, const Lanes& lanes, std::span<StateInfo> positions) const {
    const circuit::QueryLayout::OfRole& slots = layout_.roles[role];
    read(slots.legal, lanes, [&](std::size_t lane, Slot index) {
      Choices& choices = positions[lane].choices[role];
      choices.moves.push_back(slots.legal.terms[index]);
      if (slots.weights.empty() || choices.moves.back() == no_move) return;
      std::uint32_t& weight = choices.weights.emplace_back();
      for (Slot bit = 0; bit < slots.weights[index].count; ++bit) {
        if (workspace_.planes.test(slots.weights[index].first + bit, lane)) weight += 1U << bit;
      }
    });
  }

  void advance_batch(std::span<const Transition> transitions, Percepts percepts,
                     std::span<Successor> successors) {
    const std::size_t count = transitions.size();
    parents_.clear();
    for (const Transition& transition : transitions) parents_.push_back(transition.state);
    const Lanes used = load_all(parents_, workspace_.planes);
    workspace_.planes.clear({rules_.fluents(), layout_.input_slots - rules_.fluents()}, count);
    for (std::size_t lane = 0; lane < count; ++lane) {
      for (Role role = 0; role < game().role_count(); ++role) {
        workspace_.planes.set(
            layout_.roles[role].moves.first + rules_.move_numbers(role)[transitions[lane].moves[role]], lane);
      }
      successors[lane].percepts.resize(percepts == Percepts::report ? game().role_count() : 0);
    }
    if (percepts == Percepts::report) {
      workspace_.run(*rules_.queries().percepts, used);
      for (Role role = 0; role < game().role_count(); ++role) {
        gather(layout_.roles[role].percepts, used, count);
        for (std::size_t lane = 0; lane < count; ++lane) successors[lane].percepts[role] = found_[lane];
      }
    }
    workspace_.run(*rules_.queries().advance, used);
    read(layout_.faults, used, [&](std::size_t lane, Slot index) {
      // The circuit may know only that some value is wrong. The relational engine says which.
      std::vector<Successor> unused;
      relational().advance_all(transitions.subspan(lane, 1), Percepts::skip, unused);
      const std::span<const Term> fault = game().terms().arguments(layout_.faults.terms[index]);
      throw faults::broken_rule(game(), fault[0], fault[1]);
    });
    children_.clear();
    for (Successor& successor : successors) children_.push_back(&successor.state);
    rules_.state_planes().read(workspace_.planes, children_);
  }

  const Game& twin_;
  std::unique_ptr<StateMachine> relational_;
  const CompiledRules& rules_;
  const circuit::QueryLayout& layout_;
  Workspace workspace_;
  std::optional<WordStepper> stepper_;
  std::optional<SinglePlayouts> single_playouts_;
  std::vector<const State*> parents_;
  std::vector<State*> children_;
  std::vector<StateInfo> spare_positions_;
  std::vector<Successor> spare_successors_;
  const HeuristicKernel* heuristic_ = nullptr;
  std::vector<Word> heuristic_frame_;
  std::optional<Workspace> estimates_;
  std::map<const PlayoutKernels*, LanePlayouts> playouts_;
  Deadline deadline_;
  std::array<std::vector<Term>, lane_count> found_;
};

GameTraits with_vocabulary(GameTraits traits, const circuit::GroundGame& game) {
  std::vector<std::vector<Move>> moves;
  std::vector<std::vector<Term>> percepts;
  for (const circuit::GroundRole& role : game.roles) {
    moves.push_back(role.legal.terms);
    percepts.push_back(role.percepts.terms);
  }
  traits.vocabulary = std::make_shared<const Vocabulary>(*traits.program, game.fluents, std::move(moves),
                                                         std::move(percepts));
  traits.initial_state = traits.initial_state.in(traits.vocabulary.get());
  return traits;
}

class CircuitGame final : public Game {
 public:
  CircuitGame(RuleCode code, Compilation compilation, std::shared_ptr<const Game> twin,
              const Deadline& deadline)
      : Game(with_vocabulary(twin->traits(), code.game)),
        twin_(std::move(twin)),
        rules_(std::move(code), std::move(compilation), traits(), deadline) {}

  [[nodiscard]] std::string_view engine() const override { return "circuit"; }
  [[nodiscard]] std::string_view instruction_set() const override { return rules_.backend().name; }
  [[nodiscard]] std::size_t lanes() const override { return lane_count; }
  [[nodiscard]] bool has_cheap_single_steps() const override { return rules_.most_single_states() >= 3; }
  [[nodiscard]] const CompiledRules* circuit() const override { return &rules_; }
  [[nodiscard]] std::unique_ptr<StateMachine> make_machine() const override {
    return std::make_unique<CircuitMachine>(*this, rules_, *twin_);
  }

  void get_ready_to_estimate() const override { static_cast<void>(rules_.heuristic()); }

  std::optional<std::size_t> get_ready_for(const PlayoutPlan& plan) const override {
    const bool estimates = (plan.depth_limit && plan.endings) || plan.style.by_heuristic > 0;
    if (estimates && traits().has_heuristic) get_ready_to_estimate();
    const PlayoutKernels* kernels = rules_.playouts_for(plan);
    if (kernels == nullptr) return std::nullopt;
    return kernels->layout.step_operations() / kernels->layout.steps.size();
  }

 private:
  [[nodiscard]] std::optional<int> prove_constant_sum() const override { return rules_.prove_constant_sum(); }

  std::shared_ptr<const Game> twin_;
  CompiledRules rules_;
};

}  // namespace

std::shared_ptr<const Game> make_circuit_game(Compilation compilation, std::shared_ptr<const Game> twin,
                                              WorkMeter& meter) {
  RuleCode code = compilation.cache->find_or_build(
      "rules", [&] { return compilation.builder(twin->traits(), meter).rules(); });
  return std::make_shared<CircuitGame>(std::move(code), std::move(compilation), std::move(twin),
                                       meter.deadline());
}

}  // namespace ludex::native
