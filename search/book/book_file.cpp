#include "search/book/book_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <boost/crc.hpp>
#include <cerrno>
#include <charconv>
#include <fstream>

#include "base/write_file.h"

namespace ludex::book {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view signature = "ludex book ";
constexpr std::uint64_t format_version = 1;
constexpr std::uint64_t most_games = std::uint64_t{1} << 50U;

std::string checksum_of(std::string_view text) {
  boost::crc_32_type crc;
  crc.process_bytes(text.data(), text.size());
  return fmt::format("{:08x}", crc.checksum());
}

class BookReader {
 public:
  explicit BookReader(const fs::path& path) : path_(path), file_(path, std::ios::binary) {}

  Book read() {
    read_version();
    read_header();
    Entry* entry = nullptr;
    for (next_line(); fields_[0] != "end"; next_line()) {
      if (fields_[0] == "position") {
        entry = &read_position();
      } else if (fields_[0] == "step" && entry != nullptr) {
        entry->steps.push_back(read_step());
      } else {
        fail("a position, one of its steps or the end should be here");
      }
    }
    expect_fields(2);
    if (number(1, "the number of lines") != line_number_)
      fail(fmt::format("this should be line {}, so lines have been lost or added", fields_[1]));
    while (std::getline(file_, line_)) {
      ++line_number_;
      if (line_.find_first_not_of(" \t\r") != std::string::npos) fail("there is more after the book's end");
    }
    for (const auto& [key, line] : steps_to_) {
      line_number_ = line;
      if (!book_.entries.contains(key)) fail("this step leads to a position that the book lacks");
    }
    book_.back_up();
    return std::move(book_);
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(fmt::format("{}:{}: {}", path_.string(), line_number_, cause));
  }
  [[noreturn]] void fail(const std::string& cause) const { refuse("the book is damaged: " + cause); }

  void read_version() {
    // Not a whole line, since a file of another kind may have no line ends.
    std::array<char, 64> start{};
    file_.getline(start.data(), start.size());
    if (!file_.is_open() || file_.bad())
      throw InputError(
          fmt::format("cannot read {}: {}", path_.string(), std::generic_category().message(errno)));
    std::string_view line = start.data();
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    std::uint64_t version = 0;
    if (line.starts_with(signature)) std::from_chars(line.begin() + signature.size(), line.end(), version);
    if (version == 0) refuse(fmt::format("this is not an opening book, which starts with '{}1'", signature));
    if (version > format_version)
      refuse(fmt::format("this book has format {}, but this Ludex reads only up to {}", version,
                         format_version));
  }

  void next_line() {
    ++line_number_;
    if (!std::getline(file_, line_)) fail("it stops here, before its end");
    if (line_.ends_with('\r')) line_.pop_back();
    const std::size_t last_tab = line_.rfind('\t');
    const std::string_view text = std::string_view(line_).substr(0, last_tab);
    if (last_tab == std::string::npos || line_.substr(last_tab + 1) != checksum_of(text))
      fail(file_.eof() ? "it stops in the middle of this line" : "this line does not match its checksum");
    fields_.clear();
    for (std::size_t start = 0; start <= text.size(); start += fields_.back().size() + 1)
      fields_.push_back(text.substr(start, text.find('\t', start) - start));
  }

  void expect_fields(std::size_t count) const {
    if (fields_.size() != count) fail(fmt::format("this line has {} fields, not {}", fields_.size(), count));
  }

  std::uint64_t number(std::size_t field, std::string_view what, std::uint64_t lowest = 0,
                       std::uint64_t highest = ~std::uint64_t{0}, int base = 10) const {
    const std::string_view text = fields_[field];
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
    if (error != std::errc() || end != text.end() || value < lowest || value > highest)
      fail(fmt::format("{} cannot be '{}'", what, text));
    return value;
  }
  std::uint64_t key(std::size_t field) const { return number(field, "a key", 0, ~std::uint64_t{0}, 16); }

  void read_header() {
    next_line();
    if (fields_[0] != "game") fail("the game should be named here");
    expect_fields(5);
    book_.fingerprint = key(1);
    book_.roles = number(2, "the number of roles", 1, limits::roles);
    if (!fields_[3].empty()) book_.chance = number(3, "the role of chance", 0, book_.roles - 1);
    book_.games = number(4, "the number of games", 0, most_games);
  }

  Entry& read_position() {
    expect_fields(4 + book_.roles);
    const auto [place, is_new] = book_.entries.try_emplace(key(1));
    if (!is_new) fail("this position is listed twice");
    Entry& entry = place->second;
    entry.games = number(2, "the number of games", 1, most_games);
    entry.terminal = number(3, "the mark of an ending", 0, 1) == 1;
    for (Role role = 0; role < book_.roles; ++role)
      entry.goal_sums.push_back(number(4 + role, "a sum of goals", 0, 100 * entry.games));
    return entry;
  }

  BookStep read_step() {
    expect_fields(4 + book_.roles);
    steps_to_.emplace_back(key(1), line_number_);
    return {{fields_.begin() + 4, fields_.end()},
            key(1),
            number(2, "the number of games", 1, most_games),
            number(3, "a weight", 1)};
  }

  const fs::path& path_;
  std::ifstream file_;
  std::size_t line_number_ = 1;
  std::string line_;
  std::vector<std::string_view> fields_;
  Book book_;
  std::vector<std::pair<std::uint64_t, std::size_t>> steps_to_;  // a key, and the line that leads to it
};

std::string text_of(const Book& book) {
  std::string text = fmt::format("{}{}\n", signature, format_version);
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
    for (const BookStep& step : entry.steps)
      add(fmt::format("step\t{:016x}\t{}\t{}\t{}", step.next, step.games, step.weight,
                      fmt::join(step.moves, "\t")));
  }
  add(fmt::format("end\t{}", lines + 1));
  return text;
}

}  // namespace

Book read_book(const fs::path& path) { return BookReader(path).read(); }

void check_is_for(const GameTraits& game, const Book& book, const fs::path& path) {
  if (book.fingerprint == game.fingerprint && book.roles == game.roles.size() && book.chance == game.chance)
    return;
  throw InputError(
      fmt::format("{}:2: this book is for another game, or for other rules or parameters: its fingerprint is "
                  "{:016x}, and this "
                  "game's is {:016x}",
                  path.string(), book.fingerprint, game.fingerprint));
}

void save_book(const Book& book, const fs::path& path) { replace_file(path, text_of(book)); }

}  // namespace ludex::book
