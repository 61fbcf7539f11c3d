#include "interpreter/circuit/steps/draws.h"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "interpreter/circuit/steps/move_sums.h"
#include "interpreter/circuit/steps/row_sharing.h"

namespace ludex::circuit {
namespace {

using Drawer = MoveTable::Drawer;
using Entry = MoveTable::Entry;

// Numbers sequences of values in the order in which they first come.
class ArgumentNumbers {
 public:
  std::uint32_t extend(std::uint32_t sequence, std::uint32_t value) {
    const auto next = static_cast<std::uint32_t>(numbers_.size());
    return numbers_.try_emplace(std::uint64_t{sequence} << 32U | value, next).first->second;
  }
  [[nodiscard]] std::size_t size() const { return numbers_.size(); }

 private:
  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
};

class TableChooser {
 public:
  TableChooser(const DrawnStep& step, const Cone& cone, std::vector<Drawer> drawers, Exclusions* exclusions,
               const Optimiser& optimiser)
      : step_(step),
        exclusions_(exclusions),
        optimiser_(optimiser),
        blank_(list_moves(std::move(drawers))),
        guards_(blank_.entries.size()),
        sums_(step.circuit, cone, blank_.entries, static_cast<Slot>(step.game.fluents.size()),
              step.game.input_slots) {
    constexpr std::size_t worth_a_proof = 100;
    if (exclusions == nullptr || blank_.entries.size() < worth_a_proof) return;
    Signals legal;
    for (const Entry& entry : blank_.entries) legal.push_back(options_of(entry).legal[entry.move]);
    guards_ = find_guards(step.circuit, legal, static_cast<Slot>(step.game.fluents.size()), *exclusions);
  }

  MoveTable run() {
    MoveTable best = in_plain_blocks();
    if (!optimiser_.passes.has(Pass::tables)) return best;
    // A layout is costed in full only if its selector alone leaves it a chance.
    constexpr std::size_t most_costed = 6;
    std::vector<std::pair<std::size_t, MoveTable>> layouts;
    for (const unsigned in_columns : ways_to_divide()) {
      MoveTable table = by_arguments(in_columns);
      layouts.emplace_back(gates_to_draw(table), std::move(table));
    }
    std::ranges::stable_sort(layouts, {}, &std::pair<std::size_t, MoveTable>::first);
    layouts.resize(std::min(layouts.size(), blank_.entries.size() < 1000 ? layouts.size() : most_costed));
    std::size_t fewest = gates_to_draw(best) + sums_.gates(best);
    for (auto& [to_draw, table] : layouts) {
      if (to_draw >= fewest) break;
      const std::size_t gates = to_draw + sums_.gates(table);
      if (gates < fewest) std::tie(fewest, best) = std::pair(gates, std::move(table));
    }
    return best;
  }

 private:
  [[nodiscard]] MoveTable list_moves(std::vector<Drawer> drawers) const {
    MoveTable table;
    for (std::size_t index = 0; index < drawers.size(); ++index) {
      const Role role = drawers[index].role;
      for (const Slot move : step_.roles[role].possible_moves()) {
        if (move != drawers[index].idle)
          table.entries.push_back({index, move, step_.game.roles[role].first_move_slot + move, 0, 0});
      }
    }
    table.drawers = std::move(drawers);
    return table;
  }

  [[nodiscard]] const Options& options_of(const Entry& entry) const {
    return step_.roles[blank_.drawers[entry.drawer].role];
  }
  [[nodiscard]] Move move_of(const Entry& entry) const {
    return step_.game.roles[blank_.drawers[entry.drawer].role].legal.terms[entry.move];
  }
  [[nodiscard]] std::span<const Term> arguments_of(Move move) const {
    return move == no_move ? std::span<const Term>() : step_.terms.arguments(move);
  }
  [[nodiscard]] Number size_of(const Entry& entry) const {
    return {{}, options_of(entry).odds[entry.move].largest};
  }

  [[nodiscard]] std::size_t gates_to_draw(const MoveTable& table) const {
    const WeightTable sizes = table.weights(
        [&](const Entry& entry) { return size_of(entry); },
        [](const std::vector<Number>& weights) { return std::ranges::max(weights, {}, &Number::largest); });
    // Joining two moves takes a gate, but mostly spares the gate that made one of them.
    return selector_gates(sizes) + (table.entries.size() - sizes.cells.size()) / 2;
  }

  // Bit n stands for the nth argument from the last.
  [[nodiscard]] std::vector<unsigned> ways_to_divide() const {
    constexpr std::size_t most_arguments = 5;
    constexpr std::size_t too_many_moves_to_try_all = 10'000;
    std::size_t arguments = 0;
    for (const Entry& entry : blank_.entries)
      arguments = std::max(arguments, std::min(arguments_of(move_of(entry)).size(), most_arguments));
    const bool all = blank_.entries.size() < too_many_moves_to_try_all;
    std::vector<unsigned> ways;
    for (unsigned way = 1; way < 1U << arguments; way = all ? way + 1 : 2 * way + 1) ways.push_back(way);
    return ways;
  }

