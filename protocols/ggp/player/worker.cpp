#include "protocols/ggp/player/worker.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <deque>

#include "match/moves_file.h"
#include "protocols/ggp/base_record.h"
#include "protocols/ggp/player/thinker.h"

namespace ludex::ggp {
namespace {

// How long to look for states before reading the orders again.
constexpr Seconds spell_of_settling{0.02};
constexpr int clocks_before_giving_up_on_the_agent = 5;

// Threads may be deep in a search, and the system frees memory sooner than destructors would.
[[noreturn]] void exit_now(int status) { _exit(status); }

class Link {
 public:
  Link(int socket, const std::vector<Order>& earlier)
      : socket_(socket), orders_(earlier.begin(), earlier.end()) {}

  // Any thread may call it.
  void send(const WorkerReport& report) {
    const std::scoped_lock lock(sending_);
    const std::string bytes = encode(report);
    if (::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) < 0) exit_now(0);
  }

  std::optional<Order> receive(bool wait) {
    std::array<char, 16 << 10> bytes{};
    while (orders_.empty()) {
      pollfd readable{socket_, POLLIN, 0};
      if (!wait && poll(&readable, 1, 0) <= 0) return std::nullopt;
      const ssize_t size = read(socket_, bytes.data(), bytes.size());
      if (size < 0 && errno == EINTR) continue;
      if (size <= 0) exit_now(0);
      inbox_.add({bytes.data(), static_cast<std::size_t>(size)});
      while (std::optional<Order> order = inbox_.take()) orders_.push_back(std::move(*order));
    }
    Order order = std::move(orders_.front());
    orders_.pop_front();
    return order;
  }

 private:
  int socket_;
  std::mutex sending_;
  Inbox<Order> inbox_;
  std::deque<Order> orders_;
};

std::shared_ptr<const Game> compile_relational(std::shared_ptr<const gdl::Program> program) {
  CompileOptions options;
  options.engine = Engine::relational;
  return compile(std::move(program), options).game;
}

// Its own thread only follows the match, so that a legal move is ready at once whatever the agent is doing.
class Worker {
 public:
  Worker(const Assignment& assignment, Link& link)
      : assignment_(assignment),
        link_(link),
        rules_(read_rules(assignment.start, assignment.sight)),
        game_(compile_relational(rules_.program)),
        follower_(rules_, game_, assignment, [this](const std::string& text) { note(text); }),
        thinker_(assignment, rules_.wording, game_, follower_.role(),
                 [&link](const WorkerReport& report) { link.send(report); }),
        random_(assignment.settings.seed) {}

  [[noreturn]] void run() {
    if (assignment_.orders.empty()) {
      for (const std::string& warning : rules_.warnings) note(warning);
      follower_.can_be_searched() ? assign(Thinker::Task::Kind::prepare, assignment_.deadline, no_move)
                                  : link_.send({WorkerReport::Kind::answer});
    }
    for (std::optional<Order> open;;) {
      while (std::optional<Order> order = link_.receive(!open)) {
        take(*order);
        open = std::move(order);
      }
      if (work_on(*open)) open.reset();
    }
  }

 private:
  void take(const Order& order) {
    ++orders_taken_;
    follower_.use(thinker_.fastest_game());
    const std::optional<Sight> sight =
        order.kind == Order::Kind::abort ? std::nullopt : follower_.follow(order);
    if (order.kind != Order::Kind::play) finish();
    if (sight) {
      note(sight == Sight::moves ? "the manager shows every move, although the rules have sees"
                                 : "the manager sends percepts, although the rules have no sees");
      link_.send(
          {sight == Sight::moves ? WorkerReport::Kind::sees_moves : WorkerReport::Kind::sees_percepts});
      exit_now(0);
    }
    const Seconds patience =
        std::max(assignment_.start.play_clock, Seconds(0.1)) * clocks_before_giving_up_on_the_agent;
    if (thinker_.time_stuck() > patience) {
      note("the agent does not stop when it is told to");
      exit_now(1);
    }
    thinker_.observe(follower_.steps());
  }

