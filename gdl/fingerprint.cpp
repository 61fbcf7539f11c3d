#include "gdl/fingerprint.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include "base/digest.h"
#include "gdl/analysis/dependencies.h"

// A relation is hashed by its rules, after the relations that they read, as in a Merkle tree. Variables and
// helper relations have no names that last, so they are told apart by colour refinement and, where ties
// remain, by singling one out (McKay and Piperno, "Practical graph isomorphism, II", 2014). Unlike there, a
// tie is broken once and not in every way. That can give two spellings of one rule different hashes, but
// never two different rules the same.
namespace ludex::gdl {
namespace {

using Hash = std::uint64_t;

// The length comes first, or a part that is the hash of the parts before it would cancel them.
Hash hash_of_list(std::span<const Hash> parts) {
  Digest digest;
  digest.add(parts.size());
  for (const Hash part : parts) digest.add(part);
  return digest.value();
}

template <class... Parts>
Hash hash_of(Parts... parts) {
  return hash_of_list(std::array{static_cast<Hash>(parts)...});
}

std::vector<Hash> as_set(std::vector<Hash> hashes) {
  std::ranges::sort(hashes);
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
  return hashes;
}

Hash hash_of_set(std::vector<Hash> hashes) { return hash_of_list(as_set(std::move(hashes))); }

// What stands for a relation in the rules that read it.
struct RelationIdentity {
  Hash hash = 0;
  std::vector<std::size_t> positions;  // of each column
};

bool commutes(Literal::Kind kind) {
  using enum Literal::Kind;
  return kind == distinct || kind == same || kind == add || kind == multiply || kind == smaller ||
         kind == larger;
}

// One rule, with a colour in place of each variable's name.
class ColouredRule {
 public:
  ColouredRule(const Rule& rule, const std::vector<RelationIdentity>& identities, const TermStore& terms)
      : terms_(terms) {
    add(rule.head, identities);
    for (const Literal& literal : rule.body) {
      if (!literal.borrowed) add(literal, identities);
    }
    refine();
  }

  // Gives each variable a colour of its own, so that the hash tells which places share a variable.
  void break_ties() {
    while (rounds_left_ > 0) {
      const std::optional<Variable> tied = first_tied();
      if (!tied) return;
      colours_[*tied] = hash_of(colours_[*tied]);
      refine();
    }
    for (auto& [variable, colour] : colours_) colour = hash_of(colour, variable);
  }

  [[nodiscard]] Hash hash() const {
    std::vector<Hash> body;
    for (const Atom& atom : std::span(atoms_).subspan(1)) body.push_back(hash(atom));
    return hash_of(hash(atoms_.front()), hash_of_set(std::move(body)));
  }

  [[nodiscard]] Hash hash(const Pattern& pattern) const {
    if (pattern.is_place) return 0;
    if (pattern.kind == Pattern::Kind::variable) return colours_.at(pattern.variable);
    Hash whole = terms_.stable_hash(pattern.term);
    for (const Pattern& argument : pattern.arguments) whole = hash_of(whole, hash(argument));
    return whole;
  }

 private:
  // Arguments that may change places have the same position.
  struct Argument {
    std::size_t position;
    const Pattern* pattern;
  };
  struct Atom {
    Hash label;
    std::vector<Argument> arguments;
  };

  void add(const Literal& literal, const std::vector<RelationIdentity>& identities) {
    const RelationIdentity* read = literal.reads_relation() ? &identities[literal.relation] : nullptr;
    Atom atom{hash_of(literal.kind, read != nullptr ? read->hash : 0), {}};
    const std::size_t arity = literal.arguments.size();
    for (std::size_t column = 0; column < arity; ++column) {
      const std::size_t own = commutes(literal.kind) ? 0 : column;
      atom.arguments.push_back({read != nullptr ? read->positions[column] : own, &literal.arguments[column]});
    }
    if (literal.result) atom.arguments.push_back({arity, &*literal.result});
    if (literal.value) atom.arguments.push_back({arity + 1, &*literal.value});
    for (const Argument& argument : atom.arguments)
      for_each_variable(*argument.pattern, [&](const Pattern& use) { colours_[use.variable] = 1; });
    atoms_.push_back(std::move(atom));
  }

  [[nodiscard]] Hash hash(const Argument& argument) const {
    return hash_of(argument.position, hash(*argument.pattern));
  }

  [[nodiscard]] Hash hash(const Atom& atom) const {
    Hash sum = 0;
    for (const Argument& argument : atom.arguments) sum += hash(argument);
    return hash_of(atom.label, sum);
  }

  [[nodiscard]] std::size_t colour_count() const {
    std::vector<Hash> colours;
    for (const auto& entry : colours_) colours.push_back(entry.second);
    return as_set(std::move(colours)).size();
  }

  // Recolours each variable by where it occurs, until that tells no more of them apart.
  void refine() {
    for (std::size_t count = colour_count(); count < colours_.size() && rounds_left_ > 0;) {
      --rounds_left_;
      std::map<Variable, Hash> next = colours_;
      for (const Atom& atom : atoms_) {
        const Hash whole = hash_of(hash(atom), &atom == &atoms_.front());
        for (const Argument& argument : atom.arguments) {
          Hash place = hash_of(whole, hash(argument));
          for_each_variable(*argument.pattern,
                            [&](const Pattern& use) { next[use.variable] += place = hash_of(place); });
        }
      }
      colours_ = std::move(next);
      const std::size_t before = std::exchange(count, colour_count());
      if (count == before) return;
    }
  }

