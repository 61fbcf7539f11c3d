#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "ui/view/review.h"
#include "ui/web/json.h"
#include "ui/web/sessions.h"
#include "ui/web/settings.h"

namespace ludex::web {

// The latest few reviews. The page drives one a request at a time, so it stops when nobody is waiting for it.
// The agent thinks outside the match's session, which stays free to answer clicks. Threads may share it.
class Reviews {
 public:
  // Both must outlive it.
  Reviews(const SiteSettings& settings, Sessions& sessions) : settings_(settings), sessions_(sessions) {}

  // All that has been judged of one role's moves, after a little more thought if the request asks for that.
  Json answer(const Json& asked, const std::stop_token& stop);

 private:
  struct Entry {
    std::string key;
    std::mutex in_use;
    std::optional<view::Review> review;
  };

  std::shared_ptr<Entry> entry_for(const std::string& key);

  const SiteSettings& settings_;
  Sessions& sessions_;
  std::mutex listing_;
  std::list<std::shared_ptr<Entry>> entries_;  // the latest first
};

}  // namespace ludex::web
