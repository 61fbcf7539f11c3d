#pragma once

#include <map>
#include <optional>

#include "interpreter/circuit/words/word_netlist.h"
#include "interpreter/circuit/words/word_program.h"

namespace ludex::circuit {

// Gates that read nothing but one role's move are not computed. They are looked up, in a row for that move.
class MoveColumns {
 public:
  // For each bit, the signals that must all hold. A bit that has none is set.
  using Column = std::vector<std::pair<std::uint8_t, Signal>>;

  MoveColumns(const Circuit& circuit, const Cone& cone, const WordInputs& inputs, WorkMeter& meter);

  // Whose move alone the node depends on, if anyone's.
  [[nodiscard]] std::optional<Role> role_of(Node node) const {
    return roles_[node] == nobody ? std::nullopt : std::optional<Role>(roles_[node]);
  }
  WordPlace add(Role role, const Column& column);
  // A bit for such a node, in a column that it shares with others.
  std::pair<WordPlace, std::uint8_t> add(Node node);

  [[nodiscard]] std::vector<MoveRows> rows() const;

 private:
  static constexpr std::uint32_t nobody = ~std::uint32_t{0};
  using MoveSet = std::vector<Word>;

  struct OfRole {
    std::vector<Column> columns;
    std::map<Column, std::uint32_t> numbers;
    std::optional<std::uint32_t> shared;
  };

  void find_role(Node node);
  [[nodiscard]] std::vector<MoveSet> moves_that_set_each_node() const;
  void fill(const Column& column, const std::vector<MoveSet>& sets, std::uint32_t index,
            MoveRows& rows) const;

  const Circuit& circuit_;
  const Cone& cone_;
  const WordInputs& inputs_;
  WorkMeter& meter_;
  std::vector<std::uint32_t> roles_;  // for each node
  std::vector<OfRole> of_role_;
};

}  // namespace ludex::circuit
