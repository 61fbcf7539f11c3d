#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "ui/web/session.h"

namespace ludex::web {

// The matches in progress, each under a name that cannot be guessed. Threads may share it.
class Sessions {
 public:
  using Visit = std::function<void(Session&, const std::stop_token&)>;
  enum class Manner : bool { wait, interrupt };

  // The one that was used longest ago makes way, if there are many.
  std::string add(std::unique_ptr<Session> session);
  void remove(const std::string& name);
  // One visitor has a session at a time. Its token is stopped by `stop`, and by a later visitor that
  // interrupts. Throws Refusal if there is no such session.
  void visit(const std::string& name, Manner manner, const std::stop_token& stop, const Visit& visit);

 private:
  struct Entry {
    std::string name;
    std::unique_ptr<Session> session;
    std::mutex in_use;
    std::stop_source interruption;  // guarded by listing_
  };

  std::mutex listing_;
  std::list<std::shared_ptr<Entry>> entries_;  // the latest first
};

}  // namespace ludex::web
