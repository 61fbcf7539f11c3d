#include "search/prior/prior_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

#include "base/write_file.h"
#include "gdl/source.h"

namespace ludex::prior {
namespace {

constexpr std::string_view signature = "ludex prior ";
constexpr int format_version = 1;
constexpr double huge = 1e15;

std::string setup_name(const GameTraits& game) {
  return game.terms->text(game.terms->functor(game.setup_facts.front()));
}

std::vector<std::string> item_names(const GameTraits& game) {
  std::vector<std::string> names;
  for (const Term item : items_of(game)) names.push_back(game.terms->text(item));
  return names;
}

// Each line is a keyword and its fields, with tabs between them.
class PriorReader {
 public:
  PriorReader(const std::filesystem::path& path, const GameTraits& game)
      : source_(gdl::Source::read(path)), rest_(source_.text()), game_(game), items_(item_names(game)) {
    for (const Term fact : game.setup_facts)
      most_copies_ = std::max<double>(most_copies_, integer_value(game.terms->arguments(fact)[2]));
  }

  Prior read() {
    read_version();
    check_the_game();
    Prior prior;
    expect("mean", items_.size());
    prior.moments.mean = numbers(0, most_copies_);
    prior.origin = place();
    while (prior.moments.covariance.size() < items_.size()) {
      expect("covariance", items_.size());
      prior.moments.covariance.push_back(numbers(-huge, huge));
    }
    expect("sample", 1);
    prior.sample = static_cast<std::size_t>(number(fields_[0], 0, huge));
    if (rest_.starts_with("blur")) {
      expect("blur", 2);
      const std::vector<double> blur = numbers(1 / huge, huge);
      prior.blur = {blur[0], blur[1]};
    }
    while (rest_.starts_with("list")) prior.lists.push_back(read_list());
    expect("end", 0);
    if (rest_.find_first_not_of(" \t\n") != rest_.npos) fail("there is more after this end");
    return prior;
  }

 private:
  [[nodiscard]] std::string place() const { return fmt::format("{}:{}", source_.name(), line_number_); }
  [[noreturn]] void refuse(const std::string& cause) const { throw InputError(place() + ": " + cause); }
  [[noreturn]] void fail(const std::string& cause) const { refuse("the prior is damaged: " + cause); }

  std::string_view next_line() {
    ++line_number_;
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    return line.substr(0, line.find_last_not_of(" \t") + 1);
  }

  void expect(std::string_view keyword, std::optional<std::size_t> fields) {
    const bool has_ended = rest_.empty();
    const std::string_view line = next_line();
    if (has_ended) fail("it stops here, before its end");
    if (line.substr(0, line.find('\t')) != keyword)
      fail(fmt::format("this line should start with '{}'", keyword));
    fields_.clear();
    for (std::size_t tab = keyword.size(); tab < line.size(); tab += fields_.back().size() + 1)
      fields_.push_back(line.substr(tab + 1, line.find('\t', tab + 1) - tab - 1));
    if (fields && fields_.size() != *fields)
      fail(fmt::format("'{}' has {} fields here, not {}", keyword, fields_.size(), *fields));
  }

  [[nodiscard]] double number(std::string_view text, double lowest, double highest) const {
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end() || std::isnan(value) || value < lowest || value > highest)
      fail(fmt::format("'{}' should be a number from {:g} to {:g}", text, lowest, highest));
    return value;
  }

  [[nodiscard]] std::vector<double> numbers(double lowest, double highest) const {
    std::vector<double> values;
    for (const std::string_view field : fields_) values.push_back(number(field, lowest, highest));
    return values;
  }

  void read_version() {
    const std::string_view line = next_line();
    int version = 0;
    if (line.starts_with(signature)) std::from_chars(line.begin() + signature.size(), line.end(), version);
    if (version <= 0)
      refuse(fmt::format("this is not a prior, which starts with '{}1'; `ludex learn` makes one", signature));
    if (version > format_version)
      refuse(fmt::format("this prior has format {}, but this Ludex reads only up to {}", version,
                         format_version));
  }

  // A prior is about lists alone, so it outlives changes to the other rules.
  void check_the_game() {
    const auto refuse_for = [&](const std::string& cause) {
      refuse("this prior is for another game: " + cause);
    };
    expect("setup", 1);
    if (game_.setup_facts.empty())
      refuse_for(fmt::format("it is about the setup {}, and this game has no setup", fields_[0]));
    if (fields_[0] != setup_name(game_))
      refuse_for(
          fmt::format("it is about the setup {}, and this game's is {}", fields_[0], setup_name(game_)));
    expect("items", std::nullopt);
    for (const std::string_view item : fields_) {
      if (std::ranges::count(items_, item) == 0) refuse_for(fmt::format("this game has no {}", item));
    }
    for (const std::string& item : items_) {
      if (std::ranges::count(fields_, item) == 0) refuse_for(fmt::format("it lacks this game's {}", item));
    }
    if (!std::ranges::equal(fields_, items_)) fail("these items are repeated or out of order");
  }

  WeightedList read_list() {
    expect("list", 1 + items_.size());
    WeightedList list{{}, number(fields_.front(), 1 / huge, huge)};
    fields_.erase(fields_.begin());
    for (const double count : numbers(0, most_copies_)) {
      if (count != std::floor(count)) fail(fmt::format("a count cannot be {}", count));
      list.counts.push_back(static_cast<int>(count));
    }
    return list;
  }

  gdl::Source source_;
  std::string_view rest_;
  const GameTraits& game_;
  std::vector<std::string> items_;
  double most_copies_ = 0;
  std::size_t line_number_ = 0;
  std::vector<std::string_view> fields_;
};

}  // namespace

const std::vector<std::string>& model_names() {
  static const std::vector<std::string> names = {"mixture", "covariance"};
  return names;
}

Prior read_prior(const std::filesystem::path& path, const GameTraits& game, const std::string& model) {
  Prior prior = PriorReader(path, game).read();
  if (model == "covariance") prior.lists.clear();
  if (model == "mixture" && prior.lists.empty())
    throw InputError(fmt::format("{} has no whole lists for a mixture, only a covariance", path.string()));
  return prior;
}

void save_prior(const Prior& prior, const GameTraits& game, const std::filesystem::path& path) {
  std::string text =
      fmt::format("{}{}\nsetup\t{}\nitems\t{}\nmean\t{:.8g}\n", signature, format_version, setup_name(game),
                  fmt::join(item_names(game), "\t"), fmt::join(prior.moments.mean, "\t"));
  for (const std::vector<double>& row : prior.moments.covariance)
    text += fmt::format("covariance\t{:.8g}\n", fmt::join(row, "\t"));
  text += fmt::format("sample\t{}\n", prior.sample);
  if (!prior.lists.empty()) text += fmt::format("blur\t{}\t{}\n", prior.blur.sharpness, prior.blur.floor);
  for (const auto& [counts, weight] : prior.lists)
    text += fmt::format("list\t{:.8g}\t{}\n", weight, fmt::join(counts, "\t"));
  replace_file(path, text + "end\n");
}

}  // namespace ludex::prior
