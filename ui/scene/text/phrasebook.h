#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "gdl/infix/text/text.h"
#include "ui/scene/bounds.h"

namespace ludex::scene {

// What one sentence of text says of one subject.
struct Saying {
  Term subject = no_term;
  Term text = no_term;
};

// A game's text, asked of a state and moves that may be only partly known. It gives only what must hold, so
// no text can tell what is in doubt. The program must outlive it, and its calls throw as BoundsEvaluator's
// do.
class Phrasebook {
 public:
  Phrasebook(const gdl::Program& program, const Deadline& deadline);

  [[nodiscard]] bool has(gdl::TextWord word) const { return relation(word).has_value(); }
  // Whether a sentence with a pattern, such as name(move(From, To)), may be about this thing.
  [[nodiscard]] bool has_a_pattern_for(gdl::TextWord word, Term thing) const;

  // In the order of the file. `told` are facts from `asking_about` and `having_goal`.
  std::vector<Saying> say(gdl::TextWord word, FactBounds facts, std::span<const Term> told = {});
  // The log of a step. A sentence is certain if it holds whichever of its moves a role made.
  std::vector<Saying> say_of_step(const FactBounds& before, const Candidates& moves);

  [[nodiscard]] Term asking_about(Term thing) const;
  // Goals are told to all at the end, even if they do not follow from what a role has seen.
  [[nodiscard]] Term having_goal(Term role, int goal) const;

 private:
  [[nodiscard]] const std::optional<gdl::RelationId>& relation(gdl::TextWord word) const {
    return relations_.at(static_cast<std::size_t>(word));
  }
  BoundsEvaluator& evaluator();
  [[nodiscard]] std::vector<Saying> in_order(std::vector<Term> entries) const;

  const gdl::Program& program_;
  Deadline deadline_;
  std::array<std::optional<gdl::RelationId>, gdl::text_words.size()> relations_;
  std::multimap<gdl::TextWord, const gdl::Pattern*> patterns_;
  std::optional<BoundsEvaluator> evaluator_;
};

// The text of one state, worked out as it is asked for. Text that cannot be worked out is left unsaid.
class StateText {
 public:
  StateText(Phrasebook& book, FactBounds facts) : book_(&book), facts_(std::move(facts)) {}

  [[nodiscard]] const FactBounds& facts() const { return facts_; }
  // That of the first sentence that fits.
  [[nodiscard]] std::optional<Term> about(gdl::TextWord word, Term subject) const;
  // But for those that only a pattern fits.
  [[nodiscard]] const std::vector<Saying>& all(gdl::TextWord word) const;
  // Why some was left unsaid, if any was.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }

 private:
  [[nodiscard]] std::vector<Saying> say(gdl::TextWord word, std::span<const Term> told) const;

  Phrasebook* book_;
  FactBounds facts_;
  mutable std::map<gdl::TextWord, std::vector<Saying>> listed_;
  mutable std::map<std::pair<gdl::TextWord, Term>, std::optional<Term>> found_;
  mutable std::string trouble_;
};

}  // namespace ludex::scene
