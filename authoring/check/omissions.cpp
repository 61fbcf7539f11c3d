#include "authoring/check/omissions.h"

#include "authoring/check/places.h"
#include "authoring/explain/wording.h"

namespace ludex::check {

namespace keyword = gdl::keyword;

Omissions::Omissions(const std::shared_ptr<const gdl::Program>& program)
    : program_(*program), declarations_(program), declared_moves_(program->roles.size()) {}

void Omissions::check_facts(const PlayedLine& line, const State& state) {
  if (of_base_ || !program_.defines(keyword::base)) return;
  for (const Term fact : state.facts()) {
    if (!declared_facts_.insert(fact).second || !declarations_.omits_fact(fact)) continue;
    const std::string message =
        fmt::format("{} can be true but is missing from base, which other programs rely on",
                    explain::TermWriter(program_).term(fact));
    of_base_ = Finding{"missing_from_base",
                       {first_rule_for(program_, keyword::base), gdl::Severity::warning, message},
                       std::nullopt,
                       {line}};
    return;
  }
}

void Omissions::check_moves(const PlayedLine& line, const StateInfo& position) {
  if (of_input_ || !program_.defines(keyword::input)) return;
  for (Role role = 0; role < position.choices.size(); ++role) {
    for (const Move move : position.choices[role].moves) {
      if (!declared_moves_[role].insert(move).second || !declarations_.omits_move(role, move)) continue;
      const explain::TermWriter wording(program_);
      const std::string message =
          fmt::format("{} is legal for {} but is missing from input, which other programs rely on",
                      wording.term(move), wording.term(program_.roles[role]));
      of_input_ = Finding{"missing_from_input",
                          {first_rule_for(program_, keyword::input, role), gdl::Severity::warning, message},
                          role,
                          {line}};
      return;
    }
  }
}

void Omissions::report(std::vector<Finding>& findings) const {
  if (of_base_) findings.push_back(*of_base_);
  if (of_input_) findings.push_back(*of_input_);
}

}  // namespace ludex::check
