#include "gdl/infix/state/zobrist.h"

#include <array>

#include "gdl/analysis/dependencies.h"

namespace ludex::gdl::infix {
namespace {

// Only rules can list a domain, so rules hash its terms too, from the inside out. Their numbers must stay
// below 2^30, so there are four hashes, each modulo a prime whose square does, and each gives a byte.
class KeyRules {
 public:
  KeyRules(Span span, Context& context)
      : span_(span),
        context_(context),
        program_(context.program),
        parts_(program_.add_relation("key_part", 1)),
        codes_(program_.add_relation("key_code", 3)),
        digits_(program_.add_relation("key_digit", 3)) {}

  // (term, a number below 2^30)
  RelationId lower_numbers(RelationId listed) {
    lower_codes(listed);
    RuleBuilder rule = start();
    const Pattern term = rule.fresh(span_);
    const std::vector<Pattern> codes = rule.fresh(2, span_);
    rule.holds(listed, {term}, span_);
    for (const std::size_t index : {0, 1})
      rule.holds(codes_, {term, whole_number(primes.at(index)), codes[index]}, span_);
    const Pattern high = calculated(rule, Literal::Kind::multiply, codes[0], whole_number(primes[0]), span_);
    const Pattern number = calculated(rule, Literal::Kind::add, high, codes[1], span_);
    const RelationId numbers = program_.add_relation("key_number", 2);
    rule.emit(numbers, {term, number}, span_);
    return numbers;
  }

  RelationId lower_keys(RelationId listed) {
    lower_codes(listed);
    RuleBuilder rule = start();
    const Pattern term = rule.fresh(span_);
    const Pattern prime = rule.fresh(span_);
    const Pattern code = rule.fresh(span_);
    const std::vector<Pattern> digit = {prime, rule.fresh(span_), rule.fresh(span_)};
    rule.holds(listed, {term}, span_);
    rule.holds(codes_, {term, prime, code}, span_);
    // Otherwise the codes of f(1), f(2) and so on would be nearly evenly spaced.
    const Pattern mixed = mix(rule, code, whole_number(1), prime);
    rule.holds(digits_, digit, span_);
    const Pattern shifted = calculated(rule, Literal::Kind::divide, mixed, digit[1], span_);
    rule.add({Literal::Kind::modulo, 0, {shifted, whole_number(2)}, whole_number(1), {}, span_, {}, {}});
    const RelationId keys = program_.add_relation("key", 2);
    rule.emit(keys, {term, digit[2]}, span_);
    return keys;
  }

 private:
  static constexpr std::array<std::uint32_t, zobrist_bits / 8> primes = {32749, 32719, 32717, 32713};

  [[nodiscard]] RuleBuilder start() const {
    RuleBuilder rule(context_, span_);
    rule.mark_generated();
    return rule;
  }

  void lower_codes(RelationId listed) {
    gather_names_beneath(listed);
    for (int bit = 0; bit < zobrist_bits; ++bit)
      start().emit(digits_,
                   {whole_number(primes.at(bit / 8)), whole_number(1 << bit % 8), whole_number(bit + 1)},
                   span_);
    for (const auto& [name, arity] : names_) lower_code(program_.terms->symbol(name), arity);

    RuleBuilder whole = start();
    const Pattern term = whole.fresh(span_);
    RuleBuilder number = whole;
    const Pattern prime = number.fresh(span_);
    number.holds(parts_, {term}, span_);
    number.holds(digits_, {prime, whole_number(1), number.fresh(span_)}, span_);
    number.emit(codes_, {term, prime, calculated(number, Literal::Kind::modulo, term, prime, span_)}, span_);
    whole.holds(listed, {term}, span_);
    whole.emit(parts_, {term}, span_);
  }

  void gather_names_beneath(RelationId listed) {
    const std::vector<bool> beneath = relations_beneath(program_, {listed});
    for (const Rule& rule : program_.rules) {
      if (!beneath[rule.head.relation]) continue;
      for (const Pattern& argument : rule.head.arguments) gather_names(argument);
    }
  }

  void gather_names(const Pattern& pattern) {
    if (pattern.kind == Pattern::Kind::variable || is_integer(pattern.term)) return;
    const std::vector<Pattern> arguments = arguments_of(pattern, *program_.terms);
    const std::string name = program_.terms->text(program_.terms->functor(pattern.term));
    names_.insert({{name, 0}, {name, arguments.size()}});
    for (const Pattern& argument : arguments) gather_names(argument);
  }

  Pattern mix(RuleBuilder& rule, const Pattern& so_far, const Pattern& next, const Pattern& prime) const {
    using Operation = Literal::Kind;
    Pattern value = calculated(rule, Operation::multiply, so_far, whole_number(1009), span_);
    value = calculated(rule, Operation::modulo, calculated(rule, Operation::add, value, next, span_), prime,
                       span_);
    return calculated(rule, Operation::modulo, calculated(rule, Operation::multiply, value, value, span_),
                      prime, span_);
  }

  void lower_code(Term name, std::size_t arity) {
    if (arity == 0) {
      for (const std::uint32_t prime : primes) {
        const auto code = static_cast<std::int64_t>(program_.terms->stable_hash(name) % prime);
        start().emit(codes_, {Pattern::of_term(name), whole_number(prime), whole_number(code)}, span_);
      }
      return;
    }
    RuleBuilder rule = start();
    const std::vector<Pattern> arguments = rule.fresh(arity, span_);
    std::vector<Pattern> columns = arguments;
    columns.push_back(make_compound(name, arguments, span_, *program_.terms));
    RuleBuilder split = rule;
    split.holds(parts_, {columns.back()}, span_);
    for (const Pattern& argument : arguments) split.emit(parts_, {argument}, span_);
    // So that the recursion below builds no terms.
    const RelationId compounds = program_.add_relation("key_compound", columns.size());
    split.emit(compounds, columns, span_);

    columns.back() = rule.fresh(span_);
    rule.holds(compounds, columns, span_);
    const Pattern prime = rule.fresh(span_);
    Pattern code = rule.fresh(span_);
    rule.holds(codes_, {Pattern::of_term(name), prime, code}, span_);
    for (const Pattern& argument : arguments) {
      const Pattern part = rule.fresh(span_);
      rule.holds(codes_, {argument, prime, part}, span_);
      code = mix(rule, code, part, prime);
    }
    rule.emit(codes_, {columns.back(), prime, code}, span_);
  }

  Span span_;
  Context& context_;
  Program& program_;
  RelationId parts_;   // (term): the listed terms and all that is inside them
  RelationId codes_;   // (term, prime, code)
  RelationId digits_;  // (prime, power of two, bit)
  std::set<Signature> names_;
};

}  // namespace

Pattern calculated(RuleBuilder& rule, Literal::Kind operation, Pattern a, Pattern b, Span span) {
  Pattern result = rule.fresh(span);
  rule.add({operation, 0, {std::move(a), std::move(b)}, result, {}, span, {}, {}});
  return result;
}

RelationId lower_zobrist_keys(RelationId listed, Span span, Context& context) {
  return KeyRules(span, context).lower_keys(listed);
}

RelationId lower_term_numbers(RelationId listed, Span span, Context& context) {
  return KeyRules(span, context).lower_numbers(listed);
}

}  // namespace ludex::gdl::infix
