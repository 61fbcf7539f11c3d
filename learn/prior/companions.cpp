#include "learn/prior/companions.h"

#include <fmt/format.h>

#include "match/lists/deck_line.h"

namespace ludex::learn {

prior::Counts items_named(const std::vector<std::string>& texts, const GameTraits& game) {
  constexpr std::int64_t most_copies = 1'000'000;
  const std::vector<Term> items = prior::items_of(game);
  const lists::ItemNames names(items, *game.terms);
  prior::Counts counts(items.size());
  for (const std::string& text : texts) {
    lists::DeckLine line{.item = names.find(text), .count = 1};
    if (!line.item) {
      const gdl::Source source("the item", text);
      const std::vector<lists::Row> rows = lists::rows_of(source);
      if (rows.size() == 1) line = lists::read_deck_line(rows.front(), source, names);
    }
    if (!line.fault.empty()) throw InputError(fmt::format("in '{}', {}", text, line.fault));
    if (!line.item)
      throw InputError(names.complaint(fmt::format("'{}'", text), line.name.empty() ? text : line.name));
    int& count = counts[std::ranges::find(items, *line.item) - items.begin()];
    count = static_cast<int>(std::min(count + line.count, most_copies));
  }
  return counts;
}

std::vector<Companion> companions_of(const prior::Counts& seen, prior::ListSampler& sampler, Random& random) {
  constexpr int draws = 2000;
  constexpr int failures_to_give_up = 50;
  std::vector<Companion> companions(seen.size());
  for (std::size_t item = 0; item < seen.size(); ++item) companions[item].item = item;
  double found = 0;
  for (int draw = 0; draw < (found > 0 ? draws : failures_to_give_up); ++draw) {
    const std::optional<prior::Counts> list = sampler.draw_given(seen, sampler.space().example(), random);
    if (!list) continue;
    ++found;
    for (Companion& companion : companions) {
      const int more = (*list)[companion.item] - seen[companion.item];
      companion.probability += more > 0 ? 1 : 0;
      companion.count += more;
    }
  }
  if (found == 0)
    throw InputError("the prior found no list within the rules' limits that holds all those items");
  std::erase_if(companions, [](const Companion& companion) { return companion.probability == 0; });
  for (Companion& companion : companions) {
    companion.probability /= found;
    companion.count /= found;
  }
  std::ranges::stable_sort(companions, std::greater(), [](const Companion& companion) {
    return std::pair(companion.probability, companion.count);
  });
  return companions;
}

}  // namespace ludex::learn
