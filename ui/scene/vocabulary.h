#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The terms that display advice may use. docs/writing/display.md says what each means.
namespace ludex::scene {

// clang-format off
enum class Word : std::uint8_t {
  grid, hex_rhombus, hex_triangle, board, cell, link, side, flip,
  zone, size, piece, pieces, counter,
  shape, colour, label, text, cost, badge, note, turned, offset, order, like, emblem, area, path,
  click, preview, just,
};
// clang-format on

// The word, if it takes that many arguments.
std::optional<Word> word_for(std::string_view name, std::size_t arity);
// For a name and a number of arguments that are not a word's.
std::string complaint_about(std::string_view name, std::size_t arity);
// Such as "flip(Role)".
std::vector<std::string_view> written_forms();

const std::vector<std::string>& colour_names();
const std::vector<std::string>& shape_names();
// In the order of Board::Kind.
const std::vector<std::string>& board_kind_names();
const std::vector<std::string>& tile_side_names();

// For a word whose last argument must be one of a list, that list; otherwise null.
const std::vector<std::string>* choices_for(Word word);
// For a value that is not in that list.
std::string complaint_about_choice(Word word, const std::string& value);

}  // namespace ludex::scene
