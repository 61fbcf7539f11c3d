#include "search/book/book_agent.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "search/book/book_file.h"
#include "search/odds.h"

namespace ludex::book {
namespace {

class BookAgent final : public AgentInFront {
 public:
  BookAgent(std::unique_ptr<Agent> agent, std::shared_ptr<const Book> book, BookUse use, const Seat& seat)
      : AgentInFront(std::move(agent)),
        book_(std::move(book)),
        use_(use),
        terms_(seat.game.terms()),
        role_(seat.role),
        random_(Random(seat.seed).fork()) {}

  Move choose(const Turn& turn, const Budget& budget) override {
    const Move chosen = AgentInFront::choose(turn, budget);
    if (turn.state == nullptr) return chosen;
    const std::uint64_t key = turn.state->key(terms_);
    const Entry* entry = book_->find(key);
    // Where states repeat, following the book each time could go round for ever.
    if (entry == nullptr || !entry->advises(role_) || !followed_.insert(key).second) return chosen;
    const Option& advised = draw_option(entry->options[role_], random_);
    const std::optional<Move> move = move_of(advised.move, turn.legal_moves, terms_);
    if (!move) return chosen;
    if (use_ == BookUse::check_the_search &&
        (is_proved(*move) || !entry->overrules(role_, advised, terms_.text(chosen)))) {
      report_.note += fmt::format("{}{}", report_.note.empty() ? "" : "; ",
                                  *move == chosen ? "the opening book agrees"
                                                  : "the opening book has no clear case for " + advised.move);
      return chosen;
    }
    write_report(*entry, turn.legal_moves);
    return *move;
  }

 private:
  // The search then knows more of it than any number of games can show.
  [[nodiscard]] bool is_proved(Move move) const {
    const auto listed = std::ranges::find(report_.moves, move, &SearchReport::OfMove::move);
    return report_.solved || (listed != report_.moves.end() && listed->proved);
  }

  void write_report(const Entry& entry, std::span<const Move> legal_moves) {
    const std::vector<Option>& options = entry.options[role_];
    const bool mixed = std::ranges::max(options, {}, &Option::odds).odds < 1;
    const SearchReport search = std::exchange(report_, {});
    report_.nodes = search.nodes;
    report_.playouts = search.playouts;
    report_.value = entry.values[role_];
    report_.note =
        fmt::format("from the opening book, which has {} games through this position", entry.games);
    for (const Move move : legal_moves) {
      SearchReport::OfMove& listed = report_.moves.emplace_back();
      listed.move = move;
      const auto option = std::ranges::find(options, terms_.text(move), &Option::move);
      if (option == options.end()) continue;
      listed.value = option->value;
      listed.visits = option->games;
      if (mixed) listed.probability = option->odds;
    }
  }

  std::shared_ptr<const Book> book_;
  BookUse use_;
  const TermStore& terms_;
  Role role_;
  Random random_;
  std::set<std::uint64_t> followed_;
};

}  // namespace

std::shared_ptr<const Book> BookFile::book_for(const GameTraits& game) {
  const std::scoped_lock lock(reading_);
  if (!book_) book_ = std::make_shared<const Book>(read_book(path_, game));
  check_is_for(game, *book_, path_);
  return book_;
}

std::optional<Move> move_of(std::string_view text, std::span<const Move> legal_moves,
                            const TermStore& terms) {
  for (const Move move : legal_moves) {
    if (move != no_move && terms.text(move) == text) return move;
  }
  return std::nullopt;
}

const Option& draw_option(const std::vector<Option>& options, Random& random) {
  std::vector<double> odds;
  for (const Option& option : options) odds.push_back(option.odds);
  return options[pick_by_odds(odds, random.fraction())];
}

std::unique_ptr<Agent> with_book(std::unique_ptr<Agent> agent, std::shared_ptr<const Book> book, BookUse use,
                                 const Seat& seat) {
  return std::make_unique<BookAgent>(std::move(agent), std::move(book), use, seat);
}

}  // namespace ludex::book
