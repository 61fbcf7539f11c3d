#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gdl/diagnostics.h"

namespace ludex::gdl::infix {

// A node of the syntax tree. Terms, conditions and effects share one grammar, and lowering tells them apart.
struct Syntax {
  // clang-format off
  enum class Kind : std::uint8_t {
    name, variable, string, symbol,  // text; a name may be a number, and a symbol is an operator
                                     // A string keeps its quotes, and its items are the terms in its braces.
    passage,                         // strings that follow each other
    call,                            // text(items...)
    set,                             // {items...}
    sequence,                        // [items...]
    aggregate,                       // text{items... : last item}
    group,                           // (item)
    minus, negation,                 // -item, ~item
    arithmetic, range, comparison,   // item symbol item symbol item ...
    conjunction, disjunction,
    change, step,                    // never written: see lists/collections.h and steps/sequences.h

    // Parts of a sentence, each round one item.
    body, effects, weight, domain, value, audience, disguise,
    element,                         // of item
    sequel,                          // then [body ==>] effects; it holds those two parts

    // Sentences. The first item is the subject.
    rule,                            // head [weight] [body]
    operation,                       // head :: [body ==>] effects [sequels]
    when,                            // body :: effects [sequels]; it has no subject
    param, include, var, setup, require, hide, show,
    phase, advice, block_end,        // a block's sentences follow its parts
    test, given, play, expect,       // a block too, and what it holds; these declare nothing
  };
  // clang-format on

  // The text of a sentence that the front end has made.
  static constexpr std::string_view generated = "$";

  Kind kind = Kind::name;
  std::string text;
  std::vector<Syntax> items;
  Span span;

  // A name, with or without arguments.
  [[nodiscard]] bool is_atom() const { return kind == Kind::name || kind == Kind::call; }
  [[nodiscard]] bool is_number() const {
    return kind == Kind::name && text.find_first_not_of("0123456789") == std::string::npos;
  }
  [[nodiscard]] bool is(std::string_view atom, std::size_t arity) const {
    return is_atom() && text == atom && items.size() == arity;
  }
  [[nodiscard]] bool is_binary(std::string_view symbol) const {
    return kind == Kind::comparison && items.size() == 3 && items[1].text == symbol;
  }
  [[nodiscard]] bool is_text() const { return kind == Kind::string || kind == Kind::passage; }
  [[nodiscard]] bool is_sentence() const { return kind >= Kind::rule; }
  [[nodiscard]] bool is_generated() const { return is_sentence() && text == generated; }
  // What a part of this sentence holds, or null.
  [[nodiscard]] const Syntax* part(Kind wanted) const {
    for (const Syntax& item : items) {
      if (item.kind == wanted) return &item.items.front();
    }
    return nullptr;
  }
};

template <class Visit>
void for_each_node(const Syntax& syntax, const Visit& visit) {
  visit(syntax);
  for (const Syntax& item : syntax.items) for_each_node(item, visit);
}

// The conjuncts of a conjunction, or else the node itself.
std::vector<const Syntax*> conjuncts_of(const Syntax& syntax);

struct Text {
  std::vector<Syntax> sentences;
  // False if a sentence could not be read, so that what is missing from the file proves nothing.
  bool whole = true;
};

// Parses one file of the source. After an error it reads on from the next sentence.
Text parse(const Source& source, Span file, Diagnostics& diagnostics);

}  // namespace ludex::gdl::infix
