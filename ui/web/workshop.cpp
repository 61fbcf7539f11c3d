#include "ui/web/workshop.h"

#include <fstream>
#include <sstream>

#include "interpreter/rule_queries.h"
#include "ui/scene/painter.h"
#include "ui/scene/samples.h"

namespace ludex::web {

gdl::Checked Workshop::check(const EditedRules& draft) const {
  const std::filesystem::path path = draft.file.empty()
                                         ? folders_.home() / std::filesystem::path(draft.name).filename()
                                         : folders_.find(draft.file);
  gdl::LoadOptions options{gdl::Notation::automatic, draft.parameters, folders_.bundled() / "library", true};
  options.vet_include = [&](const std::filesystem::path& file) {
    if (!folders_.allows(file))
      throw InputError("there is no such rule file in the folders given to `ludex web`");
  };
  return gdl::check_rules({path, draft.text}, options);
}

std::shared_ptr<const Game> Workshop::compile(const EditedRules& draft, const std::stop_token& stop) {
  constexpr std::size_t most_kept = 4;
  const gdl::Checked checked = check(draft);
  if (!checked.program) throw gdl::SourceError(checked.diagnostics, *checked.source);
  {
    const std::scoped_lock lock(keeping_);
    for (const Kept& kept : kept_) {
      if (kept.text == checked.source->text() && kept.parameters == draft.parameters) return kept.game;
    }
  }
  CompileOptions options = options_;
  options.deadline.stop = stop;
  std::shared_ptr<const Game> game = ludex::compile(checked.program, options).game;
  const std::scoped_lock lock(keeping_);
  kept_.push_back({std::string(checked.source->text()), draft.parameters, game});
  if (kept_.size() > most_kept) kept_.pop_front();
  return game;
}

std::pair<std::shared_ptr<const Game>, scene::Scene> Workshop::glimpse(const std::string& file,
                                                                       const std::stop_token& stop) const {
  constexpr std::size_t longest_match = 80;
  const gdl::Checked checked =
      check({file, "", std::string(gdl::Source::read(folders_.find(file)).text()), {}});
  if (!checked.program) throw gdl::SourceError(checked.diagnostics, *checked.source);
  CompileOptions options;
  options.engine = Engine::relational;
  options.deadline.stop = stop;
  const std::shared_ptr<const Game> game = ludex::compile(checked.program, options).game;
  const State start = with_setup(game->initial_state(), Setups(checked.program, {}).first());
  const std::vector<scene::Sample> play = scene::sample_play(*game, start, longest_match);
  const auto ends = std::ranges::find_if(play, [](const scene::Sample& one) { return one.moves.empty(); });
  const auto shown = play.begin() + (ends - play.begin()) * 2 / 3;
  scene::OpenView view{shown->state};
  if (shown != play.begin()) {
    view.before = &std::prev(shown)->state;
    view.moves = std::prev(shown)->moves;
  }
  return {game, scene::Painter(*game).paint(view, std::nullopt, {})};
}

std::vector<std::string> pool_lists(const std::shared_ptr<const gdl::Program>& program) {
  std::vector<std::string> names;
  if (!program->defines(gdl::keyword::pool)) return names;
  for (const std::vector<Term>& row : RuleQueries(program).ask(gdl::keyword::pool)) {
    std::string name = program->terms->text(row.front());
    if (names.empty() || names.back() != name) names.push_back(std::move(name));
  }
  return names;
}

std::string summary_of(const std::filesystem::path& file) {
  constexpr std::size_t longest = 170;
  constexpr std::size_t shortest = 40;
  std::string head(4 * longest, '\0');
  head.resize(static_cast<std::size_t>(
      std::ifstream(file).read(head.data(), static_cast<std::streamsize>(head.size())).gcount()));
  std::istringstream lines(std::string(gdl::Source("", head).text()));
  std::string text;
  for (std::string line; std::getline(lines, line) && line.find_first_of("%;") == 0;) {
    const std::size_t start = line.find_first_not_of("%; \t");
    if (start != std::string::npos) text += line.substr(start) + " ";
  }
  const std::size_t stop = text.find(". ", shortest);
  if (stop < longest) return text.substr(0, stop + 1);
  return text.size() <= longest ? text : text.substr(0, text.rfind(' ', longest)) + "…";
}

}  // namespace ludex::web
