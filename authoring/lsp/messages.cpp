#include "authoring/lsp/messages.h"

#include <fmt/format.h>

namespace ludex::lsp {
namespace {

// The protocol's CompletionItemKind and SymbolKind.
struct ProtocolKinds {
  int completion;
  int symbol;
};

ProtocolKinds kinds_of(NameRole role) {
  constexpr ProtocolKinds field{5, 8};
  constexpr ProtocolKinds event{23, 24};
  constexpr ProtocolKinds function{3, 12};
  constexpr ProtocolKinds module{9, 2};
  constexpr ProtocolKinds constant{21, 14};
  constexpr ProtocolKinds enum_member{20, 22};
  switch (role) {
    case NameRole::fluent:
    case NameRole::var: return field;
    case NameRole::move:
    case NameRole::operation: return event;
    case NameRole::relation:
    case NameRole::function: return function;
    case NameRole::phase: return module;
    case NameRole::parameter: return constant;
    default: return enum_member;
  }
}

int kind_of(const CompletionItem& item) {
  constexpr int variable = 6;
  constexpr int keyword = 14;
  constexpr int file = 17;
  switch (item.sort) {
    case CompletionItem::Sort::variable: return variable;
    case CompletionItem::Sort::keyword: return keyword;
    case CompletionItem::Sort::file: return file;
    case CompletionItem::Sort::built_in: return kinds_of(NameRole::function).completion;
    default: return kinds_of(item.role).completion;
  }
}

// The author's comments and the names of files must stay text.
std::string markdown_of(const HoverText& hover) {
  std::string fence = "```";
  while (hover.code.find(fence) != std::string::npos) fence += '`';
  std::string remark;
  for (const char byte : hover.remark) {
    if (std::string_view("\\`*_[]<>&~").find(byte) != std::string_view::npos) remark += '\\';
    remark += byte;
  }
  return fmt::format("{0}ludex\n{1}\n{0}\n{2}", fence, hover.code, remark);
}

Json json_of(TextPosition position) { return {{"line", position.line}, {"character", position.character}}; }

}  // namespace

Json capabilities() {
  return Json::parse(R"({
    "positionEncoding": "utf-16",
    "textDocumentSync": {"openClose": true, "change": 1, "save": true},
    "hoverProvider": true,
    "completionProvider": {"triggerCharacters": ["?"]},
    "definitionProvider": true,
    "referencesProvider": true,
    "documentSymbolProvider": true,
    "renameProvider": {"prepareProvider": true},
    "documentFormattingProvider": true
  })");
}

TextPosition position_from(const Json& position) {
  return {position.at("line").get<std::size_t>(), position.at("character").get<std::size_t>()};
}

Json json_of(const TextRange& range) {
  return {{"start", json_of(range.start)}, {"end", json_of(range.end)}};
}

Json json_of(const EditorDiagnostic& diagnostic) {
  return {{"range", json_of(diagnostic.range)},
          {"severity", static_cast<int>(diagnostic.severity) + 1},
          {"source", "ludex"},
          {"message", diagnostic.message}};
}

Json json_of(const HoverText& hover, bool markdown) {
  const Json contents = {{"kind", markdown ? "markdown" : "plaintext"},
                         {"value", markdown ? markdown_of(hover) : hover.code + "\n\n" + hover.remark}};
  return {{"contents", contents}, {"range", json_of(hover.range)}};
}

Json json_of(const CompletionList& list) {
  Json items = Json::array();
  for (const CompletionItem& item : list.items) {
    items.push_back({{"label", item.text},
                     {"kind", kind_of(item)},
                     {"detail", item.detail},
                     {"sortText", fmt::format("{}{}", static_cast<int>(item.sort), item.text)},
                     {"textEdit", text_edit(list.replaced, item.text)}});
  }
  return {{"isIncomplete", false}, {"items", std::move(items)}};
}

Json json_of(const OutlineEntry& entry, const std::string& uri) {
  return {{"name", entry.name},
          {"kind", kinds_of(entry.role).symbol},
          {"location", {{"uri", uri}, {"range", json_of(entry.range)}}}};
}

Json text_edit(const TextRange& range, const std::string& text) {
  return {{"range", json_of(range)}, {"newText", text}};
}

}  // namespace ludex::lsp
