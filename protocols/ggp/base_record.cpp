#include "protocols/ggp/base_record.h"

#include <nlohmann/json.hpp>

namespace ludex::ggp {
namespace {

using Json = nlohmann::ordered_json;

// ggp-base writes (f a) as ( f a ).
std::string spaced(std::string_view text) {
  std::string wide;
  for (const char byte : text) {
    if (byte == ')' && !wide.ends_with(' ')) wide += ' ';
    wide += byte;
    if (byte == '(') wide += ' ';
  }
  return wide;
}

std::string code_of(const Miss& miss) {
  if (miss.kind == Miss::Kind::illegal) return "IL " + spaced(miss.detail);
  return miss.kind == Miss::Kind::late ? "TO" : "CE";
}

std::int64_t epoch_milliseconds(std::chrono::system_clock::time_point time) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(time.time_since_epoch()).count();
}

// It only tells apart matches that share an id.
std::string token_for(const MatchRecord& record) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  Random random(record.times.front().time_since_epoch().count());
  std::string token(32, ' ');
  for (char& letter : token) letter = letters[random.below(letters.size())];
  return token;
}

std::vector<std::string> states_of(StateMachine& machine, const Wording& wording, const MatchRecord& record) {
  const TermStore& terms = machine.game().terms();
  std::vector<std::string> states;
  State state = with_setup(machine.game().initial_state(), record.setup);
  for (std::size_t step = 0;; ++step) {
    std::vector<Term> facts = state.facts();
    terms.sort(facts);
    states.push_back(spaced(wording.list(facts, terms)));
    if (step == record.moves.size()) return states;
    state = machine.advance(state, record.moves[step]).state;
  }
}

}  // namespace

std::string base_record(StateMachine& machine, const Wording& wording, const MatchHeading& heading,
                        const MatchRecord& record) {
  using Table = std::vector<std::vector<std::string>>;
  Table moves;
  for (const JointMove& step : record.moves) {
    moves.emplace_back();
    for (const Move move : step) moves.back().push_back(spaced(wording.text(move, machine.game().terms())));
  }
  Table errors(moves.size() + 1, std::vector<std::string>(machine.game().role_count()));
  for (const auto& [step, role, miss] : record.incidents)
    errors.at(step ? *step + 1 : 0)[role] = code_of(miss);
  std::vector<std::int64_t> times;
  for (const auto time : record.times) times.push_back(epoch_milliseconds(time));

  Json json;
  json["matchId"] = heading.id;
  json["randomToken"] = token_for(record);
  json["startTime"] = times.front();
  json["previewClock"] = -1;
  json["startClock"] = whole_seconds(heading.start_clock);
  json["playClock"] = whole_seconds(heading.play_clock);
  json["playerNamesFromHost"] = heading.players;
  json["states"] = states_of(machine, wording, record);
  json["stateTimes"] = times;
  json["moves"] = moves;
  json["errors"] = errors;
  json["isCompleted"] = !record.goals.empty();
  json["isAborted"] = record.goals.empty();
  json["scrambled"] = heading.scrambled;
  for (const int goal : record.goals) json["goalValues"].push_back(std::max(goal, 0));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::int64_t whole_seconds(Seconds time) { return std::chrono::ceil<std::chrono::seconds>(time).count(); }

}  // namespace ludex::ggp
