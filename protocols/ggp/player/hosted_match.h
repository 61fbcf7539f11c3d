#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "protocols/ggp/player/listener.h"
#include "protocols/ggp/player/worker_process.h"

namespace ludex::ggp {

// How long before the end of this clock a player answers.
Seconds margin_for(Seconds clock, const PlayerSettings& settings);

// The server's side of one match. It knows nothing of the game: it passes messages to a worker, answers with
// the worker's best suggestion when time is up, and replaces a worker that is lost.
class HostedMatch {
 public:
  // `on_gone` comes when the match is over and its worker has ended. It may destroy the object.
  HostedMatch(http::EventLoop& loop, Assignment assignment, const Asker& start, Log log,
              std::function<void()> on_gone);

  [[nodiscard]] const std::string& id() const { return assignment_.match; }
  [[nodiscard]] const std::string& role() const { return assignment_.start.role; }
  [[nodiscard]] Dialect dialect() const { return assignment_.start.dialect; }
  [[nodiscard]] bool is_over() const { return over_; }
  // Its manager may have failed, or may be waiting for a person.
  [[nodiscard]] bool is_silent() const { return silent_; }

  // Both throw InputError for news that is too long.
  void play(News news, const Asker& asker);
  void stop(News news, const Asker& asker);
  void abort(const Asker& asker);
  // Ends it without a word from the manager.
  void drop(const std::string& reason);

 private:
  // A request that waits for its answer.
  struct Question {
    Asker asker;
    Seconds clock;
    std::optional<WorkerReport> best = {};
    bool overdue = false;
  };

  Clock::time_point ask(const Asker& asker, Seconds clock);
  void on_time_up();
  void answer(bool by_watchdog);
  void log_move(const Question& question, bool by_watchdog);
  void give(Order order);
  void end(Order order, const std::string& how);
  void answer_after_saving(const Asker& asker, const std::string& word);

  void start_worker();
  void on_report(const WorkerReport& report);
  void on_worker_exit(const std::string& cause);
  void leave();
  void note(const std::string& kind, const std::string& text);

  http::EventLoop& loop_;
  Assignment assignment_;
  Log log_;
  std::function<void()> on_gone_;
  std::unique_ptr<http::Timer> watchdog_ = loop_.make_timer();
  std::unique_ptr<http::Timer> patience_ =
      loop_.make_timer();  // with the manager, and at the end with the worker
  std::unique_ptr<WorkerProcess> worker_;

  std::optional<Question> question_;
  std::string last_answer_;
  std::size_t news_bytes_ = 0;
  std::size_t workers_lost_ = 0;
  bool silent_ = false;
  bool over_ = false;
  std::function<void()> last_reply_;
};

}  // namespace ludex::ggp
