#include "search/net/inputs/encoder.h"

#include <utility>

namespace ludex::net {

template <class Find>
ScaledRows Encoder::Memo::get(std::uint64_t key, const Find& find) {
  constexpr std::size_t most_terms = 200'000;
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  if (known_.size() == most_terms) known_.clear();
  return known_.emplace(key, find()).first->second;
}

Encoder::Encoder(const Game& game, const Encoding& encoding)
    : encoding_(encoding), vocabulary_(game.traits().vocabulary.get()), amounts_(encoding.inputs().size()) {
  if (vocabulary_ != nullptr) stride_ = fact_words_ = vocabulary_->words_per_state();
  if (encoding.tuples() != nullptr) {
    run_tuples_ = encoding.tuples()->make_runner();
    stride_ += (encoding.tuples()->tuples().size() + 63) / 64;
  } else if (!encoding.interface().relations.empty()) {
    finder_.emplace(game.traits(), encoding.interface().relations);
  }
}

void Encoder::read(States states) {
  states_.assign(states.begin(), states.end());
  if (vocabulary_ == nullptr) return;
  if (!converted_.empty()) converted_.clear();
  bits_.assign(states.size() * stride_, 0);
  for (std::size_t state = 0; state < states.size(); ++state) {
    if (states[state]->vocabulary() != vocabulary_)
      states_[state] = &converted_.emplace_back(states[state]->in(vocabulary_));
    std::ranges::copy(states_[state]->words(), bits_.data() + state * stride_);
  }
  if (run_tuples_) run_tuples_(states_, bits_.data() + fact_words_, stride_);
}

void Encoder::list_terms(std::size_t state) {
  terms_.clear();
  states_[state]->view().for_each_fact([&](Term fact) { terms_.push_back(fact); });
  for (std::size_t word = fact_words_; word < stride_; ++word) {
    for (Word rest = bits(state)[word]; rest != 0; rest &= rest - 1)
      terms_.push_back(encoding_.tuples()->tuples()[(word - fact_words_) * 64 + std::countr_zero(rest)]);
  }
  if (!finder_) return;
  finder_->set_state(*states_[state]);
  for (std::size_t relation = 0; relation < encoding_.interface().relations.size(); ++relation)
    finder_->find(relation, terms_);
}

void Encoder::list_inputs(std::size_t state, std::size_t viewer, std::vector<ScaledRow>& rows) {
  const RowTable& table = encoding_.inputs();
  const std::size_t shift = encoding_.interface().shift_of(viewer);
  rows.clear();
  if (table.is_listed()) {
    const std::uint32_t* const row_of = table.rows(shift).data();
    for (std::size_t word = 0; word < stride_; ++word) {
      for (Word rest = bits(state)[word]; rest != 0; rest &= rest - 1) {
        if (const std::uint32_t row = row_of[word * 64 + std::countr_zero(rest)]; row != RowTable::none)
          rows.push_back({row});
      }
    }
    return;
  }
  // The order of terms differs between runs. But amounts are whole numbers, so their sums don't.
  list_terms(state);
  for (const Term term : terms_) {
    const auto find = [&] { return table.index().of(term, shift); };
    for (const ScaledRow& feature : of_inputs_.get(shift << 32U | bits_of(term), find))
      amounts_[feature.row] += feature.scale;
  }
  for (std::uint32_t row = 0; row < amounts_.size(); ++row) {
    if (amounts_[row] != 0) rows.push_back({row, std::exchange(amounts_[row], 0)});
  }
}

void Encoder::list_move(Role role, Move move, std::vector<ScaledRow>& rows) {
  const RowTable& table = encoding_.moves();
  const std::size_t viewer = encoding_.viewer_of(role);
  if (move == no_move) return;
  if (table.is_listed()) {
    const std::uint32_t row = table.rows(viewer)[vocabulary_->moves(role)[move]];
    if (row != RowTable::none) rows.push_back({row});
    return;
  }
  const ScaledRows features = of_moves_.get(role << 32U | bits_of(move), [&] {
    return table.index().of(table.index().names().term_of_move(role, move),
                            encoding_.interface().shift_of(viewer));
  });
  rows.insert(rows.end(), features.begin(), features.end());
}

}  // namespace ludex::net
