#include "protocols/ggp/player/follower.h"

#include <fmt/format.h>

#include "base/spelling.h"
#include "interpreter/faults.h"
#include "interpreter/queries/rule_queries.h"
#include "interpreter/random_moves.h"

namespace ludex::ggp {
namespace {

constexpr std::size_t guesses_at_a_missed_step = 500;
constexpr std::uint64_t most_missed_turns = 100;

Role find_role(const Game& game, const Wording& wording, const std::string& name) {
  const std::vector<Term>& roles = game.traits().roles;
  const auto found = std::ranges::find(roles, wording.read(name, game.terms()));
  if (found != roles.end()) return found - roles.begin();
  throw InputError(fmt::format("the game has no role {}; its roles are {}", excerpt(name),
                               faults::list_some(roles, game.terms())));
}

bool is_nil(const std::string& word) { return word.empty() || lower_case(word) == "nil"; }

// Any atom stands for the empty list.
std::vector<Term> read_list(const std::string& list, TermStore& terms) {
  std::vector<Term> items;
  if (!is_list(list)) return items;
  for (const std::string_view item : split_terms(inside(list))) items.push_back(read_term(item, terms));
  return items;
}

bool allows(const std::vector<Choices>& choices, const JointMove& moves) {
  return std::ranges::equal(choices, moves, [](const Choices& legal, Move move) {
    return std::ranges::count(legal.moves, move) > 0;
  });
}

std::chrono::system_clock::time_point on_the_calendar(Clock::time_point time) {
  return std::chrono::system_clock::now() - (Clock::now() - time);
}

}  // namespace

Follower::Follower(const ReceivedRules& rules, std::shared_ptr<const Game> game, const Assignment& assignment,
                   Note note)
    : rules_(rules),
      terms_(game->terms()),
      game_(std::move(game)),
      machine_(game_->make_machine()),
      role_(find_role(*game_, rules.wording, assignment.start.role)),
      dialect_(assignment.start.dialect),
      may_reread_(assignment.sight == Sight::as_the_rules_say),
      note_(std::move(note)),
      random_(assignment.settings.seed),
      match_(*machine_, MatchHistory(*machine_, {}, MatchHistory::OnFault::play_on)),
      times_{on_the_calendar(assignment.arrival)} {
  look();
  if (!game_->traits().hidden_information) return;
  start_belief();
  settle({});
}

// Legal moves need few particles, and the agent has a belief of its own.
void Follower::start_belief() {
  constexpr std::size_t fewest_particles = 128;
  belief_.emplace(Seat{*game_, role_, random_.bits()},
                  belief::BeliefSize{std::max(game_->lanes(), fewest_particles)});
  for (std::size_t step = 0; step < steps_.size(); ++step)
    belief_->observe(steps_[step], reliabilities_[step]);
}

void Follower::observe(Observation observation, belief::Reliability reliability) {
  belief_->observe(observation, reliability);
  steps_.push_back(std::move(observation));
  reliabilities_.push_back(reliability);
}

void Follower::use(std::shared_ptr<const Game> game) {
  if (game == game_) return;
  machine_ = game->make_machine();
  match_.use(*machine_);
  // The old belief needs the old game to the end.
  game_.swap(game);
  if (belief_) start_belief();
}

std::optional<Sight> Follower::follow(const Order& order) {
  if (dialect_ == Dialect::gamemaster) {
    follow_turns(order);
    return std::nullopt;
  }
  std::vector<Term> items;
  try {
    items = read_list(order.news.list, terms_);
    if (order.news.turn) read_term(order.news.own_move, terms_);
  } catch (const gdl::SourceError&) {
    remark(fmt::format("ignored {}, which is not a list of terms", excerpt(order.news.list)));
    return std::nullopt;
  }
  const auto sight =
      belief_ ? follow_percepts(order, std::move(items)) : follow_moves(order, std::move(items));
  last_news_ = order.news;
  return sight;
}

// The relay sends each move until a reply shows that it has arrived, so none is lost and some come twice.
void Follower::follow_turns(const Order& order) {
  const std::uint64_t first = order.news.turn.value_or(0);
  if (first > steps_.size()) return remark(fmt::format("ignored the moves from step {} on", first));
  const std::vector<std::string_view> moves = split_at_commas(order.news.list);
  for (std::size_t at = steps_.size() - first; at < moves.size(); ++at) {
    const std::optional<JointMove> turn = turn_with(moves[at]);
    if (!turn) return remark(fmt::format("ignored {}, which is not a legal move", excerpt(moves[at])));
    if (moves.size() == 1) check_own_move((*turn)[role_], order);
    make(*turn, order);
  }
}

// Gamemaster does not say whose move it was, since only one role has any.
std::optional<JointMove> Follower::turn_with(std::string_view move) try {
  const Move made = rules_.wording.read(move, terms_);
  settle({});
  for (Role role = 0; role < choices_.size(); ++role) {
    if (std::ranges::count(choices_[role].moves, made) == 0) continue;
    JointMove turn(choices_.size(), no_move);
    turn[role] = made;
    return turn;
  }
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

std::optional<Sight> Follower::follow_moves(const Order& order, std::vector<Term> items) {
  const News& news = order.news;
  const bool shows_moves = rules_.did != no_term;
  // With chance and no `sees`, GDL-II shows nothing, so the PLAY after the first is as empty as that one.
  const bool shows_nothing = items.empty() && last_news_ && game_->traits().chance;
  if ((news.turn || shows_nothing) && !shows_moves && may_reread_ && steps_.empty()) return Sight::percepts;
  if (!is_list(news.list) || (items.empty() && !last_news_)) return std::nullopt;
  if (news.turn && news == last_news_) return std::nullopt;
  const JointMove moves = moves_shown_by(items).value_or(std::move(items));

  settle({});
  if (!allows(choices_, moves)) {
    if (news == last_news_) return std::nullopt;
    if (may_reread_ && !shows_moves && look_like_percepts(moves)) return Sight::percepts;
    const std::optional<JointMove> missed = missed_step_before(moves, order.kind == Order::Kind::stop);
    if (!missed) {
      remark(fmt::format("ignored {}, which is not a legal joint move", excerpt(news.list)));
      return std::nullopt;
    }
    remark("a message seems to have been lost, so this step is a guess");
    make(*missed, order);
  } else {
    check_own_move(moves[role_], order);
  }
  make(moves, order);
  return std::nullopt;
}

std::optional<Sight> Follower::follow_percepts(const Order& order, std::vector<Term> percepts) {
  const News& news = order.news;
  if (!last_news_ && percepts.empty() && is_nil(news.own_move)) {
    first_turn_ = news.turn.value_or(0);
    return std::nullopt;
  }
  Move own_move = no_move;
  if (news.turn) {
    if (*news.turn <= first_turn_ + steps_.size()) return std::nullopt;
    for (std::uint64_t missed = std::min(*news.turn - first_turn_ - steps_.size() - 1, most_missed_turns);
         missed > 0; --missed) {
      remark("its message was lost");
      observe({}, belief::Reliability::lost);
    }
    own_move = read_term(news.own_move, terms_);
    check_own_move(own_move, order);
  } else {
    // A first PLAY that was only repeated may have been taken for one that shows nothing.
    const bool may_be_first = may_reread_ ? steps_.empty() : last_news_ && !is_list(last_news_->list);
    if (may_be_first && is_first_joint_move(percepts)) return Sight::moves;
    if (!order.last_answer.empty()) own_move = read_term(order.last_answer, terms_);
  }
  terms_.sort(percepts);
  remarks_.push_back(fmt::format("step {}: played {}, saw {}", steps_.size(),
                                 rules_.wording.text(own_move, terms_),
                                 rules_.wording.list(percepts, terms_)));
  observe({own_move, std::move(percepts)},
          news.turn ? belief::Reliability::reported : belief::Reliability::move_unconfirmed);
  return std::nullopt;
}

std::optional<JointMove> Follower::moves_shown_by(const std::vector<Term>& percepts) const {
  const std::vector<Term>& roles = game_->traits().roles;
  JointMove moves(roles.size(), no_move);
  for (const Term percept : percepts) {
    const std::span<const Term> arguments = terms_.arguments(percept);
    if (terms_.functor(percept) != rules_.did || arguments.size() != 2) continue;
    const auto role = std::ranges::find(roles, arguments[0]);
    if (role != roles.end()) moves[role - roles.begin()] = arguments[1];
  }
  return std::ranges::count(moves, no_move) == 0 ? std::optional(moves) : std::nullopt;
}

// They are no legal joint move. An ordinary game must not be taken for GDL-II over one senseless message.
bool Follower::look_like_percepts(const std::vector<Term>& items) const {
  const std::optional<LikeSees>& sees = rules_.like_sees;
  if (sees && !sees->is_read) return true;
  if (!sees || !steps_.empty()) return false;
  return std::ranges::all_of(items, [&](Term item) { return sees->percepts.contains(terms_.functor(item)); });
}

// A manager that knows nothing of GDL-II, such as ggp-base, sends joint moves whatever the rules say.
bool Follower::is_first_joint_move(const std::vector<Term>& items) {
  if (!allows(choices_, items)) return false;
  std::vector<Term> sorted = items;
  terms_.sort(sorted);
  return machine_->advance(match_.history().last(), items, Percepts::report).percepts[role_] != sorted;
}

// Without some such step, the player would be out of turn for the rest of the match.
std::optional<JointMove> Follower::missed_step_before(const JointMove& moves, bool they_end_it) {
  if (!is_well_formed() || moves.size() != choices_.size()) return std::nullopt;
  const Deadline deadline = Deadline::after(std::chrono::milliseconds(200));
  for (std::size_t guess = 0; guess < guesses_at_a_missed_step && !deadline.passed(); ++guess) {
    JointMove missed = draw_joint_move(choices_, random_);
    try {
      const State between = machine_->advance(match_.history().last(), missed).state;
      if (!allows(machine_->inspect(between).choices, moves)) continue;
      if (machine_->inspect(machine_->advance(between, moves).state).terminal == they_end_it) return missed;
    } catch (const RuleFault&) {
      continue;
    }
  }
  return std::nullopt;
}

void Follower::make(const JointMove& moves, const Order& order) {
  match_.step(moves);
  steps_.push_back(match_.history().observation(steps_.size(), role_));
  times_.push_back(on_the_calendar(order.arrival));
  look();
}

void Follower::look() {
  const MatchHistory& history = match_.history();
  choices_ = history.position().choices;
  if (!is_well_formed() && !history.position().terminal) remark("the rules are at fault: " + history.fault);
}

MatchRecord Follower::record() const {
  MatchRecord record{{}, match_.history().moves, match_.history().position().goals};
  record.times = times_;
  return record;
}

bool Follower::settle(const Deadline& deadline) {
  if (belief_) {
    const std::size_t ignored = belief_->steps_ignored();
    const bool has_caught_up = belief_->catch_up({deadline});
    if (belief_->steps_ignored() > ignored) remark("no history fits the percepts, so they are ignored");
    if (has_caught_up) likely_moves_ = belief_->legal_moves();
    return has_caught_up || !deadline.passed();
  }
  if (!choices_.empty()) return true;
  // The manager plays on where the state machine will not, so ask the rules themselves.
  RuleQueries queries(rules_.program);
  queries.set_state(match_.history().last());
  for (const Term role : game_->traits().roles) {
    choices_.emplace_back();
    for (const auto& tuple : queries.ask(gdl::keyword::legal, {role}))
      choices_.back().moves.push_back(tuple[0]);
  }
  return true;
}

const std::vector<Move>& Follower::legal_moves() const {
  return belief_ ? likely_moves_ : choices_.at(role_).moves;
}

void Follower::check_own_move(Move played, const Order& order) {
  const std::string text = rules_.wording.text(played, terms_);
  if (!order.last_answer.empty() && text != order.last_answer)
    remark(fmt::format("the manager played {} in place of {}", text, order.last_answer));
}

void Follower::remark(const std::string& text) {
  remarks_.push_back(fmt::format("step {}: {}", steps_.size(), text));
  note_(remarks_.back());
}

}  // namespace ludex::ggp
