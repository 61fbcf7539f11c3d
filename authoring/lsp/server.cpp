#include "authoring/lsp/server.h"

#include <algorithm>

#include "authoring/lsp/messages.h"
#include "authoring/lsp/transport.h"
#include "base/build.h"

namespace ludex::lsp {
namespace {

enum class RpcCode : int {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  not_initialized = -32002,
  request_failed = -32803,
};

struct RpcError : std::runtime_error {
  RpcError(RpcCode why, const std::string& message) : std::runtime_error(message), code(why) {}
  RpcCode code;
};

class LanguageServer {
 public:
  LanguageServer(LanguageService& service, std::ostream& out) : service_(service), out_(out) {}

  bool run(std::istream& in) {
    while (!exited_ && out_) {
      const std::optional<std::string> body = read_message(in);
      if (!body) break;
      receive(Json::parse(*body, nullptr, false));
    }
    return shut_down_;
  }

 private:
  using Path = LanguageService::Path;

  struct OpenDocument {
    std::string uri;
    Path path;
    Json version;
    std::optional<std::vector<EditorDiagnostic>> published;
  };

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    write_message(message.dump(-1, ' ', false, Json::error_handler_t::replace), out_);
  }

  void fail(const Json& message, RpcCode code, const std::string& cause) {
    constexpr int log_as_error = 1;
    if (message.contains("method") && !message.contains("id"))
      return send(
          {{"method", "window/logMessage"}, {"params", {{"type", log_as_error}, {"message", cause}}}});
    send({{"id", message.contains("id") ? message["id"] : Json()},
          {"error", {{"code", static_cast<int>(code)}, {"message", cause}}}});
  }

  // Whatever goes wrong with one message, the next is served.
  void receive(const Json& message) {
    if (message.is_discarded()) return fail(message, RpcCode::parse_error, "the message is not JSON");
    if (message.contains("result") || message.contains("error")) return;
    if (!message.contains("method"))
      return fail(message, RpcCode::invalid_request, "the message has no method");
    try {
      const std::string method = message["method"];
      const Json params = message.contains("params") ? message["params"] : Json::object();
      if (message.contains("id")) return send({{"id", message["id"]}, {"result", answer(method, params)}});
      notice(method, params);
    } catch (const RpcError& error) {
      fail(message, error.code, error.what());
    } catch (const Json::exception& error) {
      fail(message, RpcCode::invalid_params, error.what());
    } catch (const InputError& error) {
      fail(message, RpcCode::request_failed, error.what());
    } catch (const std::exception& error) {
      fail(message, RpcCode::internal_error, error.what());
    }
  }

  void notice(const std::string& method, const Json& params) {
    exited_ = method == "exit";
    if (!initialized_ || shut_down_) return;
    if (method == "textDocument/didOpen") {
      edit(params.at("textDocument"), params.at("textDocument").at("text"));
    } else if (method == "textDocument/didChange") {
      for (const Json& change : params.at("contentChanges")) {
        if (change.contains("range")) throw InputError("a change must hold the whole text");
        edit(params.at("textDocument"), change.at("text"));
      }
    } else if (method == "textDocument/didClose") {
      const std::string uri = params.at("textDocument").at("uri");
      service_.close(path_of_uri(uri));
      documents_.erase(identity_of(path_of_uri(uri)));
      publish({uri, {}, {}, std::vector<EditorDiagnostic>()});
    } else if (method != "textDocument/didSave" && method != "workspace/didChangeWatchedFiles") {
      return;
    }
    // Any of them may include the file that changed.
    for (auto& [identity, document] : documents_) {
      std::vector<EditorDiagnostic> found = diagnose(document.path);
      if (document.published == found) continue;
      document.published = std::move(found);
      publish(document);
    }
  }

  void edit(const Json& document, const std::string& text) {
    const std::string uri = document.at("uri");
    const Path path = path_of_uri(uri);
    service_.set_text(path, text);
    documents_[identity_of(path)] = {
        uri, path, document.contains("version") ? document["version"] : Json(), {}};
  }

  std::vector<EditorDiagnostic> diagnose(const Path& path) {
    try {
      return service_.diagnostics(path);
    } catch (const std::runtime_error& error) {
      return {{{}, gdl::Severity::error, error.what()}};
    }
  }

