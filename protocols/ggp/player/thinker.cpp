#include "protocols/ggp/player/thinker.h"

#include <fmt/format.h>

#include "protocols/http/event_loop.h"

namespace ludex::ggp {
namespace {

using Kind = Thinker::Task::Kind;

// A search on the circuit soon overtakes one on the relational engine, but it needs a moment.
constexpr Seconds time_worth_a_new_search{0.1};

}  // namespace

Thinker::Thinker(const Assignment& assignment, const Wording& wording, std::shared_ptr<const Game> relational,
                 Role role, std::function<void(const WorkerReport&)> send)
    : assignment_(assignment),
      wording_(wording),
      role_(role),
      send_(std::move(send)),
      spec_(assignment.settings.agent),
      player_{relational},
      ponders_(assignment.settings.ponders),
      fastest_game_(std::move(relational)),
      building_(assignment.settings.compiling.engine != Engine::relational) {
  try {
    spec_.check_suits(fastest_game_->traits());
  } catch (const InputError& refusal) {
    note(fmt::format("playing with random, since {}", refusal.what()));
    spec_ = AgentSpec("random");
  }
  if (building_) builder_ = std::jthread([this](const std::stop_token& stop) { build_circuit(stop); });
  thinking_ = std::jthread([this](const std::stop_token& stop) { think(stop); });
}

void Thinker::observe(const std::vector<Observation>& steps) {
  const std::scoped_lock lock(mutex_);
  for (; steps_given_ < steps.size(); ++steps_given_) new_steps_.push_back(steps[steps_given_]);
  task_.reset();
  interrupt();
}

void Thinker::assign(Task task) {
  const std::scoped_lock lock(mutex_);
  task_ = std::move(task);
  interrupt();
}

std::shared_ptr<const Game> Thinker::fastest_game() const {
  const std::scoped_lock lock(mutex_);
  return fastest_game_;
}

Seconds Thinker::time_stuck() const {
  const std::scoped_lock lock(mutex_);
  return searching_ && interrupted_at_ ? Clock::now() - *interrupted_at_ : Seconds();
}

// The caller holds the lock.
void Thinker::interrupt() {
  has_news_ = true;
  if (!interrupted_at_) interrupted_at_ = Clock::now();
  interrupt_.request_stop();
  changed_.notify_one();
}

void Thinker::build_circuit(const std::stop_token& stop) {
  const Clock::time_point started = Clock::now();
  std::optional<Player> successor;
  try {
    CompileOptions options = assignment_.settings.compiling;
    options.engine = Engine::circuit;
    options.deadline.stop = stop;
    const std::shared_ptr<const Game> game = compile(fastest_game()->traits().program, options).game;
    {
      const std::scoped_lock lock(mutex_);
      fastest_game_ = game;
    }
    successor = {game, create(spec_, *game)};
    note(fmt::format("the circuit is ready, after {:.2f} s", Seconds(Clock::now() - started).count()));
  } catch (const std::exception& failure) {
    note(fmt::format("staying on the relational engine: {}", failure.what()));
  }
  const std::scoped_lock lock(mutex_);
  successor_ = std::move(successor);
  building_ = false;
  const bool choosing = task_ && task_->kind == Kind::choose;
  if (!choosing || (successor_ && task_->deadline - Clock::now() > time_worth_a_new_search)) interrupt();
}

void Thinker::think(const std::stop_token& stop) {
  const std::stop_callback on_stop(stop, [this] {
    const std::scoped_lock lock(mutex_);
    interrupt();
  });
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return has_news_; }) && !stop.stop_requested()) {
    has_news_ = false;
    interrupted_at_.reset();
    interrupt_ = {};
    const std::stop_token token = interrupt_.get_token();
    std::ranges::move(new_steps_, std::back_inserter(steps_));
    new_steps_.clear();
    std::optional<Player> successor = std::exchange(successor_, std::nullopt);
    std::optional<Task> task = task_;
    const bool building = building_;
    lock.unlock();

    if (!building && builder_.joinable()) builder_.join();
    // Swapping lets the old agent go before its game.
    if (successor) std::swap(player_, *successor);
    successor.reset();
    catch_up();
    searching_ = !token.stop_requested();
    const bool answered = task && attempt(*task, token, building);
    searching_ = false;

    lock.lock();
    if (!task || !task_ || task_->order != task->order) continue;
    task_->best = task->best;
    if (answered) task_->kind = Kind::ponder;
    has_news_ |= answered;
  }
}

