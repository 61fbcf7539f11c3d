#include "protocols/ggp/player/server.h"

#include <fmt/format.h>
#include <malloc.h>

#include <map>

#include "match/moves_file.h"
#include "protocols/ggp/player/hosted_match.h"

namespace ludex::ggp {
namespace {

// Workers may take a moment to save their matches, but they must not pile up.
constexpr std::size_t most_workers = 4;

class PlayerServer {
 public:
  PlayerServer(const PlayerSettings& settings, const Log& log)
      : settings_(settings),
        log_(log),
        seeds_(settings.seed),
        listener_(loop_, settings, log, [this](std::string_view text, const Asker& asker) {
          handle(asker.dialect == Dialect::kif ? read_message(text) : read_relayed_message(text), asker);
        }) {}

  void run() {
    loop_.on_interrupt([this] { shut_down(); });
    log_({"listening",
          fmt::format("listening on {} port {}, with the agent {} and seed {}", settings_.host,
                      listener_.port(), settings_.agent.text(), settings_.seed),
          {{"host", settings_.host},
           {"port", std::uint64_t{listener_.port()}},
           {"agent", settings_.agent.text()},
           {"seed", settings_.seed}}});
    loop_.run();
    log_({"exit", "stopped"});
  }

 private:
  [[nodiscard]] HostedMatch* current() const {
    HostedMatch* const latest = matches_.empty() ? nullptr : matches_.rbegin()->second.get();
    return latest != nullptr && !latest->is_over() ? latest : nullptr;
  }

  [[nodiscard]] bool busy() const {
    return (current() != nullptr && !current()->is_silent()) || closing_ || matches_.size() >= most_workers;
  }

  // A relay page has one id for all its matches, and Gamemaster does not end one when its page is left.
  [[nodiscard]] bool is_from_the_relay_in_play(const Message& message) const {
    return current() != nullptr && current()->dialect() == Dialect::gamemaster &&
           current()->id() == message.match;
  }

  void handle(Message message, const Asker& asker) {
    using Kind = Message::Kind;
    if (message.kind == Kind::info) {
      return asker.respond(http::Status::ok, fmt::format("((name {}) (status {}) (species ludex))",
                                                         settings_.name, busy() ? "busy" : "available"));
    }
    if (message.kind == Kind::ping || message.kind == Kind::preview)
      return asker.respond(http::Status::ok,
                           busy() && !is_from_the_relay_in_play(message) ? "busy" : "ready");
    if (message.kind == Kind::start) return start(std::move(message), asker);

    HostedMatch* const match = current();
    if (match == nullptr || match->id() != message.match) return decline(message, asker, "it is not in play");
    if (message.kind == Kind::play) return match->play(std::move(message.news), asker);
    if (message.kind == Kind::stop) return match->stop(std::move(message.news), asker);
    match->abort(asker);
  }

  void start(Message message, const Asker& asker) {
    HostedMatch* const match = current();
    const bool is_repeated =
        match != nullptr && match->id() == message.match && match->role() == message.start.role;
    if (is_repeated || is_from_the_relay_in_play(message)) match->drop("the manager has started it again");
    if (busy()) return decline(message, asker, "another match is in play");
    if (match != nullptr) match->drop("its manager is silent and another match has started");
    Assignment assignment{settings_, std::move(message.match), std::move(message.start)};
    assignment.settings.seed = seeds_.bits();
    const std::uint64_t number = ++matches_started_;
    matches_[number] = std::make_unique<HostedMatch>(loop_, std::move(assignment), asker, log_,
                                                     [this, number] { forget(number); });
  }

  void decline(const Message& message, const Asker& asker, std::string_view reason) {
    asker.respond(http::Status::ok, "busy");
    log_({"refusal", fmt::format("{}: answered busy, since {}", excerpt(message.match), reason)});
  }

  void forget(std::uint64_t number) {
    matches_.erase(number);
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    if (closing_ && matches_.empty()) loop_.stop();
  }

  // A second signal does not wait for the record.
  void shut_down() {
    if (std::exchange(closing_, true) || matches_.empty()) return loop_.stop();
    if (HostedMatch* const match = current()) match->drop("the server is stopping");
  }

  const PlayerSettings& settings_;
  const Log& log_;
  Random seeds_;
  http::EventLoop loop_;
  Listener listener_;
  std::map<std::uint64_t, std::unique_ptr<HostedMatch>> matches_;  // all but the last are over
  std::uint64_t matches_started_ = 0;
  bool closing_ = false;
};

}  // namespace

void serve(const PlayerSettings& settings, const Log& log) {
  if (settings.record_folder) const RecordFolder fails_early(*settings.record_folder);
  PlayerServer(settings, log).run();
}

}  // namespace ludex::ggp
