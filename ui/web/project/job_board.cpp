#include "ui/web/project/job_board.h"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "base/digest.h"
#include "interpreter/relational/database.h"
#include "search/net/net_option.h"
#include "search/net/network_file.h"
#include "ui/web/http.h"
#include "ui/web/project/places.h"

namespace ludex::web {
namespace {

namespace fs = std::filesystem;

// The command ran in the folder of its main file, so only the library has absolute paths.
void name_parts_in(Json& value, const fs::path& main) {
  if (!value.is_structured()) return;
  if (value.contains("file") && value["file"].is_string()) {
    const fs::path file = value["file"].get<std::string>();
    value["file"] = part_name(file, main, file.is_absolute());
  }
  for (Json& item : value) name_parts_in(item, main);
}

void add_balance_options(JobPlan& plan, const Json& asked, const GameTraits& game) {
  plan.options.push_back(fmt::format("--output={}", Job::page_name));
  if (asked.contains("games"))
    plan.options.push_back(fmt::format("--games={}", asked["games"].get<std::uint64_t>()));
  if (asked.contains("vary")) plan.options.push_back("--vary=" + asked["vary"].get<std::string>());
  if (const std::optional<fs::path> own = net::named_or_own_network(game, {}))
    plan.files[*own] = net::bytes_of(*net::read_network(*own));
}

void add_training_options(JobPlan& plan, const Json& asked, const GameTraits& game, const fs::path& output) {
  if (output.empty()) throw InputError("there is no store in which to keep a network");
  std::error_code ignored;
  fs::create_directories(output.parent_path(), ignored);
  plan.options.push_back("--output=" + output.string());
  plan.network = output;
  plan.options.push_back(fmt::format("--time={:.0f}ms", 1000 * asked.at("seconds").get<double>()));
  if (fs::exists(output, ignored)) return;
  if (const std::optional<fs::path> own = net::named_or_own_network(game, {}))
    plan.options.push_back("--from=" + fs::absolute(*own).string());
}

}  // namespace

JobPlan JobBoard::plan_for(const std::string& command, const EditedRules& rules, const Json& asked,
                           const std::stop_token& stop) const {
  // This also shows that the rules include nothing from outside the folders.
  const std::shared_ptr<const gdl::Program> program = loader_.load(rules);
  JobPlan plan{settings_.program, command, {}, "/" / fs::path(program->source->name()), {}};
  for (ProjectPart& file : loader_.files_to_copy(rules)) plan.files[file.path] = std::move(file.text);
  if (settings_.compiling.engine == Engine::relational) plan.options.emplace_back("--engine=relational");
  if (command == "test") return plan;

  const std::string varied = command == "balance" ? asked.value("vary", "") : "";
  for (const auto& [name, value] : rules.parameters) {
    if (!varied.starts_with(name + "=")) plan.options.push_back(fmt::format("--set={}={}", name, value));
  }
  if (settings_.seed) plan.options.push_back(fmt::format("--seed={}", *settings_.seed));
  const relational::Database database(program, {Clock::time_point::max(), stop});
  const GameTraits& game = database.traits();
  if (command == "balance") {
    add_balance_options(plan, asked, game);
  } else if (command == "train") {
    add_training_options(plan, asked, game, trained_network_path(settings_, game));
  } else {
    throw Refusal(Status::forbidden, "the page runs only test, balance and train");
  }
  return plan;
}

std::list<JobBoard::Entry>::iterator JobBoard::entry_named(const Json& asked) {
  const std::string game = folders_.key_of(asked.at("game"));
  const std::string command = asked.at("command");
  return std::ranges::find_if(entries_,
                              [&](const Entry& one) { return one.game == game && one.command == command; });
}

Json JobBoard::start(const Json& asked, const std::stop_token& stop) {
  constexpr std::ptrdiff_t most_running = 4;
  constexpr std::size_t most_kept = 30;
  const EditedRules rules = rules_in(asked);
  JobPlan plan = plan_for(asked.at("command"), rules, asked, stop);
  const Subject subject{folders_.key_of(asked.at("game")), plan.command,
                        version_of(loader_.whole_text(rules)), rules.parameters};
  const auto keep = [this, subject](const JobStatus& status) {
    store_.put_result(subject.game, subject.command,
                      describe(subject, status).dump(-1, ' ', false, Json::error_handler_t::replace));
  };
  Entry entry{subject, plan.network, nullptr};
  {
    const std::scoped_lock lock(listing_);
    const auto runs = [](const Entry& one) { return one.job->status().stage == JobStatus::Stage::running; };
    const auto earlier = entry_named(asked);
    if (earlier != entries_.end() && runs(*earlier))
      throw Refusal(Status::conflict, fmt::format("{} is running for this game already", entry.command));
    const auto writes_the_same = [&](const Entry& one) { return one.network == entry.network && runs(one); };
    if (!entry.network.empty() && std::ranges::any_of(entries_, writes_the_same))
      throw Refusal(Status::conflict, "train is running already, for another game with the same rules");
    if (std::ranges::count_if(entries_, runs) >= most_running)
      throw Refusal(Status::busy,
                    fmt::format("{} jobs are running; wait for one, or cancel it", most_running));
    if (earlier != entries_.end()) entries_.erase(earlier);
    if (entries_.size() >= most_kept && !runs(entries_.back())) entries_.pop_back();
    entry.job = std::make_unique<Job>(std::move(plan), keep);
    entries_.push_front(std::move(entry));
  }
  return show(asked);
}

Json JobBoard::describe(const Subject& subject, const JobStatus& status) {
  constexpr std::array stages = {"running", "done", "failed", "cancelled"};
  Json result = status.stage == JobStatus::Stage::done ? Json::parse(status.output) : Json();
  name_parts_in(result, fs::path(subject.game).filename());
  return {{"stage", stages.at(static_cast<std::size_t>(status.stage))},
          {"task", status.task},
          {"share", status.share},
          {"seconds", status.elapsed.count()},
          {"notes", status.notes},
          {"result", result},
          {"page", status.page},
          {"version", subject.version},
          {"parameters", subject.parameters}};
}

Json JobBoard::show(const Json& asked) {
  const auto stored = [&] {
    const std::optional<std::string> text =
        store_.result(folders_.key_of(asked.at("game")), asked.at("command"));
    return text ? Json::parse(*text) : Json();
  };
  const std::scoped_lock lock(listing_);
  const auto entry = entry_named(asked);
  if (entry == entries_.end()) return stored();
  const JobStatus status = entry->job->status();
  Json job = describe(*entry, status);
  if (status.stage == JobStatus::Stage::cancelled || status.stage == JobStatus::Stage::failed)
    job["earlier"] = stored();
  return job;
}

Json JobBoard::cancel(const Json& asked) {
  {
    const std::scoped_lock lock(listing_);
    if (const auto entry = entry_named(asked); entry != entries_.end()) entry->job->cancel();
  }
  return show(asked);
}

fs::path trained_network_path(const SiteSettings& settings, const GameTraits& game) {
  if (settings.store.empty()) return {};
  return fs::path(fs::absolute(settings.store) += ".networks") / (in_hex(game.fingerprint) + ".safetensors");
}

std::vector<AgentSpec> trained_agents(const SiteSettings& settings, const GameTraits& game) {
  const fs::path path = trained_network_path(settings, game);
  std::error_code ignored;
  try {
    if (!fs::exists(path, ignored) || net::read_network(path)->provenance.progress < 1) return {};
  } catch (const InputError&) {
    // The game can still be played, and the next training says what is wrong with the file.
    return {};
  }
  return {AgentSpec("auto:net=trained").with("net", path.string()),
          AgentSpec("policy:net=trained").with("net", path.string())};
}

}  // namespace ludex::web
