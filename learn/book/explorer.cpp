#include "learn/book/explorer.h"

#include <bit>
#include <cmath>

#include "search/book/book_agent.h"

namespace ludex::book {
namespace {

class Explorer final : public AgentInFront {
 public:
  Explorer(std::unique_ptr<Agent> agent, GrowingBook& growing, std::size_t depth, const Seat& seat)
      : AgentInFront(std::move(agent)),
        growing_(growing),
        steps_left_(depth),
        terms_(seat.game.terms()),
        role_(seat.role),
        random_(Random(seat.seed).fork()) {}

  void observe(const Observation& observation) override {
    if (steps_left_ > 0) --steps_left_;
    AgentInFront::observe(observation);
  }

  Move choose(const Turn& turn, const Budget& budget) override {
    const std::optional<Experience> entry = experience_of(*turn.state);
    if (!entry) return AgentInFront::choose(turn, budget);
    const std::vector<Option>& tried = entry->tried;
    const bool widens = tried.size() < turn.legal_moves.size() && tried.size() * tried.size() < entry->games;
    if (widens) return new_move(tried, turn, budget);
    const Option& option = entry->others_choose ? mixed_option(tried) : most_promising(tried, entry->games);
    return move_of(option.move, turn.legal_moves, terms_).value_or(turn.legal_moves.front());
  }

 private:
  // A copy of what the book knows of a position, since other threads add to it.
  struct Experience {
    std::uint64_t games;
    std::vector<Option> tried;
    bool others_choose;
  };

  std::optional<Experience> experience_of(const State& state) {
    if (steps_left_ == 0) return std::nullopt;
    const std::scoped_lock lock(growing_.lock);
    const Entry* entry = growing_.book.find(state.key(terms_));
    if (entry == nullptr || !entry->is_established() || !entry->advises(role_)) return std::nullopt;
    const auto deciders =
        std::ranges::count_if(entry->options, [](const auto& options) { return !options.empty(); });
    return Experience{entry->games, entry->options[role_], deciders > 1};
  }

  // Of the moves not yet tried, the agent's choice, or else the one that it thinks most of, or else any.
  Move new_move(const std::vector<Option>& tried, const Turn& turn, const Budget& budget) {
    const Move chosen = AgentInFront::choose(turn, budget);
    std::vector<Move> untried;
    for (const Move move : turn.legal_moves) {
      if (std::ranges::count(tried, terms_.text(move), &Option::move) == 0) untried.push_back(move);
    }
    if (untried.empty() || std::ranges::count(untried, chosen) > 0) return chosen;
    SearchReport::OfMove best{untried[random_.below(untried.size())]};
    for (const SearchReport::OfMove& move : report_.moves) {
      const bool is_better = std::pair(move.visits, move.value) > std::pair(best.visits, best.value);
      if (is_better && std::ranges::count(untried, move.move) > 0) best = move;
    }
    return best.move;
  }

  // By an upper confidence bound, whose logarithm is a whole number so that every processor agrees on it.
  static const Option& most_promising(const std::vector<Option>& tried, std::uint64_t games) {
    constexpr double exploration = 40;
    return *std::ranges::max_element(tried, {}, [&](const Option& option) {
      return option.value + exploration * std::sqrt(static_cast<double>(std::bit_width(games)) /
                                                    static_cast<double>(option.games));
    });
  }

  // Roles that move together must draw, or some pairs of their moves would never meet.
  const Option& mixed_option(const std::vector<Option>& tried) {
    return random_.below(2) == 0 ? tried[random_.below(tried.size())] : draw_option(tried, random_);
  }

  GrowingBook& growing_;
  std::size_t steps_left_;
  const TermStore& terms_;
  Role role_;
  Random random_;
};

}  // namespace

std::unique_ptr<Agent> make_explorer(std::unique_ptr<Agent> agent, GrowingBook& growing, std::size_t depth,
                                     const Seat& seat) {
  return std::make_unique<Explorer>(std::move(agent), growing, depth, seat);
}

}  // namespace ludex::book
