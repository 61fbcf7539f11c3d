#pragma once

#include "authoring/lsp/analysis/language_service.h"
#include "ui/web/json.h"
#include "ui/web/project/game_loader.h"

namespace ludex::web {

// The language server's answers about one place in the page's editor. Each throws InputError.
class EditorAssistant {
 public:
  // The request has the rules, and a file by its part_name. Lines and characters count from 0.
  EditorAssistant(const GameLoader& loader, const Json& asked);

  Json completions();
  // These are null if there is nothing to tell.
  Json hover();
  Json definition();
  Json formatted();

 private:
  EditorAssistant(const GameLoader& loader, const EditedRules& rules, const Json& asked);

  lsp::LanguageService service_;
  std::map<std::string, std::filesystem::path> paths_;  // by part_name
  std::filesystem::path file_;
  lsp::TextPosition position_;
};

}  // namespace ludex::web
