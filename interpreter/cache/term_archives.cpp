#include "interpreter/cache/term_archives.h"

#include <cereal/types/string.hpp>

namespace ludex {
namespace {

bool is_the_same_in_every_run(Term term) { return is_integer(term) || term == no_term; }

}  // namespace

void TermOutputArchive::write(Term term) {
  if (is_the_same_in_every_run(term)) {
    (*this)(bits_of(term));
    return;
  }
  const auto [entry, is_new] = numbers_.try_emplace(term, static_cast<std::uint32_t>(numbers_.size()));
  (*this)(entry->second);
  if (!is_new) return;
  const std::span<const Term> arguments = terms_.arguments(term);
  (*this)(static_cast<std::uint32_t>(arguments.size()));
  if (arguments.empty()) {
    (*this)(terms_.text(term));
    return;
  }
  write(terms_.functor(term));
  for (const Term argument : arguments) write(argument);
}

Term TermInputArchive::read() {
  std::uint32_t number = 0;
  (*this)(number);
  if (is_the_same_in_every_run(Term{number})) return Term{number};
  if (number < by_number_.size()) return by_number_[number];
  by_number_.emplace_back();
  std::uint32_t arity = 0;
  (*this)(arity);
  if (arity == 0) {
    std::string name;
    (*this)(name);
    return by_number_[number] = terms_.symbol(name);
  }
  const Term functor = read();
  std::vector<Term> arguments(arity);
  for (Term& argument : arguments) argument = read();
  return by_number_[number] = terms_.compound(functor, arguments);
}

void save(cereal::BinaryOutputArchive& archive, const std::vector<Term>& terms) {
  archive(terms.size());
  auto& writer = dynamic_cast<TermOutputArchive&>(archive);
  for (const Term term : terms) writer.write(term);
}

void load(cereal::BinaryInputArchive& archive, std::vector<Term>& terms) {
  std::size_t count = 0;
  archive(count);
  terms.resize(count);
  auto& reader = dynamic_cast<TermInputArchive&>(archive);
  for (Term& term : terms) term = reader.read();
}

}  // namespace ludex
