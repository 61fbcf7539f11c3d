#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <numeric>

#include "gdl/diagnostics.h"
#include "match/lists/item_list.h"
#include "tests/app/run_command.h"
#include "tests/support/bags.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

// As in most card games, a deck has at least so many cards: here 12.
class DeckLists : public testing::Test {
 protected:
  DeckLists() {
    for (const char* name :
         {"scout", "bo_the_bold", "ebb_flow", "eclair_golem", "aether_moth", "hill", "wood"})
      items.push_back(terms.symbol(name));
  }

  // Each list as "8 hill, 4 scout".
  std::vector<std::string> read(const std::string& text) {
    const auto is_valid = [](const lists::ItemList& list) {
      return std::accumulate(list.begin(), list.end(), std::int64_t{0},
                             [](std::int64_t sum, const auto& entry) { return sum + entry.second; }) >= 12;
    };
    notices.clear();
    std::vector<std::string> found;
    for (const lists::FoundList& list :
         lists::read_lists({"deck", text}, {items, terms}, is_valid, notices)) {
      std::map<std::string, std::string> by_name;
      for (const auto& [item, count] : list.items)
        if (count > 0) by_name[terms.text(item)] = fmt::format("{} {}", count, terms.text(item));
      std::string& line = found.emplace_back();
      for (const auto& entry : by_name) line += (line.empty() ? "" : ", ") + entry.second;
    }
    return found;
  }

  std::string refusal(const std::string& text) {
    try {
      return "read as " + fmt::to_string(fmt::join(read(text), "; "));
    } catch (const InputError& error) {
      return error.what();
    }
  }

  TermStore terms;
  std::vector<Term> items;
  std::set<std::string> notices;
};

constexpr const char* usual_deck = "2 bo_the_bold, 4 ebb_flow, 6 hill";

TEST_F(DeckLists, ReadsWhatDeckProgramsExportAndLeavesTheSideboardOut) {
  const std::map<std::string, std::string> exports = {
      {"Arena",
       "About\nName Bold Tide 2\n\nCompanion\n1 Scout (ABC) 3\n\nDeck\n2 Bo, the Bold (ABC) 31\n"
       "4 Ebb /// Flow (ABC) 7\n6 Hill (XYZ) 113\n\nSideboard\n1 Scout (ABC) 3\n2 Unheard Of (ABC) 9\n"},
      {"MTGO text", "2 Bo, the Bold\r\n4 Ebb/Flow\r\n6 Hill\r\n\r\n1 Hill\r\n2 Unheard Of\r\n"},
      {"MTGO dek",
       "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<Deck>\n<NetDeckID>0</NetDeckID>\n"
       "<Cards CatID=\"1\" Quantity=\"2\" Sideboard=\"false\" Name=\"Bo, the &quot;Bold&quot;\" />\n"
       "<Cards CatID=\"2\" Quantity=\"4\" Sideboard=\"false\" Name=\"Ebb/Flow\" />\n"
       "<Cards CatID=\"3\" Quantity=\"6\" Sideboard=\"false\" Name=\"Hill\" />\n"
       "<Cards CatID=\"3\" Quantity=\"3\" Sideboard=\"true\" Name=\"Hill\" />\n</Deck>"},
      {"MTGO CSV",
       "Card Name,Quantity,ID #,Rarity,Set,Collector #,Premium,Sideboarded,Annotation\n"
       "\"Bo, \"the\" Bold\",2,101,Rare,ABC,31/280,No,No,0\n\"Ebb/Flow\",4,102,Rare,ABC,7/280,No,No,0\n"
       "\"Hill\",6,103,Land,XYZ,113/280,Yes,No,0\n\"Wood\",3,104,Land,XYZ,114/280,No,Yes,0\n"},
      {"Forge",
       "[metadata]\nName=Bold Tide\n[Avatar]\n\n[Main]\n2 Bo, the Bold|ABC|1\n4 Ebb // Flow|ABC\n"
       "6 Hill+|XYZ|[113]\n[Sideboard]\n3 Wood|XYZ|2\n[Planes]\n\n[Schemes]\n"},
      {"Moxfield",
       "2 Bo, the Bold (ABC) 31p *F*\n4 Ebb / Flow (PLST) ABC-7\n6 Hill (XYZ) 113\u2605 #!Land\n\n"
       "SIDEBOARD:\n3 Wood (XYZ) 114\n"},
      {"Archidekt",
       "2x Bo, the Bold (abc) 31 *F* [Commander{top}]\n3x Wood (xyz) 114 [Sideboard,Land]\n"
       "4x Ebb // Flow (abc) 7 [Removal] ^Have,#37d67a^\n1x Scout (abc) 3 [Cuts{noDeck}{noPrice}]\n"
       "6x Hill (xyz) 113 [Land]\n"},
      {"Deckstats",
       "//Main\n2 [ABC#31] Bo, the Bold #!Commander\n4 [ABC] Ebb // Flow\n6 Hill # sideboard one out\n\n"
       "//Sideboard\nSB: 3 Wood\n\n//Maybeboard\n1 Scout\n"},
      {"MTGGoldfish",
       "2 Bo, the Bold <showcase> [ABC] (F)\n4 Ebb // Flow [ABC]\n6 Hill <113> [XYZ]\n\n3 Wood [XYZ]\n"},
      {"TappedOut text", "2x Bo, the Bold *CMDR*\n4x Ebb / Flow (ABC)\n6x Hill\n\nSideboard:\n3x Wood\n"},
      {"TappedOut CSV",
       "Board,Qty,Name,Printing,Foil\nmain,2,\"Bo, the Bold\",ABC,\nmain,4,Ebb / Flow,,\nmain,6,Hill,,foil\n"
       "side,3,Wood,,\nmaybe,1,Scout,,\n"},
      {"Cockatrice text",
       "// Bold Tide\n\n// 12 Maindeck\n// 2 Creature\n2 Bo, the Bold\n\n// 4 Instant\n4 Ebb // Flow\n\n"
       "// 6 Land\n6 Hill\n\n\n// 3 Sideboard\n// 3 Land\nSB: 3 Wood\n"},
      {"Cockatrice cod",
       "<cockatrice_deck version=\"1\"><zone name=\"main\"><card number=\"2\" name=\"Bo, the Bold\"/>"
       "<card number=\"4\" name=\"Ebb // Flow\"/><card number=\"6\" name=\"Hill\"/></zone>"
       "<zone name=\"side\"><card number=\"3\" name=\"Wood\"/></zone></cockatrice_deck>"},
      {"a spreadsheet", "Card,Main,Sideboard\n\"Bo, the Bold\",2,\nEbb // Flow,4,\nHill,6,1\nWood,,2\n"}};
  for (const auto& [program, text] : exports) {
    EXPECT_EQ(refusal(text), std::string("read as ") + usual_deck) << program;
    EXPECT_THAT(notices, testing::Contains(HasSubstr("sideboard"))) << program;
  }
}

