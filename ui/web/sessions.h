#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "ui/web/session.h"
#include "ui/web/store.h"

namespace ludex::web {

// The matches in progress. All are in the store, and the latest few in memory too. Threads may share it.
class Sessions {
 public:
  using Restore = std::function<std::unique_ptr<Session>(const StoredMatch&, const std::stop_token&)>;
  using Visit = std::function<void(Session&, const std::stop_token&)>;
  enum class Manner : bool { wait, interrupt };

  Sessions(WorkStore& store, Restore restore) : store_(store), restore_(std::move(restore)) {}

  // Returns its id.
  std::string add(std::unique_ptr<Session> session);
  void remove(const std::string& id);
  [[nodiscard]] bool is_in_memory(const std::string& id);
  // One visitor has a session at a time. Its token is stopped by `stop`, and by a later visitor that
  // interrupts. Returns why the match could not be stored afterwards, or nothing if it was. Throws Refusal if
  // there is no such match.
  std::string visit(const std::string& id, Manner manner, const std::stop_token& stop, const Visit& visit);

 private:
  struct Entry {
    std::string id;
    std::stop_source interruption;  // guarded by listing_
    std::atomic<bool> removed = false;
    std::mutex in_use;
    std::unique_ptr<Session> session;  // null until it is restored
    MatchProgress stored;              // as this server last read or wrote it
  };

  // It goes to the front, and is made if it is not there. The caller holds listing_.
  std::shared_ptr<Entry> entry_for(const std::string& id);

  WorkStore& store_;
  Restore restore_;
  std::mutex listing_;
  std::list<std::shared_ptr<Entry>> entries_;  // the latest first
};

}  // namespace ludex::web
