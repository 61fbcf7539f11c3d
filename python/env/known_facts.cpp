#include "python/env/known_facts.h"

#include <cadical.hpp>
#include <map>

#include "gdl/program.h"
#include "ui/scene/grid/axis.h"

namespace ludex::env {
namespace {

using circuit::Gate;
using circuit::Node;
using circuit::Signal;
using circuit::Slot;
using SlotSets = std::vector<std::vector<Slot>>;

// For each var that has a value, and each of its places, the fluents of its values. At most one holds.
SlotSets values_of_vars(const circuit::GroundGame& game, const gdl::Program& program) {
  std::map<std::vector<Term>, std::size_t> numbers;
  SlotSets sets;
  for (Slot slot = 0; slot < game.fluents.size(); ++slot) {
    const Term functor = program.terms->functor(game.fluents[slot]);
    const std::span<const Term> arguments = program.terms->arguments(game.fluents[slot]);
    const auto declares = [&](const gdl::DeclaredVariable& var) {
      return var.functor == functor && var.has_value && var.arity + 1 == arguments.size();
    };
    if (std::ranges::none_of(program.declared_variables, declares)) continue;
    std::vector<Term> place(arguments.begin(), arguments.end());
    place.back() = functor;
    const auto [entry, is_new] = numbers.try_emplace(std::move(place), sets.size());
    if (is_new) sets.emplace_back();
    sets[entry->second].push_back(slot);
  }
  return sets;
}

// Two legal steps that show a role the same percepts, and that agree on some inputs. Gates that depend only
// on those are shared.
class TwinSteps {
 public:
  TwinSteps(const circuit::GroundGame& game, Role role, const std::vector<bool>& shared, const SlotSets& vars)
      : circuit_(game.circuit),
        shared_(shared),
        may_differ_(circuit_.size()),
        nodes_(2 * circuit_.size()),
        inputs_(2 * shared.size()) {
    solver_.set("quiet", 1);
    solver_.set("profile", 0);
    // These questions are many and easy, so simplifying costs more than it saves. Few facts hold in a state.
    solver_.set("inprocessing", 0);
    solver_.set("lucky", 0);
    solver_.set("phase", 0);
    find_what_may_differ();
    for (const std::size_t twin : {0, 1}) {
      for (const std::vector<Slot>& values : vars) allow_one_at_most(values, twin);
      require_legal_moves(game, twin);
    }
    for (const Signal percept : game.roles[role].percepts.signals) {
      if (const int differs = difference(percept)) add_clause({-differs});
    }
  }

  // A literal that holds where the twins disagree, or 0 if they share the signal.
  int difference(Signal signal) {
    return may_differ_[signal.node()] ? parity(literal(signal, 0), literal(signal, 1)) : 0;
  }
  int difference_of_input(Slot slot) { return shared_[slot] ? 0 : parity(input(slot, 0), input(slot, 1)); }

  // The places of some differences that hold together; none if none can, and all if that takes too long to
  // say.
  std::vector<std::size_t> some_that_hold(const std::vector<int>& differences) {
    constexpr int most_conflicts = 50'000;
    constexpr int satisfiable = 10;
    constexpr int unsatisfiable = 20;
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < differences.size(); ++place) {
      if (differences[place] != 0) places.push_back(place);
    }
    if (places.empty()) return {};
    define_pending_gates();
    for (const std::size_t place : places) solver_.constrain(differences[place]);
    solver_.constrain(0);
    solver_.limit("conflicts", most_conflicts);
    const int answer = solver_.solve();
    if (answer == unsatisfiable) return {};
    if (answer == satisfiable)
      std::erase_if(places, [&](std::size_t place) { return solver_.val(differences[place]) < 0; });
    return places;
  }

 private:
  void find_what_may_differ() {
    // A loop reads later nodes, so one pass may not do.
    for (bool changed = true; std::exchange(changed, false);) {
      for (Node node = 0; node < circuit_.size(); ++node) {
        if (may_differ_[node]) continue;
        may_differ_[node] = circuit_.gate(node) == Gate::input
                                ? !shared_[circuit_.slot(node)]
                                : std::ranges::any_of(circuit_.fanins(node), [&](Signal fanin) {
                                    return may_differ_[fanin.node()];
                                  });
        changed |= may_differ_[node];
      }
    }
  }

