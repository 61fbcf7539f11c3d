#pragma once

#include <cereal/archives/binary.hpp>
#include <unordered_map>
#include <vector>

#include "gdl/term.h"

// Archives that can hold lists of terms, whose values differ between runs. A term is spelt out where it first
// occurs, and goes by a number afterwards.
namespace ludex {

class TermOutputArchive final : public cereal::BinaryOutputArchive {
 public:
  TermOutputArchive(std::ostream& stream, const TermStore& terms)
      : cereal::BinaryOutputArchive(stream), terms_(terms) {}

  void write(Term term);

 private:
  const TermStore& terms_;
  std::unordered_map<Term, std::uint32_t> numbers_;
};

class TermInputArchive final : public cereal::BinaryInputArchive {
 public:
  TermInputArchive(std::istream& stream, TermStore& terms)
      : cereal::BinaryInputArchive(stream), terms_(terms) {}

  Term read();

 private:
  TermStore& terms_;
  std::vector<Term> by_number_;
};

// The archive must be one of those.
void save(cereal::BinaryOutputArchive& archive, const std::vector<Term>& terms);
void load(cereal::BinaryInputArchive& archive, std::vector<Term>& terms);

}  // namespace ludex