TEST_F(DeckLists, ReadsThemAsPeopleTypeThem) {
  for (const char* text :
       {"Bo, the Bold x2\nEbb // Flow x 4\nHill (6) # enough?", "Bo, the Bold,2\nEbb // Flow,4\nHill,6",
        ("Bold Tide\n\nCreatures (2)\n2 Bo the Bold\n\nSpells:\n4\u00D7 Ebb & Flow\n\n"
         "Lands: 6\n6\u00A0Hill\n12 cards"),
        "Commander: Bo, the Bold\n1 Bo, the Bold // Bo Unbound\n4 Ebb // Flow // too few?\n\n6 Hill",
        "Card;Count\nBo, the Bold;2\nEbb // Flow;4,0\nHill;6\nTotal;12"}) {
    EXPECT_EQ(refusal(text), std::string("read as ") + usual_deck) << text;
    EXPECT_THAT(notices, IsEmpty()) << text;
  }
}

TEST_F(DeckLists, ASideboardMayBeMarkedByARemarkAndHoldComments) {
  for (const char* sideboard :
       {"3 Wood (sideboard)", "3 Wood (XYZ) 114 #Sideboard", "Side Deck:\n3 Wood",
        "// Sideboard options\n3 Wood", "Sideboard\n# slow decks\n1 Scout\n# fast\n2 Wood"}) {
    EXPECT_THAT(read(std::string("12 Hill\n") + sideboard), ElementsAre("12 hill")) << sideboard;
    EXPECT_THAT(notices, testing::Contains(HasSubstr("sideboard"))) << sideboard;
  }
}

TEST_F(DeckLists, ACategoryOrASetStartsNoSideboard) {
  for (const char* text : {"12 Hill\n4x Scout (abc) 3 [Tokens]", "12 Hill\n4 Scout [Conspiracy]",
                           "//Tokens\n4 Scout\n\n//Lands\n12 Hill"})
    EXPECT_THAT(read(text), ElementsAre("12 hill, 4 scout")) << text;
}

TEST_F(DeckLists, AnEmptyRowOfASpreadsheetStartsNoSideboard) {
  EXPECT_THAT(read("Card,Count\nScout,12\n,\nHill,4"), ElementsAre("4 hill, 12 scout"));
}

TEST_F(DeckLists, AColumnForEachListMayStandAmongOthers) {
  EXPECT_THAT(read(",red,Card,green,Rarity\n0,4,Scout,1,rare\n1,8,Hill,11,land"),
              ElementsAre("8 hill, 4 scout", "11 hill, 1 scout"));
  EXPECT_THAT(refusal("Card,red,green\n<b>Scout</b>,4,0\nHill,12,12"), HasSubstr("deck:2:1: error"));
}

TEST_F(DeckLists, FoldsAccents) {
  EXPECT_THAT(read("4 \u00C9clair Golem\n4 E\u0301CLAIR GOLEM\n4 \u00C6ther Moth"),
              ElementsAre("4 aether_moth, 8 eclair_golem"));
  EXPECT_THAT(refusal("12 \xC9"
                      "clair Golem"),
              HasSubstr("is not UTF-8"));
}