  void publish(const OpenDocument& document) {
    Json params = {{"uri", document.uri}, {"diagnostics", Json::array()}};
    for (const EditorDiagnostic& diagnostic : *document.published)
      params["diagnostics"].push_back(json_of(diagnostic));
    if (document.version.is_number()) params["version"] = document.version;
    send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(params)}});
  }

  Json answer(const std::string& method, const Json& params) {
    using Handler = Json (LanguageServer::*)(const Path&, const Json&);
    static const std::map<std::string_view, Handler> handlers = {
        {"textDocument/hover", &LanguageServer::hover},
        {"textDocument/completion", &LanguageServer::completion},
        {"textDocument/definition", &LanguageServer::definition},
        {"textDocument/references", &LanguageServer::references},
        {"textDocument/documentSymbol", &LanguageServer::symbols},
        {"textDocument/prepareRename", &LanguageServer::prepare_rename},
        {"textDocument/rename", &LanguageServer::rename},
        {"textDocument/formatting", &LanguageServer::formatting}};
    if (shut_down_) throw RpcError(RpcCode::invalid_request, "the server has been shut down");
    if (method == "initialize") return initialize(params);
    if (!initialized_) throw RpcError(RpcCode::not_initialized, "the first request must be initialize");
    shut_down_ = method == "shutdown";
    if (shut_down_) return nullptr;
    const auto handler = handlers.find(method);
    if (handler == handlers.end()) throw RpcError(RpcCode::method_not_found, "there is no method " + method);
    return (this->*handler->second)(path_of_uri(params.at("textDocument").at("uri").get<std::string>()),
                                    params);
  }

  Json initialize(const Json& params) {
    const Json* formats = &params;
    for (const char* key : {"capabilities", "textDocument", "hover", "contentFormat"})
      formats = formats->contains(key) ? &formats->at(key) : formats;
    markdown_ = formats->is_array() && std::count(formats->begin(), formats->end(), "markdown") > 0;
    initialized_ = true;
    return {{"capabilities", capabilities()},
            {"serverInfo", {{"name", "ludex"}, {"version", program_version()}}}};
  }

  // An open file goes by the client's own spelling.
  [[nodiscard]] std::string uri_of(const Path& path) const {
    const Path identity = identity_of(path);
    const auto open = documents_.find(identity);
    return open != documents_.end() ? open->second.uri : uri_of_path(identity);
  }

  [[nodiscard]] Json locations(const std::vector<FileRange>& places) const {
    Json list = Json::array();
    for (const auto& [file, range] : places)
      list.push_back({{"uri", uri_of(file)}, {"range", json_of(range)}});
    return list;
  }

  Json hover(const Path& path, const Json& params) {
    const std::optional<HoverText> found = service_.hover(path, position_from(params.at("position")));
    return found ? json_of(*found, markdown_) : Json();
  }

  Json completion(const Path& path, const Json& params) {
    return json_of(service_.completions(path, position_from(params.at("position"))));
  }

  Json definition(const Path& path, const Json& params) {
    return locations(service_.definitions(path, position_from(params.at("position"))));
  }

  Json references(const Path& path, const Json& params) {
    const bool with_definitions =
        !params.contains("context") || params["context"].value("includeDeclaration", true);
    return locations(service_.references(path, position_from(params.at("position")), with_definitions));
  }

  Json symbols(const Path& path, const Json& /*params*/) {
    const std::string uri = uri_of(path);
    Json list = Json::array();
    for (const OutlineEntry& entry : service_.outline(path)) list.push_back(json_of(entry, uri));
    return list;
  }

  Json prepare_rename(const Path& path, const Json& params) {
    return json_of(service_.renamable(path, position_from(params.at("position"))));
  }

  Json rename(const Path& path, const Json& params) {
    const std::string name = params.at("newName");
    Json changes = Json::object();
    for (const auto& [file, range] : service_.rename(path, position_from(params.at("position")), name))
      changes[uri_of(file)].push_back(text_edit(range, name));
    return {{"changes", std::move(changes)}};
  }

  Json formatting(const Path& path, const Json& /*params*/) {
    Json edits = Json::array();
    if (const auto edit = service_.formatted(path)) edits.push_back(text_edit(edit->first, edit->second));
    return edits;
  }

  LanguageService& service_;
  std::ostream& out_;
  std::map<Path, OpenDocument> documents_;  // by identity
  bool markdown_ = false;
  bool initialized_ = false;
  bool shut_down_ = false;
  bool exited_ = false;
};

}  // namespace

bool serve(LanguageService& service, std::istream& in, std::ostream& out) {
  return LanguageServer(service, out).run(in);
}

}  // namespace ludex::lsp
