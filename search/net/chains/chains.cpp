#include "search/net/chains/chains.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "search/net/chains/connections.h"

namespace ludex::net {
namespace {

// A wider one is not told.
constexpr std::size_t widest_gap = 4;
// Each owner has, for each goal, these kinds for each gap. A narrow gap has one way to close it, and a broad
// one has three.
constexpr std::array gap_kinds = {"gap", "narrow", "broad"};
constexpr std::array key_kinds = {"key", "only"};
// And then these marks: the cell carries its bridge, is tied to one of its chains, to two, or is adjacent to
// two.
constexpr std::array cell_kinds = {"carrier", "tied", "ties", "mends"};

std::vector<std::vector<std::size_t>> pairs_and_triples(std::size_t sides) {
  std::vector<std::vector<std::size_t>> goals;
  for (std::size_t first = 0; first < sides; ++first) {
    for (std::size_t second = first + 1; second < sides; ++second) {
      goals.push_back({first, second});
      for (std::size_t third = second + 1; third < sides; ++third) goals.push_back({first, second, third});
    }
  }
  return goals;
}

}  // namespace

template <class Cells>
class Chains::SizedReader final : public Reader {
 public:
  explicit SizedReader(const Chains& chains)
      : chains_(chains), board_(chains.board_), connections_(board_), marks_(board_.cell_names.size()) {
    for (StoneBoard::Cell cell = 0; cell < marks_.size(); ++cell) all_.add(cell);
  }

  void read(StateView state, Word* bits) override {
    for_each_tuple(state, [&](std::size_t tuple) { bits[tuple / 64] |= Word{1} << tuple % 64; });
  }

  void mark_moves(StateView state) override {
    const Analysis& found = analysis_of(state);
    for (std::vector<std::uint32_t>& marks : marks_) marks.clear();
    const auto mark = [&](const Cells& cells, std::size_t number) {
      cells.for_each(
          [&](StoneBoard::Cell cell) { marks_[cell].push_back(static_cast<std::uint32_t>(number)); });
    };
    for (const Gap& gap : found.gaps)
      mark(gap.keys, gap.place * key_kinds.size() + (gap.is_narrow() ? 1 : 0));
    std::size_t number = chains_.marks_.size() - board_.owner_names.size() * cell_kinds.size();
    connections_.set_empty(empty_beside(found.stones));
    for (std::size_t owner = 0; owner < board_.owner_names.size(); ++owner) {
      connections_.set_stones(found.stones[owner]);
      Cells tied, ties, beside, mends;
      for (const auto& chain : connections_.chains()) {
        const Cells next = connections_.next_to(chain.stones) & chain.around;
        ties |= tied & chain.around;
        tied |= chain.around;
        mends |= beside & next;
        beside |= next;
      }
      for (const Cells& cells : {connections_.carriers(), tied, ties, mends}) mark(cells, number++);
    }
  }

  [[nodiscard]] std::span<const std::uint32_t> marks_of(Move move) const override {
    const auto found = board_.cells_of_moves.find(move);
    return found == board_.cells_of_moves.end() ? std::span<const std::uint32_t>() : marks_[found->second];
  }

 private:
  using Levels = typename Connections<Cells>::Levels;
  using Stones = std::array<Cells, StoneBoard::most_owners>;

  struct Gap {
    std::uint32_t place = 0;  // among those of every owner, goal and width
    std::uint16_t width = 0;
    std::uint16_t key_count = 0;
    Cells keys;  // at which a stone would narrow it

    [[nodiscard]] bool is_narrow() const { return width > 0 && key_count <= width; }
    [[nodiscard]] bool is_broad() const { return width > 0 && key_count >= 3 * width; }
  };
  struct Analysis {
    bool is_made = false;
    Stones stones;
    std::vector<Gap> gaps;
  };

  void for_each_tuple(StateView state, const auto& visit) {
    for (const Gap& gap : analysis_of(state).gaps) {
      visit(gap.place * gap_kinds.size());
      if (gap.is_narrow()) visit(gap.place * gap_kinds.size() + 1);
      if (gap.is_broad()) visit(gap.place * gap_kinds.size() + 2);
    }
  }

  [[nodiscard]] Stones stones_in(StateView state) const {
    Stones stones;
    if (state.vocabulary != nullptr && state.vocabulary == chains_.vocabulary_) {
      for (std::size_t word = 0; word < state.words.size(); ++word) {
        for (Word rest = state.words[word] & chains_.bits_of_stones_[word]; rest != 0; rest &= rest - 1) {
          const StoneBoard::Stone& stone = chains_.stones_of_bits_[word * 64 + std::countr_zero(rest)];
          stones[stone.owner].add(stone.cell);
        }
      }
      return stones;
    }
    state.for_each_fact([&](Term fact) {
      if (const auto found = board_.stones.find(fact); found != board_.stones.end())
        stones[found->second.owner].add(found->second.cell);
    });
    return stones;
  }

  [[nodiscard]] Cells empty_beside(const Stones& stones) const {
    Cells empty = all_;
    for (const Cells& own : stones) empty = empty - own;
    return empty;
  }

