#pragma once

#include <map>
#include <set>
#include <vector>

#include "gdl/infix/syntax.h"

namespace ludex::gdl::infix {

// Which sentences with effects may set off which, as far as the text shows.
class CallGraph {
 public:
  struct Node {
    const Syntax* sentence;
    const Syntax* phase;  // null outside the phases
  };
  using Nodes = std::vector<std::size_t>;

  // The sentences must outlive it.
  explicit CallGraph(const std::vector<Syntax>& sentences);

  // In the order of the file.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

  // The sentences that answer the calls among the effects in this.
  [[nodiscard]] Nodes called_by(const Syntax& syntax) const;
  // Those, the ones that they call, and so on.
  [[nodiscard]] Nodes reached_by(const Syntax& syntax) const;
  [[nodiscard]] bool is_called(std::size_t node) const { return called_.contains(node); }

  // The phases by random that the effects in this go to by name.
  [[nodiscard]] std::set<std::string> chance_phases_of(const Syntax& syntax) const;
  // The sentences that may answer a move of that phase.
  [[nodiscard]] Nodes answering_in(const std::string& phase) const;

 private:
  void add_answers_to(const Syntax& call, Nodes& found) const;
  [[nodiscard]] bool may_match(const Syntax& a, const Syntax& b) const;

  std::vector<Node> nodes_;
  std::multimap<std::string, std::size_t> callable_;
  std::map<std::string, const Syntax*> chance_phases_;
  std::set<std::string> evaluated_ = {"mover", "min", "max",
                                      "abs"};  // names that may not stand for themselves
  std::set<std::size_t> called_;
};

}  // namespace ludex::gdl::infix
