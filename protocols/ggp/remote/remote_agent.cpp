#include "protocols/ggp/remote/remote_agent.h"

#include <fmt/format.h>

#include <array>
#include <future>

#include "base/fresh_seed.h"
#include "base/spelling.h"
#include "protocols/ggp/message.h"
#include "protocols/ggp/remote/scrambler.h"
#include "protocols/ggp/transport.h"
#include "protocols/http/client.h"

namespace ludex::ggp {
namespace {

using Outcome = http::Exchange::Outcome;

constexpr std::string_view kind_name = "remote";
// A player that is still loading the rules may miss its first few moves.
constexpr std::size_t most_misses_at_first = 5;

Seconds clock_for(const OptionValues& options, const std::string& name, std::optional<Seconds> of_the_match) {
  constexpr Seconds usual_clock{10};
  return std::chrono::seconds(
      whole_seconds(options.has(name) ? options.duration(name) : of_the_match.value_or(usual_clock)));
}

// So that letter case, spacing and the parentheses in (f) make no difference.
std::string normal_form(const gdl::Expression& term) {
  if (!term.is_list()) return term.word;
  if (term.items.size() == 1 && !term.items.front().is_list()) return term.name();
  std::string text;
  for (const gdl::Expression& item : term.items) text += " " + normal_form(item);
  return "(" + text + ")";
}

// Of the first term, or empty if there is none.
std::string normal_form(std::string_view text) {
  gdl::Diagnostics ignored;
  const gdl::KifText parsed = gdl::parse_kif(gdl::Source("reply", text), ignored);
  return parsed.sentences.empty() ? "" : normal_form(parsed.sentences.front());
}

std::optional<Miss> miss_in(const http::Exchange& reply) {
  if (reply.outcome == Outcome::answered) return std::nullopt;
  return Miss{reply.outcome == Outcome::late ? Miss::Kind::late : Miss::Kind::unreachable,
              excerpt(on_one_line(reply.text))};
}

// It makes no use of its seat's seed, from which the player could work out the deals.
class RemoteAgent final : public OutsideAgent {
 public:
  RemoteAgent(const Seat& seat, const OptionValues& options)
      : game_(seat.game),
        role_(seat.role),
        options_(options),
        player_{options.text("host"), static_cast<std::uint16_t>(options.whole("port")), term_framing()},
        grace_(options.duration("grace")),
        rules_(publish(*game_.traits().program)),
        numbers_turns_((game_.traits().hidden_information || rules_.did) &&
                       options.text("percepts") == "numbered"),
        match_id_(fmt::format("ludex.{:x}", fresh_seed())),
        news_(numbers_turns_ ? "0 NIL NIL" : "NIL") {
    if (options.flag("scramble")) scrambler_.emplace(fresh_seed());
  }

  ~RemoteAgent() override {
    stop_.request_stop();
    if (!in_match_) return;
    send("ABORT", "", grace_);
    reply_.wait();
  }

  void send_start(const TimeControl& control) override {
    const Seconds start_clock = clock_for(options_, "start_clock", control.start_clock);
    play_clock_ = clock_for(options_, "play_clock", control.per_move);
    const std::string role = on_the_wire(game_.traits().roles[role_]);
    send("START",
         fmt::format(" {} ({}) {} {}", role, disguise(rules_.kif), whole_seconds(start_clock),
                     whole_seconds(play_clock_)),
         start_clock + grace_);
    in_match_ = true;
  }

  // As with any manager, a player need not say "ready", and may be late.
  std::optional<Miss> await_start() override {
    const http::Exchange reply = reply_.get();
    const std::string word = reply.outcome == Outcome::answered ? normal_form(reply.text) : "";
    in_match_ = false;
    if (reply.outcome == Outcome::no_connection)
      throw InputError(fmt::format("cannot reach {}: {}", name(), reply.text));
    if (word == "busy") fail("is busy with another match");
    if (word == "error:" || reply.outcome == Outcome::refused)
      fail("refused the match with " + excerpt(reply.text, 500));
    in_match_ = true;
    return miss_in(reply);
  }

  void send_turn() override { send("PLAY", " " + news_, play_clock_ + grace_); }

  Answer await_move(std::span<const Move> legal_moves) override {
    Answer answer = read_answer(reply_.get(), legal_moves);
    has_moved_ |= !answer.miss;
    if (!has_moved_) first_misses_.push_back(*answer.miss);
    if (first_misses_.size() == most_misses_at_first) give_up();
    return answer;
  }

  void observe(const Observation& seen) override {
    news_ = disguise(rules_.wording.list(terms_to_tell(seen), game_.terms()));
    if (numbers_turns_) news_ = fmt::format("{} {} {}", ++turn_, on_the_wire(seen.own_move), news_);
  }

