#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "gdl/kif/parser.h"
#include "interpreter/export/export.h"
#include "interpreter/state.h"
#include "protocols/ggp/epilog.h"

namespace ludex::ggp {

// Writes terms as another program knows them. Ludex ignores letter case and reads (f) as f, but ggp-base
// does neither, and an export may rename things.
class Wording {
 public:
  Wording() = default;
  // As these KIF rules spell them.
  Wording(std::span<const gdl::Expression> sentences, const gdl::Source& source);
  // As the export does, which also gives no_move a name.
  explicit Wording(const Exported& exported);
  // As Gamemaster does, which has no word for no_move.
  explicit Wording(EpilogTranslation translation) : epilog_(std::move(translation)) {}

  // Throws InputError unless the text is one term without variables.
  [[nodiscard]] Term read(std::string_view text, TermStore& terms) const;
  [[nodiscard]] std::string text(Term term, const TermStore& terms) const;
  // In parentheses.
  [[nodiscard]] std::string list(std::span<const Term> items, const TermStore& terms) const;

 private:
  void learn_term(const gdl::Expression& term, const gdl::Source& source);
  void learn_literal(const gdl::Expression& literal, const gdl::Source& source);

  std::map<std::pair<std::string, std::size_t>, std::string> names_;  // by name and arity
  std::string idle_move_;
  std::optional<EpilogTranslation> epilog_;
};

// A game as it is told to other programs.
struct PublishedRules {
  std::string kif;  // on one line, without comments
  Wording wording;
  // An open game that was written in GDL-II shows each move as (did ROLE MOVE). This is that name, if so.
  std::optional<Term> did = {};
};

// A KIF game as it was written, and any other as it is exported. Throws InputError if it cannot be.
PublishedRules publish(const gdl::Program& program);

// A rule, or a condition made of others.
bool is_connective(const gdl::Expression& expression);
// The head of a rule, or the fact itself.
const gdl::Expression& head_of(const gdl::Expression& sentence);
const gdl::Expression& head_of(gdl::Expression&& sentence) = delete;

// Throws InputError unless the text is one term without variables.
Term read_term(std::string_view text, TermStore& terms);

}  // namespace ludex::ggp
