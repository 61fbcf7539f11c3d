#pragma once

#include <string>

#include "ui/web/http.h"
#include "ui/web/lobby.h"
#include "ui/web/project/workshop.h"
#include "ui/web/reviews.h"

namespace ludex::web {

// Answers the page's requests, on any number of threads.
class Site {
 public:
  // Throws InputError if a folder or the game is not there, or the store cannot be opened.
  explicit Site(SiteSettings settings);

  // Of the page. It is a secret, since it holds the token.
  [[nodiscard]] std::string path() const { return "/" + settings_.token + "/"; }
  // Every failure becomes a reply.
  Reply answer(const Request& request, const std::stop_token& stop = {});

 private:
  Reply route(const Request& request, const std::stop_token& stop);
  Json answer_about_a_game(const std::string& name, const Json& asked, const std::stop_token& stop);
  Json answer_about_a_match(const std::string& name, const Json& asked, const std::stop_token& stop);

  SiteSettings settings_;
  Folders folders_;
  WorkStore store_;
  GameLoader loader_;
  Lobby lobby_;
  Workshop workshop_;
  Reviews reviews_;
};

}  // namespace ludex::web
