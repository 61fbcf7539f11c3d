#include "ui/terminal/move_menu.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "authoring/explain/wording.h"
#include "base/spelling.h"
#include "gdl/program.h"
#include "ui/scene/move_labels.h"

namespace ludex::terminal {
namespace {

using Words = std::vector<std::string>;

Words words_of(std::string_view text) { return scene::tokens_of(lower_case(text)); }

std::string joined(const Words& words) { return fmt::to_string(fmt::join(words, " ")); }

// An edit distance in which it is cheaper to change a digit or a letter for one near it.
std::size_t slips_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  for (std::size_t index = 0; index < row.size(); ++index) row[index] = 3 * index;
  for (const char letter : a) {
    std::size_t diagonal = row[0];
    row[0] += 3;
    for (std::size_t index = 1; index < row.size(); ++index) {
      const auto apart = static_cast<std::size_t>(std::abs(letter - b[index - 1]));
      const std::size_t by_changing = diagonal + (apart == 0 ? 0 : std::min<std::size_t>(apart + 1, 4));
      diagonal = row[index];
      row[index] = std::min({by_changing, row[index] + 3, row[index - 1] + 3});
    }
  }
  return row.back();
}

bool holds_in_order(const Words& whole, const Words& part) {
  auto next = whole.begin();
  for (const std::string& word : part) {
    next = std::find(next, whole.end(), word);
    if (next == whole.end()) return false;
    ++next;
  }
  return true;
}

void add_values(Term term, const TermStore& terms, Words& values) {
  if (terms.arguments(term).empty()) values.push_back(lower_case(terms.text(term)));
  for (const Term argument : terms.arguments(term)) add_values(argument, terms, values);
}

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

// Such as 1..4 6 9, for terms in order.
std::string as_ranges(const std::vector<Term>& values, const explain::TermWriter& wording) {
  Words parts;
  for (std::size_t first = 0, last = 0; first < values.size(); first = ++last) {
    while (last + 1 < values.size() && is_integer(values[last]) && is_integer(values[last + 1]) &&
           integer_value(values[last + 1]) == integer_value(values[last]) + 1)
      ++last;
    parts.push_back(wording.term(values[first]) + (last > first ? ".." + wording.term(values[last]) : ""));
  }
  return parts.size() == 1 ? parts.front() : "{" + joined(parts) + "}";
}

}  // namespace

MoveMenu::MoveMenu(const Game& game, std::span<const Move> moves,
                   const std::function<std::string(Move)>& label)
    : game_(game) {
  const explain::TermWriter wording(*game.traits().program);
  for (const Move move : moves) {
    Entry entry{move, std::ssize(entries_) + 1, wording.term(move), label(move), {}, {}, {}};
    entry.words = words_of(entry.text);
    entry.label_words = words_of(entry.label);
    add_values(move, game.terms(), entry.values);
    std::string plain = joined(entry.words);
    std::ranges::replace(plain, '_', ' ');
    if (joined(entry.label_words) == plain || entry.label_words == entry.words) entry.label.clear();
    entries_.push_back(std::move(entry));
  }
  number_by_argument();
}

// Otherwise 4 could mean the fourth move or drop(4), which differ once a column is full.
void MoveMenu::number_by_argument() {
  const TermStore& terms = game_.terms();
  std::optional<Term> name;
  std::vector<std::int64_t> numbers;
  for (const Entry& entry : entries_) {
    const std::span<const Term> arguments = terms.arguments(entry.move);
    const Term value = arguments.size() == 1 ? arguments.front() : entry.move;
    if (arguments.empty() && !is_integer(value)) {
      numbers.push_back(-1);
      continue;
    }
    const Term own_name = arguments.empty() ? no_term : terms.functor(entry.move);
    if (!is_integer(value) || integer_value(value) < 0 || name.value_or(own_name) != own_name) return;
    name = own_name;
    numbers.push_back(integer_value(value));
  }
  if (!name) return;
  std::int64_t highest = std::ranges::max(numbers);
  for (std::size_t index = 0; index < numbers.size(); ++index)
    entries_[index].number = numbers[index] < 0 ? ++highest : numbers[index];
  std::ranges::sort(entries_, {}, &Entry::number);
}

MoveMenu::Entries MoveMenu::where(const std::function<bool(const Entry&)>& test) const {
  Entries found;
  for (const Entry& entry : entries_) {
    if (test(entry)) found.push_back(&entry);
  }
  return found;
}

MoveMenu::Entries MoveMenu::all() const {
  return where([](const Entry&) { return true; });
}

const MoveMenu::Entry& MoveMenu::entry_for(Move move) const {
  return *std::ranges::find(entries_, move, &Entry::move);
}

