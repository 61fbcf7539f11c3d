#include "ui/web/project/game_loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "gdl/infix/includes.h"
#include "interpreter/queries/rule_queries.h"
#include "match/setups.h"
#include "match/state_file.h"
#include "ui/scene/painter.h"
#include "ui/scene/samples.h"

namespace ludex::web {
namespace {

using gdl::infix::Syntax;

std::vector<Syntax> sentences_of(const gdl::Source& source, Syntax::Kind kind) {
  gdl::Diagnostics ignored;
  const gdl::Span all{0, static_cast<std::uint32_t>(source.text().size())};
  std::vector<Syntax> sentences = gdl::infix::parse(source, all, ignored).sentences;
  std::erase_if(sentences, [&](const Syntax& sentence) { return sentence.kind != kind; });
  return sentences;
}

// As when rules are loaded, a file counts only the first time that it is included.
std::string inline_includes(const gdl::Source& source, const gdl::LoadOptions& options,
                            std::set<std::filesystem::path>& seen) {
  std::error_code ignored;
  if (!seen.insert(std::filesystem::weakly_canonical(source.name(), ignored)).second) return "";
  std::string text;
  std::size_t copied = 0;
  for (const Syntax& sentence : sentences_of(source, Syntax::Kind::include)) {
    const Syntax& name = sentence.items.front();
    if (name.kind != Syntax::Kind::string || seen.size() > limits::includes) continue;
    const std::filesystem::path path =
        std::filesystem::path(source.name()).parent_path() / name.text.substr(1, name.text.size() - 2);
    try {
      options.vet_include(path);
      const std::string part = inline_includes(gdl::infix::read_included(path, options), options, seen);
      text += fmt::format("{}% From {}:\n{}\n% End of {}.\n",
                          source.text().substr(copied, sentence.span.offset - copied), name.text, part,
                          name.text);
      copied = name.span.offset + name.span.length;
    } catch (const InputError&) {
      continue;
    }
  }
  return text.append(source.text().substr(copied));
}

std::shared_ptr<gdl::Program> program_of(const gdl::Checked& checked) {
  if (!checked.program) throw gdl::SourceError(checked.diagnostics, *checked.source);
  return checked.program;
}

}  // namespace

EditedRules rules_in(const nlohmann::json& asked) {
  const nlohmann::json& rules = asked.at("rules");
  return {rules.value("file", ""), rules.value("name", "rules.gdl"), rules.at("text"),
          rules.value("parameters", std::map<std::string, std::string>())};
}

gdl::Source GameLoader::source_of(const EditedRules& rules) const {
  return {rules.file.empty() ? std::filesystem::path(rules.name).filename() : folders_.path_of(rules.file),
          rules.text};
}

gdl::LoadOptions GameLoader::options_for(const EditedRules& rules) const {
  gdl::LoadOptions options{gdl::Notation::automatic, rules.parameters, folders_.bundled() / "library", true};
  options.vet_include = [this, is_upload = rules.file.empty()](const std::filesystem::path& file) {
    // A browser does not say where a file came from, and one of the same name elsewhere may be unrelated.
    if (is_upload) {
      throw InputError(
          "a file that was opened in the page cannot include others; give its folder to `ludex web`");
    }
    if (!folders_.allows(file))
      throw InputError("there is no such rule file in the folders given to `ludex web`");
  };
  return options;
}

gdl::Checked GameLoader::check(const EditedRules& rules) const {
  return gdl::check_rules(source_of(rules), options_for(rules));
}

std::map<std::string, std::string> GameLoader::parameters_for(EditedRules rules,
                                                              const RecordHeader& saved) const {
  if (saved.parameters.empty()) return rules.parameters;
  gdl::LoadOptions options = options_for(rules);
  options.parameters.clear();
  options.recorded_parameters = saved.parameters;
  const auto values = program_of(gdl::check_rules(source_of(rules), options))->parameters;
  rules.parameters = values;
  for (const auto& [name, value] : values) {
    rules.parameters.erase(name);
    std::shared_ptr<gdl::Program> without;
    try {
      without = check(rules).program;
    } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): the others need this one
    }
    if (!without || without->parameters != values) rules.parameters.emplace(name, value);
  }
  return rules.parameters;
}

std::string GameLoader::whole_text(const EditedRules& rules) const {
  std::set<std::filesystem::path> seen;
  return inline_includes(source_of(rules), options_for(rules), seen);
}

std::shared_ptr<const Game> GameLoader::compile(const EditedRules& rules, const std::stop_token& stop) {
  constexpr std::size_t most_cached = 4;
  const std::shared_ptr<gdl::Program> program = program_of(check(rules));
  const gdl::Source& source = *program->source;
  if (rules.state) {
    start_from(*program, *rules.state);
  } else {
    const std::scoped_lock lock(caching_);
    for (const CachedGame& cached : cache_) {
      if (cached.name == source.name() && cached.text == source.text() &&
          cached.parameters == rules.parameters)
        return cached.game;
    }
  }
  CompileOptions options = options_;
  options.deadline.stop = stop;
  std::shared_ptr<const Game> game = ludex::compile(program, options).game;
  if (rules.state) return game;
  const std::scoped_lock lock(caching_);
  cache_.push_back({source.name(), std::string(source.text()), rules.parameters, game});
  if (cache_.size() > most_cached) cache_.pop_front();
  return game;
}

std::pair<std::shared_ptr<const Game>, scene::Scene> GameLoader::thumbnail(
    const std::string& file, const std::stop_token& stop) const {
  constexpr std::size_t longest_match = 80;
  const std::shared_ptr<gdl::Program> program =
      program_of(check({file, "", std::string(gdl::Source::read(folders_.find(file)).text())}));
  CompileOptions options;
  options.engine = Engine::relational;
  options.deadline.stop = stop;
  const std::shared_ptr<const Game> game = ludex::compile(program, options).game;
  const State start = with_setup(game->initial_state(), Setups(program, {}).first());
  const std::vector<scene::Sample> play = scene::sample_play(*game, start, longest_match, stop);
  const auto ends = std::ranges::find_if(play, [](const scene::Sample& one) { return one.moves.empty(); });
  const auto shown = play.begin() + (ends - play.begin()) * 2 / 3;
  scene::OpenView view{shown->state};
  if (shown != play.begin()) {
    view.before = &std::prev(shown)->state;
    view.moves = std::prev(shown)->moves;
  }
  return {game, scene::Painter(*game, stop).paint(view, std::nullopt, {})};
}

std::map<std::string, gdl::Span> parameter_sentences(const gdl::Source& source) {
  std::map<std::string, gdl::Span> sentences;
  for (const Syntax& sentence : sentences_of(source, Syntax::Kind::param))
    sentences.try_emplace(sentence.items.front().text, sentence.span);
  return sentences;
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
