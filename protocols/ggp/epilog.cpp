#include "protocols/ggp/epilog.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/errors.h"
#include "base/numbers.h"
#include "base/spelling.h"
#include "protocols/ggp/message.h"

namespace ludex::ggp {
namespace {

constexpr std::string_view blanks = " \t\r\n";

bool is_plain_letter(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }
bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
bool is_variable(std::string_view word) { return word[0] == '_' || (word[0] >= 'A' && word[0] <= 'Z'); }
bool is_whole_number(std::string_view word) { return read_number<std::int64_t>(word).has_value(); }

// A name, a variable, a number or a string, which Epilog takes for a name.
bool is_word(std::string_view text) {
  return is_plain_letter(text[0]) || text[0] == '"' || text[0] == '.' || text[0] == '/' ||
         (text[0] == '-' && text.size() > 1 && is_digit(text[1]));
}

std::size_t length_of_string(std::string_view text) {
  const std::size_t quote = text.find('"', 1);
  if (quote == std::string_view::npos) throw InputError("a \" is never closed");
  return quote + 1;
}

std::size_t length_of_token(std::string_view text) {
  if (text[0] == '"') return length_of_string(text);
  const auto goes_on = [](char byte) {
    return is_plain_letter(byte) || std::string_view("*+-./").find(byte) != std::string_view::npos;
  };
  if (is_word(text)) return std::ranges::find_if_not(text, goes_on) - text.begin();
  for (const std::string_view sign : {"(", ")", ",", "[", "]", "~", "&", "|", ":-", "::", "==>"}) {
    if (text.starts_with(sign)) return sign.size();
  }
  throw InputError(fmt::format("Ludex cannot read the sign at the start of '{}'", excerpt(text, 40)));
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  bool follows_a_term = false;
  for (std::size_t at = 0; (at = text.find_first_not_of(blanks, at)) != std::string_view::npos;) {
    const std::string_view token = text.substr(at, length_of_token(text.substr(at)));
    // Every declaration of Ludex's has this form.
    if (follows_a_term && (is_word(token) || token == "~" || token == "[")) {
      throw InputError(fmt::format(
          "expected a sign between {} and {}; Gamemaster's rules have no includes or declarations",
          excerpt(tokens.back()), excerpt(token)));
    }
    follows_a_term = is_word(token) || token == ")" || token == "]";
    tokens.push_back(token);
    at += token.size();
  }
  return tokens;
}

// These mean nothing special to Gamemaster.
bool is_reserved(std::string_view name) {
  return name == "random" || name == "sees" || name == "does" || name == "repetitions";
}

std::string key_of(std::string_view word) { return is_variable(word) ? std::string(word) : lower_case(word); }

Term take_term(std::span<const std::string>& tokens, TermStore& terms, std::size_t depth) {
  const auto take = [&](std::string_view sign) {
    const bool is_next = !tokens.empty() && tokens.front() == sign;
    if (is_next) tokens = tokens.subspan(1);
    return is_next;
  };
  if (tokens.empty() || !is_word(tokens.front()) || is_variable(tokens.front()) || depth > limits::nesting)
    throw InputError("expected a term without variables");
  const Term functor = terms.symbol(lower_case(tokens.front()));
  tokens = tokens.subspan(1);
  if (!take("(") || take(")")) return functor;
  std::vector<Term> arguments = {take_term(tokens, terms, depth + 1)};
  while (take(",")) arguments.push_back(take_term(tokens, terms, depth + 1));
  if (!take(")")) throw InputError("expected a comma or a )");
  return terms.compound(functor, arguments);
}

}  // namespace

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> parts;
  if (text.find_first_not_of(blanks) == std::string_view::npos) return parts;
  std::size_t start = 0;
  std::string closers;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const char byte = at < text.size() ? text[at] : ',';
    if (byte == '"') at += length_of_string(text.substr(at)) - 1;
    if (byte == '(' || byte == '[') closers += byte == '(' ? ')' : ']';
    if (byte == ')' || byte == ']') {
      if (!closers.ends_with(byte)) throw InputError(fmt::format("a {} closes nothing", byte));
      closers.pop_back();
    }
    if (byte != ',' || !closers.empty()) continue;
    parts.push_back(without_margins(text.substr(start, at - start)));
    start = at + 1;
  }
  if (!closers.empty()) throw InputError(fmt::format("a {} is missing", closers.back()));
  return parts;
}

