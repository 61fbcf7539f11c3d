#include <gmock/gmock.h>

#include "tests/ui/web/visitor.h"

namespace ludex::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using web::Json;
using web::Status;

// These requests are only handed to the site: no name in them is ever looked up.
Status status_with(const std::map<std::string, std::string>& changes) {
  web::Request request = Visitor::request("files", Json::object());
  for (const auto& [name, value] : changes) {
    request.headers[name] = value;
    if (value.empty()) request.headers.erase(name);
  }
  return Visitor().site->answer(request).status;
}

TEST(WebGuards, OnlyLoopbackNamesAreAnswered) {
  EXPECT_EQ(status_with({}), Status::ok);
  EXPECT_EQ(status_with({{"host", "LocalHost:80"}, {"origin", "http://localhost:80"}}), Status::ok);
  for (const char* host : {"", "other.invalid:9148", "localhost.other.invalid", "localhost:1@other.invalid"})
    EXPECT_EQ(status_with({{"host", host}, {"origin", ""}}), Status::forbidden) << host;
}

TEST(WebGuards, OtherOriginsAreRefused) {
  EXPECT_EQ(status_with({{"origin", ""}}), Status::ok);
  for (const char* origin :
       {"null", "http://other.invalid", "http://127.0.0.1:9149", "https://127.0.0.1:9148"})
    EXPECT_EQ(status_with({{"origin", origin}}), Status::forbidden) << origin;
  EXPECT_EQ(status_with({{"origin", ""}, {"sec-fetch-site", "same-site"}}), Status::forbidden);
  EXPECT_EQ(status_with({{"origin", ""}, {"content-type", "text/plain"}}), Status::forbidden);
}

TEST(WebGuards, ALinkFromElsewhereGetsThePageAndNoPathGetsAFile) {
  Visitor visitor;
  const auto get = [&](const std::string& path) {
    return visitor.site->answer({"GET", "/the-token" + path, {{"host", "localhost"}}, ""}).status;
  };
  EXPECT_EQ(
      visitor.site
          ->answer({"GET", "/the-token/", {{"host", "localhost"}, {"sec-fetch-site", "cross-site"}}, ""})
          .body,
      "<p>the page");
  for (const char* path : {"/pig.gdl", "/../pig.gdl", "/api/files"}) EXPECT_EQ(get(path), Status::not_found);
}

TEST(WebGuards, NothingIsAnsweredWithoutTheToken) {
  Visitor visitor;
  for (const std::string start : {"", "/", "/the-toke", "/the-tokeN", "/the-token2", "/x/the-token"}) {
    web::Request request = Visitor::request("read", {{"file", "0/pig.gdl"}});
    request.path = start + "/api/read";
    EXPECT_EQ(visitor.site->answer(request).status, Status::forbidden) << start;
    const web::Reply page = visitor.site->answer({"GET", start + "/", {{"host", "localhost"}}, ""});
    EXPECT_EQ(page.status, Status::forbidden);
    EXPECT_THAT(page.body, testing::StartsWith("open the whole address"));
  }
}

TEST(WebGuards, EachSiteHasALongTokenOfItsOwn) {
  EXPECT_THAT(web::SiteSettings().token, testing::MatchesRegex("[0-9a-f]{32}"));
  EXPECT_NE(web::SiteSettings().token, web::SiteSettings().token);
}

class WebFiles : public testing::Test {
 protected:
  WebFiles() {
    TemporaryFolder& folder = visitor.folder;
    fs::create_directory(folder.path("given2"));
    for (const char* name : {"outside.gdl", "given2/near.gdl", "given/notes.txt"})
      folder.write(name, "password ((");
    folder.write("given/part.gdl", "role(me)");
    fs::create_symlink(folder.path("outside.gdl"), folder.path("given/link.gdl"));
    fs::create_symlink(folder.path("given/notes.txt"), folder.path("given/notes.gdl"));
    fs::create_directory_symlink(folder.path("given2"), folder.path("given/door"));
    forbidden = {"../outside.gdl", "../given2/near.gdl", "link.gdl",    "door/near.gdl",
                 "notes.txt",      "notes.gdl",          "missing.gdl", folder.path("outside.gdl")};
  }

