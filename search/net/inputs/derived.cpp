#include "search/net/inputs/derived.h"

#include <fmt/format.h>

#include <map>

#include "gdl/analysis/dependencies.h"
#include "interpreter/circuit/words/fold.h"
#include "interpreter/ground/grounder.h"
#include "interpreter/native/compiled_rules.h"
#include "interpreter/queries/rule_queries.h"

namespace ludex::net {
namespace {

namespace keyword = gdl::keyword;

std::map<std::string, gdl::RelationId> derived_by_name(const gdl::Program& program) {
  std::map<std::string, gdl::RelationId> found;
  for (gdl::RelationId id = 0; id < program.relations.size(); ++id) {
    const gdl::Relation& relation = program.relations[id];
    const bool is_named = id >= keyword::count
                              ? !relation.helper
                              : id == keyword::score || id == keyword::heuristic || id == keyword::reply;
    if (is_named && relation.used_in_play && relation.timing == gdl::Timing::per_state)
      found[fmt::format("{}/{}", relation.name, relation.arity)] = id;
  }
  return found;
}

std::vector<gdl::RelationId> ids_of(const gdl::Program& program, const std::vector<std::string>& relations) {
  const std::map<std::string, gdl::RelationId> known = derived_by_name(program);
  std::vector<gdl::RelationId> ids;
  for (const std::string& name : relations) {
    if (!known.contains(name))
      throw InputError(fmt::format("the network reads the relation {}, which these rules lack", name));
    ids.push_back(known.at(name));
  }
  return ids;
}

Term functor_of_tuples(const gdl::Program& program, gdl::RelationId relation) {
  return program.terms->symbol('@' + program.relations[relation].name);
}

// The grounder gives a signal for each percept, so the first role is made to see the tuples.
std::shared_ptr<const gdl::Program> showing(const gdl::Program& program,
                                            const std::vector<gdl::RelationId>& relations) {
  auto shown = std::make_shared<gdl::Program>(program);
  std::erase_if(shown->rules, [](const gdl::Rule& rule) { return rule.head.relation == keyword::sees; });
  for (const gdl::RelationId relation : relations) {
    gdl::Rule rule;
    gdl::Literal& holds = rule.body.emplace_back();
    holds.relation = relation;
    while (rule.variable_count < program.relations[relation].arity)
      holds.arguments.push_back(gdl::Pattern::of_variable(rule.variable_count++));
    gdl::Pattern tuple = gdl::Pattern::of_term(functor_of_tuples(program, relation));
    tuple.arguments = holds.arguments;
    if (!tuple.arguments.empty()) tuple.kind = gdl::Pattern::Kind::compound;
    rule.head.relation = keyword::sees;
    rule.head.arguments = {gdl::Pattern::of_term(program.roles.front()), tuple};
    rule.generated = true;
    rule.trace_variables();
    shown->rules.push_back(std::move(rule));
  }
  gdl::analyse_dependencies(*shown);
  return shown;
}

}  // namespace

std::vector<std::string> derived_relations(const gdl::Program& program) {
  std::vector<std::string> names;
  for (const auto& [name, id] : derived_by_name(program)) names.push_back(name);
  return names;
}

struct TupleFinder::Parts {
  RuleQueries queries;
  std::vector<gdl::RelationId> relations;
  std::vector<Term> functors = {};
};

TupleFinder::TupleFinder(const GameTraits& game, const std::vector<std::string>& relations)
    : parts_(new Parts{RuleQueries(game.program), ids_of(*game.program, relations)}) {
  for (const gdl::RelationId relation : parts_->relations)
    parts_->functors.push_back(functor_of_tuples(*game.program, relation));
}

TupleFinder::~TupleFinder() = default;

void TupleFinder::set_state(const State& state) { parts_->queries.set_state(state); }

void TupleFinder::find(std::size_t relation, std::vector<Term>& tuples) {
  const Term functor = parts_->functors[relation];
  for (const std::vector<Term>& tuple : parts_->queries.ask(parts_->relations[relation]))
    tuples.push_back(tuple.empty() ? functor : parts_->queries.program().terms->compound(functor, tuple));
}

struct TupleCircuit::Code {
  Code(const Game& game, const circuit::GroundGame& ground, WorkMeter& meter)
      : vocabulary(game.traits().vocabulary),
        planes(*vocabulary, ground.fluents),
        first_slot(static_cast<circuit::Slot>(ground.fluents.size())),
        count(static_cast<circuit::Slot>(ground.roles.front().percepts.terms.size())) {
    const native::CompiledRules& rules = *game.circuit();
    const circuit::Signals& signals = ground.roles.front().percepts.signals;
    circuit::KernelCircuit gates;
    gates.name = "tuples";
    gates.write_from(first_slot, signals);
    gates.netlist = circuit::Optimiser{rules.passes(), meter, gates.name}.extract(ground.circuit, signals);
    footprint.slots = first_slot + count;
    kernel = rules.load(gates, footprint, meter);
    if (rules.words() == nullptr) return;

    circuit::WordInputs inputs{
        {}, circuit::Signals(first_slot, circuit::WordInputs::unknown), {}, ground.input_slots};
    for (const Term fluent : ground.fluents) inputs.fluent_bits.push_back(vocabulary->facts()[fluent]);
    WorkMeter for_words(limits::extra_circuit_work, "");
    try {
      const circuit::WordNetlist netlist(ground.circuit, {{}, {signals}}, inputs, circuit::GateForm::flat,
                                         for_words);
      words.emplace(circuit::fold_into_words(netlist, inputs, for_words), rules.backend());
    } catch (const LimitError&) {
      return;
    }
    most_single_states =
        (gates.operations() + native::cost_of_loading_a_slot * footprint.slots) / (words->cost + 1);
  }

