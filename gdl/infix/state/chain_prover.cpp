#include "gdl/infix/state/chain_prover.h"

namespace ludex::gdl::infix {
namespace {

std::set<std::pair<Term, std::size_t>> one_valued_facts(const Names& names) {
  std::set<std::pair<Term, std::size_t>> kinds;
  for (const auto& entry : names.variables) {
    if (entry.second.has_value) kinds.emplace(entry.second.functor, entry.second.arity + 1);
  }
  return kinds;
}

}  // namespace

ChainProver::ChainProver(const CallChains& chains, const std::vector<RelationId>& actors,
                         const Context& context)
    : chase_(context.program, one_valued_facts(context.names)) {
  for (const EffectSite& site : chains.sites()) {
    if (!site.relation) continue;
    for (const Rule& rule : chains.rules_of(*site.relation)) chase_.add_rule(rule);
    chase_.spell_out(*site.relation);
  }
  for (const RelationId relation : actors) chase_.spell_out(relation);
  for (const RelationId relation : actors) {
    if (chase_.determines(relation, {}, 0)) lone_actors_.insert(relation);
  }
  // Outside the phases, `acts` stands for the actors of whichever phase it is.
  if (actors.empty() ? chase_.determines(keyword::acts, {}, 0) : lone_actors_.size() == actors.size())
    lone_actors_.insert(keyword::acts);
}

bool ChainProver::may_meet(const CallChain& a, const CallChain& b, Chase::Columns same) {
  if (has_one_mover(a) || has_one_mover(b)) same.front() = true;
  return !chase_.exclude_each_other(a.rule, b.rule, same);
}

// Drops each column that the others determine. The mover is tried last, since it has the fewest values.
std::vector<std::size_t> ChainProver::varying_columns(const CallChain& chain, Chase::Columns same,
                                                      std::optional<std::size_t> ignored) {
  same.resize(chain.column_names.size());
  std::vector<std::size_t> open;
  for (std::size_t column = 1; column < same.size(); ++column) {
    if (!same[column] && column != ignored) open.push_back(column);
  }
  if (!same.front() && !has_one_mover(chain)) open.push_back(0);
  same.front() = true;
  for (const std::size_t column : open) same[column] = true;

  std::vector<std::size_t> varying;
  for (const std::size_t column : open) {
    same[column] = false;
    if (chase_.determines(chain.rule, same, column)) continue;
    same[column] = true;
    varying.push_back(column);
  }
  return varying;
}

}  // namespace ludex::gdl::infix
