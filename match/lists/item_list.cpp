#include "match/lists/item_list.h"

#include <algorithm>
#include <set>

#include "base/spelling.h"
#include "gdl/diagnostics.h"
#include "match/lists/list_table.h"

namespace ludex::lists {
namespace {

// Lines that belong together, such as a deck's creatures.
struct ListBlock {
  gdl::Span first_line;
  ItemList items = {};
};

void add(const ItemList& more, ItemList& list) {
  for (const auto& [item, count] : more) list[item] += count;
}

// Reads lines of one item each.
class LineReader {
 public:
  LineReader(const gdl::Source& source, const ItemNames& names, const IsWhole& is_whole)
      : source_(source), names_(names), is_whole_(is_whole) {}

  std::vector<FoundList> read() {
    std::vector<Row> rows = rows_of(source_, Comments::anywhere);
    if (std::ranges::any_of(rows, [](const Row& row) { return column_of_names(row.cells).has_value(); }))
      rows = rows_of(source_, Comments::whole_lines);
    for (const Row& row : rows) {
      starts_a_block_ |= row.after_a_gap;
      read_row(row.cells.size() > 1 ? row.cells : split_words(row.cells.front()), row.line);
    }
    if (blocks_.empty() && !diagnostics_.has_errors())
      diagnostics_.error({}, "this file lists nothing; write lines such as: 4 {}", names_.example());
    if (diagnostics_.has_errors()) throw gdl::SourceError(diagnostics_, source_);

    std::vector<FoundList> lists;
    for (ListBlock& block : name_column_ ? std::move(blocks_) : joined_blocks())
      lists.push_back({std::move(block.items), origin_at(block.first_line, source_)});
    return lists;
  }

 private:
  // In a header that has a column of counts too.
  static std::optional<std::size_t> column_of_names(const Cells& cells) {
    static const std::set<std::string> headings = {"deck",     "deckname", "deckid", "decklist", "list",
                                                   "listname", "listid",   "army",   "player"};
    const auto found = std::ranges::find_if(
        cells, [](std::string_view cell) { return headings.contains(letters_of(cell)); });
    if (cells.size() < 3 || found == cells.end() || std::ranges::none_of(cells, heads_the_counts))
      return std::nullopt;
    return found - cells.begin();
  }

  // "4 Name", "4 x Name", "Name x4", or a name alone for one of it.
  [[nodiscard]] Cells split_words(std::string_view text) const {
    const std::size_t first_gap = text.find_first_of(" \xC2");
    const std::size_t last_gap = text.find_last_of(" \xA0");
    if (first_gap != text.npos && count_in(text.substr(0, first_gap))) {
      std::string_view name = trimmed(text.substr(first_gap));
      if (!names_.find(name) && gdl::lower_case(name).starts_with("x ")) name.remove_prefix(2);
      if (names_.find(name) || !names_.find(text)) return {name, text.substr(0, first_gap)};
    }
    if (names_.find(text)) return {text, "1"};
    const bool count_last =
        last_gap != text.npos && count_in(text.substr(last_gap)) && names_.find(text.substr(0, last_gap));
    return count_last ? Cells{text.substr(0, last_gap), text.substr(last_gap)} : Cells{text};
  }

  void read_row(const Cells& cells, gdl::Span line) {
    std::vector<std::int64_t> counts;
    std::optional<Term> item;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (column == name_column_) continue;
      if (!item && column != count_column_ && names_.find(cells[column])) {
        item = names_.find(cells[column]);
      } else if (count_in(cells[column]) && column == count_column_.value_or(column)) {
        counts.push_back(*count_in(cells[column]));
      }
    }
    if (!item) return read_other_row(cells, !counts.empty(), line);
    if (counts.size() != 1) {
      return diagnostics_.add(gdl::Severity::error, line,
                              counts.empty() ? "this line has no whole number for the count"
                                             : "this line has several numbers; head the right column Count");
    }
    if (counts.front() < 0) return diagnostics_.error(line, "a count cannot be negative");
    block_for(cells, line).items[*item] += counts.front();
  }

  ListBlock& block_for(const Cells& cells, gdl::Span line) {
    // A name that is left out is that of the line above.
    if (name_column_ && *name_column_ < cells.size() && !cells[*name_column_].empty()) {
      block_ = named_blocks_.try_emplace(gdl::lower_case(cells[*name_column_]), blocks_.size()).first->second;
    } else if (starts_a_block_ && !name_column_) {
      block_ = blocks_.size();
    }
    starts_a_block_ = false;
    if (block_ == blocks_.size()) blocks_.push_back({line});
    return blocks_[block_];
  }

  // A title, a header, a total, or a mistake.
  void read_other_row(const Cells& cells, bool has_count, gdl::Span line) {
    if (std::ranges::count(cells, "total", letters_of) > 0) return;
    const auto counts = std::ranges::find_if(cells, heads_the_counts);
    if (counts != cells.end() && !has_count) {
      count_column_ = counts - cells.begin();
      name_column_ = column_of_names(cells);
      return;
    }
    const auto slip =
        std::ranges::find_if(cells, [&](std::string_view cell) { return !names_.guess(cell).empty(); });
    // In the middle of a list, a word alone may be an item.
    starts_a_block_ |= !has_count && a_list_has_just_ended();
    if (starts_a_block_ && !has_count && slip == cells.end()) return;
    diagnostics_.error(line, "this line names nothing that the game has{}",
                       names_.help(slip != cells.end() ? *slip : ""));
  }

  [[nodiscard]] bool a_list_has_just_ended() const {
    constexpr std::size_t most_blocks = 16;
    ItemList list;
    for (std::size_t count = 1; count <= std::min(blocks_.size(), most_blocks); ++count) {
      add(blocks_[blocks_.size() - count].items, list);
      if (is_whole_(list)) return true;
    }
    return false;
  }

  // A list takes in the next block unless it is whole, or has one of that block's items already.
  std::vector<ListBlock> joined_blocks() {
    ListBlock all{blocks_.front().first_line};
    for (const ListBlock& block : blocks_) add(block.items, all.items);
    if (blocks_.size() == 1 || is_whole_(all.items)) return {all};
    std::vector<ListBlock> lists;
    for (const ListBlock& block : blocks_) {
      const auto is_listed = [&](const auto& entry) { return lists.back().items.contains(entry.first); };
      if (lists.empty() || std::ranges::any_of(block.items, is_listed) ||
          (is_whole_(lists.back().items) && &block != &blocks_.back()) || is_whole_(block.items))
        lists.push_back({block.first_line});
      add(block.items, lists.back().items);
    }
    return lists;
  }

  const gdl::Source& source_;
  const ItemNames& names_;
  const IsWhole& is_whole_;
  std::optional<std::size_t> count_column_;
  std::optional<std::size_t> name_column_;
  std::vector<ListBlock> blocks_;
  std::map<std::string, std::size_t> named_blocks_;
  std::size_t block_ = 0;
  bool starts_a_block_ = true;
  gdl::Diagnostics diagnostics_;
};

}  // namespace

std::vector<FoundList> read_lists(const gdl::Source& source, const ItemNames& names,
                                  const IsWhole& is_whole) {
  std::vector<FoundList> lists = read_table(source, names, is_whole);
  return lists.empty() ? LineReader(source, names, is_whole).read() : lists;
}

}  // namespace ludex::lists
