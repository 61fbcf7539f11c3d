#include "gdl/fingerprint.h"
#include "gdl/load.h"

namespace ludex::gdl {
namespace {

// Stored files hold the result, so this must never change.
class LegacyDigest {
 public:
  explicit LegacyDigest(const Program& program) : program_(program) {}

  [[nodiscard]] std::uint64_t value() const { return value_; }

  void add(std::uint64_t number) {
    value_ = (value_ ^ number) * 0x9E3779B97F4A7C15;
    value_ ^= value_ >> 32U;
  }

  void add(const Pattern& pattern) {
    add(static_cast<std::uint64_t>(pattern.kind));
    add(pattern.kind == Pattern::Kind::variable ? pattern.variable
                                                : program_.terms->stable_hash(pattern.term));
    add(pattern.arguments.size());
    for (const Pattern& argument : pattern.arguments) add(argument);
  }

  void add(const Literal& literal) {
    add(static_cast<std::uint64_t>(literal.kind));
    if (literal.reads_relation() && !program_.relations[literal.relation].helper) {
      for (const char letter : program_.relations[literal.relation].name)
        add(static_cast<unsigned char>(letter));
    }
    // These hold places in the source.
    if (literal.reads_relation() &&
        (literal.relation == keyword::fault || literal.relation == keyword::unmet))
      return;
    for (const Pattern& argument : literal.arguments) add(argument);
    if (literal.result) add(*literal.result);
    if (literal.value) add(*literal.value);
  }

 private:
  const Program& program_;
  std::uint64_t value_ = 1;
};

std::uint64_t legacy_hash(const Program& program) {
  LegacyDigest roles(program);
  for (const Term role : program.roles) roles.add(program.terms->stable_hash(role));
  std::uint64_t sum = roles.value();
  for (const Rule& rule : program.rules) {
    // So that neither display advice nor its use of a library makes a game another one.
    if (program.infix && !program.relations[rule.head.relation].used_in_play) continue;
    LegacyDigest digest(program);
    digest.add(rule.head);
    for (const Literal& literal : rule.body) digest.add(literal);
    sum += digest.value();
  }
  return sum;
}

}  // namespace

std::uint64_t legacy_fingerprint(const Program& program) {
  if (!program.as_first_released) return legacy_hash(program);
  const std::shared_ptr<Program> released = program.as_first_released();
  if (program.replaced_start) replace_initial_state(*released, {"", *program.replaced_start});
  return legacy_hash(*released);
}

}  // namespace ludex::gdl
