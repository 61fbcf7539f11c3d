#include "ui/scene/text/phrasebook.h"

#include <algorithm>

#include "authoring/explain/atom.h"
#include "gdl/analysis/dependencies.h"
#include "gdl/formula.h"
#include "gdl/infix/steps/automatic.h"

namespace ludex::scene {
namespace {

using gdl::TextWord;

constexpr std::string_view told_goal = "$goal";
constexpr std::string_view told_idle = "$idle";  // a fact that keeps any automatic step from applying

// Makes the relation hold for the facts of its name.
void read_from_the_state(gdl::RelationId relation, gdl::Program& program) {
  gdl::Rule& rule = program.rules.emplace_back();
  rule.head.relation = relation;
  while (rule.variable_count < program.relations[relation].arity)
    rule.head.arguments.push_back(gdl::Pattern::of_variable(rule.variable_count++));
  rule.variable_names.resize(rule.variable_count);
  gdl::Literal& fact = rule.body.emplace_back();
  fact.relation = gdl::keyword::is_true;
  fact.arguments = {gdl::make_compound(program.terms->symbol(program.relations[relation].name),
                                       rule.head.arguments, {}, *program.terms)};
  rule.trace_variables();
}

void allow_idle_steps(gdl::Program& program) {
  const std::optional<gdl::RelationId> due = gdl::due_step_of(program);
  if (!due) return;
  for (const std::size_t index : program.relations[*due].rules) {
    gdl::Literal& busy = program.rules[index].body.emplace_back();
    busy.kind = gdl::Literal::Kind::fails;
    busy.relation = gdl::keyword::is_true;
    busy.arguments = {gdl::Pattern::of_term(program.terms->symbol(told_idle))};
  }
}

void add_told_fact(FactBounds& facts, Term fact) {
  for (std::vector<Term>* bound : {&facts.must, &facts.may})
    bound->insert(std::ranges::lower_bound(*bound, fact), fact);
}

gdl::Program with_told_facts(gdl::Program program) {
  allow_idle_steps(program);
  const gdl::RelationId goal = program.add_relation(std::string(told_goal), 2);
  for (gdl::Rule& rule : program.rules) {
    if (program.relations[rule.head.relation].used_in_play) continue;
    for (gdl::Literal& literal : rule.body) {
      if (literal.reads_relation() && literal.relation == gdl::keyword::goal) literal.relation = goal;
    }
  }
  read_from_the_state(goal, program);
  read_from_the_state(program.relation_named(std::string(gdl::asked_about), 1), program);
  gdl::analyse_dependencies(program);
  return program;
}

}  // namespace

Phrasebook::Phrasebook(const gdl::Program& program, const Deadline& deadline)
    : program_(program), deadline_(deadline) {
  const auto waits_to_be_asked = [&](const gdl::Literal& literal) {
    return literal.reads_relation() && program.relations[literal.relation].name == gdl::asked_about;
  };
  for (std::size_t index = 0; index < relations_.size(); ++index) {
    const auto word = static_cast<TextWord>(index);
    const std::optional<gdl::RelationId> found = relations_.at(index) = gdl::text_relation(program, word);
    if (!found) continue;
    for (const std::size_t number : program.relations[*found].rules) {
      const gdl::Rule& rule = program.rules[number];
      const gdl::Pattern& entry = rule.head.arguments.front();
      if (!entry.arguments.empty() && std::ranges::any_of(rule.body, waits_to_be_asked))
        patterns_.emplace(word, &entry.arguments.front());
    }
  }
}

BoundsEvaluator& Phrasebook::evaluator() {
  if (evaluator_) return *evaluator_;
  std::vector<gdl::RelationId> roots;
  for (const std::optional<gdl::RelationId>& found : relations_) {
    if (found) roots.push_back(*found);
  }
  return evaluator_.emplace(with_told_facts(program_), roots, deadline_);
}

bool Phrasebook::has_a_pattern_for(TextWord word, Term thing) const {
  const auto [first, last] = patterns_.equal_range(word);
  return std::any_of(first, last, [&](const auto& entry) {
    return explain::Atom{0, {*entry.second}}.fits({thing}, *program_.terms);
  });
}

Term Phrasebook::asking_about(Term thing) const {
  return program_.terms->compound(program_.terms->symbol(gdl::asked_about), std::array{thing});
}

Term Phrasebook::having_goal(Term role, int goal) const {
  return program_.terms->compound(program_.terms->symbol(told_goal), std::array{role, integer_term(goal)});
}

std::vector<Saying> Phrasebook::in_order(std::vector<Term> entries) const {
  const TermStore& terms = *program_.terms;
  terms.sort(entries);
  std::ranges::stable_sort(entries, {}, [&](Term entry) { return integer_value(terms.arguments(entry)[1]); });
  std::vector<Saying> phrases;
  for (const Term entry : entries) phrases.push_back({terms.arguments(entry)[0], terms.arguments(entry)[2]});
  return phrases;
}

std::vector<Saying> Phrasebook::say(TextWord word, FactBounds facts, std::span<const Term> told) {
  const std::optional<gdl::RelationId>& asked = relation(word);
  if (!asked) return {};
  for (const Term fact : told) add_told_fact(facts, fact);
  evaluator().assume(facts);
  return in_order(evaluator().ask(*asked, Bound::must));
}

std::vector<Saying> Phrasebook::say_of_step(const FactBounds& before, const Candidates& moves) {
  constexpr std::size_t most_cases = 200;
  const std::optional<gdl::RelationId>& log = relation(TextWord::log);
  if (!log) return {};
  const auto certain_with = [&](const Candidates& made) {
    evaluator().assume(before, made);
    return evaluator().ask(*log, Bound::must);
  };
  std::vector<Term> entries = certain_with(moves);
  for (Role role = 0; role < moves.size(); ++role) {
    if (moves[role].size() < 2 || moves[role].size() > most_cases) continue;
    Candidates trial = moves;
    trial[role] = {moves[role].front()};
    std::vector<Term> common = certain_with(trial);
    for (const Move move : std::span(moves[role]).subspan(1)) {
      if (common.empty()) break;
      trial[role] = {move};
      const std::vector<Term> also = certain_with(trial);
      std::erase_if(common, [&](Term entry) { return !std::ranges::binary_search(also, entry); });
    }
    entries.insert(entries.end(), common.begin(), common.end());
  }
  // A sentence that holds even if nothing happens would count the automatic steps, and their number may
  // depend on a secret.
  const auto may_wait = [](const auto& some) { return std::ranges::count(some, no_move) > 0; };
  if (!entries.empty() && gdl::automatic_steps_of(program_) && std::ranges::all_of(moves, may_wait)) {
    FactBounds idle = before;
    add_told_fact(idle, program_.terms->symbol(told_idle));
    evaluator().assume(idle);
    const std::vector<Term> stale = evaluator().ask(*log, Bound::may);
    std::erase_if(entries, [&](Term entry) { return std::ranges::binary_search(stale, entry); });
  }
  return in_order(State(std::move(entries)).facts());
}

std::vector<Saying> StateText::say(TextWord word, std::span<const Term> told) const {
  try {
    return book_->say(word, facts_, told);
  } catch (const InputError& error) {
    trouble_ = error.what();
    return {};
  }
}

const std::vector<Saying>& StateText::all(TextWord word) const {
  const auto known = listed_.find(word);
  return known != listed_.end() ? known->second : listed_.emplace(word, say(word, {})).first->second;
}

std::optional<Term> StateText::about(TextWord word, Term subject) const {
  if (!book_->has(word)) return std::nullopt;
  if (const auto known = found_.find({word, subject}); known != found_.end()) return known->second;
  const auto first_in = [&](const std::vector<Saying>& phrases) {
    const auto phrase = std::ranges::find(phrases, subject, &Saying::subject);
    return phrase != phrases.end() ? std::optional(phrase->text) : std::nullopt;
  };
  return found_[{word, subject}] = book_->has_a_pattern_for(word, subject)
                                       ? first_in(say(word, std::array{book_->asking_about(subject)}))
                                       : first_in(all(word));
}

}  // namespace ludex::scene
