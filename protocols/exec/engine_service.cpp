#include "protocols/exec/engine_service.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "match/setups.h"

namespace ludex::exec {
namespace {

constexpr std::size_t most_states = 1'000'000;
constexpr std::uint64_t most_playouts = 10'000'000;

template <class Numbers>
std::string number_fields(const Numbers& numbers) {
  std::string fields;
  for (const auto number : numbers) fields += fmt::format("\t{}", number);
  return fields;
}

}  // namespace

std::string fields_of(std::span<const Term> terms, const TermStore& store) {
  std::string fields;
  for (const Term term : terms) fields.append("\t").append(term == no_move ? "-" : store.text(term));
  return fields;
}

EngineService::EngineService(const Seat& seat, std::uint64_t seed)
    : game_(seat.game),
      own_setup_(seat.setup),
      role_(seat.role),
      machine_(game_.make_machine()),
      random_(seed) {}

std::uint64_t EngineService::add_state(State state) { return add({std::move(state)}); }

std::uint64_t EngineService::add(Known known) {
  states_.emplace(++last_number_, std::move(known));
  return last_number_;
}

void EngineService::end_turn() {
  std::erase_if(states_, [](const auto& entry) { return !entry.second.kept; });
  for (auto& entry : states_) entry.second.kept = false;
}

std::string EngineService::answer(const std::vector<gdl::Expression>& request, const gdl::Source& line,
                                  const Deadline& deadline) {
  static const std::map<std::string, std::vector<std::string>> forms = {
      {"initial", {"..."}},         {"facts", {"STATE"}},         {"goals", {"STATE"}},
      {"legal", {"STATE", "ROLE"}}, {"odds", {"STATE", "ROLE"}},  {"sees", {"STATE", "ROLE"}},
      {"next", {"STATE", "..."}},   {"playouts", {"STATE", "N"}}, {"keep", {"..."}}};
  const std::string& question = request.front().word;
  const Words words = Words(request).subspan(1);
  const auto form = forms.find(question);
  if (form == forms.end())
    throw InputError(fmt::format("there is no request '{}'", line.quote(request.front().span)));
  const bool open_ended = form->second.back() == "...";
  if (open_ended ? words.size() + 1 < form->second.size() : words.size() != form->second.size()) {
    std::string usage = question;
    for (const std::string& word : form->second) usage += " " + word;
    throw InputError("write it as: " + usage);
  }
  if ((question == "initial" || question == "next") && states_.size() >= most_states)
    throw InputError(fmt::format("there are already {} states", most_states));

  machine_->set_deadline(deadline);
  if (question == "initial") return initial(words, line);
  if (question == "keep") {
    for (const gdl::Expression& word : words) state_named(word).kept = true;
    return {};
  }
  Known& known = state_named(words.front());
  if (question == "next") return next(known, words.subspan(1), line);
  if (question == "playouts") return play_out(known, words[1]);
  if (question == "goals") return number_fields(position_of(known).goals);
  if (question != "facts") return about_role(question, known, role_named(words[1]));
  std::vector<Term> facts = known.state.facts();
  game_.terms().sort(facts);
  return fields_of(facts, game_.terms());
}

EngineService::Known& EngineService::state_named(const gdl::Expression& word) {
  const auto found = states_.find(read_number<std::uint64_t>(word.word).value_or(0));
  if (found == states_.end()) throw InputError(fmt::format("there is no state '{}'", word.name()));
  return found->second;
}

Role EngineService::role_named(const gdl::Expression& word) const {
  for (Role role = 0; role < game_.role_count(); ++role) {
    if (game_.role_name(role) == word.word) return role;
  }
  throw InputError(fmt::format("there is no role '{}'", word.name()));
}

const StateInfo& EngineService::position_of(Known& known) {
  if (!known.position) known.position = machine_->inspect(known.state);
  return *known.position;
}

// The facts are the program's guess at what the other roles brought.
std::string EngineService::initial(Words facts, const gdl::Source& line) {
  Setup setup = own_setup_;
  for (const gdl::Expression& written : facts) {
    const Term fact = gdl::ground_term(written, line, game_.terms());
    if (!std::ranges::binary_search(game_.traits().setup_facts, fact) ||
        game_.terms().arguments(fact).front() == game_.traits().roles[role_]) {
      throw InputError(fmt::format("{} is no part of another role's setup", game_.terms().text(fact)));
    }
    setup.push_back(fact);
  }
  return fmt::format("\t{}", add_state(with_setup(game_.initial_state(), setup)));
}

std::string EngineService::next(Known& from, Words moves, const gdl::Source& line) {
  const StateInfo& position = position_of(from);
  if (position.terminal) throw InputError("the game is over in that state");
  if (moves.size() != game_.role_count())
    throw InputError(fmt::format("next takes a move for each of the {} roles", game_.role_count()));
  JointMove joint;
  for (Role role = 0; role < moves.size(); ++role) {
    const Choices& choices = position.choices[role];
    const Move move = moves[role].word == "-" ? choices.moves[choices.draw(random_)]
                                              : gdl::ground_term(moves[role], line, game_.terms());
    if (std::ranges::count(choices.moves, move) == 0) {
      throw InputError(fmt::format("{} is not legal for {} in that state", game_.terms().text(move),
                                   game_.role_name(role)));
    }
    joint.push_back(move);
  }
  Successor successor = machine_->advance(
      from.state, joint, game_.traits().hidden_information ? Percepts::report : Percepts::skip);
  return fmt::format("\t{}", add({std::move(successor.state), std::move(successor.percepts)}));
}

std::string EngineService::about_role(const std::string& question, Known& known, Role role) {
  if (question == "sees") return known.percepts.empty() ? "" : fields_of(known.percepts[role], game_.terms());
  const StateInfo& position = position_of(known);
  if (position.terminal || position.choices[role].moves.front() == no_move) return {};
  const Choices& choices = position.choices[role];
  if (question == "legal") return fields_of(choices.moves, game_.terms());
  return number_fields(choices.weights.empty() ? std::vector<std::uint32_t>(choices.moves.size(), 1)
                                               : choices.weights);
}

std::string EngineService::play_out(const Known& from, const gdl::Expression& count) {
  const std::uint64_t playouts = read_number<std::uint64_t>(count.word).value_or(0);
  if (playouts == 0 || playouts > most_playouts)
    throw InputError(fmt::format("the number of playouts must be from 1 to {}", most_playouts));
  const PlayoutResults results = machine_->play_out_from(from.state, playouts, random_);
  playouts_ += playouts;
  std::vector<double> means;
  for (Role role = 0; role < game_.role_count(); ++role) means.push_back(results.mean_goal(0, role));
  return number_fields(means);
}

}  // namespace ludex::exec
