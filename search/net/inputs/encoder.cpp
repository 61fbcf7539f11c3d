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
    : encoding_(encoding),
      store_(game.terms()),
      vocabulary_(game.traits().vocabulary.get()),
      amounts_(encoding.inputs().size()) {
  if (vocabulary_ != nullptr) fact_words_ = vocabulary_->words_per_state();
  stride_ = fact_words_ + (encoding.derived().size() + 63) / 64;
  last_turned_.assign(encoding.orienter().size(),
                      {std::vector<Word>(fact_words_), std::vector<Word>(fact_words_)});
  if (encoding.tuples() != nullptr) {
    run_tuples_ = encoding.tuples()->make_runner();
  } else if (!encoding.interface().relations.empty()) {
    finder_.emplace(game.traits(), encoding.interface().relations);
  }
  if (encoding.chains() != nullptr) chains_ = encoding.chains()->make_reader();
}

const State& Encoder::prepared(const State& state, std::size_t orientation, State& room) {
  const Orienter& orienter = encoding_.orienter();
  if (vocabulary_ == nullptr) return orientation == 0 ? state : room = orienter.turned(state);
  const State& packed = state.vocabulary() == vocabulary_ ? state : room = state.in(vocabulary_);
  if (orientation == 0) return packed;
  LastTurned& last = last_turned_[orientation];
  for (std::size_t word = 0; word < fact_words_; ++word) {
    const Word bits = packed.words()[word];
    orienter.flip_images(orientation, word, bits ^ std::exchange(last.state[word], bits), last.image.data());
  }
  room.assign({vocabulary_, last.image});
  return room;
}

void Encoder::read(States states) {
  if (converted_.size() < states.size()) converted_.resize(states.size());
  states_.clear();
  orientations_.clear();
  for (const State* state : states) {
    orientations_.push_back(encoding_.orienter().orientation_of(state->view()));
    states_.push_back(&prepared(*state, orientations_.back(), converted_[states_.size()]));
  }
  bits_.assign(states.size() * stride_, 0);
  for (std::size_t state = 0; state < states.size(); ++state)
    std::ranges::copy(states_[state]->words().first(fact_words_), bits_.data() + state * stride_);
  if (run_tuples_) run_tuples_(states_, bits_.data() + fact_words_, stride_);
  if (!chains_) return;
  const std::size_t words = (encoding_.chains()->tuples().size() + 63) / 64;
  for (std::size_t state = 0; state < states.size(); ++state)
    chains_->read(states_[state]->view(), bits_.data() + (state + 1) * stride_ - words);
}

// Most of a large state may be of kinds that the network ignores.
bool Encoder::may_have_features(Term fact) {
  if (store_.arguments(fact).empty()) return true;
  const Term functor = store_.functor(fact);
  const auto known = std::ranges::find(kinds_, functor, &std::pair<Term, bool>::first);
  if (known != kinds_.end()) return known->second;
  return kinds_.emplace_back(functor, encoding_.inputs().index().has_kind(store_.text(functor))).second;
}

void Encoder::list_terms(std::size_t state) {
  terms_.clear();
  states_[state]->view().for_each_fact([&](Term fact) { terms_.push_back(fact); });
  for (std::size_t word = fact_words_; word < stride_; ++word) {
    for (Word rest = bits(state)[word]; rest != 0; rest &= rest - 1)
      terms_.push_back(encoding_.derived()[(word - fact_words_) * 64 + std::countr_zero(rest)]);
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
    if (!may_have_features(term)) continue;
    const auto find = [&] { return table.index().of(term, shift); };
    for (const ScaledRow& feature : of_inputs_.get(shift << 32U | bits_of(term), find))
      amounts_[feature.row] += feature.scale;
  }
  for (std::uint32_t row = 0; row < amounts_.size(); ++row) {
    if (amounts_[row] != 0) rows.push_back({row, std::exchange(amounts_[row], 0)});
  }
}

void Encoder::list_moves(std::size_t state, Role role, std::span<const Move> moves, PolicyRows& rows) {
  const Orienter& orienter = encoding_.orienter();
  const std::size_t orientation = orientations_[state];
  if (chains_) chains_->mark_moves(states_[state]->view());
  rows.clear();
  for (const Move move : moves) {
    if (move != no_move)
      list_move(orienter.turned(orientation, role), orienter.turned(orientation, role, move), rows);
    rows.end_move();
  }
}

void Encoder::list_move(Role role, Move move, PolicyRows& rows) {
  const RowTable& table = encoding_.moves();
  const std::size_t viewer = encoding_.viewer_of(role);
  const std::span<const std::uint32_t> marks =
      chains_ ? chains_->marks_of(move) : std::span<const std::uint32_t>();
  if (table.is_listed()) {
    const auto add = [&](std::size_t number) {
      if (const std::uint32_t row = table.rows(viewer)[number]; row != RowTable::none) rows.add({row});
    };
    const Numbering& numbers = vocabulary_->moves(role);
    if (const std::uint32_t number = numbers.find(move); number != Numbering::absent) add(number);
    for (const std::uint32_t mark : marks) add(numbers.terms().size() + mark);
    return;
  }
  const auto add = [&](Term key, const auto& term) {
    const auto find = [&] { return table.index().of(term(), encoding_.interface().shift_of(viewer)); };
    for (const ScaledRow& feature : of_moves_.get(role << 32U | bits_of(key), find)) rows.add(feature);
  };
  add(move, [&] { return table.index().names().term_of_move(role, move); });
  for (const std::uint32_t mark : marks) {
    const Term term = encoding_.chains()->marks()[mark];
    add(term, [&] { return term; });
  }
}

}  // namespace ludex::net