  Visitor visitor;
  std::vector<std::string> forbidden;
};

TEST_F(WebFiles, OnlyRuleFilesInsideTheFoldersAreListedOrRead) {
  std::vector<std::string> given;
  const Json catalogue = visitor.ask("files", Json::object());
  for (const Json& file : catalogue["files"]) {
    if (file["id"].get<std::string>().starts_with("1/")) given.push_back(file["id"]);
  }
  EXPECT_THAT(given, testing::ElementsAre("1/part.gdl"));
  EXPECT_EQ(visitor.ask("read", {{"file", "1/part.gdl"}})["text"], "role(me)");
  forbidden.push_back(std::string("part.gdl") + '\0');
  for (const std::string& name : forbidden) {
    for (const char* request : {"read", "thumbnail"})
      EXPECT_EQ(visitor.ask(request, {{"file", "1/" + name}})["status"], 404) << name;
  }
}

TEST_F(WebFiles, IncludesStayInsideTheFoldersToo) {
  const auto problems = [&](const std::string& name) {
    return visitor.ask("check", {{"rules", {{"file", "1/a.gdl"}, {"text", "% a\ninclude \"" + name + "\""}}}})
        .dump();
  };
  EXPECT_THAT(problems("part.gdl"), Not(HasSubstr("no such rule file")));
  for (const std::string& name : forbidden) {
    EXPECT_THAT(problems(name), HasSubstr("no such rule file in the folders")) << name;
    EXPECT_THAT(problems(name), Not(HasSubstr("password"))) << name;
    const Json rules = {{"file", "1/a.gdl"}, {"text", "include \"" + name + "\""}};
    EXPECT_EQ(visitor.ask("whole", {{"rules", rules}})["text"], rules["text"]);
  }
}

TEST_F(WebFiles, ThePageCannotNameAProgramOrAFileAsAnOption) {
  for (const char* agent : {"exec", "exec:command=true", "remote", "mcts:book=notes.txt"})
    EXPECT_EQ(visitor.start("0/pig.gdl", {"human", agent})["status"], 403) << agent;
  const Json list = {{"setups", {{"red", visitor.folder.path("given/notes.txt")}}}};
  EXPECT_EQ(visitor.start("0/stratego.gdl", {"human", "random"}, list)["status"], 403);
  EXPECT_EQ(visitor.start("0/stratego.gdl", {"human", "random"}, {{"setups", {{"red", "raiders"}}}})["step"],
            0);
}

TEST(WebGuards, MalformedRequestsAreBadRequests) {
  Visitor visitor;
  for (const std::string& body : {std::string("{"), std::string("[]"),
                                  std::string(R"({"rules": {"text": 1}})"), std::string(100'000, '[')}) {
    web::Request request = Visitor::request("check", {});
    request.body = body;
    EXPECT_EQ(visitor.site->answer(request).status, Status::bad_request) << body.substr(0, 30);
  }
  EXPECT_EQ(visitor.act("show")["status"], 404);
  EXPECT_EQ(visitor.start("0/pig.gdl", {"human"})["error"], "the game has 2 seats");
  visitor.start("0/kuhn_poker.gdl", {"random", "random"});
  for (const int number : {-1, 2, 99}) {
    EXPECT_EQ(visitor.act("look", {{"role", number}})["status"], 400);
    EXPECT_EQ(visitor.act("beliefs", {{"role", number}})["status"], 400);
    EXPECT_EQ(visitor.act("go", {{"step", number}})["status"], 400);
  }
}

}  // namespace
}  // namespace ludex::test
