#include <cmath>

#include "learn/train/self_play.h"
#include "search/odds.h"

namespace ludex::train {
namespace {

using net::TurnTree;

class LookaheadPlay final : public SelfPlay {
 public:
  explicit LookaheadPlay(const Brief& brief) : SelfPlay(brief), lines_(games_at_once(64)) {
    const net::Chains* chains = model_->encoding->chains();
    if (sample_.has_longer_turns || (chains != nullptr && chains->marks_any_move()))
      limits_.moves = recipe_.fewer_moves;
    if (!game_.traits().vocabulary) limits_.moves = recipe_.unlisted_moves;
    for (Line& line : lines_) start(line);
  }

  std::size_t play(std::size_t steps, float progress, const Deadline& deadline,
                   ReplayBuffer& buffer) override;
  [[nodiscard]] std::uint64_t nodes() const override { return search_.nodes(); }

 private:
  using Id = TurnTree::Id;

  // A step of a game. Where several players chose, each has one, and all but the last pass the return on.
  struct Link {
    Example example;
    std::vector<float> expected;  // of the state that followed, for each role
    float trace = 0;
    bool is_kept = true;
  };
  struct Line {
    TurnTree tree;
    std::vector<Link> links;  // beyond the count, they are kept for their memory
    std::size_t count = 0;
    std::size_t steps = 0;
    std::size_t choices = 0;
  };

  bool start(Line& line);
  // Returns whether the game goes on.
  bool follow_turn(Line& line, float lambda, ReplayBuffer& buffer);
  Id follow_choice(Line& line, Id id);
  Id follow_odds(Line& line, Id id);
  void describe(const TurnTree& tree, Id id, Example& example) const;
  void describe_choice(const TurnTree& tree, Id id, Example& example);
  Link& add_link(Line& line, Id id);
  void end_step(Line& line, std::size_t first_link, Id id, Id next, float trace);
  void hand_over(Line& line, ReplayBuffer& buffer);

