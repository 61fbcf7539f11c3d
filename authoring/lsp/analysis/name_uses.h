#pragma once

#include "authoring/lsp/analysis/rule_file.h"

namespace ludex::lsp {

// Fills in the file's uses and includes. It reads lexemes and not the syntax tree, which lacks any sentence
// that is half typed.
void find_name_uses(RuleFile& file);

}  // namespace ludex::lsp
