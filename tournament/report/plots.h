#pragma once

#include "tournament/report/curves.h"

// Figures as SVG, for a page whose style sheet is in html.cpp.
namespace ludex::report {

// Each agent's rating with its interval. Empty if none is rated.
std::string rating_plot(const tournament::Plan& plan, const Results& results);
std::string curve_plot(const Curve& curve);

}  // namespace ludex::report
