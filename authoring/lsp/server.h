#pragma once

#include <istream>
#include <ostream>

#include "authoring/lsp/analysis/language_service.h"

namespace ludex::lsp {

// Speaks the Language Server Protocol until the client says `exit` or the input ends. Returns whether it had
// asked for a shutdown first. Throws InputError if the input is not framed as the protocol says.
bool serve(LanguageService& service, std::istream& in, std::ostream& out);

}  // namespace ludex::lsp
