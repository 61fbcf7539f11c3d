#include "protocols/ggp/player/hosted_match.h"

#include <fmt/format.h>

#include "base/limits.h"

namespace ludex::ggp {
namespace {

constexpr std::size_t most_news_bytes = 1 << 20;
constexpr std::size_t most_news_bytes_in_all = 64 << 20;
// ggp-base waits one second for the reply to ABORT.
constexpr Seconds wait_for_the_record{0.4};
constexpr Seconds time_to_save{3};

// Each lost worker is followed by a more careful one.
constexpr std::size_t losses_before_relational = 2;
constexpr std::size_t losses_before_random = 3;
constexpr std::size_t losses_before_giving_up = 5;

void check_size(const News& news) {
  if (news.list.size() + news.own_move.size() <= most_news_bytes) return;
  throw InputError(fmt::format("the moves or percepts pass the limit of {} MiB", most_news_bytes >> 20U));
}

}  // namespace

Seconds margin_for(Seconds clock, const PlayerSettings& settings) {
  const Seconds usual = std::clamp(clock / 5, Seconds(0.25), Seconds(2));
  return settings.margin ? std::min(*settings.margin, clock) : std::min(usual, clock / 2);
}

HostedMatch::HostedMatch(http::EventLoop& loop, Assignment assignment, const Asker& start, Log log,
                         std::function<void()> on_gone)
    : loop_(loop), assignment_(std::move(assignment)), log_(std::move(log)), on_gone_(std::move(on_gone)) {
  const Start& terms = assignment_.start;
  log_({"start",
        fmt::format("{}: playing {}, with clocks of {} s and {} s", excerpt(id()), excerpt(role()),
                    terms.start_clock.count(), terms.play_clock.count()),
        {{"match", excerpt(id())},
         {"role", excerpt(role())},
         {"start_clock", terms.start_clock.count()},
         {"play_clock", terms.play_clock.count()}}});
  assignment_.arrival = start.arrival;
  assignment_.deadline = ask(start, terms.start_clock);
  start_worker();
}

void HostedMatch::play(News news, const Asker& asker) {
  check_size(news);
  news_bytes_ += news.list.size() + news.own_move.size() + last_answer_.size();
  if (assignment_.orders.size() > limits::match_steps || news_bytes_ > most_news_bytes_in_all) {
    drop("it has grown too long");
    throw InputError("the match has grown too long");
  }
  // The manager has moved on without the last answer.
  if (question_) answer(true);
  const Clock::time_point deadline = ask(asker, assignment_.start.play_clock);
  give({Order::Kind::play, asker.arrival, deadline, last_answer_, std::move(news)});
}

void HostedMatch::stop(News news, const Asker& asker) {
  check_size(news);
  end({Order::Kind::stop, asker.arrival, {}, {}, std::move(news)}, "stopped");
  answer_after_saving(asker, "done");
}

void HostedMatch::abort(const Asker& asker) {
  end({Order::Kind::abort, asker.arrival}, "aborted by the manager");
  answer_after_saving(asker, "aborted");
}

void HostedMatch::drop(const std::string& reason) {
  if (!over_) end({Order::Kind::abort, Clock::now()}, "dropped, since " + reason);
}

// Returns the deadline for the search, which leaves it a moment to wind up before the watchdog answers.
Clock::time_point HostedMatch::ask(const Asker& asker, Seconds clock) {
  const PlayerSettings& settings = assignment_.settings;
  const Seconds time = clock - margin_for(clock, settings);
  question_ = {asker, clock};
  watchdog_->set(http::later(asker.arrival, time), [this] { on_time_up(); });
  silent_ = false;
  patience_->set(http::later(asker.arrival, clock + settings.idle_timeout), [this] {
    silent_ = true;
    note("note", "the manager has gone silent, so a new match may replace this one");
  });
  return http::later(asker.arrival, time - std::min(time / 20, Seconds(0.2)));
}

void HostedMatch::on_time_up() {
  if (question_->best || question_->overdue || assignment_.orders.empty()) return answer(true);
  // A guess is nearly worthless, so a legal move may have most of the margin.
  question_->overdue = true;
  const Seconds last_moment = question_->clock - margin_for(question_->clock, assignment_.settings) / 4;
  watchdog_->set(http::later(question_->asker.arrival, last_moment), [this] { answer(true); });
}

void HostedMatch::answer(bool by_watchdog) {
  const Question question = *std::exchange(question_, std::nullopt);
  watchdog_->cancel();
  if (assignment_.orders.empty()) return question.asker.respond(http::Status::ok, "ready");
  last_answer_ = question.best ? question.best->text : "nil";
  question.asker.respond(http::Status::ok, last_answer_);
  log_move(question, by_watchdog);
}

void HostedMatch::log_move(const Question& question, bool by_watchdog) {
  WorkerReport report;
  report.step = assignment_.orders.size() - 1;
  if (question.best) report = *question.best;
  const double seconds = Seconds(Clock::now() - question.asker.arrival).count();
  const std::string move = excerpt(last_answer_, 200);
  Event event{"move",
              fmt::format("{}: step {}: {} in {:.2f} s", excerpt(id()), report.step,
                          move.empty() ? "another role's turn" : move, seconds),
              {{"match", excerpt(id())},
               {"step", report.step},
               {"move", move},
               {"seconds", seconds},
               {"playouts", report.playouts},
               {"nodes", report.nodes},
               {"solved", report.solved},
               {"watchdog", by_watchdog}}};
  if (!report.engine.empty()) {
    event.text +=
        fmt::format(", {} playouts, {} nodes, {} engine", report.playouts, report.nodes, report.engine);
    event.fields.emplace_back("engine", report.engine);
  }
  if (!report.search.empty()) event.fields.emplace_back("note", report.search);
  if (report.value) {
    event.text += fmt::format(", value {:.1f}{}", *report.value, report.solved ? " (proved)" : "");
    event.fields.emplace_back("value", *report.value);
  }
  if (by_watchdog)
    event.text += question.best ? ", by the watchdog" : ", since no legal move was found in time";
  log_(event);
}

void HostedMatch::give(Order order) {
  if (worker_) worker_->send(order);
  assignment_.orders.push_back(std::move(order));
}

void HostedMatch::end(Order order, const std::string& how) {
  if (question_) answer(true);
  over_ = true;
  order.last_answer = last_answer_;
  give(std::move(order));
  note("end", how);
  patience_->set(http::later(Clock::now(), worker_ ? time_to_save : Seconds()), [this] { leave(); });
}

// So that whoever has the reply will usually find the record, and the memory free.
void HostedMatch::answer_after_saving(const Asker& asker, const std::string& word) {
  last_reply_ = [asker, word] { asker.respond(http::Status::ok, word); };
  watchdog_->set(http::later(asker.arrival, std::min(wait_for_the_record, assignment_.start.play_clock / 2)),
                 last_reply_);
}

void HostedMatch::start_worker() {
  try {
    worker_ = std::make_unique<WorkerProcess>(
        loop_, assignment_, [this](const WorkerReport& report) { on_report(report); },
        [this](const std::string& cause) { on_worker_exit(cause); });
  } catch (const InputError& error) {
    drop(fmt::format("it has no worker: {}", error.what()));
  }
}

void HostedMatch::on_report(const WorkerReport& report) {
  switch (report.kind) {
    case WorkerReport::Kind::suggestion:
    case WorkerReport::Kind::answer:
      if (!question_ || report.order != assignment_.orders.size()) break;
      question_->best = report;
      if (report.kind == WorkerReport::Kind::answer || question_->overdue)
        answer(report.kind != WorkerReport::Kind::answer);
      break;
    case WorkerReport::Kind::note: note("note", report.text); break;
    case WorkerReport::Kind::result: note("result", report.text); break;
    case WorkerReport::Kind::refusal:
      if (question_) question_->asker.respond(http::Status::bad_request, "error: " + report.text);
      question_.reset();
      watchdog_->cancel();
      drop("it cannot be played: " + report.text);
      break;
    case WorkerReport::Kind::sees_moves: assignment_.sight = Sight::moves; break;
    case WorkerReport::Kind::sees_percepts: assignment_.sight = Sight::percepts; break;
  }
}

void HostedMatch::on_worker_exit(const std::string& cause) {
  worker_.reset();
  if (over_) return leave();
  if (!cause.empty()) {
    note("note", fmt::format("the worker process was lost: {}", cause));
    ++workers_lost_;
  }
  if (workers_lost_ == losses_before_giving_up) return drop("no worker process survives it");
  if (workers_lost_ == losses_before_relational) assignment_.settings.compiling.engine = Engine::relational;
  if (workers_lost_ == losses_before_random) assignment_.settings.agent = AgentSpec("random");
  start_worker();
}

void HostedMatch::leave() {
  worker_.reset();
  if (last_reply_) last_reply_();
  std::exchange(on_gone_, nullptr)();
}

void HostedMatch::note(const std::string& kind, const std::string& text) {
  log_({kind, fmt::format("{}: {}", excerpt(id()), excerpt(text, 600)), {{"match", excerpt(id())}}});
}

}  // namespace ludex::ggp