  // Returns whether nothing is left to do for this order.
  bool work_on(const Order& order) {
    const bool done = follower_.settle(Deadline::after(spell_of_settling));
    const std::vector<Move>& legal = follower_.legal_moves();
    const Move guess = legal.empty() ? no_move : legal[random_.below(legal.size())];
    const bool has_choice = legal.size() > 1 && follower_.can_be_searched();
    link_.send({done && !has_choice ? WorkerReport::Kind::answer : WorkerReport::Kind::suggestion,
                legal.empty() ? "nil" : rules_.wording.text(guess, game_->terms()), orders_taken_,
                follower_.steps().size()});
    if (done && follower_.can_be_searched())
      assign(has_choice ? Thinker::Task::Kind::choose : Thinker::Task::Kind::ponder, order.deadline, guess);
    return done;
  }

  void assign(Thinker::Task::Kind kind, Clock::time_point deadline, Move best) {
    const State* const state = follower_.state();
    thinker_.assign({kind, orders_taken_, deadline, state != nullptr ? std::optional(*state) : std::nullopt,
                     follower_.legal_moves(), best});
  }

  [[noreturn]] void finish() {
    const MatchRecord record = follower_.record();
    const std::size_t steps = follower_.steps().size();
    std::string result = fmt::format("{} step{}", steps, steps == 1 ? "" : "s");
    for (Role role = 0; role < record.goals.size(); ++role) {
      if (record.goals[role] != no_goal)
        result += fmt::format(", goal {} for {}", record.goals[role], game_->role_name(role));
    }
    try {
      if (assignment_.settings.record_folder) result += ", saved as " + save(record).string();
    } catch (const InputError& failure) {
      note(failure.what());
    }
    link_.send({WorkerReport::Kind::result, result});
    exit_now(0);
  }

  std::filesystem::path save(const MatchRecord& record) {
    const PlayerSettings& settings = assignment_.settings;
    const Start& start = assignment_.start;
    const bool is_kif = start.dialect == Dialect::kif;
    std::vector<std::string> players(game_->role_count(), "unknown");
    players[follower_.role()] = settings.name;
    RecordExtras extras{{fmt::format("match {}, played with {}", assignment_.match, settings.agent.text())},
                        {{is_kif ? ".kif" : ".hrf", std::string(rules_.program->source->text())}}};
    std::ranges::copy(follower_.remarks(), std::back_inserter(extras.remarks));
    if (settings.records_json && is_kif && follower_.state() != nullptr) {
      const MatchHeading heading{assignment_.match, players, start.start_clock, start.play_clock};
      extras.files[".json"] = base_record(follower_.machine(), rules_.wording, heading, record);
    }
    return RecordFolder(*settings.record_folder).save(*game_, players, record, extras);
  }

  void note(const std::string& text) { link_.send({WorkerReport::Kind::note, text}); }

  const Assignment& assignment_;
  Link& link_;
  ReceivedRules rules_;
  std::shared_ptr<const Game> game_;
  Follower follower_;
  Thinker thinker_;
  Random random_;
  std::uint64_t orders_taken_ = 0;
};

std::string describe(const std::exception& failure, const PlayerSettings& settings) {
  if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr)
    return fmt::format("it needs more than the limit of {} MiB of memory", settings.memory_bytes >> 20U);
  const std::string_view message = failure.what();
  return excerpt(message.substr(0, message.find('\n')), 500);
}

}  // namespace

void run_worker(const Assignment& assignment, int link) {
  Link server(link, assignment.orders);
  std::optional<Worker> worker;
  try {
    worker.emplace(assignment, server).run();
  } catch (const std::exception& failure) {
    // A failure in mid-match may be the agent's doing, as when it has taken all the memory.
    server.send({worker ? WorkerReport::Kind::note : WorkerReport::Kind::refusal,
                 describe(failure, assignment.settings)});
  }
  exit_now(1);
}

}  // namespace ludex::ggp
