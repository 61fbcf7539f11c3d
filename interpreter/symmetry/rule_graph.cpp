#include "interpreter/symmetry/rule_graph.h"

#include <algorithm>
#include <map>

#include "interpreter/symmetry/normal_form.h"

namespace ludex::symmetry {
namespace {

using circuit::Gate;
using circuit::Node;
using circuit::Signal;
using circuit::Slot;

class GraphMaker {
 public:
  GraphMaker(const circuit::GroundGame& game, const Vocabulary& vocabulary, std::span<const Role> swappable,
             WorkMeter& meter)
      : game_(game), vertex_of_slot_(game.input_slots) {
    add_facts(vocabulary);
    add_moves();
    add_roles(swappable);
    graph_.points = static_cast<Vertex>(anchors_.size());
    add_anchor(new_colour(), {game_.terminal});
    form_ = normal_form_of(game, outputs_, meter);
    for (Anchor& anchor : anchors_) {
      for (Link& link : anchor.links) link.signal = form_.netlist.outputs[link.output];
    }
  }

  RuleGraph run() {
    const circuit::Circuit& gates = form_.netlist.circuit;
    vertex_of_.assign(gates.size(), unmet);
    const std::vector<Node> logic = add_inner_anchors();
    graph_.anchors = static_cast<Vertex>(anchors_.size());
    for (std::size_t index = 0; index < logic.size(); ++index)
      vertex_of_[logic[index]] = graph_.anchors + static_cast<Vertex>(index);
    for (const Anchor& anchor : anchors_) {
      for (const Link& link : anchor.links) add_arc(link.label, link.signal);
      if (anchor.owner != unmet) graph_.arcs.push_back({~std::uint64_t{0}, anchor.owner});
      end_vertex(anchor.colour);
    }
    for (const Node node : logic) {
      for (const Signal fanin : gates.fanins(node)) add_arc(0, fanin);
      end_vertex(static_cast<std::uint32_t>(gates.gate(node)));
    }
    return std::move(graph_);
  }

 private:
  static constexpr Vertex unmet = ~Vertex{0};

  struct Link {
    std::uint64_t label = 0;
    std::size_t output = 0;
    Signal signal = {};
  };
  struct Anchor {
    std::uint32_t colour = 0;
    std::vector<Link> links = {};
    Vertex owner = unmet;  // the role, if it is a move
  };

  std::uint32_t new_colour() { return next_colour_++; }
  std::uint32_t colour_named(const std::string& name) {
    return named_colours_.try_emplace(name, new_colour()).first->second;
  }

  // Each of the signals is told apart by its place.
  void add_anchor(std::uint32_t colour, const circuit::Signals& signals) {
    Anchor& anchor = anchors_.emplace_back(Anchor{colour});
    for (const Signal signal : signals) {
      anchor.links.push_back({anchor.links.size(), outputs_.size()});
      outputs_.push_back(signal);
    }
  }

  void add_facts(const Vocabulary& vocabulary) {
    const std::uint32_t colour = new_colour();
    const Numbering slots(game_.fluents);
    for (const Term fact : vocabulary.facts().terms()) {
      if (fact == no_term) {
        add_anchor(new_colour(), {});
        continue;
      }
      const Slot slot = slots[fact];
      vertex_of_slot_[slot] = static_cast<Vertex>(anchors_.size());
      add_anchor(colour, {game_.next[slot]});
    }
  }

  void add_moves() {
    auto owner = static_cast<Vertex>(anchors_.size() + game_.input_slots - game_.fluents.size());
    const std::uint32_t of_moves = new_colour();
    const std::uint32_t of_no_move = new_colour();
    for (const circuit::GroundRole& role : game_.roles) {
      for (std::size_t move = 0; move < role.legal.terms.size(); ++move) {
        vertex_of_slot_[role.first_move_slot + move] = static_cast<Vertex>(anchors_.size());
        circuit::Signals signals = {role.legal.signals[move]};
        // It stays where it is, and must not hold its role there.
        if (signals[0] == circuit::never) {
          add_anchor(new_colour(), {});
          continue;
        }
        const bool acts = role.legal.terms[move] != no_move;
        if (!role.weights.empty() && acts)
          std::ranges::copy(role.weights[move].bits, std::back_inserter(signals));
        add_anchor(acts ? of_moves : of_no_move, signals);
        anchors_.back().owner = owner;
      }
      ++owner;
    }
  }

