#include <fmt/format.h>

#include <boost/locale/utf.hpp>

#include "tournament/report/formats/markup.h"
#include "tournament/report/table.h"

namespace ludex::report {
namespace {

std::string escaped_ascii(char letter) {
  switch (letter) {
    case '\\': return "\\textbackslash{}";
    case '~': return "\\textasciitilde{}";
    case '^': return "\\textasciicircum{}";
    case '<': return "\\textless{}";
    case '>': return "\\textgreater{}";
    case '|': return "\\textbar{}";
    case '"': return "\\texttt{\\char34}";
    // Bare, these could become an argument of the \\ before them, or part of a ligature.
    case '[':
    case ']':
    case '*':
    case '-':
    case '`': return {'{', letter, '}'};
    default:
      return std::string_view("#$%&_{}").find(letter) == std::string_view::npos ? std::string{letter}
                                                                                : std::string{'\\', letter};
  }
}

// pdfLaTeX stops at a character that it has no definition for, so that is shown by its number.
std::string escaped_unicode(std::uint32_t code, std::string_view letter) {
  constexpr std::uint32_t alpha = 0x3B1;
  constexpr std::array greek = {"\\alpha",   "\\beta",   "\\gamma",    "\\delta", "\\varepsilon",
                                "\\zeta",    "\\eta",    "\\theta",    "\\iota",  "\\kappa",
                                "\\lambda",  "\\mu",     "\\nu",       "\\xi",    "o",
                                "\\pi",      "\\rho",    "\\varsigma", "\\sigma", "\\tau",
                                "\\upsilon", "\\varphi", "\\chi",      "\\psi",   "\\omega"};
  if (code == U'\u2212') return "$-$";
  if (code >= alpha && code - alpha < greek.size()) return fmt::format("${}$", greek[code - alpha]);
  // LaTeX defines these, but its default encoding OT1 lacks them.
  constexpr std::u32string_view only_in_t1 = U"«»ÐÞðþĄąĐđĘęĮįŊŋŲųǪǫ˛‚„‹›";
  const std::string defined = only_in_t1.find(static_cast<char32_t>(code)) == std::u32string_view::npos
                                  ? std::string(letter)
                                  : fmt::format(R"(\UseTextSymbol{{T1}}{{{}}})", letter);
  return fmt::format(
      R"({{\ifdefined\Umathcode {0}\else\ifcsname u8:\detokenize{{{0}}}\endcsname {2}\else U+{1:04X}\fi\fi}})",
      letter, code, defined);
}

}  // namespace

std::string latex_escaped(std::string_view text) {
  const std::string valid = printable(text);
  std::string safe;
  for (auto next = valid.begin(); next != valid.end();) {
    const auto start = next;
    const std::uint32_t code = boost::locale::utf::utf_traits<char>::decode_valid(next);
    safe += code < 0x80 ? escaped_ascii(*start) : escaped_unicode(code, {start, next});
  }
  return safe;
}

}  // namespace ludex::report
