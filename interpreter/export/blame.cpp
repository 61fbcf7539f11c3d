#include "interpreter/export/blame.h"

#include <algorithm>
#include <set>

#include "interpreter/faults.h"

namespace ludex::exporting {
namespace {

// From effects back to the calls that set them off; also from a relation to the rules that use it; or every
// link in both directions.
enum class TrailLinks : std::uint8_t { calls, calls_and_uses, all };

// A breadth-first search from a library's sentence, along the relations that rules share.
class TrailToAuthor {
 public:
  explicit TrailToAuthor(const gdl::Program& program) : program_(program) {
    for (const gdl::Rule& rule : program.rules) {
      for (const gdl::Literal& literal : rule.body) {
        if (is_a_link(literal)) readers_.emplace(literal.relation, Stop{&rule, literal.span});
      }
    }
  }

  [[nodiscard]] std::optional<gdl::Span> from(gdl::Span place, TrailLinks links) const {
    const bool any_way = links == TrailLinks::all;
    std::vector<Stop> trail;
    for (const gdl::Rule& rule : program_.rules) {
      if (rule.span.offset <= place.offset && place.offset < rule.span.offset + rule.span.length)
        trail.push_back({&rule, rule.span});
    }
    std::set<const gdl::Rule*> seen;
    for (std::size_t next = 0; next < trail.size(); ++next) {
      const auto [rule, link] = trail[next];
      if (!seen.insert(rule).second) continue;
      if (is_authors(rule->span)) return is_authors(link) ? link : rule->span;
      if (any_way || (links == TrailLinks::calls_and_uses && !follows_a_move(rule->head.relation)))
        add_readers_of(rule->head.relation, trail);
      for (const gdl::Literal& literal : rule->body) {
        if (is_a_link(literal) && (any_way || follows_a_move(literal.relation)))
          add_rules_of(literal.relation, trail);
      }
    }
    return std::nullopt;
  }

 private:
  struct Stop {
    const gdl::Rule* rule;
    gdl::Span link;
  };

  // Nearly every rule is a neighbour by way of a keyword.
  static bool is_a_link(const gdl::Literal& literal) {
    return literal.reads_relation() && literal.relation >= gdl::keyword::count;
  }

  [[nodiscard]] bool is_authors(gdl::Span span) const {
    return span.length > 0 && !program_.source->in_library(span);
  }

  [[nodiscard]] bool follows_a_move(gdl::RelationId relation) const {
    return program_.relations[relation].timing == gdl::Timing::per_move;
  }

  void add_readers_of(gdl::RelationId relation, std::vector<Stop>& trail) const {
    for (auto [reader, end] = readers_.equal_range(relation); reader != end; ++reader)
      trail.push_back(reader->second);
  }

  void add_rules_of(gdl::RelationId relation, std::vector<Stop>& trail) const {
    for (const std::size_t index : program_.relations[relation].rules)
      trail.push_back({&program_.rules[index], program_.rules[index].head.span});
  }

  const gdl::Program& program_;
  std::multimap<gdl::RelationId, Stop> readers_;
};

}  // namespace

gdl::Span authors_place(gdl::Span place, const gdl::Program& program) {
  if (!program.source->in_library(place)) return place;
  const TrailToAuthor trail(program);
  for (const TrailLinks links : {TrailLinks::calls, TrailLinks::calls_and_uses, TrailLinks::all}) {
    if (const std::optional<gdl::Span> found = trail.from(place, links)) return *found;
  }
  return {};
}

gdl::Diagnostics at_authors_places(const gdl::Diagnostics& findings, const gdl::Program& program) {
  const gdl::Source& source = *program.source;
  gdl::Diagnostics moved;
  for (const auto& [span, severity, message] : findings.all()) {
    moved.add(severity, authors_place(span, program),
              source.in_library(span) ? fmt::format("{} (by way of {}, on {})", message, source.quote(span),
                                                    faults::name_of_line(span, source))
                                      : message);
  }
  return moved;
}

}  // namespace ludex::exporting