  net::TurnSearch search_{*machine_, evaluator_, random_};
  net::TurnLimits limits_ = recipe_.limits;
  std::size_t steps_ = 0;
  std::vector<Line> lines_;
  std::vector<net::TurnSearch::Tip> tips_;
  std::vector<float> odds_;
  Example spare_;
  State next_;
};

bool LookaheadPlay::start(Line& line) {
  const GameSample::Visit* first = next_start();
  if (first == nullptr) return false;
  line.steps = line.choices = 0;
  line.tree.reset(first->state.view(), game_.role_count(), game_.traits().chance);
  return true;
}

std::size_t LookaheadPlay::play(std::size_t steps, float /*progress*/, const Deadline& deadline,
                                ReplayBuffer& buffer) {
  const auto games = static_cast<float>(evaluator_.model().provenance.games);
  const float lambda =
      std::lerp(recipe_.first_lambda, recipe_.last_lambda, games / (games + recipe_.games_to_midway)) -
      (sample_.has_chance ? recipe_.less_for_luck : 0);
  for (steps_ = 0; steps_ < steps && !lines_.empty();) {
    tips_.clear();
    for (Line& line : lines_) tips_.push_back({&line.tree});
    search_.grow(tips_, limits_, deadline);
    for (std::size_t index = lines_.size(); index-- > 0;) {
      Line& line = lines_[index];
      if (follow_turn(line, lambda * std::sqrt(unrest()), buffer)) continue;
      hand_over(line, buffer);
      count_game(line.choices);
      if (!start(line)) lines_.erase(lines_.begin() + static_cast<std::ptrdiff_t>(index));
    }
  }
  return steps_;
}

bool LookaheadPlay::follow_turn(Line& line, float lambda, ReplayBuffer& buffer) {
  const TurnTree& tree = line.tree;
  Id id = TurnTree::root;
  if (tree[id].is_ending) return false;
  bool has_chosen = false;
  do {
    has_chosen |= tree[id].step == TurnTree::Step::choice || tree[id].step == TurnTree::Step::mixed;
    id = tree[id].step == TurnTree::Step::choice ? follow_choice(line, id) : follow_odds(line, id);
    ++line.steps;
  } while (tree[id].is_mid_turn && tree[id].cells > 0);
  if (has_chosen) line.links[line.count - 1].trace *= lambda;

  if (tree[id].is_ending || line.steps >= sample_.most_steps()) return false;
  if (line.count >= most_links) hand_over(line, buffer);
  next_.assign(tree.state(id));
  line.tree.reset(next_.view(), game_.role_count(), game_.traits().chance);
  return true;
}

void LookaheadPlay::describe(const TurnTree& tree, Id id, Example& example) const {
  example.state.assign(tree.state(id));
  example.leads.assign(tree.values(id).begin(), tree.values(id).end());
  example.moves.clear();
  example.odds.clear();
}

void LookaheadPlay::describe_choice(const TurnTree& tree, Id id, Example& example) {
  describe(tree, id, example);
  example.chooser = tree[id].mover;
  const float best = tree.values(tree.child(id, tree[id].best))[example.chooser];
  float losses = 0;
  float total = 0;
  for (const TurnTree::Option& option : tree.options(id, example.chooser)) {
    const float loss =
        std::max(best - tree.values(tree.child(id, example.moves.size()))[example.chooser], 0.0F);
    losses += loss;
    example.moves.push_back(option.move);
    total += example.odds.emplace_back(std::exp(-std::min(loss / temperature(), 20.0F)));
  }
  for (float& odds : example.odds) odds /= total;
  warm_towards(losses / static_cast<float>(example.moves.size()) / recipe_.sharpness);
}

LookaheadPlay::Link& LookaheadPlay::add_link(Line& line, Id id) {
  if (line.count == line.links.size()) line.links.emplace_back();
  Link& link = line.links[line.count++];
  describe(line.tree, id, link.example);
  link.expected = link.example.leads;
  link.trace = 1;
  link.is_kept = !line.tree[id].is_mid_turn || random_.fraction() < recipe_.mid_turn_share;
  steps_ += link.is_kept ? 1 : 0;
  return link;
}

void LookaheadPlay::end_step(Line& line, std::size_t first_link, Id id, Id next, float trace) {
  // A search takes a state's value from one view, which may be none of the choosers'.
  const net::Encoding& encoding = *evaluator_.model().encoding;
  const auto has_that_view = [&](const Link& link) {
    return encoding.viewer_of(link.example.chooser) == encoding.viewer_of(line.tree.state(id));
  };
  if (std::ranges::none_of(std::span(line.links).subspan(first_link, line.count - first_link), has_that_view))
    add_link(line, id);
  Link& last = line.links[line.count - 1];
  last.expected.assign(line.tree.values(next).begin(), line.tree.values(next).end());
  last.trace = trace * limits_.discount;
}

LookaheadPlay::Id LookaheadPlay::follow_choice(Line& line, Id id) {
  const TurnTree& tree = line.tree;
  ++line.choices;
  describe_choice(tree, id, spare_);
  const float best = spare_.odds[tree[id].best];
  odds_.clear();
  for (std::size_t cell = 0; cell < tree[id].cells; ++cell) {
    const bool is_finished = cell == tree[id].best || !tree[tree.child(id, cell)].is_open;
    odds_.push_back(is_finished ? std::pow(spare_.odds[cell] / best, recipe_.greed) : 0);
  }
  const bool explores = random_.fraction() < chance_to_explore();
  const std::size_t cell = explores ? random_.below(odds_.size()) : pick_by_odds(odds_, random_.fraction());
  const float trace = spare_.odds[cell] / best;
  std::swap(add_link(line, id).example, spare_);
  end_step(line, line.count - 1, id, tree.child(id, cell), trace);
  return tree.child(id, cell);
}

LookaheadPlay::Id LookaheadPlay::follow_odds(Line& line, Id id) {
  const TurnTree& tree = line.tree;
  const bool is_mixed = tree[id].step == TurnTree::Step::mixed;
  odds_.clear();
  for (std::size_t cell = 0; cell < tree[id].cells; ++cell) odds_.push_back(tree.odds_of(id, cell));
  const bool explores = is_mixed && random_.fraction() < chance_to_explore();
  const Id next =
      tree.child(id, explores ? random_.below(odds_.size()) : pick_by_odds(odds_, random_.fraction()));

  const std::size_t first = line.count;
  for (Role role = 0; is_mixed && role < game_.role_count(); ++role) {
    if (game_.is_chance(role) || tree.options(id, role).size() == 1) continue;
    ++line.choices;
    Link& link = add_link(line, id);
    link.example.chooser = role;
    for (const TurnTree::Option& option : tree.options(id, role)) {
      link.example.moves.push_back(option.move);
      link.example.odds.push_back(option.odds);
    }
  }
  end_step(line, first, id, next, explores ? 0 : 1);
  return next;
}

void LookaheadPlay::hand_over(Line& line, ReplayBuffer& buffer) {
  for (std::size_t index = line.count; index-- > 1;) {
    const std::vector<float>& returns = line.links[index].example.leads;
    Link& earlier = line.links[index - 1];
    for (Role role = 0; role < returns.size(); ++role) {
      float& lead = earlier.example.leads[role];
      lead = std::clamp(lead + earlier.trace * (returns[role] - earlier.expected[role]), -1.0F, 1.0F);
    }
  }
  for (Link& link : std::span(line.links).first(line.count)) {
    if (link.is_kept) buffer.take(link.example);
  }
  line.count = 0;
}

}  // namespace

std::unique_ptr<SelfPlay> make_lookahead_play(const SelfPlay::Brief& brief) {
  return std::make_unique<LookaheadPlay>(brief);
}

}  // namespace ludex::train
