#include <cmath>
#include <numeric>

#include "learn/train/self_play.h"
#include "search/odds.h"

namespace ludex::train {
namespace {

class PolicyPlay final : public SelfPlay {
 public:
  explicit PolicyPlay(const Brief& brief)
      : SelfPlay(brief), magnet_(game_, brief.model), episodes_(games_at_once(128)) {
    for (Episode& episode : episodes_) start(episode);
  }

  std::size_t play(std::size_t steps, float progress, const Deadline& deadline,
                   ReplayBuffer& buffer) override {
    constexpr float least_lambda = 0.5F;
    const float lambda = std::max(1 - recipe_.horizons_in_a_game / choices_per_game(), least_lambda);
    if (const auto stage = static_cast<int>(progress * recipe_.magnets);
        std::exchange(stage_, stage) != stage)
      magnet_.set_model(model_);
    for (made_ = 0; made_ < steps && !episodes_.empty();) {
      deadline.check();
      draw_moves();
      value_successors();
      for (const Choice& choice : choices_) add_choice(choice);
      for (std::size_t index = episodes_.size(); index-- > 0;) {
        Episode& episode = episodes_[index];
        if (step(episode, lambda, buffer)) continue;
        count_game(episode.choices);
        if (!start(episode)) episodes_.erase(episodes_.begin() + static_cast<std::ptrdiff_t>(index));
      }
    }
    return made_;
  }

  [[nodiscard]] std::uint64_t nodes() const override { return nodes_; }

 private:
  // A state, in the view of one who chose in it, or else for its value alone.
  struct Entry {
    Example example;
    float surprise_weight = 0;
    // In the last entry of a step: the values of the state that followed, and how far its return counts.
    std::vector<float> expected;
    float trace = 0;
  };
  struct Episode {
    State state;
    StateInfo position;
    JointMove moves;
    std::vector<Entry> entries;  // beyond the count, they are kept for their memory
    std::size_t count = 0;
    std::size_t steps = 0;
    std::size_t choices = 0;
    bool follows_a_choice = false;
    // Of the step in hand.
    std::size_t first_entry = 0;
    std::size_t successor = 0;
    float on_policy = 1;
  };
  struct Choice {
    Episode* episode;
    Role role;
    std::size_t first = 0, count = 0;  // among the candidates; the first is the move that is made
    float odds_of_making = 1;
  };
  struct Candidate {
    Move move;
    float odds;
    float pull;  // the magnet's logit
    std::size_t successor = 0;
  };

  bool start(Episode& episode) {
    const GameSample::Visit* first = next_start();
    if (first == nullptr) return false;
    episode.state = first->state;
    episode.position = first->position;
    episode.steps = episode.choices = 0;
    episode.follows_a_choice = false;
    return true;
  }

  void draw_moves() {
    choices_.clear();
    decisions_.clear();
    for (Episode& episode : episodes_) {
      episode.moves.clear();
      episode.first_entry = episode.count;
      episode.on_policy = 1;
      for (Role role = 0; role < game_.role_count(); ++role) {
        const Choices& legal = episode.position.choices[role];
        episode.moves.push_back(legal.moves[game_.is_chance(role) ? legal.draw(random_) : 0]);
        if (game_.is_chance(role) || legal.moves.size() == 1) continue;
        choices_.push_back({&episode, role});
        decisions_.push_back({episode.state.view(), role, legal.moves, {}});
      }
    }
    candidates_.clear();
    if (choices_.empty()) return;
    evaluator_.rate_moves(decisions_, odds_);
    magnet_.find_logits(decisions_, pulls_);
    for (std::size_t index = 0, first = 0; index < choices_.size(); ++index) {
      const std::span<const Move> legal = decisions_[index].moves;
      draw_move(choices_[index], legal, std::span(odds_).subspan(first, legal.size()),
                std::span(pulls_).subspan(first));
      first += legal.size();
    }
  }