  void run_singly(States states, std::vector<Word>& frame, Word* bits, std::size_t stride) const {
    for (const State* state : states) {
      words->kernel->run(state->words().data(), frame.data(), nullptr, nullptr);
      words->lists.front().for_each(frame.data(),
                                    [&](std::uint32_t tuple) { bits[tuple / 64] |= Word{1} << tuple % 64; });
      bits += stride;
    }
  }

  void run_in_lanes(States states, native::Workspace& workspace, Word* bits, std::size_t stride) const {
    const native::Lanes used = native::Lanes::first(states.size());
    planes.load(states, workspace.planes);
    workspace.run(*kernel, used);
    for (std::size_t word = 0; word * 64 < states.size(); ++word) {
      for (circuit::Slot tuple = 0; tuple < count; ++tuple) {
        native::for_each_lane(
            word, workspace.planes.word(first_slot + tuple, word) & used.words[word],
            [&](std::size_t lane) { bits[lane * stride + tuple / 64] |= Word{1} << tuple % 64; });
      }
    }
  }

  std::shared_ptr<const Vocabulary> vocabulary;
  native::StatePlanes planes;
  circuit::Slot first_slot;
  circuit::Slot count;
  native::Footprint footprint;
  std::unique_ptr<native::Kernel> kernel;
  std::optional<native::LoadedWords> words;
  std::size_t most_single_states = 0;
};

TupleCircuit::TupleCircuit(const Game& game, const std::vector<std::string>& relations) {
  const gdl::Program& program = *game.traits().program;
  const relational::Database database(showing(program, ids_of(program, relations)), {});
  WorkMeter meter(limits::circuit_work, "the derived relations are too large for a circuit");
  const circuit::GroundGame ground = relational::ground(database, circuit::GroundAdvice::none, meter);
  if (ground.fluents != game.circuit()->ground_game().fluents)
    throw LimitError("the derived relations need another grounding of the state");
  tuples_ = ground.roles.front().percepts.terms;
  code_ = std::make_unique<Code>(game, ground, meter);
}

TupleCircuit::~TupleCircuit() = default;

TupleCircuit::Runner TupleCircuit::make_runner() const {
  return [&code = *code_, workspace = std::make_shared<native::Workspace>(code_->footprint),
          frame = std::vector<Word>(code_->words ? code_->words->frame_words : 0)](
             States states, Word* bits, std::size_t stride) mutable {
    for (std::size_t first = 0; first < states.size(); first += native::lane_count) {
      const States some = states.subspan(first, std::min(native::lane_count, states.size() - first));
      if (some.size() <= code.most_single_states) {
        code.run_singly(some, frame, bits + first * stride, stride);
      } else {
        code.run_in_lanes(some, *workspace, bits + first * stride, stride);
      }
    }
  };
}

}  // namespace ludex::net
