#pragma once

#include <optional>
#include <string>
#include <vector>

#include "authoring/explain/explanation.h"
#include "authoring/why/question.h"
#include "interpreter/relational/database.h"

namespace ludex::why {

struct Answer {
  Question::Kind kind = Question::Kind::relation;
  explain::Atom atom;
  bool holds = false;
  std::string summary;
  // The step that the reasons are about, from 1, or 0 for the initial facts. Empty if they are about the
  // state.
  std::optional<std::size_t> step;
  std::vector<explain::Explanation> because;
};

struct WhyRequest {
  std::string fact;
  std::optional<std::string> role;
  explain::Depths depths;
  Deadline deadline = {};
};

// Why the fact holds at the end of the history, or why not. A move gets an answer for each role concerned.
// Throws InputError if the request makes no sense in this game, and Cancelled at its deadline.
std::vector<Answer> answer(const WhyRequest& request, const relational::Database& database,
                           const MatchHistory& history);

// One reason on one line: a rule with its place, a condition or a remark.
std::string words_for(const explain::Explanation& node, const gdl::Program& program);

}  // namespace ludex::why
