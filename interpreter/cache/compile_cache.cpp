#include "interpreter/cache/compile_cache.h"

#include <sstream>

#include "base/assert.h"
#include "base/build.h"
#include "interpreter/cache/stored_types.h"

namespace ludex {
namespace {

// All that the compiler reads of a program. The source alone would not do, since parameters, state files and
// ignored advice change the rules after they are read.
class ProgramKey {
 public:
  explicit ProgramKey(const gdl::Program& program) : terms_(*program.terms) {
    const gdl::Source& source = *program.source;
    add(source.name(), source.text(), program.roles, program.chance, program.hidden_information,
        program.dropped_unused_rules, program.persistent, program.infix, program.bad_start,
        program.given_start, program.declared_variables, program.relations, program.rules);
    // Messages name them.
    std::string_view file;
    for (const gdl::Rule& rule : program.rules) {
      const std::string_view own = source.file_name(rule.span);
      if (std::exchange(file, own) != own) add(own);
    }
  }

  void add(const auto&... values) { (put(values), ...); }
  std::string bytes() && { return std::move(bytes_); }

 private:
  template <class Number>
  requires std::is_integral_v<Number> || std::is_enum_v<Number>
  void put(Number number) {
    auto rest = static_cast<std::uint64_t>(number);
    for (; rest >= 0x80; rest >>= 7U) bytes_ += static_cast<char>(rest | 0x80U);
    bytes_ += static_cast<char>(rest);
  }
  void put(std::string_view text) {
    put(text.size());
    bytes_ += text;
  }
  template <class Item>
  void put(const std::vector<Item>& items) {
    put(items.size());
    for (const Item& item : items) put(item);
  }
  template <class Item>
  void put(const std::optional<Item>& item) {
    put(item.has_value());
    if (item) put(*item);
  }
  void put(Term term) {
    const auto [entry, is_new] = numbers_.try_emplace(term, numbers_.size());
    put(entry->second);
    if (is_new) put(term == no_term ? "" : terms_.text(term));
  }
  void put(gdl::Span span) { add(span.offset, span.length); }
  void put(const gdl::Pattern& pattern) {
    add(pattern.kind, pattern.term, pattern.variable, pattern.arguments, pattern.is_place);
  }
  void put(const gdl::Literal& literal) {
    add(literal.kind, literal.relation, literal.arguments, literal.result, literal.value, literal.span,
        literal.borrowed);
  }
  void put(const gdl::Rule& rule) { add(rule.head, rule.body, rule.span, rule.generated); }
  void put(const gdl::Relation& relation) {
    add(relation.name, relation.arity, relation.helper, relation.used_in_play);
  }
  void put(const gdl::DeclaredVariable& variable) {
    add(variable.functor, variable.arity, variable.has_value, variable.is_phase, variable.declaration);
  }

  const TermStore& terms_;
  std::unordered_map<Term, std::size_t> numbers_;
  std::string bytes_;
};

}  // namespace

CompileCache::CompileCache(const gdl::Program& program, const CompileOptions& options, native::Target target)
    : folder_(options.passes.watcher ? std::nullopt : CacheFolder::of_the_user()), terms_(program.terms) {
  if (!folder_) return;
  // Words are a part of their own.
  Passes passes = options.passes;
  passes.switch_off(Pass::words);
  ProgramKey key(program);
  key.add(program_build(), std::string_view(__VERSION__), slow_assertions, sizeof(std::size_t),
          options.circuit_work, passes.switched_off.to_ullong(), target.registers, target.has_ternary);
  key_ = std::move(key).bytes();
}

template <class Value>
std::optional<Value> CompileCache::find(std::string_view part) const {
  std::optional<std::string> bytes = folder_ ? folder_->read(key_ + std::string(part)) : std::nullopt;
  if (!bytes) return std::nullopt;
  std::istringstream stream(std::move(*bytes));
  std::optional<Value> value(std::in_place);
  TermInputArchive(stream, *terms_)(*value);
  return value;
}

template <class Value>
void CompileCache::keep(std::string_view part, const Value& value, Clock::time_point began) const {
  constexpr std::chrono::milliseconds worth_a_file(5);
  if (!folder_ || Clock::now() - began < worth_a_file) return;
  std::ostringstream stream;
  TermOutputArchive(stream, *terms_)(value);
  if (stream) folder_->write(key_ + std::string(part), stream.view());
}

#define LUDEX_CACHED(Value)                                                 \
  template std::optional<Value> CompileCache::find(std::string_view) const; \
  template void CompileCache::keep(std::string_view, const Value&, Clock::time_point) const

// NOLINTBEGIN(bugprone-macro-parentheses)
LUDEX_CACHED(native::RuleCode);
LUDEX_CACHED(relational::CircuitRefusal);
LUDEX_CACHED(std::optional<circuit::GameWords>);
LUDEX_CACHED(std::optional<native::PlayoutCode>);
LUDEX_CACHED(std::optional<native::HeuristicCode>);
LUDEX_CACHED(std::optional<int>);
LUDEX_CACHED(std::vector<Term>);
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace ludex
