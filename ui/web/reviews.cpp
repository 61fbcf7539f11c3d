#include "ui/web/reviews.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace ludex::web {
namespace {

Json json_of_review(const view::Review& review) {
  const auto value = [](std::optional<double> number) { return number ? Json(*number) : Json(); };
  Json moves = Json::array();
  for (const view::JudgedMove& judged : review.judged()) {
    moves.push_back({{"step", judged.step},
                     {"played", json_of(judged.played, review.game().terms())},
                     {"best", json_of(judged.best, review.game().terms())},
                     {"playedValue", value(judged.played_value)},
                     {"bestValue", value(judged.best_value)},
                     {"proved", judged.proved}});
  }
  return {{"choices", review.choices()}, {"moves", moves}};
}

}  // namespace

std::shared_ptr<Reviews::Entry> Reviews::entry_for(const std::string& key) {
  constexpr std::size_t most_kept = 6;
  const std::scoped_lock lock(listing_);
  if (const auto found = std::ranges::find(entries_, key, &Entry::key); found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
  } else {
    entries_.emplace_front(std::make_shared<Entry>())->key = key;
    if (entries_.size() > most_kept) entries_.pop_back();
  }
  return entries_.front();
}

Json Reviews::answer(const Json& asked, const std::stop_token& stop) {
  constexpr Seconds between_replies{0.2};
  constexpr double longest_thought = 60;
  const std::string id = asked.at("match");
  const Role role = asked.at("role");
  const double seconds = std::clamp(asked.value("seconds", 0.25), 0.001, longest_thought);
  std::optional<Session::Finished> finished;
  sessions_.visit(id, Sessions::Manner::wait, stop,
                  [&](Session& match, const std::stop_token&) { finished.emplace(match.to_review(role)); });
  auto& [game, history] = finished.value();

  const std::shared_ptr<Entry> entry = entry_for(fmt::format("{} {} {}", id, role, seconds));
  const std::scoped_lock lock(entry->in_use);
  std::optional<view::Review>& review = entry->review;
  if (!review || !review->is_of(*game, history)) {
    TimeControl control{settings_.control.per_move, {}, settings_.control.iterations, {}};
    if (!control.per_move && !control.iterations) control.per_move = Seconds(seconds);
    review.emplace(game, std::move(history), role, control, settings_.threads);
  }
  const Deadline reply{Deadline::after(between_replies).time, stop};
  while (asked.value("thinks", true) && !review->is_done() && !reply.passed()) review->judge_next(stop);
  return json_of_review(*review);
}

}  // namespace ludex::web
