#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace ludex::lsp {

// A word that the language gives a meaning.
struct BuiltInWord {
  enum class Sort : std::uint8_t {
    keyword,
    hook,      // the game defines it, and Ludex asks for it by this name
    provided,  // Ludex defines it, unless the game has its own of that name
  };

  Sort sort = Sort::keyword;
  std::string_view name;
  std::string_view form;  // for all but a keyword, it starts with the name and its arguments
  std::string_view meaning;

  // By its form, in which "..." stands for more.
  [[nodiscard]] bool takes(std::size_t arity) const;
};

std::span<const BuiltInWord> built_in_words(bool kif);

}  // namespace ludex::lsp
