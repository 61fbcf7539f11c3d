#include "match/lists/item_list.h"

#include <algorithm>
#include <utility>

#include "gdl/diagnostics.h"
#include "match/lists/list_table.h"

namespace ludex::lists {
namespace {

// Lines that stand together, such as a deck's creatures or its sideboard.
struct ListBlock {
  gdl::Span place;
  std::string section = {};  // its heading, if it has one that deck programs write
  bool aside = false;
  bool titled = false;    // by a title or a comment
  bool attached = false;  // it follows a card with no empty line between
  const DeckLine* title = nullptr;
  ItemList items = {};
  std::int64_t size = 0;
  std::vector<const DeckLine*> faulty = {};

  void add(const DeckLine& card) {
    size += card.count;
    if (card.item && card.fault.empty())
      items[*card.item] += card.count;
    else
      faulty.push_back(&card);
  }
  [[nodiscard]] bool is_empty() const { return items.empty() && faulty.empty(); }
};

class ListReader {
 public:
  ListReader(const gdl::Source& source, const ItemNames& names, const IsValid& is_valid,
             std::set<std::string>& notices)
      : source_(source), names_(names), is_valid_(is_valid), notices_(notices) {}

  std::vector<FoundList> read(std::vector<DeckLine> lines) {
    take_doubtful_titles_for_cards(lines);
    const bool are_named =
        std::ranges::any_of(lines, [](const DeckLine& line) { return !line.list.empty(); });
    const std::vector<ListBlock> lists = are_named ? named_lists(lines) : join(split(lines));
    if (marked_aside_) note(marked_aside_->place, "left out the sideboard, of {} items", marked_aside_->size);

    gdl::Diagnostics errors;
    std::set<std::string> reported;
    std::vector<FoundList> found;
    for (const ListBlock& list : lists) {
      const gdl::Location place = source_.locate(list.place);
      const bool side_by_side =
          lists.size() > 1 && source_.line_number(lists[0].place) == source_.line_number(lists[1].place);
      found.push_back({list.items, fmt::format("{}:{}{}: this list", source_.name(), place.line,
                                               side_by_side ? fmt::format(":{}", place.column) : "")});
      for (const DeckLine* card : list.faulty) {
        if (!card->fault.empty())
          errors.error(card->place, "{}", card->fault);
        else if (reported.insert(letters_of(card->name)).second)
          errors.error(card->place, "{}", names_.complaint("this line", card->name));
      }
    }
    if (found.empty())
      errors.error({}, "this file lists nothing; write lines such as: 4 {}", names_.example());
    if (errors.has_errors()) throw gdl::SourceError(errors, source_);
    return found;
  }

 private:
  using Kind = DeckLine::Kind;
  enum class Fate : std::uint8_t { starts_a_list, joins, left_out };

  template <class... Args>
  void note(gdl::Span place, fmt::format_string<Args...> format, Args&&... args) {
    notices_.insert(fmt::format("{}:{}: {}", source_.name(), source_.line_number(place),
                                fmt::format(format, std::forward<Args>(args)...)));
  }

  // Those that are written as the file's cards are, and those in the midst or at the end of a list.
  void take_doubtful_titles_for_cards(std::vector<DeckLine>& lines) const {
    std::set<DeckLine::Form> forms;
    for (const DeckLine& line : lines) {
      if (line.item) forms.insert(line.form);
    }
    for (std::size_t at = 0; at < lines.size(); ++at) {
      if (lines[at].kind != Kind::title) continue;
      const bool heads_something =
          at + 1 < lines.size() && lines[at + 1].kind != Kind::empty && !lines[at + 1].aside;
      if (forms.contains(lines[at].form) || (at > 0 && lines[at - 1].kind == Kind::card && !heads_something))
        lines[at].kind = Kind::card;
    }
  }

  void set_aside(const DeckLine& card) {
    if (!marked_aside_) marked_aside_ = {card.place};
    marked_aside_->add(card);
  }

  std::vector<ListBlock> named_lists(const std::vector<DeckLine>& lines) {
    std::vector<ListBlock> lists;
    std::map<std::string, std::size_t> by_name;
    std::optional<std::string> in_sideboard_of;
    std::string last;
    for (const DeckLine& line : lines) {
      if (line.kind == Kind::heading) in_sideboard_of = line.aside ? std::optional(last) : std::nullopt;
      if (line.kind != Kind::card) continue;
      last = line.list;
      if (line.aside || in_sideboard_of == last) {
        set_aside(line);
        continue;
      }
      const auto [entry, is_new] = by_name.try_emplace(line.list, lists.size());
      if (is_new) lists.push_back({line.place});
      lists[entry->second].add(line);
    }
    return lists;
  }

