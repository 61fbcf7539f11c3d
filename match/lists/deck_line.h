#pragma once

#include "match/lists/cells.h"

namespace ludex::lists {

// One line of a list, as people type it and deck programs export it:
//
//   line    = card | heading | comment | title
//   card    = [heading ":"] count ["[" set "]"] name [remark]  |  name [count] [comment]
//   count   = 4 | 4x | x4
//   remark  = "(M19) 152 *F*" | "[Ramp] ^Have^" | "|M19|1" | "// back face" | comment | ...
//   heading = "Deck" | "SIDEBOARD:" | "[Main]" | "// Lands (24)" | ...
//   comment = ("#" | "%" | "//") text
//
// A spreadsheet's row is a card too, with a name in one cell and a count in another.
struct DeckLine {
  enum class Kind : std::uint8_t { empty, card, heading, comment, title };
  // How a card is written. A title that looks the same as the file's cards could be one.
  enum class Form : std::uint8_t { plain_to_see, name_alone, number_last };

  Kind kind = Kind::empty;
  std::string name = {};  // of a heading, in a standard form
  std::optional<Term> item = {};
  std::int64_t count = 0;
  bool aside = false;  // in the sideboard, or otherwise outside the deck
  Form form = Form::plain_to_see;
  std::string fault = {};  // what is wrong with a card, other than its name
  std::string list = {};   // in a table that says which list each card is in
  gdl::Span place = {};

  // Sets the fault too.
  void set_count(std::string_view written);
};

DeckLine read_deck_line(const Row& row, const gdl::Source& source, const ItemNames& names);
// The name may be followed by a remark.
DeckLine card_line(std::string_view name, std::string_view count, const ItemNames& names);

// Such as Sideboard, SB or Maybeboard{noDeck}, alone or in a list.
bool names_a_sideboard(std::string_view text);

}  // namespace ludex::lists
