#pragma once

#include <string>

#include "authoring/lsp/analysis/language_service.h"
#include "base/json.h"

// The service's answers in the terms of the Language Server Protocol.
namespace ludex::lsp {

Json capabilities();

TextPosition position_from(const Json& position);
Json json_of(const TextRange& range);
Json json_of(const EditorDiagnostic& diagnostic);
Json json_of(const HoverText& hover, bool markdown);
Json json_of(const CompletionList& list);
Json json_of(const OutlineEntry& entry, const std::string& uri);
Json text_edit(const TextRange& range, const std::string& text);

}  // namespace ludex::lsp
