#include "protocols/exec/exec_agent.h"

#include <fmt/format.h>

#include <charconv>

#include "base/process/child.h"
#include "base/process/suspension.h"
#include "base/spelling.h"
#include "interpreter/faults.h"
#include "protocols/exec/command.h"
#include "protocols/exec/engine_service.h"

namespace ludex::exec {
namespace {

using Cause = ProgramFailure::Cause;

constexpr int protocol_version = 1;
constexpr std::size_t longest_line = 1U << 20U;
// Beyond a budget of time, and where there is none.
constexpr Seconds default_overrun{5};
constexpr Seconds default_wait{30};

std::filesystem::path folder_in(const OptionValues& options) {
  return options.has("folder") ? options.text("folder") : "";
}

// Small enough for any language's generator. The seat's own seed comes from the one that fixes the deals,
// which a program could find by trying seeds, so it is used only in a game that deals nothing.
std::uint64_t seed_to_tell(const Seat& seat) {
  const GameTraits& game = seat.game.traits();
  const bool has_deals = game.chance || game.hidden_information || !game.setup_facts.empty();
  return Random(has_deals ? Random(seat.public_seed).bits() + seat.role : ~seat.seed).bits() >> 33U;
}

class ExecAgent final : public Agent {
 public:
  ExecAgent(const Seat& seat, const OptionValues& options)
      : game_(seat.game),
        command_(options.text("command")),
        timeout_(options.has("timeout") ? std::optional(options.duration("timeout")) : std::nullopt),
        engine_(seat, ~seed_to_tell(seat)),
        program_(process::Child::Program{resolve_command(command_, folder_in(options)), folder_in(options)}) {
    std::vector<Term> setup = seat.setup;
    game_.terms().sort(setup);
    send(fmt::format("ludex\t{}\nroles{}\nyou\t{}\nhidden\t{:d}\nseed\t{}\nthreads\t{}\nsetup{}\nstart",
                     protocol_version, fields(game_.traits().roles), game_.role_name(seat.role),
                     game_.traits().hidden_information, seed_to_tell(seat), seat.threads, fields(setup)));
    serve_until("ready", Deadline::after(std::max(timeout_.value_or(default_wait), default_overrun)));
  }

  ~ExecAgent() override {
    send("quit");
    program_.channel().end_sending();
    program_.stop(Seconds(1));
  }

  void prepare(const Budget& budget) override {
    send("prepare" + fields(budget));
    serve_until("ready", limit_for(budget));
  }

  Move choose(const Turn& turn, const Budget& budget) override {
    report_ = {};
    if (turn.legal_moves.size() == 1 && !turn.analyse) return turn.legal_moves.front();
    const std::string state = turn.state != nullptr ? std::to_string(engine_.add_state(*turn.state)) : "-";
    send("go\t" + state + fields(budget) + fields(turn.legal_moves));
    const gdl::Source written("move", serve_until("move", limit_for(budget)));
    report_.playouts = engine_.take_playout_count();
    engine_.end_turn();

    gdl::Diagnostics faults;
    const std::vector<gdl::Expression> words = gdl::parse_kif(written, faults).sentences;
    try {
      if (words.size() == 1 && !faults.has_errors()) {
        const Move move = gdl::ground_term(words.front(), written, game_.terms());
        if (std::ranges::count(turn.legal_moves, move) > 0) return move;
      }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): what is no term is no legal move
    }
    fail(Cause::illegal,
         fmt::format("chose '{}', but the legal moves are {}", whole(written),
                     faults::list_some({turn.legal_moves.begin(), turn.legal_moves.end()}, game_.terms())));
  }

  void observe(const Observation& observation) override {
    send(game_.traits().hidden_information
             ? "saw" + fields({&observation.own_move, 1}) + fields(observation.percepts)
             : "did" + fields(observation.all_moves));
  }

 private:
  static std::string whole(const gdl::Source& line) {
    return line.quote({0, static_cast<std::uint32_t>(line.text().size())});
  }
  static bool is_timed(const Budget& budget) { return budget.deadline.time != Clock::time_point::max(); }

  [[nodiscard]] std::string fields(std::span<const Term> terms) const {
    return fields_of(terms, game_.terms());
  }
  static std::string fields(const Budget& budget) {
    const double seconds = std::max(Seconds(budget.deadline.time - Clock::now()).count(), 0.0);
    return fmt::format("\t{}\t{}", is_timed(budget) ? fmt::format("{:.4f}", seconds) : "-",
                       budget.iterations != Budget::unlimited ? std::to_string(budget.iterations) : "-");
  }

