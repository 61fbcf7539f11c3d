#include "search/net/inputs/features.h"

#include <fmt/format.h>

namespace ludex::net {
namespace {

// A term's text, cut at each of the constants that are its arguments at any depth.
struct CutTerm {
  CutTerm(const TermStore& terms, Term term) {
    if (terms.arguments(term).empty()) {
      between.back() = terms.text(term);
    } else {
      add(terms, term);
    }
  }

  void add(const TermStore& terms, Term term) {
    if (terms.arguments(term).empty()) {
      leaves.push_back(term);
      words.push_back(terms.text(term));
      between.emplace_back();
      return;
    }
    between.back() += '(' + terms.text(terms.functor(term));
    for (const Term argument : terms.arguments(term)) {
      between.back() += ' ';
      add(terms, argument);
    }
    between.back() += ')';
  }

  template <class Keeps>
  [[nodiscard]] std::string keeping(const Keeps& keeps) const {
    std::string text = between.front();
    for (std::size_t leaf = 0; leaf < words.size(); ++leaf) {
      text += keeps(leaf) ? std::string_view(words[leaf]) : "?";
      text += between[leaf + 1];
    }
    return text;
  }

  std::vector<Term> leaves;
  std::vector<std::string> words;
  std::vector<std::string> between{1};
};

}  // namespace

FeatureNames::FeatureNames(const GameTraits& game, const Interface& interface)
    : terms_(game.terms),
      roles_(game.roles),
      does_(terms_->symbol("does")),
      seats_are_alike_(interface.seats_are_alike),
      names_the_viewer_(interface.shifts() > 1 && !seats_are_alike_) {
  for (const Role role : game.players()) players_.push_back(game.roles[role]);
}

std::vector<Feature> FeatureNames::of(Term term, std::size_t shift) const {
  // Beyond these, a term is a list or a whole board.
  constexpr std::size_t most_leaves = 12;
  constexpr std::int32_t largest_amount = 10'000;
  CutTerm cut(*terms_, term);
  std::vector<bool> is_player(cut.leaves.size());
  std::vector<std::size_t> others;
  for (std::size_t leaf = 0; leaf < cut.leaves.size(); ++leaf) {
    const auto seat =
        static_cast<std::size_t>(std::ranges::find(players_, cut.leaves[leaf]) - players_.begin());
    is_player[leaf] = seat < players_.size();
    if (!is_player[leaf]) others.push_back(leaf);
    if (!is_player[leaf] || !seats_are_alike_) continue;
    const std::size_t later = (seat + players_.size() - shift) % players_.size();
    cut.words[leaf] = later == 0 ? "?me" : fmt::format("?me+{}", later);
  }

  std::vector<Feature> features;
  const auto add = [&](const auto& keeps, std::int32_t amount = 1) {
    std::string name = cut.keeping(keeps);
    if (names_the_viewer_) name += fmt::format("@{}", shift);
    if (std::ranges::count(features, name, &Feature::name) > 0) return;
    bool has_a_player = false;
    for (std::size_t leaf = 0; leaf < is_player.size(); ++leaf)
      has_a_player |= is_player[leaf] && keeps(leaf);
    const auto is_kept_number = [&](std::size_t leaf) { return keeps(leaf) && is_integer(cut.leaves[leaf]); };
    features.push_back(
        {std::move(name), amount, has_a_player && std::ranges::none_of(others, is_kept_number)});
  };
  const auto all = [](std::size_t) { return true; };
  add(all);
  for (std::size_t blank = 0; blank < cut.leaves.size() && cut.leaves.size() <= most_leaves; ++blank)
    add([&](std::size_t leaf) { return leaf != blank; });
  for (std::size_t kept = 0; kept < others.size(); ++kept) {
    add([&](std::size_t leaf) { return is_player[leaf] || leaf == others[kept]; });
    if (kept > 0)
      add([&](std::size_t leaf) {
        return is_player[leaf] || leaf == others[kept] || leaf == others[kept - 1];
      });
  }
  add([&](std::size_t leaf) { return is_player[leaf]; });
  if (!cut.leaves.empty() && is_integer(cut.leaves.back()) && !is_player.back()) {
    cut.words.back() = "#";
    const std::int32_t amount = std::clamp(integer_value(cut.leaves.back()), -largest_amount, largest_amount);
    if (amount != 0) add(all, amount);
  }
  return features;
}

FeatureIndex::FeatureIndex(FeatureNames names, const FeatureList& list) : names_(std::move(names)) {
  for (std::uint32_t number = 0; number < list.names.size(); ++number) numbers_[list.names[number]] = number;
  for (const std::string& name : list.names) {
    if (name.starts_with('(')) kinds_.insert(name.substr(1, name.find(' ') - 1));
  }
}

std::vector<ScaledRow> FeatureIndex::of(Term term, std::size_t shift) const {
  std::vector<ScaledRow> found;
  for (const Feature& feature : names_.of(term, shift)) {
    if (const auto known = numbers_.find(feature.name); known != numbers_.end())
      found.push_back({known->second, static_cast<float>(feature.amount)});
  }
  return found;
}

}  // namespace ludex::net