  // A colour says what the signals stand for.
  void add_roles(std::span<const Role> swappable) {
    for (Role number = 0; number < game_.roles.size(); ++number) {
      const circuit::GroundRole& role = game_.roles[number];
      circuit::Signals signals = role.goals.signals;
      std::ranges::copy(role.scores.bits, std::back_inserter(signals));
      signals.push_back(role.scores.given);
      std::string meaning = "scores from " + std::to_string(role.scores.lowest) + ", goals";
      for (const Term goal : role.goals.terms) meaning += ' ' + std::to_string(bits_of(goal));
      add_anchor(std::ranges::count(swappable, number) > 0 ? colour_named(meaning) : new_colour(), signals);
    }
  }

  Anchor anchor_of(const NormalForm::Total& total) {
    Anchor anchor{colour_named(total.function)};
    for (std::size_t term = 0; term < total.weights.size(); ++term)
      anchor.links.push_back({total.weights[term], 0, form_.netlist.outputs[total.first_term + term]});
    return anchor;
  }

  // Totals and recalls. Returns the gates that the anchors depend on, in order.
  std::vector<Node> add_inner_anchors() {
    const circuit::Circuit& gates = form_.netlist.circuit;
    std::vector<Node> logic;
    circuit::Signals waiting(form_.netlist.outputs.begin(),
                             form_.netlist.outputs.begin() + std::ssize(outputs_));
    while (!waiting.empty()) {
      const Node node = waiting.back().node();
      waiting.pop_back();
      if (vertex_of_[node] != unmet) continue;
      vertex_of_[node] = static_cast<Vertex>(anchors_.size());
      std::ranges::copy(gates.fanins(node), std::back_inserter(waiting));
      if (gates.gate(node) == Gate::recall) {
        anchors_.push_back({static_cast<std::uint32_t>(Gate::recall), {{0, 0, gates.fanins(node)[0]}}});
      } else if (gates.gate(node) != Gate::input) {
        logic.push_back(node);
      } else if (const Slot slot = gates.slot(node); slot < game_.input_slots) {
        vertex_of_[node] = vertex_of_slot_[slot];
      } else {
        anchors_.push_back(anchor_of(form_.totals[slot - game_.input_slots]));
        for (const Link& link : anchors_.back().links) waiting.push_back(link.signal);
      }
    }
    std::ranges::sort(logic);
    return logic;
  }

  void add_arc(std::uint64_t label, Signal signal) {
    graph_.arcs.push_back({2 * label + (signal.inverted() ? 1 : 0), vertex_of_[signal.node()]});
  }

  void end_vertex(std::uint32_t colour) {
    std::ranges::sort(std::span(graph_.arcs).subspan(graph_.first_arcs.back()));
    graph_.first_arcs.push_back(graph_.arcs.size());
    graph_.colours.push_back(colour);
  }

  const circuit::GroundGame& game_;
  std::uint32_t next_colour_ = static_cast<std::uint32_t>(Gate::recall) + 1;  // each kind of gate has one
  std::map<std::string, std::uint32_t> named_colours_;
  std::vector<Anchor> anchors_;
  circuit::Signals outputs_;
  NormalForm form_;
  std::vector<Vertex> vertex_of_slot_;
  std::vector<Vertex> vertex_of_;  // for each node of the normal form
  RuleGraph graph_;
};

}  // namespace

RuleGraph rule_graph_of(const circuit::GroundGame& game, const Vocabulary& vocabulary,
                        std::span<const Role> swappable, WorkMeter& meter) {
  return GraphMaker(game, vocabulary, swappable, meter).run();
}

}  // namespace ludex::symmetry
