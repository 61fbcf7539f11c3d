#include "ui/web/sessions.h"

#include <algorithm>
#include <utility>

#include "ui/web/http.h"
#include "ui/web/token.h"

namespace ludex::web {

std::shared_ptr<Sessions::Entry> Sessions::entry_for(const std::string& id) {
  constexpr std::size_t most_in_memory = 8;
  if (const auto found = std::ranges::find(entries_, id, &Entry::id); found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
  } else {
    entries_.push_front(std::make_shared<Entry>());
    entries_.front()->id = id;
  }
  // One that has a visitor stays, or the next visitor would get a second session of the same match.
  while (entries_.size() > most_in_memory && entries_.back().use_count() == 1) entries_.pop_back();
  return entries_.front();
}

std::string Sessions::add(std::unique_ptr<Session> session) {
  std::string id = random_token();
  const StoredMatch match{session->settings(), session->progress()};
  store_.add_match(id, match);
  const std::scoped_lock lock(listing_);
  const std::shared_ptr<Entry> entry = entry_for(id);
  entry->session = std::move(session);
  entry->stored = match.progress;
  return id;
}

void Sessions::remove(const std::string& id) {
  const std::scoped_lock lock(listing_);
  if (const auto found = std::ranges::find(entries_, id, &Entry::id); found != entries_.end()) {
    (*found)->removed = true;
    (*found)->interruption.request_stop();
    entries_.erase(found);
  }
  store_.remove_match(id);
}

bool Sessions::is_in_memory(const std::string& id) {
  const std::scoped_lock lock(listing_);
  return std::ranges::count(entries_, id, &Entry::id) > 0;
}

std::string Sessions::visit(const std::string& id, Manner manner, const std::stop_token& stop,
                            const Visit& visit) {
  std::shared_ptr<Entry> entry;
  std::stop_token interruption;
  {
    const std::scoped_lock lock(listing_);
    entry = entry_for(id);
    if (manner == Manner::interrupt) std::exchange(entry->interruption, {}).request_stop();
    interruption = entry->interruption.get_token();
  }
  std::stop_source either;
  const std::stop_callback on_stop(stop, [&] { either.request_stop(); });
  const std::stop_callback on_interruption(interruption, [&] { either.request_stop(); });

  const std::scoped_lock lock(entry->in_use);
  const std::optional<StoredMatch> match = store_.match(id);
  if (entry->removed || (!match && !entry->session))
    throw Refusal(Status::not_found, "that match is no longer open; start another");
  // Another server may have dropped it as unplayed, or played on in it.
  if (!match) {
    store_.add_match(id, {entry->session->settings(), entry->stored});
  } else if (!entry->session || match->progress != entry->stored) {
    entry->session = restore_(*match, stop);
    entry->stored = match->progress;
  }
  visit(*entry->session, either.get_token());

  MatchProgress progress = entry->session->progress();
  try {
    if (progress != entry->stored) store_.put_progress(id, progress, entry->stored.moves);
  } catch (const InputError& error) {
    return error.what();
  }
  entry->stored = std::move(progress);
  return "";
}

}  // namespace ludex::web
