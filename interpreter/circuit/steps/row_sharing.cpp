#include "interpreter/circuit/steps/row_sharing.h"

#include <algorithm>
#include <map>
#include <set>

namespace ludex::circuit {
namespace {

using Slots = std::vector<Slot>;

Slots common(const Slots& a, const Slots& b) {
  Slots both;
  std::ranges::set_intersection(a, b, std::back_inserter(both));
  return both;
}

class RowSharer {
 public:
  RowSharer(MoveTable& table, const std::vector<Slots>& guards, Exclusions* exclusions)
      : table_(table), exclusions_(exclusions), rows_(table.rows.size()) {
    std::vector<Slots> row_guards(rows_.size());
    for (std::size_t index = 0; index < table.entries.size(); ++index) {
      const MoveTable::Entry& entry = table.entries[index];
      Row& row = rows_[entry.row];
      row_guards[entry.row] =
          row.columns.empty() ? guards[index] : common(row_guards[entry.row], guards[index]);
      row.drawer = entry.drawer;
      row.columns.push_back(entry.column);
    }
    pick_guards(row_guards);
  }

  void run(const std::vector<std::uint32_t>& kinds) {
    std::map<std::size_t, std::vector<std::uint32_t>> by_set;
    std::map<std::uint32_t, std::vector<std::uint32_t>> by_kind;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      std::vector<std::uint32_t> none;
      std::vector<std::uint32_t>& of_set = rows_[row].guard ? by_set[rows_[row].set] : none;
      std::vector<std::uint32_t>& of_kind = by_kind[kinds[row]];
      const std::uint32_t shared = best_place(row, {&of_set, &of_kind});
      if (shared == shared_.size()) shared_.emplace_back();
      table_.rows[row] = {shared, static_cast<std::uint32_t>(shared_[shared].rows.size()), {}, {}};
      shared_[shared].rows.push_back(row);
      shared_[shared].columns.insert(rows_[row].columns.begin(), rows_[row].columns.end());
      for (std::vector<std::uint32_t>* places : {&of_set, &of_kind}) {
        if (std::ranges::count(*places, shared) == 0) places->push_back(shared);
      }
    }
    table_.shared_rows = shared_.size();
    for (std::size_t row = 0; row < rows_.size(); ++row) tell_from_alternatives(row);
  }

 private:
  struct Row {
    std::size_t drawer = 0;
    std::vector<std::uint32_t> columns;
    std::optional<Slot> guard;
    std::size_t set = 0;
  };
  struct SharedRow {
    std::vector<std::size_t> rows;
    std::set<std::uint32_t> columns;
  };

  // Of a row's guards, the one whose set tells most rows apart.
  void pick_guards(const std::vector<Slots>& row_guards) {
    std::map<std::size_t, std::set<Slot>> used;
    for (const Slots& guards : row_guards) {
      for (const Slot guard : guards) used[*exclusions_->set_of(guard)].insert(guard);
    }
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (row_guards[row].empty()) continue;
      const auto members = [&](Slot guard) { return used[*exclusions_->set_of(guard)].size(); };
      rows_[row].guard = std::ranges::max(row_guards[row], {}, members);
      rows_[row].set = *exclusions_->set_of(*rows_[row].guard);
    }
  }

  [[nodiscard]] bool exclusive(const Row& a, const Row& b) const {
    if (a.drawer != b.drawer) return true;
    return a.guard && b.guard && a.set == b.set && a.guard != b.guard && exclusions_->is_exclusive(a.set);
  }

  // The shared row that has most of its columns, or else a new one.
  [[nodiscard]] std::uint32_t best_place(
      std::size_t row, std::initializer_list<const std::vector<std::uint32_t>*> lists) const {
    constexpr std::size_t most_alternatives = 64;
    constexpr std::size_t most_tries = 64;
    auto best = static_cast<std::uint32_t>(shared_.size());
    std::ptrdiff_t most = -1;
    for (const std::vector<std::uint32_t>* places : lists) {
      for (const std::uint32_t place : std::span(*places).last(std::min(places->size(), most_tries))) {
        const SharedRow& shared = shared_[place];
        const auto fits = [&](std::size_t other) { return exclusive(rows_[row], rows_[other]); };
        if (shared.rows.size() == most_alternatives || !std::ranges::all_of(shared.rows, fits)) continue;
        const std::ptrdiff_t overlap = std::ranges::count_if(
            rows_[row].columns, [&](std::uint32_t column) { return shared.columns.contains(column); });
        if (overlap > most) std::tie(best, most) = std::tie(place, overlap);
      }
    }
    return best;
  }

  void tell_from_alternatives(std::size_t row) {
    for (const std::size_t other : shared_[table_.rows[row].shared].rows) {
      if (rows_[other].drawer != rows_[row].drawer) {
        table_.rows[row].drawer = rows_[row].drawer;
      } else if (other != row) {
        table_.rows[row].fluent = rows_[row].guard;
      }
    }
  }

  MoveTable& table_;
  Exclusions* exclusions_;
  std::vector<Row> rows_;
  std::vector<SharedRow> shared_;
};

}  // namespace

std::vector<Slots> find_guards(const Circuit& circuit, const Signals& signals, Slot fluents,
                               Exclusions& exclusions) {
  constexpr std::size_t most_guards = 8;
  std::vector<Slots> implied(2 * circuit.size());
  for (const Node node : Cone(circuit, signals).nodes) {
    Slots& if_true = implied[Signal(node, false).code()];
    if (circuit.gate(node) == Gate::input && circuit.slot(node) < fluents &&
        exclusions.set_of(circuit.slot(node)))
      if_true = {circuit.slot(node)};
    if (circuit.gate(node) != Gate::conjunction) continue;
    const std::span<const Signal> fanins = circuit.fanins(node);
    Slots if_false = implied[(!fanins[0]).code()];
    for (const Signal fanin : fanins) {
      if_true.insert(if_true.end(), implied[fanin.code()].begin(), implied[fanin.code()].end());
      if (!if_false.empty()) if_false = common(if_false, implied[(!fanin).code()]);
    }
    std::ranges::sort(if_true);
    if_true.erase(std::unique(if_true.begin(), if_true.end()), if_true.end());
    if_true.resize(std::min(if_true.size(), most_guards));
    implied[Signal(node, true).code()] = std::move(if_false);
  }
  std::vector<Slots> guards;
  for (const Signal signal : signals) guards.push_back(implied[signal.code()]);
  return guards;
}

void share_rows(MoveTable& table, const std::vector<Slots>& guards, const std::vector<std::uint32_t>& kinds,
                Exclusions* exclusions) {
  RowSharer(table, guards, exclusions).run(kinds);
}

}  // namespace ludex::circuit