  // Which moves are compared depends only on what the player knows, so it biases nothing.
  void draw_move(Choice& choice, std::span<const Move> legal, std::span<float> odds,
                 std::span<const float> pulls) {
    const float exploring = chance_to_explore();
    const float total = std::accumulate(odds.begin(), odds.end(), 0.0F);
    const float floor = exploring / static_cast<float>(legal.size());
    const std::size_t made =
        random_.fraction() < exploring ? random_.below(legal.size()) : pick_by_odds(odds, random_.fraction());
    choice.episode->moves[choice.role] = legal[made];
    choice.odds_of_making = floor + (1 - exploring) * odds[made] / total;
    choice.episode->on_policy *= std::min(odds[made] / total / choice.odds_of_making, 1.0F);

    choice.first = candidates_.size();
    choice.count = std::min(legal.size(), recipe_.compared_moves);
    for (std::size_t move = 0; move < legal.size(); ++move)
      candidates_.push_back({legal[move], odds[move], pulls[move]});
    const std::span<Candidate> own = std::span(candidates_).subspan(choice.first);
    std::swap(own[0], own[made]);
    for (std::size_t place = 1; legal.size() > choice.count && place < choice.count; ++place) {
      std::ranges::transform(own.subspan(place), odds.begin(),
                             [&](const Candidate& candidate) { return candidate.odds + floor * total; });
      std::swap(own[place], own[place + pick_by_odds(odds.first(own.size() - place), random_.fraction())]);
    }
    candidates_.resize(choice.first + choice.count, own[0]);
  }

  // Each candidate meets the same moves of the others and of chance.
  void value_successors() {
    expander_.clear();
    auto choice = choices_.begin();
    for (Episode& episode : episodes_) {
      expander_.from(episode.state.view());
      episode.successor = expander_.add(episode.moves);
      for (; choice != choices_.end() && choice->episode == &episode; ++choice) {
        const std::span<Candidate> own = std::span(candidates_).subspan(choice->first, choice->count);
        own[0].successor = episode.successor;
        for (Candidate& other : own.subspan(1)) {
          episode.moves[choice->role] = other.move;
          other.successor = expander_.add(episode.moves);
        }
        episode.moves[choice->role] = own[0].move;
      }
    }
    expander_.advance_and_inspect();
    nodes_ += expander_.size();

    const std::size_t roles = game_.role_count();
    leads_.assign(expander_.size() * roles, 0);
    std::vector<std::size_t> open;
    std::vector<const State*> states;
    for (const Candidate& candidate : candidates_) {
      const StateInfo* position = expander_.position(candidate.successor);
      if (position != nullptr && position->terminal) {
        read_goals(*position, std::span(leads_).subspan(candidate.successor * roles, roles));
      } else if (position != nullptr) {
        open.push_back(candidate.successor);
        states.push_back(&expander_.state(candidate.successor));
      }
    }
    if (states.empty()) return;
    evaluator_.predict(states, odds_);
    for (std::size_t index = 0; index < open.size(); ++index)
      std::copy_n(&odds_[index * roles], roles, &leads_[open[index] * roles]);
  }

  void read_goals(const StateInfo& ending, std::span<float> leads) const {
    for (const Role role : evaluator_.model().encoding->players())
      leads[role] = static_cast<float>(ranges_[role].lead_of(ending.goals[role]));
  }

  [[nodiscard]] std::span<const float> leads_of(std::size_t successor) const {
    return std::span(leads_).subspan(successor * game_.role_count(), game_.role_count());
  }

  Entry& add_entry(Episode& episode) {
    if (episode.count == episode.entries.size()) episode.entries.emplace_back();
    Entry& entry = episode.entries[episode.count++];
    entry.example.state.assign(episode.state.view());
    entry.example.leads.assign(game_.role_count(), 0);
    entry.example.moves.clear();
    entry.example.logits.clear();
    entry.expected.clear();
    ++made_;
    return entry;
  }

  void add_choice(const Choice& choice) {
    constexpr float least_odds = 0.2F;
    ++choice.episode->choices;
    Entry& entry = add_entry(*choice.episode);
    Example& example = entry.example;
    example.chooser = choice.role;
    float total = 0;
    float sum = 0;
    float best = -1;
    for (const Candidate& candidate : std::span(candidates_).subspan(choice.first, choice.count)) {
      const std::span<const float> leads = leads_of(candidate.successor);
      for (Role role = 0; role < leads.size(); ++role) example.leads[role] += candidate.odds * leads[role];
      total += candidate.odds;
      example.moves.push_back(candidate.move);
      example.logits.push_back(recipe_.pull * candidate.pull + leads[choice.role] / temperature());
      sum += leads[choice.role];
      best = std::max(best, leads[choice.role]);
    }
    for (float& lead : example.leads) lead /= total;
    entry.surprise_weight =
        recipe_.trust_in_returns / std::max(choice.odds_of_making, least_odds) / temperature();
    warm_towards((best - sum / static_cast<float>(choice.count)) / recipe_.sharpness_of_a_magnet);
  }

