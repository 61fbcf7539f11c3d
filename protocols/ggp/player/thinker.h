#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "protocols/ggp/player/follower.h"

namespace ludex::ggp {

// Runs a match's agent on a thread of its own. It starts on the relational engine, while another thread
// builds the circuit and a second agent on it, which then takes over. An agent that throws is replaced.
class Thinker {
 public:
  struct Task {
    // After `prepare` and `choose` it ponders.
    enum class Kind : std::uint8_t { prepare, choose, ponder };

    Kind kind = Kind::ponder;
    std::uint64_t order = 0;
    Clock::time_point deadline = {};
    std::optional<State> state = {};  // none where information is hidden
    std::vector<Move> legal_moves = {};
    Move best = no_move;  // so far
  };

  // Any thread may call `send`.
  Thinker(const Assignment& assignment, const Wording& wording, std::shared_ptr<const Game> relational,
          Role role, std::function<void(const WorkerReport&)> send);

  // Ends the task in hand. `steps` is the whole match so far.
  void observe(const std::vector<Observation>& steps);
  void assign(Task task);

  [[nodiscard]] std::shared_ptr<const Game> fastest_game() const;
  // For how long the agent has ignored a request to stop.
  [[nodiscard]] Seconds time_stuck() const;

 private:
  struct Player {
    std::shared_ptr<const Game> game;
    std::unique_ptr<Agent> agent = nullptr;
    std::size_t steps_observed = 0;
  };

  void build_circuit(const std::stop_token& stop);
  void think(const std::stop_token& stop);
  bool attempt(Task& task, const std::stop_token& interrupt, bool building);
  void catch_up();
  bool choose(Task& task, const std::stop_token& interrupt);
  void ponder(const Task& task, const std::stop_token& interrupt);
  void interrupt();

  [[nodiscard]] std::unique_ptr<Agent> create(const AgentSpec& spec, const Game& game) const;
  [[nodiscard]] WorkerReport report_on(const Task& task, WorkerReport::Kind kind) const;
  void note(const std::string& text) const { send_({WorkerReport::Kind::note, text}); }

  const Assignment& assignment_;
  const Wording& wording_;
  Role role_;
  std::function<void(const WorkerReport&)> send_;
  AgentSpec spec_;

  // Only the thinking thread uses these.
  Player player_;
  std::vector<Observation> steps_;
  bool ponders_;

  // Making an agent may take long, and cannot be stopped, so only a search counts as stuck.
  std::atomic<bool> searching_ = false;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::shared_ptr<const Game> fastest_game_;
  std::optional<Player> successor_;
  std::vector<Observation> new_steps_;
  std::size_t steps_given_ = 0;
  std::optional<Task> task_;
  bool has_news_ = true;
  bool building_;
  std::stop_source interrupt_;
  std::optional<Clock::time_point> interrupted_at_;

  std::jthread builder_;
  std::jthread thinking_;
};

}  // namespace ludex::ggp
