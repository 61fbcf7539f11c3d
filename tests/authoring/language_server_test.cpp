#include <gmock/gmock.h>

#include "authoring/lsp/transport.h"
#include "tests/app/run_command.h"

namespace ludex::test {
namespace {

// What the server says to these messages, one on each line.
Outcome converse(const std::vector<std::string>& messages, const std::string& rest = "") {
  std::stringstream in;
  for (const std::string& message : messages) lsp::write_message(message, in);
  in << rest;
  std::stringstream out;
  std::ostringstream err;
  Console console{out, err, false, &in};
  Outcome outcome{app::run_command_line({"lsp"}, console), "", err.str()};
  while (const std::optional<std::string> reply = lsp::read_message(out)) outcome.out += *reply + '\n';
  return outcome;
}

constexpr const char* initialize = R"({"id": 1, "method": "initialize", "params": {"capabilities":
    {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}}})";

TEST(LanguageServer, GoesOnAfterBadMessages) {
  const Outcome outcome = converse(
      {R"({"id": 0, "method": "shutdown"})", initialize, "{", "[]", R"({"id": "a", "method": "dance"})",
       R"({"method": "$/cancelRequest"})", R"({"id": 2, "method": "textDocument/hover", "params": 7})",
       R"({"id": 3, "method": "textDocument/formatting",
                                        "params": {"textDocument": {"uri": "untitled:none"}}})",
       R"({"id": 4, "method": "shutdown"})", R"({"method": "exit"})", initialize});
  std::vector<int> codes;
  for (const Json& reply : outcome.json_lines()) codes.push_back(reply.value("/error/code"_json_pointer, 0));
  EXPECT_THAT(codes, testing::ElementsAre(-32002, 0, -32700, -32600, -32601, -32602, -32803, 0));
  EXPECT_EQ(outcome.status, 0);
}

TEST(LanguageServer, FailsWithoutAShutdownOrAHeader) {
  EXPECT_EQ(converse({initialize, R"({"method": "exit"})"}).status, 1);
  EXPECT_EQ(converse({initialize}, "Content-Length: 50\r\n\r\n{").status, 1);
  EXPECT_THAT(converse({}, "hello\n").err, testing::HasSubstr("must follow a Content-Length"));
  EXPECT_THAT(converse({}, "Content-Length: -1\r\n\r\n").err, testing::HasSubstr("must be a number"));
}

TEST(LanguageServer, ServesABufferWithNoFileAndKeepsCommentsAsText) {
  const std::vector<Json> replies =
      converse({initialize, R"({"method": "textDocument/didOpen", "params": {"textDocument":
                                {"uri": "untitled:1", "version": 7, "text": "var pot % ``` <b>\r\np :- pot &"}}})",
                R"({"id": 2, "method": "textDocument/hover", "params":
                    {"textDocument": {"uri": "untitled:1"}, "position": {"line": 1, "character": 6}}})",
                R"({"method": "textDocument/didClose", "params": {"textDocument": {"uri": "untitled:1"}}})"})
          .json_lines();
  ASSERT_EQ(replies.size(), 4);
  EXPECT_EQ(replies[1]["params"]["version"], 7);
  EXPECT_EQ(replies[1]["params"]["diagnostics"][0]["message"], "expected a condition, but the file ends");
  EXPECT_EQ(replies[2]["result"]["contents"]["value"],
            "````ludex\nvar pot  % ``` <b>\n````\nvar in untitled:1, line 1");
  EXPECT_EQ(replies[3]["params"]["diagnostics"], Json::array());
}

TEST(LanguageServer, SpellsFilesAsUris) {
  EXPECT_EQ(lsp::uri_of_path("/a b/100%é.gdl"), "file:///a%20b/100%25%C3%A9.gdl");
  EXPECT_EQ(lsp::path_of_uri("file:///a%20b/100%25%c3%a9.gdl"), "/a b/100%é.gdl");
  EXPECT_EQ(lsp::path_of_uri("file://localhost/50%.gdl"), "/50%.gdl");
}

}  // namespace
}  // namespace ludex::test
