#include "match/setups.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/spelling.h"
#include "interpreter/faults.h"
#include "interpreter/queries/rule_queries.h"
#include "match/lists/item_list.h"
#include "match/lists/list_file.h"

namespace ludex {

namespace keyword = gdl::keyword;
using lists::ItemList;

// Turns lists into facts, and holds them to the rules.
class Setups::Limits {
 public:
  explicit Limits(std::shared_ptr<const gdl::Program> program)
      : queries_(std::move(program)), terms_(*queries_.program().terms) {
    for (const std::vector<Term>& tuple : queries_.ask(keyword::setup)) {
      const std::span<const Term> parts = terms_.arguments(tuple[0]);
      facts_[parts[0]][parts[1]][parts[2]] = tuple[0];
    }
  }

  [[nodiscard]] bool brings(Term role) const { return facts_.contains(role); }

  [[nodiscard]] std::vector<Term> items_of(Term role) const {
    std::vector<Term> items;
    for (const auto& entry : facts_.at(role)) items.push_back(entry.first);
    terms_.sort(items);
    return items;
  }

  // By name, in order.
  std::vector<std::pair<std::string, ItemList>> pool() {
    std::vector<std::pair<std::string, ItemList>> lists;
    for (const std::vector<Term>& row : queries_.ask(keyword::pool)) {
      const std::string name = terms_.text(row[0]);
      if (lists.empty() || lists.back().first != name) lists.push_back({name, {}});
      if (!is_integer(row[2]))
        throw InputError(fmt::format("the pool's list {} has a count that is not a number", name));
      lists.back().second[row[1]] += integer_value(row[2]);
    }
    return lists;
  }

  // `origin` says whose list it is, for a message.
  Setup facts_for(Term role, ItemList list, const std::string& origin) {
    for (const Term item : items_of(role)) list.try_emplace(item, 0);
    Setup setup;
    std::int64_t total = 0;
    for (const auto& [item, count] : list) {
      const auto counts = facts_.at(role).find(item);
      if (counts == facts_.at(role).end() || count > largest_integer ||
          !counts->second.contains(integer_term(count))) {
        throw InputError(fmt::format("{} has {} of {}, which the rules' setup does not allow", origin, count,
                                     terms_.text(item)));
      }
      setup.push_back(counts->second.at(integer_term(count)));
      total += count;
    }
    queries_.set_state(with_setup(queries_.initial_state(), setup));
    const gdl::Source& source = *queries_.program().source;
    std::string broken;
    for (const std::vector<Term>& limit : queries_.ask(keyword::unmet, {role})) {
      const gdl::Span place{static_cast<std::uint32_t>(integer_value(limit[0])), 0};
      broken += fmt::format("\n{}:{}: {}", source.file_name(place), source.line_number(place),
                            source.text(source.line_around(place)));
    }
    if (!broken.empty())
      throw InputError(
          fmt::format("{}, with {} items in all, breaks the rules' limits:{}", origin, total, broken));
    return setup;
  }

  std::vector<Setup> read(const gdl::Source& file, Term role, Notices& notices) {
    const auto is_valid = [&](const ItemList& list) {
      try {
        facts_for(role, list, "");
        return true;
      } catch (const InputError&) {
        return false;
      }
    };
    std::vector<Setup> setups;
    for (const auto& [list, origin] : lists::read_lists(file, {items_of(role), terms_}, is_valid, notices))
      setups.push_back(facts_for(role, list, origin));
    return setups;
  }

 private:
  RuleQueries queries_;
  const TermStore& terms_;
  std::map<Term, std::map<Term, std::map<Term, Term>>> facts_;  // by role, item and count
};

State with_setup(const State& initial_state, const Setup& setup) {
  if (setup.empty()) return initial_state;
  std::vector<Term> facts = initial_state.facts();
  facts.insert(facts.end(), setup.begin(), setup.end());
  return State(std::move(facts), initial_state.vocabulary());
}

Setups::Setups(std::shared_ptr<const gdl::Program> program, const std::map<std::string, std::string>& given)
    : program_(std::move(program)) {
  if (!program_->defines(keyword::setup)) {
    if (!given.empty()) throw UsageError("this game has no setup, so no role brings a list");
    return;
  }
  const TermStore& terms = *program_->terms;
  Limits limits(program_);
  std::ranges::copy_if(program_->roles, std::back_inserter(roles_),
                       [&](Term role) { return limits.brings(role); });
  const auto pool = limits.pool();
  for (const auto& [name, list] : given) {
    const auto role =
        std::ranges::find(roles_, lower_case(name), [&](Term known) { return terms.text(known); });
    if (role == roles_.end()) {
      throw UsageError(fmt::format("{} is not a role that brings a list; those are {}", name,
                                   faults::list_some(roles_, terms)));
    }
    const auto pooled = std::ranges::find(pool, list, &std::pair<std::string, ItemList>::first);
    options_[*role] = pooled != pool.end() ? std::vector<Setup>{limits.facts_for(*role, pooled->second, list)}
                                           : limits.read(lists::read_list_file(list), *role, notices_);
  }
  for (const Term role : roles_) {
    const auto [entry, added] = options_.try_emplace(role);
    if (!added) continue;
    for (const auto& [name, items] : pool)
      entry->second.push_back(limits.facts_for(role, items, "the pool's list " + name));
  }
}

const std::vector<Setup>& Setups::options_of(Term role) const {
  if (!options_.at(role).empty()) return options_.at(role);
  throw InputError(fmt::format("the rules have no pool, so {0} needs a list: give --setup {0}=FILE",
                               program_->terms->text(role)));
}

Setup Setups::draw(Random& random) const {
  Setup setup;
  for (const Term role : roles_) {
    const std::vector<Setup>& options = options_of(role);
    std::ranges::copy(options[random.below(options.size())], std::back_inserter(setup));
  }
  return setup;
}

Setup Setups::first() const {
  Setup setup;
  for (const Term role : roles_) std::ranges::copy(options_of(role).front(), std::back_inserter(setup));
  return setup;
}

std::vector<Setup> Setups::read(const gdl::Source& file, Term role, Notices& notices) const {
  return Limits(program_).read(file, role, notices);
}

Setup Setups::complete(const std::vector<Term>& facts, const std::string& origin) const {
  if (empty()) throw InputError(fmt::format("{} records a setup, but this game has none", origin));
  const TermStore& terms = *program_->terms;
  Limits limits(program_);
  std::map<Term, ItemList> lists;
  for (const Term fact : facts) {
    const std::span<const Term> parts = terms.arguments(fact);
    if (parts.size() != 3 || !limits.brings(parts[0]) || !is_integer(parts[2])) {
      throw InputError(
          fmt::format("{} records {}, which is no part of this game's setup", origin, terms.text(fact)));
    }
    lists[parts[0]][parts[1]] += integer_value(parts[2]);
  }
  Setup setup;
  for (const Term role : roles_) {
    std::ranges::copy(limits.facts_for(role, lists[role], "the setup in " + origin),
                      std::back_inserter(setup));
  }
  return setup;
}

}  // namespace ludex