MoveMenu::Entries MoveMenu::named(std::string_view typed) const {
  const Words words = words_of(typed);
  if (words.empty()) return {};
  const bool is_bare = typed.find('(') == std::string_view::npos;
  const std::string whole = without_spaces(lower_case(typed));
  const std::vector<std::function<bool(const Entry&)>> ways = {
      [&](const Entry& entry) { return is_bare && words == Words{std::to_string(entry.number)}; },
      [&](const Entry& entry) {
        return entry.words == words && (whole == without_spaces(lower_case(entry.text)) ||
                                        whole == without_spaces(game_.terms().text(entry.move)));
      },
      [&](const Entry& entry) { return entry.words == words; },
      [&](const Entry& entry) { return entry.label_words == words; },
      [&](const Entry& entry) { return std::ranges::equal(std::span(entry.words).subspan(1), words); },
      [&](const Entry& entry) { return entry.values == words; },
      // Such as e2e4. Without a letter, 11 might be a mistyped number.
      [&](const Entry& entry) {
        return whole.find_first_not_of("0123456789-,()") != std::string::npos &&
               without_spaces(joined(entry.values)) == whole;
      },
      [&](const Entry& entry) {
        return !entry.label_words.empty() &&
               std::ranges::equal(std::span(entry.label_words).subspan(1), words);
      }};
  for (const auto& way : ways) {
    if (Entries found = where(way); !found.empty()) return found;
  }
  return {};
}

MoveMenu::Entries MoveMenu::holding(std::string_view typed) const {
  const Words words = words_of(typed);
  const Entries found =
      where([&](const Entry& entry) { return std::ranges::mismatch(words, entry.words).in1 == words.end(); });
  return !found.empty() ? found : where([&](const Entry& entry) {
    return holds_in_order(entry.words, words) || holds_in_order(entry.label_words, words);
  });
}

MoveMenu::Entries MoveMenu::nearest(std::string_view typed) const {
  constexpr std::size_t few = 5;
  constexpr std::size_t longest_read = 100;
  const std::string wanted = joined(words_of(typed.substr(0, longest_read)));
  std::vector<std::pair<std::size_t, const Entry*>> ranked;
  for (const Entry& entry : entries_) {
    const std::string arguments =
        joined({entry.words.begin() + (entry.words.size() > 1 ? 1 : 0), entry.words.end()});
    ranked.emplace_back(
        std::min({slips_between(wanted, joined(entry.words)), slips_between(wanted, arguments),
                  slips_between(wanted, joined(entry.label_words))}),
        &entry);
  }
  std::ranges::sort(ranked);
  Entries found;
  for (const auto& [slips, entry] : ranked) {
    if (found.size() < few && slips <= ranked.front().first + 2) found.push_back(entry);
  }
  return found;
}

std::vector<MoveMenu::Entries> MoveMenu::runs(const Entries& entries, std::size_t arguments) const {
  const TermStore& terms = game_.terms();
  const auto start_alike = [&](Move a, Move b) {
    const std::span<const Term> first = terms.arguments(a);
    const std::span<const Term> second = terms.arguments(b);
    if (is_integer(a) && is_integer(b)) return arguments == 0;
    return terms.functor(a) == terms.functor(b) && first.size() == second.size() &&
           first.size() > arguments && std::ranges::equal(first.first(arguments), second.first(arguments));
  };
  std::vector<Entries> found;
  for (const Entry* entry : entries) {
    if (found.empty() || !start_alike(found.back().back()->move, entry->move)) found.emplace_back();
    found.back().push_back(entry);
  }
  return found;
}

// Such as "12-20 place(3, 1..9)" or "12-57 move(a, ...)".
std::string MoveMenu::folded(const Entries& run, std::size_t longest_range) const {
  const TermStore& terms = game_.terms();
  const gdl::Program& program = *game_.traits().program;
  const explain::TermWriter wording(program);
  const std::span<const Term> first = terms.arguments(run.front()->move);
  const auto shared = std::ranges::mismatch(first, terms.arguments(run.back()->move)).in1 - first.begin();
  Words parts;
  for (const Term argument : first.first(shared)) parts.push_back(wording.term(argument));
  std::vector<Term> values;
  for (const Entry* entry : run)
    values.push_back(first.empty() ? entry->move : terms.arguments(entry->move).back());
  const std::string range = shared + 1 >= std::ssize(first) ? as_ranges(values, wording) : "...";
  parts.push_back(range.size() <= longest_range ? range : "...");
  const std::string name = terms.text(terms.functor(run.front()->move));
  if (first.empty()) return parts.back();
  return program.infix ? fmt::format("{}({})", name, fmt::join(parts, ", "))
                       : fmt::format("({} {})", name, joined(parts));
}

std::vector<std::string> MoveMenu::list(const Entries& entries, std::size_t most) const {
  std::size_t arguments = 0;
  for (const Entry* entry : entries)
    arguments = std::max(arguments, game_.terms().arguments(entry->move).size());
  std::vector<Entries> groups = runs(entries, ++arguments);
  while (groups.size() > most && arguments > 0) groups = runs(entries, --arguments);

  std::vector<std::pair<std::string, std::string>> rows;
  std::size_t widest = 0;
  for (const Entries& run : groups) {
    const Entry& first = *run.front();
    if (run.size() > 1) {
      rows.emplace_back(fmt::format("{}-{}", first.number, run.back()->number),
                        folded(run, groups.size() <= 3 ? 200 : 40));
    } else {
      rows.emplace_back(std::to_string(first.number),
                        first.text + (first.label.empty() ? "" : " = " + first.label));
    }
    widest = std::max(widest, rows.back().first.size());
  }
  Words items;
  for (const auto& [numbers, text] : rows) items.push_back(fmt::format("{:>{}} {}", numbers, widest, text));
  return items;
}

}  // namespace ludex::terminal
