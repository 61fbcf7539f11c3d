#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/files.h"
#include "ui/web/site.h"

namespace ludex::test {

// Asks a site what its page would, without a socket. The site is given the folder `given` beside the
// rulesets.
struct Visitor {
  explicit Visitor(std::uint64_t seed = 1);

  static constexpr std::string_view token = "the-token";

  // With the present settings.
  void restart_server();

  [[nodiscard]] static web::Request request(const std::string& name, const web::Json& body);
  // The reply, which has the fields `status` and `error` if it is a refusal.
  web::Json ask(const std::string& name, const web::Json& body);

  web::Json rules(const std::string& file);
  // Both return the snapshot, or the refusal.
  web::Json start(const std::string& file, const std::vector<std::string>& seats,
                  web::Json more = web::Json::object());
  web::Json act(const std::string& name, web::Json body = web::Json::object());
  web::Json play(const std::string& move);
  // Until a person must choose, or the match ends.
  web::Json go_on();

  TemporaryFolder folder;
  web::SiteSettings settings;
  std::optional<web::Site> site;
  web::Json opened;  // the reply to the latest start
  std::string match;
};

}  // namespace ludex::test
