#include "search/net/inputs/encoding.h"

#include <map>

namespace ludex::net {
namespace {

std::shared_ptr<const TupleCircuit> circuit_for_tuples(const Game& game, const Interface& interface) try {
  if (game.circuit() == nullptr || interface.relations.empty()) return nullptr;
  return std::make_shared<const TupleCircuit>(game, interface.relations);
} catch (const LimitError&) {
  return nullptr;
}

std::vector<Term> derived_tuples(const TupleCircuit* circuit, const Chains* chains) {
  std::vector<Term> terms = circuit != nullptr ? circuit->tuples() : std::vector<Term>();
  if (chains == nullptr) return terms;
  terms.resize((terms.size() + 63) / 64 * 64, no_term);
  terms.insert(terms.end(), chains->tuples().begin(), chains->tuples().end());
  return terms;
}

std::vector<RowTable::List> lists_of_inputs(const Game& game, const Interface& interface,
                                            const TupleCircuit* tuples, std::span<const Term> derived) {
  const Vocabulary* vocabulary = game.traits().vocabulary.get();
  if (vocabulary == nullptr || (tuples == nullptr && !interface.relations.empty())) return {};
  std::vector<Term> terms = vocabulary->facts().terms();
  terms.insert(terms.end(), derived.begin(), derived.end());
  if (terms.size() > Encoding::most_listed) return {};
  std::vector<RowTable::List> lists;
  for (std::size_t shift = 0; shift < interface.shifts(); ++shift) lists.push_back({terms, shift});
  return lists;
}

std::vector<RowTable::List> lists_of_moves(const Game& game, const Interface& interface,
                                           const Chains* chains) {
  const Vocabulary* vocabulary = game.traits().vocabulary.get();
  if (vocabulary == nullptr) return {};
  const FeatureNames names(game.traits(), interface);
  std::vector<RowTable::List> lists;
  for (const Role role : game.traits().players()) {
    if (vocabulary->moves(role).terms().size() > Encoding::most_listed) return {};
    RowTable::List list{{}, interface.shift_of(lists.size())};
    for (const Move move : vocabulary->moves(role).terms())
      list.terms.push_back(move == no_move ? no_term : names.term_of_move(role, move));
    if (chains != nullptr)
      list.terms.insert(list.terms.end(), chains->marks().begin(), chains->marks().end());
    lists.push_back(std::move(list));
  }
  return lists;
}

Interface with_players_of(const Game& game, Interface interface) {
  if (interface.players != game.traits().players().size())
    throw InputError("the network is for another number of players");
  return interface;
}

}  // namespace

RowTable::RowTable(const FeatureNames& names, const FeatureList& features, const std::vector<List>& lists)
    : index_(names, features) {
  for (std::uint32_t feature = 0; lists.empty() && feature < features.units.size(); ++feature)
    recipes_.push_back({{feature, features.units[feature]}});
  // Where the seats are alike, the lists share their rows.
  std::map<std::vector<std::pair<std::uint32_t, float>>, std::uint32_t> known;
  for (const List& list : lists) {
    std::vector<std::uint32_t>& rows = rows_.emplace_back();
    for (const Term term : list.terms) {
      std::vector<ScaledRow> recipe =
          term == no_term ? std::vector<ScaledRow>() : index_.of(term, list.shift);
      if (recipe.empty()) {
        rows.push_back(none);
        continue;
      }
      std::vector<std::pair<std::uint32_t, float>> key;
      for (ScaledRow& part : recipe) key.emplace_back(part.row, part.scale *= features.units[part.row]);
      const auto [place, is_new] = known.try_emplace(key, recipes_.size());
      if (is_new) recipes_.push_back(std::move(recipe));
      rows.push_back(place->second);
    }
  }
}

Tensor RowTable::fold(const Tensor& features) const {
  Tensor folded(size(), features.width);
  for (std::size_t row = 0; row < size(); ++row)
    fastest_kernels().sum_rows(features.row(0), features.width, recipe(row), nullptr, folded.row(row));
  return folded;
}

Encoding::Encoding(const Game& game, const Interface& interface)
    : Encoding(game, interface, circuit_for_tuples(game, interface)) {}

Encoding::Encoding(const Game& game, Interface interface, std::shared_ptr<const TupleCircuit> tuples)
    : interface_(with_players_of(game, std::move(interface))),
      players_(game.traits().players()),
      viewers_(game.role_count()),
      orienter_(game.traits(), interface_),
      tuples_(std::move(tuples)),
      chains_(interface_.board.empty() ? nullptr
                                       : std::make_unique<const Chains>(game.traits(), interface_.board)),
      derived_(derived_tuples(tuples_.get(), chains_.get())),
      inputs_({game.traits(), interface_}, interface_.inputs,
              lists_of_inputs(game, interface_, tuples_.get(), derived_)),
      moves_({game.traits(), interface_}, interface_.moves, lists_of_moves(game, interface_, chains_.get())) {
  for (std::size_t viewer = 0; viewer < players_.size(); ++viewer) viewers_[players_[viewer]] = viewer;
}

}  // namespace ludex::net
