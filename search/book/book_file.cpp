#include "search/book/book_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/crc.hpp>

#include "base/write_file.h"
#include "search/book/migration.h"
#include "search/field_reader.h"

namespace ludex::book {
namespace {

namespace fs = std::filesystem;

constexpr FieldReader::Format book_format{"book", "an opening book", "book", 2};
constexpr std::uint64_t most_games = std::uint64_t{1} << 50U;
constexpr std::uint64_t any_number = ~std::uint64_t{0};

std::string checksum_of(std::string_view text) {
  boost::crc_32_type crc;
  crc.process_bytes(text.data(), text.size());
  return fmt::format("{:08x}", crc.checksum());
}

class BookReader {
 public:
  explicit BookReader(const fs::path& path) : file_(path, book_format) {}

  Book read(const GameTraits& game) {
    read_header();
    while (file_.comes("position")) {
      Entry& entry = read_position();
      while (file_.comes("step")) read_step(entry);
    }
    if (file_.comes("set")) read_origin();
    read_line("end", 1);
    if (number(0) != lines_)
      file_.fail(fmt::format("this should be line {}, so lines have been lost or added", number(0)));
    file_.expect_no_more();
    for (const std::uint64_t next : steps_to_) {
      if (!book_.entries.contains(next))
        file_.fail(fmt::format("a step leads to the position {:016x}, which the book lacks", next));
    }
    if (file_.version() == 1) migrate_from_format_1(book_, game);
    book_.back_up();
    return std::move(book_);
  }

 private:
  void read_line(std::string_view keyword, std::size_t fields) {
    const std::string_view line = file_.next_line();
    ++lines_;
    if (file_.fields().empty() || file_.fields().back() != checksum_of(line.substr(0, line.rfind('\t')))) {
      file_.fail(file_.at_end() ? "it stops in the middle of this line"
                                : "this line does not match its checksum");
    }
    file_.expect_keyword(keyword);
    file_.expect_fields(fields + 1);
  }

  [[nodiscard]] std::uint64_t number(std::size_t field, std::uint64_t lowest = 0,
                                     std::uint64_t highest = any_number) const {
    return file_.number(field, lowest, highest);
  }
  [[nodiscard]] std::uint64_t key() const { return file_.number<std::uint64_t>(0, 0, any_number, 16); }

  void read_header() {
    read_line("game", 4);
    book_.fingerprint = key();
    book_.roles = number(1, 1, limits::roles);
    if (!file_.fields()[2].empty()) book_.chance = number(2, 0, book_.roles - 1);
    book_.games = number(3, 0, most_games);
  }

  void read_origin() {
    read_line("set", 1);
    book_.settings = file_.fields()[0];
    while (file_.comes("build")) {
      read_line("build", 2);
      book_.games_by_build[std::string(file_.fields()[0])] = number(1, 0, book_.games);
    }
  }

  Entry& read_position() {
    read_line("position", 3 + book_.roles);
    const auto [place, is_new] = book_.entries.try_emplace(key());
    if (!is_new) file_.fail("this position is listed twice");
    Entry& entry = place->second;
    entry.games = number(1, 1, most_games);
    entry.terminal = number(2, 0, 1) == 1;
    for (Role role = 0; role < book_.roles; ++role)
      entry.goal_sums.push_back(number(3 + role, 0, 100 * entry.games));
    return entry;
  }

  void read_step(Entry& entry) {
    read_line("step", 3 + book_.roles);
    const MoveTexts moves(file_.fields().begin() + 3, file_.fields().end() - 1);
    const BookStep step{steps_to_.emplace_back(key()), number(1, 1, most_games), number(2, 1)};
    if (!entry.steps.try_emplace(moves, step).second) file_.fail("this step is listed twice");
  }

  FieldReader file_;
  std::size_t lines_ = 1;  // that are not empty
  Book book_;
  std::vector<std::uint64_t> steps_to_;
};

std::string text_of(const Book& book) {
  std::string text = book_format.first_line();
  std::size_t lines = 1;
  const auto add = [&](const std::string& line) {
    text += fmt::format("{}\t{}\n", line, checksum_of(line));
    ++lines;
  };
  add(fmt::format("game\t{:016x}\t{}\t{}\t{}", book.fingerprint, book.roles,
                  book.chance ? std::to_string(*book.chance) : "", book.games));
  for (const auto& [key, entry] : book.entries) {
    add(fmt::format("position\t{:016x}\t{}\t{:d}\t{}", key, entry.games, entry.terminal,
                    fmt::join(entry.goal_sums, "\t")));
    for (const auto& [moves, step] : entry.steps)
      add(fmt::format("step\t{:016x}\t{}\t{}\t{}", step.next, step.games, step.weight,
                      fmt::join(moves, "\t")));
  }
  add("set\t" + book.settings);
  for (const auto& [build, games] : book.games_by_build) add(fmt::format("build\t{}\t{}", build, games));
  add(fmt::format("end\t{}", lines + 1));
  return text;
}

}  // namespace

Book read_book(const fs::path& path, const GameTraits& game) {
  Book book = BookReader(path).read(game);
  check_is_for(game, book, path);
  return book;
}

void check_is_for(const GameTraits& game, const Book& book, const fs::path& path) {
  const Book own = Book::empty_for(game);
  if (book.fingerprint == own.fingerprint && book.roles == own.roles && book.chance == own.chance) return;
  std::string cause = fmt::format("its fingerprint is {:016x}, and this game's is {:016x}", book.fingerprint,
                                  own.fingerprint);
  if (book.settings != own.settings && !book.settings.empty() && !own.settings.empty())
    cause = fmt::format("it was made with {}, and this game has {}", book.settings, own.settings);
  throw InputError(fmt::format("{}:2: this book is for another game, or for other rules or parameters: {}",
                               path.string(), cause));
}

void save_book(const Book& book, const fs::path& path) { replace_file(path, text_of(book)); }

}  // namespace ludex::book