  // Returns whether the game goes on.
  bool step(Episode& episode, float lambda, ReplayBuffer& buffer) {
    const bool has_chosen = episode.count > episode.first_entry;
    note_step(episode, has_chosen, lambda);
    const StateInfo* position = expander_.position(episode.successor);
    const bool goes_on = position != nullptr && !position->terminal && ++episode.steps < sample_.most_steps();
    if (!goes_on || episode.count >= most_links) hand_over(episode, position, buffer);
    if (!goes_on) return false;
    episode.state = expander_.state(episode.successor);
    episode.position = *position;
    episode.follows_a_choice = has_chosen;
    return true;
  }

  // A search asks for the value of each state that follows a choice, in one view, which may be no chooser's.
  void note_step(Episode& episode, bool has_chosen, float lambda) {
    const net::Encoding& encoding = *evaluator_.model().encoding;
    const auto own =
        std::span(episode.entries).subspan(episode.first_entry, episode.count - episode.first_entry);
    const auto has_that_view = [&](const Entry& entry) {
      return encoding.viewer_of(entry.example.chooser) == encoding.viewer_of(episode.state.view());
    };
    if (episode.follows_a_choice && std::ranges::none_of(own, has_that_view)) {
      Entry& entry = add_entry(episode);
      if (has_chosen) entry.example.leads = episode.entries[episode.first_entry].example.leads;
    }
    if (episode.count == episode.first_entry) return;
    Entry& last = episode.entries[episode.count - 1];
    last.expected.assign(leads_of(episode.successor).begin(), leads_of(episode.successor).end());
    if (!has_chosen) last.expected = last.example.leads;
    last.trace = has_chosen ? lambda * episode.on_policy : 1;
  }

  // `position` is the last one, or null after a fault.
  void hand_over(Episode& episode, const StateInfo* position, ReplayBuffer& buffer) {
    std::vector<float> returns;
    if (position != nullptr && position->terminal) {
      returns.resize(game_.role_count());
      read_goals(*position, returns);
    }
    std::vector<float> surprises(game_.role_count());
    float trace = 0;
    for (; episode.count > 0; --episode.count) {
      Entry& entry = episode.entries[episode.count - 1];
      Example& example = entry.example;
      // With no end, returns start from the last choice.
      if (returns.empty() && example.moves.empty()) continue;
      for (Role role = 0; !returns.empty() && role < entry.expected.size(); ++role)
        surprises[role] = returns[role] - entry.expected[role];
      if (!entry.expected.empty()) trace = entry.trace;
      for (Role role = 0; role < surprises.size(); ++role)
        example.leads[role] = std::clamp(example.leads[role] + trace * surprises[role], -1.0F, 1.0F);
      // The critic is only a baseline for the move that was made.
      if (!example.moves.empty()) example.logits[0] += entry.surprise_weight * surprises[example.chooser];
      returns = example.leads;
      buffer.take(example);
    }
  }

  std::vector<eval::GoalRange> ranges_ = eval::goal_ranges(game_.traits());
  Expander expander_{*machine_};
  net::NetworkEvaluator magnet_;
  int stage_ = 0;
  std::vector<Episode> episodes_;
  std::size_t made_ = 0;
  std::uint64_t nodes_ = 0;

  std::vector<Choice> choices_;
  std::vector<eval::Decision> decisions_;
  std::vector<Candidate> candidates_;
  std::vector<float> odds_, pulls_;
  std::vector<float> leads_;  // for each successor and role
};

}  // namespace

std::unique_ptr<SelfPlay> make_policy_play(const SelfPlay::Brief& brief) {
  return std::make_unique<PolicyPlay>(brief);
}

}  // namespace ludex::train