EpilogTranslation::EpilogTranslation(std::string_view sentences) {
  choose_names(tokens_of(sentences));
  for (const std::string_view sentence : split_at_commas(sentences)) {
    for (const std::string& token : translate(sentence)) {
      const bool is_operator = token == "&" || token == "|" || token[0] == ':' || token[0] == '=';
      rules_ += is_operator ? " " + token + " " : token;
    }
    // Or else a sentence that starts with a bracket would continue the last.
    rules_ += ".\n";
  }
}

void EpilogTranslation::choose_names(const std::vector<std::string_view>& tokens) {
  const auto claim = [&](std::string_view word, const std::string& name) {
    if (theirs_.try_emplace(key_of(name), word).second) ours_.emplace(word, name);
  };
  const auto needs_a_name = [&](std::string_view token) {
    return is_word(token) && !is_whole_number(token) && !ours_.contains(token);
  };
  for (const char* word : {"cons", "nil"}) claim(word, word);
  for (const std::string_view word : tokens) {
    if (needs_a_name(word) && std::ranges::all_of(word, is_plain_letter) && !is_reserved(lower_case(word)))
      claim(word, std::string(word));
  }
  std::size_t number = 0;
  for (const std::string_view word : tokens) {
    while (needs_a_name(word)) {
      std::string stem = std::isalpha(static_cast<unsigned char>(word[0])) != 0 ? "" : "name_";
      std::ranges::replace_copy_if(word, std::back_inserter(stem), std::not_fn(is_plain_letter), '_');
      claim(word, fmt::format("{}_{}", stem, ++number));
    }
  }
}

// [a,b] is short for cons(a,cons(b,nil)).
std::vector<std::string> EpilogTranslation::translate(std::string_view text) const {
  std::vector<std::string> out;
  std::vector<std::size_t> cells;  // in each open bracket; a round one has none
  const std::vector<std::string_view> tokens = tokens_of(text);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    const bool in_list = !cells.empty() && cells.back() > 0;
    if (token == "[" && at + 1 < tokens.size() && tokens[at + 1] == "]") {
      out.emplace_back("nil");
      ++at;
    } else if (token == "[") {
      out.insert(out.end(), {"cons", "("});
      cells.push_back(1);
    } else if (token == "," && in_list) {
      out.insert(out.end(), {",", "cons", "("});
      ++cells.back();
    } else if (token == "]" && in_list) {
      out.insert(out.end(), {",", "nil"});
      out.insert(out.end(), cells.back(), ")");
      cells.pop_back();
    } else if (is_word(token) && !is_whole_number(token)) {
      const auto name = ours_.find(token);
      if (name == ours_.end()) throw InputError(fmt::format("the rules have no name {}", excerpt(token)));
      out.push_back(name->second);
    } else {
      if (token == "(") cells.push_back(0);
      if (token == ")" && !cells.empty()) cells.pop_back();
      out.emplace_back(token);
    }
  }
  return out;
}

Term EpilogTranslation::read(std::string_view text, TermStore& terms) const {
  const std::vector<std::string> tokens = translate(text);
  std::span<const std::string> unread = tokens;
  const Term term = take_term(unread, terms, 0);
  if (!unread.empty()) throw InputError("expected one term");
  return term;
}

std::string EpilogTranslation::write(Term term, const TermStore& terms) const {
  std::string written = terms.text(terms.functor(term));
  if (const auto name = theirs_.find(written); name != theirs_.end()) written = name->second;
  const std::span<const Term> arguments = terms.arguments(term);
  for (std::size_t at = 0; at < arguments.size(); ++at)
    written += (at == 0 ? "(" : ",") + write(arguments[at], terms);
  return arguments.empty() ? written : written + ")";
}

}  // namespace ludex::ggp