  [[nodiscard]] std::optional<Variable> first_tied() const {
    std::vector<std::pair<Hash, Variable>> sorted;
    for (const auto& [variable, colour] : colours_) sorted.emplace_back(colour, variable);
    std::ranges::sort(sorted);
    const auto tie = std::ranges::adjacent_find(sorted, {}, &std::pair<Hash, Variable>::first);
    return tie == sorted.end() ? std::nullopt : std::optional(tie->second);
  }

  const TermStore& terms_;
  std::vector<Atom> atoms_;  // the head, then the body
  std::map<Variable, Hash> colours_;
  // A huge rule stays cheap, at the price that the order of its conditions counts.
  int rounds_left_ = 64;
};

class RelationHasher {
 public:
  explicit RelationHasher(const Program& program)
      : program_(program), identities_(program.relations.size()) {}

  // Of these relations and all that they rest on.
  Hash hash(const std::vector<RelationId>& roots) {
    const std::vector<bool> needed = relations_beneath(program_, roots);
    std::map<std::uint32_t, std::vector<RelationId>> strata;
    for (RelationId id = 0; id < needed.size(); ++id) {
      if (needed[id]) strata[program_.relations[id].stratum].push_back(id);
    }
    for (const auto& entry : strata) identify(entry.second);
    return hash_of_set(hashes_of(roots));
  }

 private:
  [[nodiscard]] bool is_nameless(RelationId id) const {
    return id >= keyword::count && program_.relations[id].helper;
  }

  [[nodiscard]] std::vector<Hash> hashes_of(const std::vector<RelationId>& relations) const {
    std::vector<Hash> hashes;
    hashes.reserve(relations.size());
    for (const RelationId id : relations) hashes.push_back(identities_[id].hash);
    return hashes;
  }

  // Relations that depend on each other are refined together.
  void identify(const std::vector<RelationId>& stratum) {
    for (const RelationId id : stratum) {
      const Relation& relation = program_.relations[id];
      identities_[id] = {hash_of(is_nameless(id) ? 0 : Digest().add(relation.name).value(), relation.arity),
                         std::vector<std::size_t>(relation.arity)};
    }
    update(stratum, &RelationIdentity::positions, &RelationHasher::column_positions);
    std::size_t told_apart = 0;
    do {
      told_apart = as_set(hashes_of(stratum)).size();
      update(stratum, &RelationIdentity::hash, &RelationHasher::hash_by_rules);
    } while (as_set(hashes_of(stratum)).size() > told_apart);
    const Hash whole = hash_of_set(hashes_of(stratum));
    for (const RelationId id : stratum) identities_[id].hash = hash_of(identities_[id].hash, whole);
  }

  // All at once, so that their order does not count.
  template <class Value>
  void update(const std::vector<RelationId>& stratum, Value RelationIdentity::*field,
              Value (RelationHasher::*compute)(RelationId) const) {
    std::vector<Value> values;
    values.reserve(stratum.size());
    for (const RelationId id : stratum) values.push_back((this->*compute)(id));
    for (std::size_t index = 0; index < stratum.size(); ++index)
      identities_[stratum[index]].*field = values[index];
  }

  [[nodiscard]] Hash hash_by_rules(RelationId id) const {
    std::vector<Hash> rules;
    for (const std::size_t index : program_.relations[id].rules) {
      ColouredRule rule(program_.rules[index], identities_, *program_.terms);
      rule.break_ties();
      rules.push_back(rule.hash());
    }
    return hash_of(identities_[id].hash, hash_of_set(std::move(rules)));
  }

  // A helper's columns follow the order in which the author first wrote its variables, so they are sorted
  // anew.
  [[nodiscard]] std::vector<std::size_t> column_positions(RelationId id) const {
    const Relation& relation = program_.relations[id];
    std::vector<std::size_t> order(relation.arity);
    std::iota(order.begin(), order.end(), 0);
    if (!is_nameless(id) || relation.arity < 2) return order;
    std::vector<std::vector<Hash>> uses(relation.arity);
    for (const std::size_t index : relation.rules) {
      const Rule& rule = program_.rules[index];
      const ColouredRule coloured(rule, identities_, *program_.terms);
      const Hash whole = coloured.hash();
      for (const std::size_t column : order)
        uses[column].push_back(hash_of(whole, coloured.hash(rule.head.arguments[column])));
    }
    for (std::vector<Hash>& hashes : uses) hashes = as_set(std::move(hashes));
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return uses[a] < uses[b]; });
    std::vector<std::size_t> positions(order.size());
    for (std::size_t position = 0; position < order.size(); ++position) positions[order[position]] = position;
    return positions;
  }

  const Program& program_;
  std::vector<RelationIdentity> identities_;
};

bool is_advice(RelationId id) {
  return id == keyword::heuristic || id == keyword::preference || id == keyword::reply;
}

}  // namespace

Fingerprints fingerprints(const Program& program) {
  std::vector<RelationId> rules;
  std::vector<RelationId> advice;
  for (RelationId id = 0; id < keyword::count; ++id) {
    if (program.defines(id) && program.relations[id].used_in_play)
      (is_advice(id) ? advice : rules).push_back(id);
  }
  RelationHasher hasher(program);
  std::vector<Hash> roles;
  for (const Term role : program.roles) roles.push_back(program.terms->stable_hash(role));
  const Hash of_rules =
      hash_of(hash_of_list(roles), program.chance != no_term, program.hidden_information, hasher.hash(rules));
  return {advice.empty() ? of_rules : hash_of(of_rules, hasher.hash(advice)), of_rules};
}

}  // namespace ludex::gdl