  void require_legal_moves(const circuit::GroundGame& game, std::size_t twin) {
    const SlotSets moves = game.move_slots();
    for (Role role = 0; role < moves.size(); ++role) {
      std::vector<int> some_move;
      for (std::size_t move = 0; move < moves[role].size(); ++move) {
        some_move.push_back(input(moves[role][move], twin));
        add_clause({-some_move.back(), literal(game.roles[role].legal.signals[move], twin)});
      }
      add_clause(some_move);
      allow_one_at_most(moves[role], twin);
    }
  }

  // A ladder: each excludes those before it.
  void allow_one_at_most(const std::vector<Slot>& slots, std::size_t twin) {
    if (twin == 1 && std::ranges::all_of(slots, [&](Slot slot) { return shared_[slot]; })) return;
    int earlier = 0;
    for (const Slot slot : slots) {
      const int member = input(slot, twin);
      const int so_far = ++variables_;
      add_clause({-member, so_far});
      if (earlier != 0) {
        add_clause({-member, -earlier});
        add_clause({-earlier, so_far});
      }
      earlier = so_far;
    }
  }

  int input(Slot slot, std::size_t twin) {
    int& variable = inputs_[2 * slot + (shared_[slot] ? 0 : twin)];
    if (variable == 0) variable = ++variables_;
    return variable;
  }

  int literal(Signal signal, std::size_t twin) {
    const Node node = signal.node();
    const std::size_t place = 2 * node + (may_differ_[node] ? twin : 0);
    if (nodes_[place] == 0 && circuit_.gate(node) == Gate::input)
      nodes_[place] = input(circuit_.slot(node), twin);
    if (nodes_[place] == 0) {
      nodes_[place] = ++variables_;
      pending_.push_back(place);
    }
    return signal.inverted() ? -nodes_[place] : nodes_[place];
  }

  void define_pending_gates() {
    while (!pending_.empty()) {
      const std::size_t place = pending_.back();
      pending_.pop_back();
      const auto node = static_cast<Node>(place / 2);
      std::vector<int> fanins;
      for (const Signal fanin : circuit_.fanins(node)) fanins.push_back(literal(fanin, place % 2));
      if (circuit_.gate(node) == Gate::constant) {
        add_clause({-nodes_[place]});
      } else if (circuit_.gate(node) == Gate::parity) {
        define_parity(nodes_[place], fanins[0], fanins[1]);
      } else {
        // A recall is a conjunction of one. That allows any fixed point, which can only lose facts.
        define_conjunction(nodes_[place], fanins);
      }
    }
  }

  void define_conjunction(int output, const std::vector<int>& fanins) {
    std::vector<int> all = {output};
    for (const int fanin : fanins) {
      add_clause({-output, fanin});
      all.push_back(-fanin);
    }
    add_clause(all);
  }

  void define_parity(int output, int a, int b) {
    for (const int sign : {1, -1}) {
      add_clause({-output, sign * a, sign * b});
      add_clause({output, sign * a, -sign * b});
    }
  }

  int parity(int a, int b) {
    const int output = ++variables_;
    define_parity(output, a, b);
    return output;
  }

  void add_clause(const std::vector<int>& literals) {
    for (const int each : literals) solver_.add(each);
    solver_.add(0);
  }

  const circuit::Circuit& circuit_;
  std::vector<bool> shared_;
  std::vector<bool> may_differ_;
  std::vector<int> nodes_;   // the variable of each node and then each twin, or 0
  std::vector<int> inputs_;  // likewise
  std::vector<std::size_t> pending_;
  CaDiCaL::Solver solver_;
  int variables_ = 0;
};

// Terms that are taken to be secret. One that a counterexample shows brings along those of its name whose
// every argument some secret one has in the same place, which saves a counterexample for each card of a deck.
// Taking too many only withholds them.
class Secrets {
 public:
  Secrets(std::span<const Term> terms, const TermStore& store) : is_secret_(terms.size()) {
    std::map<std::tuple<Term, std::size_t, std::size_t, Term>, std::size_t> numbers;
    for (const Term term : terms) {
      std::vector<std::size_t>& parts = parts_.emplace_back();
      const Term functor = term == no_move ? term : store.functor(term);
      std::vector<Term> leaves = term == no_move ? std::vector<Term>() : scene::leaves_of(term, store);
      leaves.push_back(functor);
      for (std::size_t place = 0; place < leaves.size(); ++place)
        parts.push_back(numbers.try_emplace({functor, leaves.size(), place, leaves[place]}, numbers.size())
                            .first->second);
    }
    is_in_a_secret_.resize(numbers.size());
  }

