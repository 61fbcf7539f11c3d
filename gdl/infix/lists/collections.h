#pragma once

#include <map>
#include <optional>
#include <set>

#include "gdl/infix/lists/collection.h"

namespace ludex::gdl::infix {

// A term, condition or effect that needs to know what lies at some place of a shuffled list.
struct Look {
  std::string list;
  std::vector<Syntax> key;
  Syntax position;  // a blank for all of them
  Span span;
};

// Whether the effect, once rewritten, puts one item into a list or takes one out.
bool moves_an_item(const Syntax& effect);
// The names of the vars that an effect of Kind::change may alter.
std::vector<std::string> vars_of_changed_list(const Syntax& change);

// Rewrites a file's lists and bags, and all that reads or changes them, into plain vars and rules. Words such
// as size and push are built in only where they are applied to a list or bag, so a file may use them too.
class Collections {
 public:
  Collections(std::vector<Syntax>& sentences, Diagnostics& diagnostics);

  // In what has been rewritten.
  [[nodiscard]] std::vector<Look> looks_in(const Syntax& syntax) const;

 private:
  using Effects = std::vector<Syntax>;
  enum class Use : bool { term, condition };
  // Which places an atom looks at. Its first arguments say which case of the list.
  enum class Reach : std::uint8_t { next_argument, bottom, all };

  // In collections.cpp.
  void declare(const Syntax& sentence);
  void survey(const Syntax& sentence);
  void survey_node(const Syntax& node);
  void define(const Collection& collection);
  void check_name_is_free(const Collection& collection, const std::string& name, std::size_t arity);
  [[nodiscard]] bool can_hold(const Collection& collection, const Syntax& value);
  void rewrite_all(std::vector<Syntax>& sentences);
  std::vector<Syntax> rewritten_show(const Syntax& sentence);
  std::vector<Syntax> rewritten_given(Syntax change);

  // In reads.cpp.
  // The collection that `name(arguments)` names, if it has `more` arguments beyond those that choose its
  // case.
  [[nodiscard]] const Collection* named_by(const Syntax& atom, std::size_t more = 0) const;
  const Collection* subject_of(const Syntax& word, std::size_t index = 0);
  bool has_order(const Collection& collection, const Syntax& use);
  void rewrite(Syntax& node, Use use);
  void rewrite_member(Syntax& fact);
  void rewrite_word(Syntax& node);

  // In changes.cpp.
  void rewrite_effects(Syntax& effects);
  Effects rewritten_effect(Syntax effect);
  std::optional<Effects> rewritten_word(const Syntax& effect);
  Effects rewritten_removal(const Syntax& effect);
  Effects rewritten_assignment(const Syntax& effect, const Syntax& target);
  Effects change_of_bag(const Syntax& effect, const Collection& bag);
  Effects transfer(const Syntax& effect, const Collection& from, const Collection& to);
  Syntax add_operation(const Stencil& stencil, std::vector<Syntax> parameters, std::vector<Syntax> arguments,
                       std::string_view text);

  Diagnostics& diagnostics_;
  std::map<std::string, Collection> collections_;
  std::map<std::pair<std::string, std::size_t>, Span> authors_;  // the file's own names, with their arities
  std::set<std::string> counts_;                                 // its functions of one argument
  std::map<std::string, std::pair<const Collection*, Reach>> lookers_;
  std::set<std::string> sources_;  // of a shuffle or a pour into a list
  std::vector<Syntax> added_;
  std::size_t operations_ = 0;
};

}  // namespace ludex::gdl::infix
