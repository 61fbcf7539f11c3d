#include "interpreter/circuit/words/move_columns.h"

namespace ludex::circuit {

MoveColumns::MoveColumns(const Circuit& circuit, const Cone& cone, const WordInputs& inputs, WorkMeter& meter)
    : circuit_(circuit),
      cone_(cone),
      inputs_(inputs),
      meter_(meter),
      roles_(circuit.size(), nobody),
      of_role_(inputs.roles.size()) {
  for (const Node node : cone.nodes) find_role(node);
}

void MoveColumns::find_role(Node node) {
  const std::span<const Signal> fanins = circuit_.fanins(node);
  if (circuit_.gate(node) == Gate::input) {
    for (std::uint32_t role = 0; role < inputs_.roles.size(); ++role) {
      if (circuit_.slot(node) - inputs_.roles[role].first_slot < inputs_.roles[role].possible.size())
        roles_[node] = role;
    }
  } else if (!fanins.empty() && circuit_.gate(node) != Gate::recall) {
    const std::uint32_t role = roles_[fanins.front().node()];
    if (std::ranges::all_of(fanins, [&](Signal fanin) { return roles_[fanin.node()] == role; }))
      roles_[node] = role;
  }
}

WordPlace MoveColumns::add(Role role, const Column& column) {
  OfRole& own = of_role_[role];
  const auto [entry, is_new] =
      own.numbers.try_emplace(column, static_cast<std::uint32_t>(own.columns.size()));
  if (is_new) own.columns.push_back(column);
  return {WordPlace::Area::row, entry->second, static_cast<std::uint32_t>(role)};
}

std::pair<WordPlace, std::uint8_t> MoveColumns::add(Node node) {
  OfRole& own = of_role_[roles_[node]];
  if (!own.shared || own.columns[*own.shared].size() == 64) {
    own.shared = static_cast<std::uint32_t>(own.columns.size());
    own.columns.emplace_back();
  }
  Column& column = own.columns[*own.shared];
  column.emplace_back(static_cast<std::uint8_t>(column.size()), Signal(node, false));
  return {{WordPlace::Area::row, *own.shared, roles_[node]}, column.back().first};
}

std::vector<MoveColumns::MoveSet> MoveColumns::moves_that_set_each_node() const {
  std::vector<MoveSet> sets(circuit_.size());
  for (const Node node : cone_.nodes) {
    if (roles_[node] == nobody) continue;
    const WordInputs::OfRole& role = inputs_.roles[roles_[node]];
    const bool is_conjunction = circuit_.gate(node) == Gate::conjunction;
    MoveSet& set = sets[node] = MoveSet(role.possible.size() / 64 + 1, is_conjunction ? ~Word{0} : 0);
    meter_.spend(1 + set.size() * (8 + circuit_.fanins(node).size()) / 64);
    if (circuit_.gate(node) == Gate::input) {
      const Slot move = circuit_.slot(node) - role.first_slot;
      set[move / 64] = Word{1} << move % 64;
    }
    for (const Signal fanin : circuit_.fanins(node)) {
      const Word flip = fanin.inverted() ? ~Word{0} : 0;
      std::ranges::transform(set, sets[fanin.node()], set.begin(), [&](Word own, Word other) {
        return is_conjunction ? own & (other ^ flip) : own ^ other;
      });
    }
  }
  return sets;
}

// Most signals hold for nearly all moves or nearly none, so only the exceptions are visited.
void MoveColumns::fill(const Column& column, const std::vector<MoveSet>& sets, std::uint32_t index,
                       MoveRows& rows) const {
  std::map<std::uint8_t, MoveSet> of_bit;
  for (const auto& [bit, signal] : column) {
    const MoveSet& set = sets[signal.node()];
    MoveSet& all = of_bit.try_emplace(bit, set.size(), ~Word{0}).first->second;
    const Word flip = signal.inverted() ? ~Word{0} : 0;
    std::ranges::transform(all, set, all.begin(), [&](Word own, Word other) { return own & (other ^ flip); });
  }
  Word usual = ~Word{0};
  for (const auto& [bit, moves] : of_bit) {
    std::size_t count = 0;
    for (const Word word : moves) count += static_cast<std::size_t>(std::popcount(word));
    const Word flip = count > 32 * moves.size() ? ~Word{0} : 0;
    if (flip == 0) usual &= ~(Word{1} << bit);
    meter_.spend(1 + (moves.size() + std::min(count, 64 * moves.size() - count)) / 32);
    for (std::size_t word = 0; word < moves.size(); ++word) {
      for (Word rest = moves[word] ^ flip; rest != 0; rest &= rest - 1) {
        const std::size_t move = word * 64 + static_cast<std::size_t>(std::countr_zero(rest));
        if (move < rows.first_word.size() && rows.first_word[move] != MoveRows::impossible)
          rows.words[rows.first_word[move] + index] |= Word{1} << bit;
      }
    }
  }
  for (const std::uint32_t first : rows.first_word) {
    if (first != MoveRows::impossible) rows.words[first + index] ^= usual;
  }
}

std::vector<MoveRows> MoveColumns::rows() const {
  const std::vector<MoveSet> sets = moves_that_set_each_node();
  std::vector<MoveRows> tables;
  for (Role role = 0; role < of_role_.size(); ++role) {
    const std::vector<Column>& columns = of_role_[role].columns;
    MoveRows& rows = tables.emplace_back();
    std::uint32_t size = 0;
    for (const bool possible : inputs_.roles[role].possible) {
      rows.first_word.push_back(possible ? size : MoveRows::impossible);
      if (!possible) continue;
      size += static_cast<std::uint32_t>(columns.size());
      meter_.spend(columns.size() / 4);
    }
    rows.words.resize(size);
    for (std::uint32_t index = 0; index < columns.size(); ++index) fill(columns[index], sets, index, rows);
  }
  return tables;
}

}  // namespace ludex::circuit