// If the agent fails here, a new one is told the whole match. If that fails too, random takes over.
void Thinker::catch_up() {
  constexpr int tries = 2;
  for (int failures = 0; failures < tries; ++failures) {
    try {
      if (!player_.agent) player_ = {player_.game, create(spec_, *player_.game)};
      for (; player_.steps_observed < steps_.size(); ++player_.steps_observed)
        player_.agent->observe(steps_[player_.steps_observed]);
      return;
    } catch (const std::exception& failure) {
      note(fmt::format("the agent failed: {}", failure.what()));
      player_.agent.reset();
    }
  }
  note("playing with random, since the agent cannot follow the match");
  player_.agent = create(AgentSpec("random"), *player_.game);
}

// Returns whether it has answered. The circuit gains more than any search on the relational engine, so while
// it is being built the agent thinks only when it must move.
bool Thinker::attempt(Task& task, const std::stop_token& interrupt, bool building) {
  if (interrupt.stop_requested() || (building && task.kind != Kind::choose)) return false;
  try {
    // The match is followed on the relational engine, and tables know a state only in their own engine's
    // form.
    if (task.state) task.state = task.state->in(player_.game->traits().vocabulary.get());
    if (task.kind == Kind::choose) return choose(task, interrupt);
    if (task.kind == Kind::prepare) player_.agent->prepare({{task.deadline, interrupt}});
    if (task.kind == Kind::ponder) ponder(task, interrupt);
  } catch (const std::exception& failure) {
    note(fmt::format("the agent failed: {}", failure.what()));
    player_.agent.reset();
    if (task.kind == Kind::ponder) {
      ponders_ = false;
      catch_up();
    }
  }
  if (task.kind == Kind::ponder) return false;
  send_(report_on(task, WorkerReport::Kind::answer));
  return true;
}

bool Thinker::choose(Task& task, const std::stop_token& interrupt) {
  const auto is_legal = [&](Move move) { return std::ranges::count(task.legal_moves, move) > 0; };
  const auto suggest = [&](Move move) {
    if (move == task.best || !is_legal(move)) return;
    task.best = move;
    send_(report_on(task, WorkerReport::Kind::suggestion));
  };
  const Move move = player_.agent->choose({task.legal_moves, task.state ? &*task.state : nullptr},
                                          {{task.deadline, interrupt}, Budget::unlimited, suggest});
  if (!is_legal(move)) throw std::logic_error("it chose an illegal move");
  if (interrupt.stop_requested()) {
    suggest(move);
    return false;
  }
  task.best = move;
  const SearchReport& found = player_.agent->report();
  WorkerReport report = report_on(task, WorkerReport::Kind::answer);
  report.engine = player_.game->engine();
  report.playouts = found.playouts;
  report.nodes = found.nodes;
  report.value = found.value;
  report.solved = found.solved;
  report.search = found.note;
  send_(report);
  return true;
}

// In spells of one play clock, since an agent may plan by its deadline. It rests once the manager is silent.
void Thinker::ponder(const Task& task, const std::stop_token& interrupt) {
  const Deadline silence{http::later(task.deadline, assignment_.settings.idle_timeout), interrupt};
  while (ponders_ && !silence.passed()) {
    const Deadline spell{http::later(Clock::now(), assignment_.start.play_clock), interrupt};
    const Clock::time_point half_way = http::later(Clock::now(), assignment_.start.play_clock / 2);
    player_.agent->ponder(task.state ? &*task.state : nullptr, {spell});
    if (Clock::now() < half_way || assignment_.start.play_clock == Seconds()) break;
  }
}

std::unique_ptr<Agent> Thinker::create(const AgentSpec& spec, const Game& game) const {
  // The manager deals, so this seed is no secret.
  const std::uint64_t seed = assignment_.settings.seed;
  return spec.create({game, role_, seed, assignment_.settings.threads, {}, seed});
}

WorkerReport Thinker::report_on(const Task& task, WorkerReport::Kind kind) const {
  return {kind, wording_.text(task.best, player_.game->terms()), task.order, steps_.size()};
}

}  // namespace ludex::ggp
