#pragma once

#include "tournament/report/drawing.h"

// Text and figures in the languages that several formats share.
namespace ludex::report {

// Any text, as LaTeX that prints it.
std::string latex_escaped(std::string_view text);
std::string tikz_of(const Drawing& drawing);

// A file of its own needs a namespace, and one within a page does not.
std::string svg_of(const Drawing& drawing, bool is_a_file);

}  // namespace ludex::report