TEST_F(DeckLists, NamesThatDifferOnlyInPunctuationStayApart) {
  items = {terms.symbol("a_b"), terms.symbol("ab")};
  EXPECT_THAT(read("5 A B\n7 ab"), ElementsAre("5 a_b, 7 ab"));
}

TEST_F(DeckLists, BlocksThatAreEachValidAreSeparateLists) {
  for (const char* text :
       {"4 scout\n8 hill\n\n12 wood", "Red\n4 scout\n8 hill\nGreen\n12 wood",
        "# a\n4 scout\n8 hill\n# b\n12 wood", "4 scout\n8 hill\n\n3 wood\n\n12 wood\n\n2 hill",
        "Deck\n4 scout\n8 hill\nSideboard\n3 wood\nDeck\n12 wood",
        "Creatures\n4 scout\nLands\n8 hill\n\nLands\n12 wood",
        "4 scout\n\n8 hill\n\nGreen\n6 wood\n\n6 wood"})
    EXPECT_THAT(read(text), ElementsAre("8 hill, 4 scout", "12 wood")) << text;
}

TEST_F(DeckLists, TheSectionsOfOneDeckStayTogether) {
  for (const char* text : {"Creatures\n12 scout\n\nLands\n4 hill", "Commander\n12 scout\n\nDeck\n4 hill",
                           "12 scout\n# 2 wood\n4 hill", "12 scout\n\n4 hill\n\nSideboard\n3 wood"})
    EXPECT_THAT(read(text), ElementsAre("4 hill, 12 scout")) << text;
}

TEST_F(DeckLists, AListThatIsShortIsNeitherMergedNorTakenForASideboard) {
  EXPECT_THAT(read("12 hill\n\n11 wood"), ElementsAre("12 hill", "11 wood"));
  EXPECT_THAT(read("11 hill\n\n12 wood"), ElementsAre("11 hill", "12 wood"));
  EXPECT_THAT(read("12 hill\n\nGreen\n3 wood"), ElementsAre("12 hill", "3 wood"));
}

TEST_F(DeckLists, ALineThatCouldBeACardIsNeverATitle) {
  for (const char* line : {"Scuot x4", "Scuot", "Unheard Of x4", "2 Unheard, Of", "Unheard Of,4",
                           "- 4 Unheard Of", "Scout (ABC) 3", "Commander: Unheard Of"})
    EXPECT_THAT(refusal(line + std::string("\n12 hill")), HasSubstr("deck:1:1: error")) << line;
  EXPECT_THAT(refusal("Unheard Of 4\nHill 12"), HasSubstr("deck:1:1: error"));
  EXPECT_THAT(refusal("Unheard Of\nScout\n12 hill"), HasSubstr("deck:1:1: error"));
  EXPECT_THAT(refusal("4 scout\nUnheard Of\n8 hill"), HasSubstr("deck:2:1: error"));
  EXPECT_THAT(refusal("12 hill\nUnheard Of"), HasSubstr("deck:2:1: error"));
}

TEST_F(DeckLists, WhatIsPassedOverInsideAListGetsANotice) {
  EXPECT_THAT(read("Ramp\n4 scout\n\nMana\n8 hill\n\nShared from my phone"), SizeIs(1));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("deck:4: passed over"), HasSubstr("deck:7: passed over")));
}

TEST_F(DeckLists, SaysTheNearestNameOnce) {
  const std::string said = refusal("2 Bo, the Bald (ABC) 31\n2 Unheard Of\n2 Bo the Bald\n12 hill");
  EXPECT_THAT(
      said,
      AllOf(
          HasSubstr("deck:1:1: error: this line names nothing that the game has; did you mean bo_the_bold?"),
          HasSubstr("deck:2:1"), Not(HasSubstr("deck:3")), Not(HasSubstr("wood"))));
}

TEST_F(DeckLists, DamagedFilesGetTheirCause) {
  EXPECT_THAT(refusal("12 hill\n\n\"Green\n12 wood\n"), HasSubstr("deck:3:1: error: a quotation mark"));
  EXPECT_THAT(refusal("<Deck>\n<Cards Quantity=\"4\""), HasSubstr("deck:2: this XML is damaged"));
  EXPECT_THAT(refusal("<Deck/>"), HasSubstr("lists nothing"));
}

TEST(DeckListNotices, ReachTheUserOfEveryCommand) {
  TemporaryFolder folder;
  const std::string game = folder.write("bags.gdl", bags);
  const std::string list = folder.write("list.txt", "6 red\n\nSideboard\n2 blue\n");
  const std::string notice = "list.txt:3: left out the sideboard, of 2 items";
  EXPECT_THAT(run({"perft", game, "1", "--setup", "east=" + list}).err, HasSubstr(notice));
  EXPECT_THAT(run({"check", game, "--matches", "1", "--setup", "east=" + list}).err, HasSubstr(notice));
  EXPECT_THAT(run({"why", game, "terminal", "--setup", "east=" + list}).err, HasSubstr(notice));
  EXPECT_THAT(run({"learn", game, list, "--output", folder.path("bags.prior")}).err, HasSubstr(notice));
}

}  // namespace
}  // namespace ludex::test