  const Analysis& analysis_of(StateView state) {
    const Stones stones = stones_in(state);
    Analysis& known = recent_[state.hash() % recent_.size()];
    if (known.is_made && known.stones == stones) return known;
    known.is_made = true;
    known.stones = stones;
    known.gaps.clear();
    const Cells empty = empty_beside(stones);
    connections_.set_empty(empty);
    for (std::size_t owner = 0; owner < board_.owner_names.size(); ++owner) {
      connections_.set_stones(stones[owner]);
      find_gaps(owner * chains_.goals_.size(), empty, known.gaps);
    }
    return known;
  }

  // The cells from which both can be reached with that many stones in all.
  static Levels meeting(const Levels& a, const Levels& b) {
    Levels sums;
#pragma GCC unroll 8
    for (std::size_t sum = 0; sum < sums.size(); ++sum) {
#pragma GCC unroll 8
      for (std::size_t part = 0; part <= sum; ++part) sums[sum] |= a[part] & b[sum - part];
    }
    return sums;
  }

  [[gnu::flatten]] void find_gaps(std::size_t number, const Cells& empty, std::vector<Gap>& gaps) const {
    static_assert(widest_gap == Connections<Cells>::levels);
    std::array<Levels, StoneBoard::most_sides> distances;
    for (std::size_t side = 0; side < board_.sides.size(); ++side)
      distances[side] = connections_.distances_to(side);
    Levels of_pair;
    for (const std::vector<std::size_t>& goal : chains_.goals_) {
      // Each pair comes just before its triples.
      if (goal.size() == 2) of_pair = meeting(distances[goal[0]], distances[goal[1]]);
      const Levels sums = goal.size() == 2 ? of_pair : meeting(of_pair, distances[goal[2]]);
      for (std::uint16_t width = 0; width <= widest_gap; ++width) {
        // They meet at an empty cell, which takes a stone too, or at a stone.
        const Cells keys = width > 0 ? sums[width - 1] & empty : Cells();
        if (!keys.any() && (width == widest_gap || !(sums[width] - empty).any())) continue;
        gaps.push_back({static_cast<std::uint32_t>(number * (widest_gap + 1) + width), width,
                        static_cast<std::uint16_t>(keys.count()), keys});
        break;
      }
      ++number;
    }
  }

  const Chains& chains_;
  const StoneBoard& board_;
  Connections<Cells> connections_;
  Cells all_;
  std::array<Analysis, 512> recent_;               // since a state's policy is asked for soon after its value
  std::vector<std::vector<std::uint32_t>> marks_;  // for each cell
};

Chains::Chains(const GameTraits& game, const std::vector<std::string>& sentences)
    : board_(sentences, *game.terms),
      goals_(pairs_and_triples(board_.sides.size())),
      vocabulary_(game.vocabulary.get()) {
  for (const Term fact : game.vocabulary ? game.vocabulary->facts().terms() : std::vector<Term>()) {
    const std::size_t bit = stones_of_bits_.size();
    const auto found = board_.stones.find(fact);
    bits_of_stones_.resize(bit / 64 + 1);
    if (found != board_.stones.end()) bits_of_stones_.back() |= Word{1} << bit % 64;
    stones_of_bits_.push_back(found != board_.stones.end() ? found->second : StoneBoard::Stone());
  }
  TermStore& terms = *game.terms;
  const auto tuple = [&](std::string_view kind, auto suffix, auto... arguments) {
    return terms.compound(terms.symbol(fmt::format("@{}{}", kind, suffix)), std::array{arguments...});
  };
  for (const Term owner : board_.owner_names) {
    for (const std::vector<std::size_t>& goal : goals_) {
      const Term name = terms.symbol(fmt::format("s{}", fmt::join(goal, "_")));
      for (std::int64_t gap = 0; gap <= std::int64_t{widest_gap}; ++gap) {
        const auto unless_closed = [&](std::string_view kind) {
          return gap > 0 || kind == gap_kinds.front()
                     ? tuple(kind, goal.size(), owner, name, integer_term(gap))
                     : no_term;
        };
        for (const char* kind : gap_kinds) tuples_.push_back(unless_closed(kind));
        for (const char* kind : key_kinds) marks_.push_back(unless_closed(kind));
      }
    }
  }
  for (const Term owner : board_.owner_names) {
    for (const char* kind : cell_kinds) marks_.push_back(tuple(kind, "", owner));
  }
}

std::vector<std::size_t> Chains::tuples_in(StateView state) const {
  std::vector<Word> bits((tuples_.size() + 63) / 64);
  make_reader()->read(state, bits.data());
  std::vector<std::size_t> numbers;
  for (std::size_t tuple = 0; tuple < tuples_.size(); ++tuple) {
    if ((bits[tuple / 64] >> tuple % 64) % 2 != 0) numbers.push_back(tuple);
  }
  return numbers;
}

std::unique_ptr<Chains::Reader> Chains::make_reader() const {
  if (board_.cell_names.size() <= 128) return std::make_unique<SizedReader<CellSet<2>>>(*this);
  return std::make_unique<SizedReader<CellSet<StoneBoard::most_cells / 64>>>(*this);
}

}  // namespace ludex::net