  std::vector<ListBlock> split(const std::vector<DeckLine>& lines) {
    std::vector<ListBlock> blocks;
    ListBlock block;
    for (const DeckLine& line : lines) {
      if (line.kind != Kind::card && !block.is_empty())
        blocks.push_back(std::exchange(block, ListBlock{.place = {}, .attached = true}));
      if (block.place.length == 0 && line.kind != Kind::empty) block.place = line.place;
      switch (line.kind) {
        case Kind::empty: block.attached = false; break;
        case Kind::card: line.aside ? set_aside(line) : block.add(line); break;
        case Kind::title:
          // The sideboard before it may be empty.
          if (std::exchange(block.aside, false)) block.section.clear();
          block.title = &line;
          [[fallthrough]];
        case Kind::comment: block.titled = true; break;
        case Kind::heading:
          // A sideboard may have headings such as Creatures too.
          block.aside = line.aside || (block.aside && line.name != "deck" && line.name != "commander");
          block.section = line.name;
      }
    }
    if (!block.is_empty()) {
      blocks.push_back(std::move(block));
    } else if (block.title != nullptr) {
      note(block.title->place, "passed over this line, which names nothing that the game has");
    }
    return blocks;
  }

  [[nodiscard]] bool is_valid(const ListBlock& block) const {
    return block.faulty.empty() && is_valid_(block.items);
  }

  // Of a block that follows a list.
  [[nodiscard]] Fate fate_of(const ListBlock& block, const ListBlock& list, bool before_a_sideboard) const {
    const bool is_section = !block.section.empty();
    if (sections_.contains(block.section)) return Fate::starts_a_list;
    if (!is_valid(list)) return is_section || !is_valid(block) ? Fate::joins : Fate::starts_a_list;
    if (is_section && !block.titled && left_out_ == nullptr) return Fate::joins;
    // One that is nearly as large as the list is more likely another list, with a mistake in it.
    if (is_valid(block) || 4 * block.size > 3 * list.size) return Fate::starts_a_list;
    if (left_out_ != nullptr)
      return left_out_->aside && block.title == nullptr ? Fate::left_out : Fate::starts_a_list;
    if (block.titled) return block.attached ? Fate::joins : Fate::starts_a_list;
    return before_a_sideboard ? Fate::joins : Fate::left_out;
  }

  std::vector<ListBlock> join(const std::vector<ListBlock>& blocks) {
    std::vector<ListBlock> lists;
    for (std::size_t at = 0; at < blocks.size(); ++at) {
      const ListBlock& block = blocks[at];
      const Fate fate = block.aside ? Fate::left_out
                        : lists.empty()
                            ? Fate::starts_a_list
                            : fate_of(block, lists.back(), at + 1 < blocks.size() && blocks[at + 1].aside);
      if (fate == Fate::left_out) {
        note(block.place, "left out {}, of {} items",
             block.aside ? "the sideboard" : "this block as a sideboard", block.size);
        if (block.aside || left_out_ == nullptr) left_out_ = &block;
        continue;
      }
      left_out_ = nullptr;
      if (fate == Fate::starts_a_list) {
        sections_.clear();
        lists.push_back({block.place});
      } else if (block.attached && block.title != nullptr) {
        lists.back().faulty.push_back(block.title);
      } else if (block.titled && block.section.empty()) {
        note(block.place, "passed over this line, and took what follows for more of the list above");
      }
      sections_.insert(block.section.empty() ? "deck" : block.section);
      ListBlock& list = lists.back();
      list.size += block.size;
      for (const auto& [item, count] : block.items) list.items[item] += count;
      list.faulty.insert(list.faulty.end(), block.faulty.begin(), block.faulty.end());
    }
    return lists;
  }

  const gdl::Source& source_;
  const ItemNames& names_;
  const IsValid& is_valid_;
  std::set<std::string>& notices_;
  std::optional<ListBlock> marked_aside_;  // the cards that say so themselves
  std::set<std::string> sections_;         // of the last list; the same again starts the next
  const ListBlock* left_out_ = nullptr;    // since the last list
};

}  // namespace

std::vector<FoundList> read_lists(const gdl::Source& source, const ItemNames& names, const IsValid& is_valid,
                                  std::set<std::string>& notices) {
  const std::vector<Row> rows = rows_of(source);
  std::optional<std::vector<DeckLine>> lines = lines_of_table(rows, source, names);
  if (!lines) {
    lines.emplace();
    for (const Row& row : rows) lines->push_back(read_deck_line(row, source, names));
  }
  return ListReader(source, names, is_valid, notices).read(*std::move(lines));
}

}  // namespace ludex::lists
