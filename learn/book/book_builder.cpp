#include "learn/book/book_builder.h"

#include <fmt/format.h>

#include <atomic>
#include <future>

#include "base/write_file.h"
#include "learn/book/explorer.h"
#include "search/book/book_file.h"

namespace ludex {
namespace {

book::Book open_or_start(const GameTraits& game, const std::filesystem::path& file) {
  std::error_code ignored;
  const bool is_blank =
      std::filesystem::is_regular_file(file, ignored) && std::filesystem::is_empty(file, ignored);
  if (std::filesystem::is_other(file, ignored))
    throw UsageError(fmt::format("{} is not a file, and a book is read and saved many times", file.string()));
  if (is_blank || !std::filesystem::exists(file, ignored)) {
    // Saving it now finds a file that cannot be written before any game is played.
    book::Book book = book::Book::empty_for(game);
    book::save_book(book, file);
    return book;
  }
  return book::read_book(file, game);
}

std::pair<std::filesystem::file_time_type, std::uintmax_t> stamp_of(const std::filesystem::path& file) {
  return {std::filesystem::last_write_time(file), std::filesystem::file_size(file)};
}

class BookBuilder {
 public:
  BookBuilder(const Game& game, const BookPlan& plan, const Progress& progress)
      : game_(game), plan_(plan), progress_(progress), growing_{open_or_start(game.traits(), plan.file)} {}

  BuiltBook build() {
    std::vector<std::future<void>> workers;
    while (workers.size() < plan_.threads && workers.size() + games_before_ < plan_.games)
      workers.push_back(std::async(std::launch::async, [this] { work(); }));
    for (const std::future<void>& worker : workers) worker.wait();
    if (growing_.book.games > games_saved_) save();
    for (std::future<void>& worker : workers) worker.get();
    // A game backs up only its own line, and other lines may lead to the same positions.
    growing_.book.back_up();
    const std::uint64_t added = growing_.book.games - games_before_;
    return {std::move(growing_.book), added};
  }

 private:
  // Saving over another command's games would lose them.
  void save() {
    games_saved_ = growing_.book.games;
    if (!std::filesystem::exists(plan_.file) || stamp_of(plan_.file) == stamp_) {
      book::save_book(growing_.book, plan_.file);
      stamp_ = stamp_of(plan_.file);
      return;
    }
    for (int number = 2; aside_.empty(); ++number) {
      const std::string name = fmt::format("{}.{}", plan_.file.string(), number);
      if (write_new_file(name, "")) aside_ = name;
    }
    book::save_book(growing_.book, aside_);
    throw InputError(fmt::format("another program has changed {}, so this run's book is in {}",
                                 plan_.file.string(), aside_));
  }

  void work() {
    try {
      const std::unique_ptr<StateMachine> machine = game_.make_machine();
      for (std::uint64_t number = games_begun_++; number < plan_.games && !failed_; number = games_begun_++)
        add(*machine, play(*machine, number));
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

  MatchRecord play(StateMachine& machine, std::uint64_t number) {
    // Seeded by its number, so that a run that extends a book plays other games.
    Random random(Random(plan_.seed).bits() + number);
    std::vector<std::unique_ptr<Agent>> agents(game_.role_count());
    for (Role role = 0; role < agents.size(); ++role) {
      if (game_.is_chance(role)) continue;
      Seat seat{game_, role, random.bits()};
      seat.public_seed = number;
      agents[role] = book::make_explorer(plan_.agent.create(seat), growing_, plan_.depth, seat);
    }
    MatchRecord record;
    try {
      play_match(machine, agents, plan_.control, random, record);
    } catch (const RuleFault& fault) {
      throw RuleFault(fmt::format("game {}, step {}: {}", number + 1, record.moves.size(), fault.what()));
    }
    return record;
  }

  void add(StateMachine& machine, const MatchRecord& record) {
    const std::scoped_lock lock(growing_.lock);
    book::Book& book = growing_.book;
    book.add_game(machine, record.moves, record.goals, plan_.depth);
    progress_(static_cast<double>(book.games - games_before_) /
              static_cast<double>(plan_.games - games_before_));
    const Clock::time_point now = Clock::now();
    if (now < next_save_) return;
    save();
    // A large book is saved less often, so that saving never takes much of the time.
    constexpr int waits_per_save = 20;
    next_save_ =
        now + std::max<Clock::duration>(std::chrono::seconds(1), waits_per_save * (Clock::now() - now));
  }

  const Game& game_;
  const BookPlan& plan_;
  const Progress& progress_;
  book::GrowingBook growing_;
  decltype(stamp_of({})) stamp_ = stamp_of(plan_.file);  // as this run last left it
  std::string aside_;
  std::uint64_t games_before_ = growing_.book.games;
  std::atomic<std::uint64_t> games_begun_ = games_before_;
  std::atomic<bool> failed_ = false;
  std::uint64_t games_saved_ = games_before_;
  Clock::time_point next_save_;
};

}  // namespace

BuiltBook build_book(const Game& game, const BookPlan& plan, const Progress& progress) {
  if (game.traits().hidden_information)
    throw InputError(
        "this game cannot have a book: a book is looked up by the state, which the game's sees rules hide");
  if (game.role_count() == 1 && game.is_chance(0))
    throw InputError("this game has no role but random, so no agent can play it");
  plan.agent.check_suits(game.traits());
  return BookBuilder(game, plan, progress).build();
}

}  // namespace ludex
