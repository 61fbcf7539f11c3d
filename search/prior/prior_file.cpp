#include "search/prior/prior_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/build.h"
#include "base/write_file.h"
#include "gdl/program.h"
#include "search/field_reader.h"

namespace ludex::prior {
namespace {

constexpr FieldReader::Format prior_format{"prior", "a prior", "learn", 3};
constexpr double huge = 1e15;

std::string setup_name(const GameTraits& game) {
  return game.terms->text(game.terms->functor(game.setup_facts.front()));
}

std::vector<std::string> item_names(const GameTraits& game) {
  std::vector<std::string> names;
  for (const Term item : items_of(game)) names.push_back(game.terms->text(item));
  return names;
}

std::string as_pairs(const Centre& values) {
  std::string text;
  for (const auto& [item, value] : values) text += fmt::format("\t{}\t{:.12g}", item + 1, value);
  return text;
}

// The mean products of a row's count with those up to it. Unlike a covariance, one is 0 for items that never
// meet.
Centre products_in(const Moments& moments, std::size_t row) {
  constexpr double rounding = 1e-10;
  Centre products;
  for (std::size_t column = 0; column <= row; ++column) {
    const double product = moments.covariance[row][column] + moments.mean[row] * moments.mean[column];
    if (std::abs(product) > rounding) products.push_back({column, product});
  }
  return products;
}

class PriorReader {
 public:
  PriorReader(const std::filesystem::path& path, const GameTraits& game)
      : file_(path, prior_format), game_(game), items_(item_names(game)) {
    for (const Term fact : game.setup_facts)
      most_copies_ = std::max<double>(most_copies_, integer_value(game.terms->arguments(fact)[2]));
  }

  Prior read() {
    check_the_game();
    Prior prior;
    read_line("mean", items_.size());
    prior.moments.mean = numbers(0, most_copies_);
    prior.origin = file_.place();
    if (is_sparse()) prior.moments.covariance = read_products(prior.moments.mean);
    while (prior.moments.covariance.size() < items_.size()) {
      read_line("covariance", items_.size());
      prior.moments.covariance.push_back(numbers(-huge, huge));
    }
    read_line("sample", 1);
    prior.sample = static_cast<std::size_t>(numbers(0, huge).front());
    if (file_.comes("blur")) {
      read_line("blur", is_sparse() ? 3 : 2);
      prior.blur = {file_.number(0, 1 / huge, huge), file_.number(1, 1 / huge, huge),
                    is_sparse() ? file_.number(2, 0.0, 1.0) : 0};
    }
    while (file_.comes("list")) prior.lists.push_back(read_list());
    // A prior is about lists alone, so it outlives changes to the rules, parameters and build that this
    // notes.
    if (file_.comes("made")) file_.next_line();
    read_line("end", 0);
    file_.expect_no_more();
    return prior;
  }

 private:
  void read_line(std::string_view keyword, std::optional<std::size_t> fields) {
    file_.next_line();
    file_.expect_keyword(keyword);
    if (fields) file_.expect_fields(*fields);
  }

  [[nodiscard]] bool is_sparse() const { return file_.version() >= 3; }

  [[nodiscard]] std::vector<double> numbers(double lowest, double highest, std::size_t first = 0) const {
    std::vector<double> values;
    for (std::size_t field = first; field < file_.fields().size(); ++field)
      values.push_back(file_.number(field, lowest, highest));
    return values;
  }

  // The first `count` items' values, from pairs of an item's number and its value. The rest are 0.
  [[nodiscard]] std::vector<double> pairs(std::size_t count, double lowest, double highest,
                                          std::size_t first = 0) const {
    const std::size_t fields = file_.fields().size();
    if (fields < first || (fields - first) % 2 != 0)
      file_.fail("each item's number should have a value after it");
    std::vector<double> values(count);
    for (std::size_t field = first, item = 0; field < fields; field += 2) {
      item = file_.number(field, item + 1, count);
      values[item - 1] = file_.number(field + 1, lowest, highest);
    }
    return values;
  }

  Matrix read_products(const std::vector<double>& mean) {
    Matrix covariance(mean.size(), std::vector<double>(mean.size()));
    for (std::size_t row = 0; row < mean.size(); ++row) {
      read_line("products", std::nullopt);
      const std::vector<double> products = pairs(row + 1, -huge, huge);
      for (std::size_t column = 0; column <= row; ++column)
        covariance[row][column] = covariance[column][row] = products[column] - mean[row] * mean[column];
    }
    return covariance;
  }

  void check_the_game() {
    const auto refuse_for = [&](const std::string& cause) {
      file_.refuse("this prior is for another game: " + cause);
    };
    const std::vector<std::string_view>& fields = file_.fields();
    read_line("setup", 1);
    if (game_.setup_facts.empty())
      refuse_for(fmt::format("it is about the setup {}, and this game has no setup", fields[0]));
    if (fields[0] != setup_name(game_))
      refuse_for(
          fmt::format("it is about the setup {}, and this game's is {}", fields[0], setup_name(game_)));
    read_line("items", std::nullopt);
    for (const std::string_view item : fields) {
      if (std::ranges::count(items_, item) == 0) refuse_for(fmt::format("this game has no {}", item));
    }
    for (const std::string& item : items_) {
      if (std::ranges::count(fields, item) == 0) refuse_for(fmt::format("it lacks this game's {}", item));
    }
    if (!std::ranges::equal(fields, items_)) file_.fail("these items are repeated or out of order");
  }

  WeightedList read_list() {
    read_line("list", is_sparse() ? std::nullopt : std::optional(1 + items_.size()));
    const std::vector<double> counts =
        is_sparse() ? pairs(items_.size(), 0, most_copies_, 1) : numbers(0, most_copies_, 1);
    WeightedList list{{}, file_.number(0, 1 / huge, huge)};
    for (const double count : counts) {
      if (count != std::floor(count)) file_.fail(fmt::format("a count cannot be {}", count));
      list.counts.push_back(static_cast<int>(count));
    }
    return list;
  }

  FieldReader file_;
  const GameTraits& game_;
  std::vector<std::string> items_;
  double most_copies_ = 0;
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
  std::string text = prior_format.first_line();
  text += fmt::format("setup\t{}\nitems\t{}\nmean\t{:.12g}\n", setup_name(game),
                      fmt::join(item_names(game), "\t"), fmt::join(prior.moments.mean, "\t"));
  for (std::size_t row = 0; row < prior.moments.mean.size(); ++row)
    text += fmt::format("products{}\n", as_pairs(products_in(prior.moments, row)));
  text += fmt::format("sample\t{}\n", prior.sample);
  if (!prior.lists.empty())
    text += fmt::format("blur\t{}\t{}\t{}\n", prior.blur.sharpness, prior.blur.floor, prior.blur.blend);
  for (const auto& [counts, weight] : prior.lists)
    text += fmt::format("list\t{:.8g}{}\n", weight, as_pairs(centre_of(counts)));
  text += fmt::format("made\t{:016x}\t{}\t{}\n", game.rules_fingerprint, gdl::settings_of(*game.program),
                      program_build());
  replace_file(path, text + "end\n");
}

}  // namespace ludex::prior