  [[nodiscard]] Deadline limit_for(const Budget& budget) const {
    if (!is_timed(budget)) return Deadline::after(timeout_.value_or(default_wait));
    return Deadline::after(budget.deadline.time - Clock::now() + timeout_.value_or(default_overrun));
  }

  void send(const std::string& line) { program_.channel().send_text(line + "\n"); }

  [[noreturn]] void fail(Cause cause, const std::string& what) {
    program_.stop();
    const std::string hint = last_refusal_.empty() ? "" : "; it was last refused " + last_refusal_;
    throw ProgramFailure(cause, fmt::format("the program {} {}{}", command_, what, hint));
  }

  std::string await_line(std::string_view wanted, Deadline& limit) {
    process::Channel& channel = program_.channel();
    for (;; channel.exchange(limit.time - Clock::now())) {
      const bool late = limit.passed();
      if (suspensions_.any_new()) {
        limit.time = std::max(limit.time, Deadline::after(timeout_.value_or(default_overrun)).time);
      } else if (late) {
        fail(Cause::timeout,
             fmt::format("did not say '{}' in time (does it flush its output after each line?)", wanted));
      }
      if (std::optional<std::string> line = channel.take_line()) return std::move(*line);
      if (channel.closed()) {
        const process::Exit exit = program_.stop(Seconds(1));
        fail(exit.was_killed() ? Cause::killed : Cause::crash, exit.describe());
      }
      if (channel.bytes_received() > longest_line) fail(Cause::illegal, "wrote a line of more than 1 MiB");
    }
  }

  // Answers requests until a line starts with `wanted`, and returns the rest of that line.
  std::string serve_until(std::string_view wanted, Deadline limit) {
    constexpr std::string_view blanks = " \t";
    for (;;) {
      const gdl::Source line("request", await_line(wanted, limit));
      std::string_view rest =
          line.text().substr(std::min(line.text().find_first_not_of(blanks), line.text().size()));
      if (rest.empty() || rest.starts_with('#')) continue;
      const std::string word = lower_case(rest.substr(0, rest.find_first_of(blanks)));
      rest.remove_prefix(std::min(rest.find_first_not_of(blanks, word.size()), rest.size()));
      if (word == wanted) return std::string(rest);
      if (word == "move" || word == "ready")
        fail(Cause::illegal, fmt::format("said '{}' where '{}' was due", whole(line), wanted));
      if (word == "nodes") {
        std::from_chars(rest.begin(), rest.end(), report_.nodes);
      } else if (double value = 0; word == "value") {
        std::from_chars(rest.begin(), rest.end(), value);
        if (value >= 0 && value <= 100) report_.value = value;
      } else {
        send(answer(line, limit));
      }
    }
  }

  std::string answer(const gdl::Source& line, const Deadline& limit) {
    std::string reason;
    try {
      const std::vector<gdl::Expression> request = gdl::parse_kif_data(line);
      if (!request.empty()) return "ok" + engine_.answer(request, line, limit);
      reason = "it is a comment";
    } catch (const InputError& error) {
      reason = error.what();
      reason.erase(std::min(reason.find('\n'), reason.size()));
    } catch (const Cancelled&) {
      reason = "the time is up";
    }
    if (++refusals_ > most_refusals) fail(Cause::illegal, fmt::format("made {} bad requests", refusals_));
    last_refusal_ = fmt::format("'{}', since {}", whole(line), reason);
    return "error\t" + reason;
  }

  // Bounds what piles up for a program that only writes.
  static constexpr std::size_t most_refusals = 100'000;

  const Game& game_;
  std::string command_;
  std::optional<Seconds> timeout_;
  EngineService engine_;
  process::Child program_;
  process::Suspensions suspensions_;
  std::size_t refusals_ = 0;
  std::string last_refusal_;
};

std::optional<std::string> objection(const GameTraits& /*game*/, const OptionValues& options) {
  try {
    resolve_command(options.has("command") ? options.text("command") : "", folder_in(options));
  } catch (const InputError& error) {
    throw InputError(fmt::format("exec cannot start: {}", error.what()));
  }
  return std::nullopt;
}

}  // namespace

AgentKind exec_agent_kind() {
  return {std::string(kind_name),
          "your own program, which speaks a line protocol",
          "any game",
          {AgentOption::text("command", {}, "the program and its arguments; `command=` may be left out"),
           AgentOption::text("folder", {}, "where it runs, and where its paths start"),
           AgentOption::duration("timeout", {},
                                 "how late it may answer: by default 5s past a budget of time, or else 30s"),
           AgentOption::file("uses", "a further file whose change makes it another agent in a tournament")},
          [](const Seat& seat, const OptionValues& options) {
            return std::make_unique<ExecAgent>(seat, options);
          },
          false,
          objection,
          "command"};
}

}  // namespace ludex::exec
