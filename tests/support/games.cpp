#include "tests/support/games.h"

#include "gdl/kif/parser.h"
#include "tests/support/avx512_emulator.h"

namespace ludex::test {

const std::vector<native::Backend>& every_backend() {
  static const std::vector<native::Backend> backends = [] {
    std::vector<native::Backend> all = native::available_backends();
    all.push_back(emulated_avx512());
    return all;
  }();
  return backends;
}

std::string Runner::name() const {
  std::string name = backend != nullptr ? backend->name : "relational";
  if (passes.switched_off.all()) return name + "_with_no_pass";
  for (std::size_t pass = 0; pass < pass_names.size(); ++pass) {
    if (passes.switched_off[pass]) name += "_without_" + std::string(pass_names[pass]);
  }
  return name;
}

std::vector<Runner> runners_without_passes() {
  std::vector<Runner> runners(pass_names.size() + 2, {&every_backend().front()});
  for (std::size_t pass = 0; pass < pass_names.size(); ++pass)
    runners[pass + 1].passes.switched_off.set(pass);
  runners.back().passes.switched_off.set();
  return runners;
}

std::vector<Runner> circuit_runners() {
  std::vector<Runner> runners;
  for (const native::Backend& backend : every_backend()) runners.push_back({&backend});
  return runners;
}

std::vector<Runner> every_runner() {
  std::vector<Runner> runners = circuit_runners();
  runners.insert(runners.begin(), Runner{});
  return runners;
}

std::vector<Runner> both_engines() { return {{}, {&every_backend().front()}}; }

std::shared_ptr<gdl::Program> load(std::string_view rules) {
  return gdl::load_rules({"game.kif", rules}, gdl::Notation::core);
}

Player::Player(const std::shared_ptr<const gdl::Program>& program, const Runner& runner) {
  CompileOptions options;
  options.engine = runner.backend != nullptr ? Engine::circuit : Engine::relational;
  options.backend = runner.backend;
  options.passes = runner.passes;
  game = compile(program, options).game;
  machine = game->make_machine();
}

std::vector<Term> Player::parse(std::string_view terms) const {
  const gdl::Source source("terms", terms);
  std::vector<Term> parsed;
  for (const gdl::Expression& term : gdl::parse_kif_data(source)) {
    parsed.push_back(term.word == "-" ? no_move : gdl::ground_term(term, source, game->terms()));
  }
  return parsed;
}

std::string Player::text(const std::vector<Term>& terms) const {
  std::string text;
  for (const Term term : terms) {
    if (!text.empty()) text += ' ';
    text += term == no_move ? "-" : game->terms().text(term);
  }
  return text;
}

State Player::after(const std::vector<std::string>& steps) const {
  State state = game->initial_state();
  for (const std::string& step : steps) state = machine->advance(state, parse(step)).state;
  return state;
}

std::string Player::facts(const State& state) const {
  std::vector<Term> sorted = state.facts();
  game->terms().sort(sorted);
  return text(sorted);
}

std::string Player::legal(const State& state, Role role) const {
  return text(machine->inspect(state).choices.at(role).moves);
}

std::string repeat(std::string_view pattern, std::size_t count) {
  std::string text;
  for (std::size_t number = 0; number < count; ++number) {
    for (const char letter : pattern) {
      if (letter == '#' || letter == '+') {
        text += std::to_string(letter == '#' ? number : number + 1);
      } else {
        text += letter;
      }
    }
  }
  return text;
}

}  // namespace ludex::test
