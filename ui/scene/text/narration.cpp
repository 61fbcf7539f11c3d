#include "ui/scene/text/narration.h"

#include <algorithm>
#include <sstream>

#include "ui/scene/text/speller.h"

namespace ludex::scene {

using gdl::TextWord;

Caption caption_of(Term subject, const DisplayAdvice& advice) {
  return {advice.text(TextWord::name, subject), advice.text(TextWord::description, subject)};
}

std::string opening_comment(const gdl::Source& source) {
  constexpr std::ptrdiff_t fewest_words = 10;
  constexpr std::size_t longest = 1000;
  std::istringstream lines(std::string(source.text().substr(0, 4 * longest)));
  std::string text;
  for (std::string line; std::getline(lines, line) && line.find_first_of("%;") == 0;) {
    const std::size_t start = line.find_first_not_of("%; \t");
    if (start != std::string::npos)
      text += (text.empty() ? "" : " ") + line.substr(start, line.find_last_not_of("%; \t") + 1 - start);
  }
  return text.ends_with('.') && std::ranges::count(text, ' ') >= fewest_words && text.size() <= longest ? text
                                                                                                        : "";
}

void add_text(Scene& scene, const DisplayAdvice& advice, std::span<const Term> known_facts,
              std::optional<Role> role) {
  TermStore& terms = advice.terms();
  const auto phase =
      std::ranges::find(known_facts, terms.symbol("phase"), [&](Term fact) { return terms.functor(fact); });
  if (phase != known_facts.end()) scene.phase = caption_of(*phase, advice);
  for (SceneMove& move : scene.moves) move.description = advice.text(TextWord::description, move.move);
  if (!role || scene.moves.empty()) return;
  if (const std::optional<Term> prompt = advice.text().about(TextWord::prompt, advice.program().roles[*role]))
    scene.prompt = Speller(advice, advice.text()).sentence(*prompt);
}

Story story_of(const Knowledge::StepBounds& step, std::span<const Term> things, Phrasebook& book,
               const DisplayAdvice& labels) {
  const StateText names(book, step.before);
  const std::vector<Term>& roles = labels.program().roles;
  Story story;
  for (const Saying& phrase : book.say_of_step(step.before, step.moves)) {
    std::string sentence = Speller(labels, names).sentence(phrase.text);
    if (const auto mover = std::ranges::find(roles, phrase.subject); mover != roles.end()) {
      story.sentences.try_emplace(static_cast<Role>(mover - roles.begin()), std::move(sentence));
    } else if (!sentence.empty()) {
      story.events.push_back(std::move(sentence));
    }
  }
  for (const Term thing : things) story.names.push_back(Speller(labels, names).words(thing));
  return story;
}

std::string result_in(const FactBounds& facts, std::span<const int> goals, Phrasebook& book,
                      const DisplayAdvice& labels) {
  std::vector<Term> told;
  for (Role role = 0; role < goals.size(); ++role) {
    if (goals[role] != no_goal) told.push_back(book.having_goal(labels.program().roles[role], goals[role]));
  }
  const std::vector<Saying> results = book.say(TextWord::result, facts, told);
  return results.empty() ? "" : Speller(labels, StateText(book, facts)).sentence(results.front().text);
}

}  // namespace ludex::scene
