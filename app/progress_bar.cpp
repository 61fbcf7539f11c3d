#include "app/progress_bar.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ludex::app {
namespace {

constexpr std::string_view wipe_line = "\r\x1B[K";

}  // namespace

ProgressBar::ProgressBar(Console& console, std::string label) : console_(console), label_(std::move(label)) {
  if (console_.err_is_terminal) console_.err << label_ << " ..." << std::flush;
}

ProgressBar::~ProgressBar() {
  if (console_.err_is_terminal) console_.err << wipe_line << std::flush;
}

Progress ProgressBar::callback() {
  if (!console_.err_is_terminal) return ignore_progress;
  return [this](double share) { draw(std::clamp(share, 0.0, 1.0)); };
}

void ProgressBar::draw(double share) {
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  constexpr int width = 30;
  const std::string filled(static_cast<std::size_t>(share * width), '#');
  const double left = share > 0 ? Seconds(now - start_).count() * (1 - share) / share : 0;
  console_.err << fmt::format("{}{} [{:<{}}] {:3.0f}%{}", wipe_line, label_, filled, width, 100 * share,
                              share > 0 ? fmt::format("  {:.0f} s left", std::ceil(left)) : "")
               << std::flush;
}

}  // namespace ludex::app
