#include "protocols/ggp/message.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/errors.h"
#include "base/numbers.h"
#include "base/spelling.h"
#include "gdl/source.h"
#include "protocols/ggp/epilog.h"

namespace ludex::ggp {
namespace {

using Terms = std::span<const std::string_view>;

bool is_blank(char byte) { return static_cast<unsigned char>(byte) <= ' ' || byte == '\x7F'; }

Seconds read_clock(std::string_view word) {
  constexpr double longest = 7 * 24 * 3600;
  const std::optional<double> seconds = read_number<double>(word);
  if (seconds && *seconds >= 0) return Seconds(std::min(*seconds, longest));
  throw InputError(fmt::format("a clock is a number of seconds, not {}", excerpt(word)));
}

void require(bool condition, std::string_view form) {
  if (!condition) throw InputError(fmt::format("expected {}", form));
}

std::string read_match_id(Terms arguments, std::string_view form) {
  constexpr std::size_t longest = 1000;
  require(!arguments.empty() && !is_list(arguments[0]) && arguments[0].size() <= longest, form);
  return std::string(arguments[0]);
}

Message read_start(Terms arguments) {
  constexpr std::string_view form = "(START id role (rules) startclock playclock)";
  require(arguments.size() >= 5 && is_list(arguments[2]), form);
  return {Message::Kind::start,
          read_match_id(arguments, form),
          {std::string(arguments[1]), std::string(inside(arguments[2])), read_clock(arguments[3]),
           read_clock(arguments[4])}};
}

Message read_news(Message::Kind kind, Terms arguments) {
  const std::string form = fmt::format("({0} id moves), ({0} id percepts) or ({0} id turn move percepts)",
                                       kind == Message::Kind::play ? "PLAY" : "STOP");
  Message message{kind, read_match_id(arguments, form)};
  if (kind == Message::Kind::stop && arguments.size() == 1) return message;
  require(arguments.size() == 2 || arguments.size() == 4, form);
  message.news.list = arguments.back();
  if (arguments.size() == 4) {
    message.news.turn = read_number<std::uint64_t>(arguments[1]);
    require(message.news.turn.has_value(), form);
    message.news.own_move = arguments[2];
  }
  return message;
}

// What is between the parentheses of name(...).
std::optional<std::string_view> arguments_of_call(std::string_view text, std::string_view name) {
  if (!text.starts_with(name) || !text.ends_with(')') || !is_list(text.substr(name.size())))
    return std::nullopt;
  return inside(text.substr(name.size()));
}

Message read_relayed_start(Terms arguments) {
  constexpr std::string_view form = "start(id,role,ruleset(rule,...),startclock,playclock)";
  const auto rules = arguments.size() == 5 ? arguments_of_call(arguments[2], "ruleset") : std::nullopt;
  require(rules.has_value(), form);
  return {Message::Kind::start,
          read_match_id(arguments, form),
          {std::string(arguments[1]), std::string(*rules), read_clock(arguments[3]), read_clock(arguments[4]),
           Dialect::gamemaster}};
}

Message read_relayed_news(Message::Kind kind, Terms arguments) {
  constexpr std::string_view form = "play(id,steps,move,...) or stop(id,steps,move,...)";
  Message message{kind, read_match_id(arguments, form)};
  if (arguments.size() > 1) message.news.turn = read_number<std::uint64_t>(arguments[1]);
  require(message.news.turn.has_value(), form);
  message.news.list = fmt::to_string(fmt::join(arguments.subspan(2), ","));
  return message;
}

std::size_t end_of_term(std::string_view line, std::size_t start) {
  if (line[start] == ')') throw InputError("a ) closes nothing");
  if (line[start] != '(') return std::min(line.find_first_of(" ()", start), line.size());
  std::size_t depth = 0;
  for (std::size_t at = start; at < line.size(); ++at) {
    if (line[at] == '(') ++depth;
    if (line[at] == ')' && --depth == 0) return at + 1;
  }
  throw InputError("a ( is never closed");
}

}  // namespace

Message read_message(std::string_view text) {
  using Kind = Message::Kind;
  constexpr std::size_t most_terms = 8;
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  const std::string line = on_one_line(text);
  std::vector<std::string_view> terms = split_terms(line, 1);
  if (terms.empty()) return {Kind::info};
  if (is_list(terms[0])) terms = split_terms(inside(terms[0]), most_terms);
  require(!terms.empty(), "a message, not ()");

  const std::string name = lower_case(excerpt(terms[0]));
  const Terms arguments = Terms(terms).subspan(1);
  if (name == "info") return {Kind::info};
  if (name == "ping") return {Kind::ping};
  if (name == "preview") return {Kind::preview};
  if (name == "start") return read_start(arguments);
  if (name == "play") return read_news(Kind::play, arguments);
  if (name == "stop") return read_news(Kind::stop, arguments);
  if (name == "abort") return {Kind::abort, read_match_id(arguments, "(ABORT id)")};
  throw InputError(
      fmt::format("expected INFO, PING, PREVIEW, START, PLAY, STOP or ABORT, not {}", excerpt(terms[0])));
}

Message read_relayed_message(std::string_view text) {
  using Kind = Message::Kind;
  const std::string_view name = text.substr(0, text.find('('));
  const std::vector<std::string_view> arguments = split_at_commas(arguments_of_call(text, name).value_or(""));
  if (name == "ping") return {Kind::ping, read_match_id(arguments, "ping(id)")};
  if (name == "start") return read_relayed_start(arguments);
  if (name == "play") return read_relayed_news(Kind::play, arguments);
  if (name == "stop") return read_relayed_news(Kind::stop, arguments);
  if (name == "abort") return {Kind::abort, read_match_id(arguments, "abort(id)")};
  throw InputError(fmt::format("expected ping, start, play, stop or abort, not {}", excerpt(name)));
}

std::string on_one_line(std::string_view text) {
  std::string line;
  line.reserve(text.size());
  bool in_comment = false;
  for (const char byte : text) {
    in_comment = byte == ';' || (in_comment && byte != '\n' && byte != '\r');
    if (!in_comment && !is_blank(byte)) {
      line += byte;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

std::vector<std::string_view> split_terms(std::string_view line, std::size_t most) {
  std::vector<std::string_view> terms;
  std::size_t start = line.find_first_not_of(' ');
  while (start != std::string_view::npos && terms.size() < most) {
    const std::size_t end = end_of_term(line, start);
    terms.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(' ', end);
  }
  return terms;
}

std::string excerpt(std::string_view text, std::size_t longest) {
  std::size_t length = std::min(text.size(), longest);
  while (length > 0 && length < text.size() && !gdl::starts_character(text[length])) --length;
  std::string start(text.substr(0, length));
  std::ranges::replace_if(start, is_blank, ' ');
  return length < text.size() ? start + "..." : start;
}

}  // namespace ludex::ggp
