#include "ui/terminal/progress_bar.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ludex {
namespace {

constexpr std::string_view wipe_line = "\r\x1B[K";

std::string in_words(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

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

Progress ProgressBar::logging_callback(Seconds between_lines) {
  if (console_.err_is_terminal) return callback();
  return [this, between_lines](double share) {
    if (Clock::now() < next_draw_ + between_lines) return;
    next_draw_ = Clock::now();
    say(label_ + " " + status(share));
  };
}

void ProgressBar::say(const std::string& line) {
  console_.err << (console_.err_is_terminal ? wipe_line : "") << line << '\n' << std::flush;
}

void ProgressBar::draw(double share) {
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  constexpr int width = 30;
  const std::string filled(static_cast<std::size_t>(share * width), '#');
  console_.err << fmt::format("{}{} [{:<{}}] {}", wipe_line, label_, filled, width, status(share))
               << std::flush;
}

std::string ProgressBar::status(double share) const {
  if (share <= 0) return "  0%";
  const double left = Seconds(Clock::now() - start_).count() * (1 - share) / share;
  return fmt::format("{:3.0f}%  {} left", 100 * share, in_words(left));
}

}  // namespace ludex
