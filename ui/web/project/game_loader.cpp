#include "ui/web/project/game_loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/digest.h"
#include "gdl/infix/includes.h"
#include "interpreter/queries/rule_queries.h"
#include "match/setups.h"
#include "match/state_file.h"
#include "ui/scene/painter.h"
#include "ui/scene/samples.h"
#include "ui/web/project/places.h"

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

std::filesystem::path included_path(const Syntax& quoted, const gdl::Source& from) {
  return std::filesystem::path(from.name()).parent_path() / quoted.text.substr(1, quoted.text.size() - 2);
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
    const std::filesystem::path path = included_path(name, source);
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

std::string with_direct_includes(const gdl::Source& source, const std::vector<ProjectPart>& files,
                                 const Folders& folders) {
  const std::filesystem::path home = std::filesystem::path(source.name()).lexically_normal().parent_path();
  std::string text;
  std::size_t copied = 0;
  for (const Syntax& sentence : sentences_of(source, Syntax::Kind::include)) {
    const Syntax& name = sentence.items.front();
    if (name.kind != Syntax::Kind::string) continue;
    const std::string id = folders.id_of(included_path(name, source));
    const auto file = std::ranges::find(files, id, &ProjectPart::id);
    if (id.empty() || file == files.end()) continue;
    text += fmt::format("{}\"{}\"", source.text().substr(copied, name.span.offset - copied),
                        file->path.lexically_normal().lexically_proximate(home).string());
    copied = name.span.offset + name.span.length;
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
  return {rules.value("file", ""),
          rules.value("name", "rules.gdl"),
          rules.at("text"),
          rules.value("parameters", Assignments()),
          std::nullopt,
          rules.value("edits", Assignments())};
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
  options.read_include = [this, edits = rules.edits](const std::filesystem::path& file) -> gdl::Source {
    const std::string id = folders_.id_of(file);
    if (const auto edit = edits.find(id); edit != edits.end()) return {file, edit->second};
    const std::optional<RuleDraft> draft = id.empty() ? std::nullopt : store_.draft(folders_.key_of(id));
    return draft ? gdl::Source(file, draft->text) : gdl::Source::read(file);
  };
  return options;
}

std::optional<ProjectPart> GameLoader::read_part(const std::filesystem::path& path, bool is_library,
                                                 const gdl::LoadOptions& options) const {
  try {
    if (!is_library) options.vet_include(path);
    return ProjectPart{folders_.id_of(path), "", path, std::string(options.read_include(path).text()),
                       is_library};
  } catch (const InputError&) {
    std::error_code ignored;
    const std::string id = path.is_absolute() ? folders_.id_for_writing(path) : "";
    if (id.empty() || std::filesystem::exists(path, ignored)) return std::nullopt;
    return ProjectPart{id, "", path, "", false, true};
  }
}

std::vector<ProjectPart> GameLoader::parts_of(const EditedRules& rules) const {
  const gdl::Source main = source_of(rules);
  const gdl::LoadOptions options = options_for(rules);
  std::set<std::string> seen = {folders_.id_of(main.name()), ""};
  std::vector<ProjectPart> parts;
  const auto add_includes_of = [&](const gdl::Source& source) {
    for (const Syntax& sentence : sentences_of(source, Syntax::Kind::include)) {
      const Syntax& name = sentence.items.front();
      const bool is_library = name.kind != Syntax::Kind::string;
      const std::filesystem::path path =
          is_library ? options.library / (name.text + ".gdl") : included_path(name, source);
      std::optional<ProjectPart> part = read_part(path, is_library, options);
      if (!part || parts.size() >= limits::includes || !seen.insert(part->id).second) continue;
      part->name = part_name(path, main.name(), is_library);
      parts.push_back(std::move(*part));
    }
  };
  add_includes_of(main);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (!gdl::infix::is_table(parts[index].path)) add_includes_of({parts[index].path, parts[index].text});
  }
  return parts;
}

std::vector<ProjectPart> GameLoader::files_to_copy(const EditedRules& rules) const {
  const std::filesystem::path main = source_of(rules).name();
  std::vector<ProjectPart> files = {{folders_.id_of(main), "", main, rules.text}};
  for (ProjectPart& part : parts_of(rules)) {
    if (part.is_library || part.is_missing) continue;
    if (std::ranges::count(files, part.name, &ProjectPart::name) > 0) {
      throw InputError(
          fmt::format("{} leads through a link to another file than it seems to; include that "
                      "file by its own path",
                      part.path.string()));
    }
    files.push_back(std::move(part));
  }
  for (ProjectPart& file : files) {
    if (!gdl::infix::is_table(file.path))
      file.text = with_direct_includes({file.path, file.text}, files, folders_);
  }
  return files;
}

std::shared_ptr<gdl::Program> GameLoader::load(const EditedRules& rules) const {
  return program_of(check(rules));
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
  const std::shared_ptr<gdl::Program> program = load(rules);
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
      load({file, "", std::string(gdl::Source::read(folders_.find(file)).text())});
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

std::string version_of(const std::string& whole_text) { return in_hex(Digest().add(whole_text).value()); }

}  // namespace ludex::web
