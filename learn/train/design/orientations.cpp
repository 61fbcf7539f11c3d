#include "learn/train/design/orientations.h"

#include <set>

#include "search/net/inputs/orienter.h"

namespace ludex::train {
namespace {

// The side that a state is seen from.
struct Aspect {
  Role viewer = 0;
  std::vector<std::uint32_t> facts;  // the bit that holds, of each set that takes turns

  [[nodiscard]] Aspect under(const Symmetry& symmetry) const {
    Aspect image{symmetry.apply(viewer), facts};
    for (std::uint32_t& fact : image.facts) fact = symmetry.fact_number(fact);
    return image;
  }
  friend auto operator<=>(const Aspect&, const Aspect&) = default;
};

class OrientationSearch {
 public:
  OrientationSearch(const Game& game, const GameSample& sample, const net::Orienter& orienter)
      : game_(game),
        facts_(game.traits().vocabulary->facts()),
        symmetries_(sample.symmetries),
        visits_(sample.spread(500)) {
    for (const GameSample::Visit* visit : visits_)
      aspects_.push_back({players_[orienter.viewer_of(visit->state.view())], {}});
  }

  [[nodiscard]] bool can_turn_all() const { return can_turn(aspects_, wanted_); }

  // Takes in the fact and its images, if they take turns and the symmetries can make up for that too.
  bool try_to_fix(Term fact) {
    std::set<std::uint32_t> orbit;
    for (const Symmetry& symmetry : symmetries_) orbit.insert(symmetry.fact_number(facts_[fact]));
    std::vector<Aspect> aspects = aspects_;
    for (std::size_t visit = 0; visit < visits_.size(); ++visit) {
      std::ranges::copy_if(orbit, std::back_inserter(aspects[visit].facts), [&](std::uint32_t other) {
        return net::holds_in(visits_[visit]->state.view(), facts_.terms()[other]);
      });
      if (aspects[visit].facts.size() != wanted_.facts.size() + 1) return false;
    }
    Aspect wanted = wanted_;
    wanted.facts.push_back(facts_[fact]);
    // One that goes with the viewer says nothing new.
    if (images_of(wanted).size() == images_of(wanted_).size() || !can_turn(aspects, wanted)) return false;
    wanted_ = std::move(wanted);
    aspects_ = std::move(aspects);
    return true;
  }

  // Examples come under every symmetry, so it covers aspects that no game has.
  [[nodiscard]] std::vector<net::Orientation> orientations() const {
    std::vector<net::Orientation> found;
    for (const Aspect& aspect : images_of(wanted_)) {
      if (aspect == wanted_) continue;
      const auto symmetry =
          std::ranges::find(symmetries_, wanted_, [&](const Symmetry& other) { return aspect.under(other); });
      const auto viewer =
          static_cast<std::size_t>(std::ranges::find(players_, aspect.viewer) - players_.begin());
      found.push_back({viewer, {}, renaming_by(*symmetry)});
      for (const std::uint32_t fact : aspect.facts)
        found.back().facts.push_back(game_.terms().text(facts_.terms()[fact]));
    }
    return found;
  }

 private:
  [[nodiscard]] std::set<Aspect> images_of(const Aspect& aspect) const {
    std::set<Aspect> images;
    for (const Symmetry& symmetry : symmetries_) images.insert(aspect.under(symmetry));
    return images;
  }

  [[nodiscard]] bool can_turn(const std::vector<Aspect>& aspects, const Aspect& wanted) const {
    constexpr std::size_t most_orientations = 8;
    const std::set<Aspect> images = images_of(wanted);
    return images.size() <= most_orientations &&
           std::ranges::all_of(aspects, [&](const Aspect& aspect) { return images.contains(aspect); });
  }

  [[nodiscard]] std::vector<std::string> renaming_by(const Symmetry& symmetry) const {
    TermStore& terms = game_.terms();
    const std::vector<Term>& roles = game_.traits().roles;
    std::vector<std::string> lines;
    const auto add = [&](Term term, Term image) {
      if (term != image) lines.insert(lines.end(), {terms.text(term), terms.text(image)});
    };
    const auto made = [&](std::string_view functor, const std::vector<Term>& arguments) {
      return terms.compound(terms.symbol(functor), arguments);
    };
    for (std::uint32_t fact = 0; fact < facts_.terms().size(); ++fact)
      add(facts_.terms()[fact], facts_.terms()[symmetry.fact_number(fact)]);
    for (const Role role : players_) {
      const Term heir = roles[symmetry.apply(role)];
      add(made("role", {roles[role]}), made("role", {heir}));
      for (const Move move : game_.traits().vocabulary->moves(role).terms()) {
        if (const Move image = symmetry.apply(role, move); image != move)
          add(made("does", {roles[role], move}), made("does", {heir, image}));
      }
    }
    return lines;
  }

  const Game& game_;
  std::vector<Role> players_ = game_.traits().players();
  const Numbering& facts_;
  const std::vector<Symmetry>& symmetries_;
  std::vector<const GameSample::Visit*> visits_;
  Aspect wanted_{players_.front(), {}};
  std::vector<Aspect> aspects_;  // of the visits
};

}  // namespace

std::vector<net::Orientation> choose_orientations(const Game& game, const GameSample& sample,
                                                  const net::Interface& so_far) {
  constexpr std::size_t most_bytes = 300'000;
  if (sample.symmetries.size() == 1 || so_far.turn_facts.empty()) return {};
  OrientationSearch search(game, sample, net::Orienter(game.traits(), so_far));
  if (!search.can_turn_all()) return {};
  std::vector<Term> facts = game.initial_state().facts();
  game.terms().sort(facts);
  bool does_more = !so_far.seats_are_alike;
  for (const Term fact : facts) does_more |= search.try_to_fix(fact);
  if (!does_more) return {};
  std::vector<net::Orientation> orientations = search.orientations();
  return bytes_in(orientations) <= most_bytes ? orientations : std::vector<net::Orientation>();
}

std::size_t bytes_in(const std::vector<net::Orientation>& orientations) {
  std::size_t bytes = 0;
  for (const net::Orientation& orientation : orientations) {
    for (const std::string& line : orientation.renaming) bytes += line.size() + 1;
  }
  return bytes;
}

}  // namespace ludex::train
