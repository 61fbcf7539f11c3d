#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

// Text for a terminal. All that goes through a Style is made printable, since it comes from rule files.
namespace ludex::terminal {

struct Style {
  bool coloured = false;
  std::size_t width = 100;

  // In one of the scene's colours, or "faint" or "bold". A piece is filled, so that black and white ones show
  // on any background.
  [[nodiscard]] std::string ink(std::string_view text, const std::string& colour = {}) const;
  [[nodiscard]] std::string fill(std::string_view text, const std::string& colour) const;

  // The items after the heading, on as many lines as it takes. Nothing if there are none.
  [[nodiscard]] std::string flow(const std::string& heading, const std::vector<std::string>& items,
                                 std::string_view separator = ", ") const;
  // The text with its lines broken at spaces. Nothing if it is empty.
  [[nodiscard]] std::string paragraphs(const std::string& text, const std::string& colour = {}) const;
  // The items in columns, to be read downwards.
  [[nodiscard]] std::string columns(const std::vector<std::string>& items) const;
};

// In columns of the screen, leaving out colour codes.
std::size_t width_of(std::string_view text);
std::string last_word(const std::string& text);
std::vector<std::string> characters_of(std::string_view text);

// A sheet without edges, on which later text covers earlier. Rows go down.
class Canvas {
 public:
  explicit Canvas(const Style& style) : style_(style) {}

  void put(int row, int column, std::string_view text, const std::string& colour = {}, bool filled = false);
  [[nodiscard]] std::string lines() const;

 private:
  const Style& style_;
  std::map<int, std::map<int, std::string>> rows_;
};

}  // namespace ludex::terminal