  // Waiting leaves the player free for the next match.
  void finish() override {
    send("STOP", " " + news_, play_clock_ + grace_);
    reply_.wait();
    in_match_ = false;
    if (!has_moved_ && !first_misses_.empty()) give_up();
  }

 private:
  [[nodiscard]] std::vector<Term> terms_to_tell(const Observation& seen) const {
    if (game_.traits().hidden_information) return seen.percepts;
    std::vector<Term> terms = seen.all_moves;
    for (Role role = 0; rules_.did && role < terms.size(); ++role)
      terms[role] = game_.terms().compound(*rules_.did, std::array{game_.traits().roles[role], terms[role]});
    return terms;
  }

  Answer read_answer(const http::Exchange& reply, std::span<const Move> legal_moves) {
    if (const std::optional<Miss> miss = miss_in(reply)) return {no_move, miss, reply.time};
    const std::string answer = normal_form(reply.text);
    for (const Move move : legal_moves) {
      if (normal_form(on_the_wire(move)) == answer) return {move, {}, reply.time};
    }
    return {no_move, Miss{Miss::Kind::illegal, excerpt(on_one_line(reply.text))}, reply.time};
  }

  // A manager would play on, but a match of nothing but substituted moves says nothing of the player.
  [[noreturn]] void give_up() const {
    const Miss& last = first_misses_.back();
    fail("has made no legal move: " + (last.kind == Miss::Kind::late ? "it did not answer in time"
                                       : last.kind == Miss::Kind::illegal
                                           ? fmt::format("it answered '{}'", last.detail)
                                           : last.detail));
  }

  [[nodiscard]] std::string name() const {
    return fmt::format("the player at {} port {}", player_.host, player_.port);
  }

  [[noreturn]] void fail(const std::string& what) const { throw InputError(name() + " " + what); }

  // Some players heed letter case, so a name must reach them in one spelling.
  std::string disguise(const std::string& text) {
    return scrambler_ ? scrambler_->scramble(text) : lower_case(text);
  }

  std::string on_the_wire(Term term) { return disguise(rules_.wording.text(term, game_.terms())); }

  void send(std::string_view keyword, const std::string& arguments, Seconds allowed) {
    stop_ = {};
    reply_ = std::async(std::launch::async, http::send_request, player_,
                        request_with(fmt::format("({} {}{})", keyword, match_id_, arguments), player_.host),
                        allowed, stop_.get_token());
  }

  const Game& game_;
  Role role_;
  OptionValues options_;
  http::Peer player_;
  Seconds grace_;
  PublishedRules rules_;
  bool numbers_turns_;
  std::optional<Scrambler> scrambler_;
  std::string match_id_;

  Seconds play_clock_{};
  bool in_match_ = false;
  bool has_moved_ = false;
  std::vector<Miss> first_misses_;
  std::size_t turn_ = 0;
  std::string news_;  // the arguments of the next PLAY or STOP
  std::stop_source stop_;
  std::future<http::Exchange> reply_;
};

}  // namespace

AgentKind remote_agent_kind() {
  AgentKind kind{
      std::string(kind_name),
      "a General Game Playing player in another program, asked over HTTP",
      "any game that is in KIF or can be exported",
      {AgentOption::text("host", "127.0.0.1", "the player's name or address"),
       AgentOption::whole("port", usual_port, 1, std::numeric_limits<std::uint16_t>::max(), "its port"),
       AgentOption::duration("start_clock", {},
                             "by default --start-clock, or else 10s; rounded up to seconds"),
       AgentOption::duration("play_clock", {}, "by default --time, or else 10s; rounded up to seconds"),
       AgentOption::duration("grace", "1s", "how long after its clock a reply still counts"),
       AgentOption::flag("scramble", false, "replace the names in the rules by made-up words"),
       AgentOption::choice("percepts", {"numbered", "bare"},
                           "in GDL-II, whether PLAY also has the turn and the player's own move")},
      [](const Seat& seat, const OptionValues& options) {
        return std::make_unique<RemoteAgent>(seat, options);
      },
      false};
  kind.takes_a_book = false;
  return kind;
}

MatchHeading heading_for(const std::vector<AgentSpec>& agents, const TimeControl& control) {
  MatchHeading heading{{}, {}, control.start_clock.value_or(Seconds()), control.per_move.value_or(Seconds())};
  for (const AgentSpec& agent : agents) {
    if (agent.kind().name != kind_name) continue;
    heading.start_clock = clock_for(agent.options(), "start_clock", control.start_clock);
    heading.play_clock = clock_for(agent.options(), "play_clock", control.per_move);
    heading.scrambled |= agent.options().flag("scramble");
  }
  return heading;
}

}  // namespace ludex::ggp
