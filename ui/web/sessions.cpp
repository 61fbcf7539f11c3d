#include "ui/web/sessions.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <utility>

#include "ui/web/http.h"

namespace ludex::web {

std::string Sessions::add(std::unique_ptr<Session> session) {
  constexpr std::size_t most_sessions = 8;
  const auto entry = std::make_shared<Entry>();
  std::random_device random;
  entry->name = fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
  entry->session = std::move(session);
  const std::scoped_lock lock(listing_);
  entries_.push_front(entry);
  if (entries_.size() > most_sessions) entries_.pop_back();
  return entry->name;
}

void Sessions::remove(const std::string& name) {
  const std::scoped_lock lock(listing_);
  entries_.remove_if([&](const std::shared_ptr<Entry>& entry) {
    if (entry->name == name) entry->interruption.request_stop();
    return entry->name == name;
  });
}

void Sessions::visit(const std::string& name, Manner manner, const std::stop_token& stop,
                     const Visit& visit) {
  std::shared_ptr<Entry> entry;
  std::stop_source interruption;
  {
    const std::scoped_lock lock(listing_);
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    if (found == entries_.end())
      throw Refusal(Status::not_found, "that match is no longer open; start another");
    entries_.splice(entries_.begin(), entries_, found);
    entry = *found;
    if (manner == Manner::interrupt) std::exchange(entry->interruption, {}).request_stop();
    interruption = entry->interruption;
  }
  const std::stop_callback pass_on(stop, [&] { interruption.request_stop(); });
  const std::scoped_lock lock(entry->in_use);
  visit(*entry->session, interruption.get_token());
}

}  // namespace ludex::web