  // `place` gives an entry's kind of row and its column.
  template <class Place>
  MoveTable lay_out(const Place& place) {
    optimiser_.meter.spend(blank_.entries.size());
    MoveTable table = blank_;
    ArgumentNumbers rows;
    ArgumentNumbers columns;
    std::vector<std::uint32_t> kinds;
    for (Entry& entry : table.entries) {
      const auto [kind, column] = place(entry);
      entry.row = rows.extend(kind, static_cast<std::uint32_t>(entry.drawer));
      entry.column = columns.extend(column, 0);
      if (entry.row == kinds.size()) kinds.push_back(kind);
    }
    table.rows.resize(rows.size());
    table.columns = columns.size();
    share_rows(table, guards_, kinds, exclusions_);
    return table;
  }

  MoveTable in_plain_blocks() {
    std::vector<std::vector<Number>> sizes(blank_.drawers.size());
    for (const Entry& entry : blank_.entries) sizes[entry.drawer].push_back(size_of(entry));
    const auto length = static_cast<std::uint32_t>(
        in_blocks(std::ranges::max(sizes, {}, &std::vector<Number>::size)).columns);
    std::vector<std::uint32_t> placed(sizes.size());
    return lay_out([&](const Entry& entry) {
      const std::uint32_t index = placed[entry.drawer]++;
      return std::pair(index / length, index % length);
    });
  }

  MoveTable by_arguments(unsigned in_columns) {
    constexpr std::uint32_t start = std::numeric_limits<std::uint32_t>::max();
    ArgumentNumbers sequences;
    return lay_out([&](const Entry& entry) {
      const Move move = move_of(entry);
      const std::span<const Term> arguments = arguments_of(move);
      std::uint32_t row =
          sequences.extend(start, bits_of(move == no_move ? move : step_.terms.functor(move)));
      row = sequences.extend(row, static_cast<std::uint32_t>(arguments.size()));
      std::uint32_t column = start;
      unsigned rest = in_columns;
      for (auto argument = arguments.rbegin(); argument != arguments.rend(); ++argument, rest /= 2) {
        std::uint32_t& line = rest % 2 != 0 ? column : row;
        line = sequences.extend(line, bits_of(*argument));
      }
      return std::pair(row, column);
    });
  }

  const DrawnStep& step_;
  Exclusions* exclusions_;
  const Optimiser& optimiser_;
  MoveTable blank_;
  std::vector<std::vector<Slot>> guards_;
  MoveSums sums_;
};

// A move without arguments that is legal only when no other is.
std::optional<Slot> find_idle_move(const DrawnStep& step, Role role, Exclusions& exclusions) {
  constexpr std::size_t most_tries = 6;
  const Options& options = step.roles[role];
  const std::vector<Move>& moves = step.game.roles[role].legal.terms;
  const std::vector<Slot> possible = options.possible_moves();
  if (moves[possible.back()] == no_move) return possible.back();
  std::size_t tries = 0;
  for (const Slot move : possible) {
    if (!step.terms.arguments(moves[move]).empty() || ++tries > most_tries) continue;
    Signals others = options.legal;
    others[move] = never;
    if (exclusions.never_together(step.circuit, {options.legal[move], step.circuit.any(std::move(others))}))
      return move;
  }
  return std::nullopt;
}

// The first group has those that take turns.
std::vector<std::vector<Drawer>> group_roles(const DrawnStep& step, Exclusions* exclusions) {
  std::vector<Role> choosing;
  for (Role role = 0; role < step.roles.size(); ++role) {
    if (step.roles[role].possible_moves().size() > 1) choosing.push_back(role);
  }
  std::vector<std::vector<Drawer>> groups(1);
  Signal any_acts = never;
  for (const Role role : choosing) {
    const bool may_share = exclusions != nullptr && choosing.size() > 1;
    const std::optional<Slot> idle = may_share ? find_idle_move(step, role, *exclusions) : std::nullopt;
    const Signal acts = idle ? !step.roles[role].legal[*idle] : always;
    if (idle && (any_acts == never || exclusions->never_together(step.circuit, {acts, any_acts}))) {
      groups.front().push_back({role, idle});
      any_acts = step.circuit.either(any_acts, acts);
    } else {
      groups.push_back({{role, std::nullopt}});
    }
  }
  if (groups.front().empty()) groups.erase(groups.begin());
  return groups;
}

}  // namespace

std::vector<MoveTable> lay_out_draws(const DrawnStep& step, Exclusions* exclusions,
                                     const Optimiser& optimiser) {
  std::vector<MoveTable> tables;
  for (std::vector<Drawer>& drawers : group_roles(step, exclusions)) {
    const Cone cone(step.circuit, step.after_moves);
    optimiser.meter.spend(cone.operations / 2);
    tables.push_back(TableChooser(step, cone, std::move(drawers), exclusions, optimiser).run());
  }
  return tables;
}

}  // namespace ludex::circuit