  [[nodiscard]] bool has(std::size_t index) const { return is_secret_[index]; }
  void add_alone(std::size_t index) { is_secret_[index] = true; }
  void add(std::size_t index) {
    for (const std::size_t part : parts_[index]) is_in_a_secret_[part] = true;
  }
  void spread() {
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      if (std::ranges::all_of(parts_[index], [&](std::size_t part) { return is_in_a_secret_[part]; }))
        is_secret_[index] = true;
    }
  }

 private:
  std::vector<std::vector<std::size_t>> parts_;
  std::vector<bool> is_in_a_secret_;
  std::vector<bool> is_secret_;
};

class KnowledgeProof {
 public:
  KnowledgeProof(Role role, const circuit::GroundGame& game, const GameTraits& traits,
                 const Deadline& deadline)
      : role_(role),
        game_(game),
        deadline_(deadline),
        vars_(values_of_vars(game, *traits.program)),
        facts_(game.fluents, *traits.terms) {
    for (Slot slot = 0; slot < game.fluents.size(); ++slot) {
      const Term fact = game.fluents[slot];
      if (std::ranges::binary_search(traits.setup_facts, fact) &&
          traits.terms->arguments(fact).front() != traits.roles[role])
        facts_.add_alone(slot);
    }
    for (const circuit::GroundRole& each : game.roles) moves_.emplace_back(each.legal.terms, *traits.terms);
  }

  std::vector<Term> result() {
    do {
      find_secret_moves();
    } while (find_secret_facts());
    std::vector<Term> known;
    for (Slot slot = 0; slot < game_.fluents.size(); ++slot) {
      if (!facts_.has(slot)) known.push_back(game_.fluents[slot]);
    }
    return known;
  }

 private:
  // Sharing the moves that the role can tell leaves the solver little to do.
  [[nodiscard]] std::vector<bool> shared_inputs(bool with_others_moves) const {
    std::vector<bool> shared(game_.input_slots);
    for (Slot slot = 0; slot < game_.fluents.size(); ++slot) shared[slot] = !facts_.has(slot);
    for (Role role = 0; role < moves_.size(); ++role) {
      for (Slot move = 0; move < game_.roles[role].legal.terms.size(); ++move)
        shared[game_.roles[role].first_move_slot + move] =
            role == role_ || (with_others_moves && !moves_[role].has(move));
    }
    return shared;
  }

  void find_secret_moves() {
    TwinSteps twins(game_, role_, shared_inputs(false), vars_);
    for (Role role = 0; role < moves_.size(); ++role) {
      std::vector<int> differences;
      for (Slot move = 0; move < game_.roles[role].legal.terms.size(); ++move)
        differences.push_back(twins.difference_of_input(game_.roles[role].first_move_slot + move));
      refute(twins, differences, moves_[role]);
    }
  }

  bool find_secret_facts() {
    TwinSteps twins(game_, role_, shared_inputs(true), vars_);
    std::vector<int> differences;
    for (Slot slot = 0; slot < game_.fluents.size(); ++slot)
      differences.push_back(facts_.has(slot) ? 0 : twins.difference(game_.next[slot]));
    return refute(twins, differences, facts_);
  }

  // Adds secrets until none of the rest can differ, and returns whether there were any.
  bool refute(TwinSteps& twins, std::vector<int>& differences, Secrets& secrets) const {
    for (bool has_added = false;; has_added = true) {
      deadline_.check();
      for (std::size_t index = 0; index < differences.size(); ++index) {
        if (secrets.has(index)) differences[index] = 0;
      }
      const std::vector<std::size_t> found = twins.some_that_hold(differences);
      if (found.empty()) return has_added;
      for (const std::size_t index : found) secrets.add(index);
      secrets.spread();
    }
  }

  Role role_;
  const circuit::GroundGame& game_;
  const Deadline& deadline_;
  SlotSets vars_;
  Secrets facts_;
  std::vector<Secrets> moves_;  // for each role
};

}  // namespace

std::vector<Term> facts_known_to(Role role, const circuit::GroundGame& game, const GameTraits& traits,
                                 const Deadline& deadline) {
  return KnowledgeProof(role, game, traits, deadline).result();
}

}  // namespace ludex::env
