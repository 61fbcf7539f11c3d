#include "ui/web/project/assistant.h"

#include <array>
#include <nlohmann/json.hpp>

#include "ui/scene/vocabulary.h"

namespace ludex::web {

EditorAssistant::EditorAssistant(const GameLoader& loader, const Json& asked)
    : EditorAssistant(loader, rules_in(asked), asked) {}

EditorAssistant::EditorAssistant(const GameLoader& loader, const EditedRules& rules, const Json& asked)
    : service_(loader.options_for(rules), scene::written_forms()),
      paths_{{"", loader.source_of(rules).name()}},
      position_{asked.value("line", std::size_t{0}), asked.value("character", std::size_t{0})} {
  service_.set_text(paths_[""], rules.text);
  for (ProjectPart& part : loader.parts_of(rules)) {
    if (part.is_missing) continue;
    paths_[part.name] = part.path;
    service_.set_text(part.path, std::move(part.text));
  }
  const auto file = paths_.find(asked.at("file"));
  if (file == paths_.end()) throw InputError("the rules do not include that file");
  file_ = file->second;
}

Json EditorAssistant::completions() {
  constexpr std::array sorts = {"variable", "symbol", "builtIn", "keyword", "file"};
  const lsp::CompletionList list = service_.completions(file_, position_);
  Json items = Json::array();
  for (const lsp::CompletionItem& item : list.items) {
    items.push_back({{"sort", sorts.at(static_cast<std::size_t>(item.sort))},
                     {"text", item.text},
                     {"detail", item.detail}});
  }
  return {{"from", list.replaced.start.character}, {"items", items}};
}

Json EditorAssistant::hover() {
  const std::optional<lsp::HoverText> hover = service_.hover(file_, position_);
  if (!hover) return nullptr;
  return {{"from", hover->range.start.character},
          {"to", hover->range.end.character},
          {"code", hover->code},
          {"remark", hover->remark}};
}

Json EditorAssistant::definition() {
  for (const auto& [file, range] : service_.definitions(file_, position_)) {
    for (const auto& [name, path] : paths_) {
      if (lsp::identity_of(path) == lsp::identity_of(file))
        return {{"file", name}, {"line", range.start.line + 1}};
    }
  }
  return nullptr;
}

Json EditorAssistant::formatted() {
  const auto formatted = service_.formatted(file_);
  return formatted ? Json{{"text", formatted->second}} : Json();
}

}  // namespace ludex::web
