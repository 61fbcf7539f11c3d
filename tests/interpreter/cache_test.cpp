#include <gmock/gmock.h>
#include <sys/stat.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "interpreter/cache/cache_folder.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

namespace fs = std::filesystem;

// Sets a variable of the environment, or with null unsets it, for as long as it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    set(value);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { set(before_ ? before_->c_str() : nullptr); }

  void set(const char* value) const { value != nullptr ? setenv(name_, value, 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

class Cache : public testing::Test {
 protected:
  // Each with its inode, which a rewrite changes.
  [[nodiscard]] std::map<fs::path, ino_t> files() const {
    std::map<fs::path, ino_t> found;
    for (const fs::path& file : fs::directory_iterator(path)) {
      struct stat status {};
      stat(file.c_str(), &status);
      found[file] = status.st_ino;
    }
    return found;
  }

  TemporaryFolder scratch;
  std::string path = scratch.path("new/cache");
  ScopedVariable named{"LUDEX_CACHE_DIR", path.c_str()};
  ScopedVariable off{"LUDEX_NO_CACHE", nullptr};
};

TEST_F(Cache, LiesWhereTheEnvironmentSays) {
  const ScopedVariable base("XDG_CACHE_HOME", "/base");
  const ScopedVariable home("HOME", scratch.path("").c_str());
  const auto place = [] { return CacheFolder::of_the_user().value_or(CacheFolder("none")).path(); };
  EXPECT_EQ(place(), path);
  named.set(nullptr);
  EXPECT_EQ(place(), "/base/ludex");
  base.set("relative");
  EXPECT_EQ(place(), scratch.path(".cache/ludex"));
  off.set("1");
  EXPECT_EQ(place(), "none");
  off.set("0");
  home.set(scratch.path("missing").c_str());
  EXPECT_EQ(place(), "none");
}

TEST_F(Cache, IsPrivate) {
  const CacheFolder folder(path);
  folder.write("key", "value");
  const fs::path file = files().begin()->first;
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(folder.read("key"), "value");
  fs::permissions(file, fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(folder.read("key"), std::nullopt);
}

TEST_F(Cache, IgnoresAnyDamage) {
  const CacheFolder folder(path);
  folder.write("key", "value");
  const std::string file = files().begin()->first;
  const std::string whole = scratch.read(file);
  for (std::size_t place = 0; place < whole.size(); ++place) {
    std::string changed = whole;
    changed[place] ^= 1;
    for (const std::string& damaged : {changed, whole.substr(0, place), whole.substr(place + 1)}) {
      scratch.write(file, damaged);
      EXPECT_EQ(folder.read("key"), std::nullopt) << damaged;
    }
  }
  folder.write("key", "mended");
  EXPECT_EQ(folder.read("key"), "mended");
}

TEST_F(Cache, ForgetsWhatWasUsedLongestAgoAndNothingElse) {
  const CacheFolder folder(path, 3500);
  const std::string bytes(1000, 'x');
  for (const char* key : {"a", "b", "c"}) {
    folder.write(key, bytes);
    scratch.write(path + "/notes.ludex-cache-old", bytes);
    for (const auto& [file, inode] : files())
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  }
  EXPECT_EQ(folder.read("a"), bytes);
  folder.write("d", bytes);
  folder.write("huge", std::string(4000, 'x'));
  for (const char* key : {"a", "c", "d"}) EXPECT_EQ(folder.read(key), bytes) << key;
  EXPECT_EQ(folder.read("b"), std::nullopt);
  EXPECT_EQ(scratch.read(path + "/notes.ludex-cache-old"), bytes);
  EXPECT_EQ(files().size(), 4U);
}

TEST_F(Cache, NeverShowsHalfAWrite) {
  const CacheFolder folder(path);
  std::atomic<int> whole = 0;
  const auto work = [&](char letter) {
    for (int round = 0; round < 50; ++round) {
      folder.write("key", std::string(20'000, letter));
      const std::string found = folder.read("key").value_or("?");
      if (found == std::string(20'000, found[0])) ++whole;
    }
  };
  {
    const std::jthread other(work, 'a');
    work('b');
  }
  EXPECT_EQ(whole, 100);
  EXPECT_EQ(files().size(), 1U);
}

std::shared_ptr<gdl::Program> load_bundled(const std::string& name,
                                           std::map<std::string, std::string> parameters = {}) {
  gdl::LoadOptions options;
  options.library = rulesets_folder() / "library";
  options.may_include_files = true;
  options.parameters = std::move(parameters);
  return gdl::load_rules(gdl::Source::read(rulesets_folder() / (name + ".gdl")), options);
}

// Seeded play through every part that is cached.
std::string sample_of_play(const std::shared_ptr<const gdl::Program>& program) {
  const Player player(program, {&every_backend().front()});
  std::string text = fmt::format("sum {}\n", player.game->constant_sum().value_or(-1));
  Random random(1);
  for (const auto& [playouts, steered] : {std::pair(1, false), {600, false}, {600, true}}) {
    PlayoutPlan plan;
    plan.playouts_per_start = playouts;
    plan.traced = 0;
    plan.style.advice = plan.style.decisive = steered;
    const PlayoutResults results =
        player.machine->play_out(std::array{&player.game->initial_state()}, plan, random);
    std::vector<std::int32_t> values;
    player.machine->estimate_all(addresses_of(results.trace), values);
    text += fmt::format("{} steps; {}\n", results.steps, fmt::join(values, " "));
    for (const State& state : results.trace) text += player.facts(state) + '\n';
    text += player.legal(results.trace.front()) + '\n';
  }
  return text;
}

TEST_F(Cache, GivesTheSamePlayAsCompiling) {
  for (const char* name : {"breakthrough", "pig", "leduc_poker"}) {
    const std::string cold = sample_of_play(load_bundled(name));
    EXPECT_EQ(sample_of_play(load_bundled(name)), cold) << name;
  }
}

TEST_F(Cache, HoldsTheSameWhateverTermsWereMadeBefore) {
  off.set("1");
  const std::shared_ptr<const Game> first = compile(load_bundled("breakthrough")).game;
  const std::shared_ptr<gdl::Program> program = load_bundled("breakthrough");
  const Player player(program);
  for (const Term fact : first->traits().vocabulary->facts().terms() | std::views::reverse) {
    if (fact != no_term) static_cast<void>(player.parse(first->terms().text(fact)));
  }
  EXPECT_EQ(sample_of_play(program), sample_of_play(first->traits().program));
}

TEST_F(Cache, ServesOnlyTheSameProgramAndOptions) {
  compile(load_bundled("reversi"));
  const auto first = files();
  compile(load_bundled("reversi"));
  for (const auto& [file, inode] : first) EXPECT_EQ(files().at(file), inode);

  std::size_t count = files().size();
  const auto is_new = [&] { return std::exchange(count, files().size()) < files().size(); };
  compile(load_bundled("reversi", {{"size", "6"}}));
  EXPECT_TRUE(is_new());
  CompileOptions options;
  options.passes.switch_off(Pass::share);
  compile(load_bundled("reversi"), options);
  EXPECT_TRUE(is_new());
  const std::shared_ptr<gdl::Program> program = load_bundled("reversi");
  const Player player(program);
  gdl::replace_initial_state(*program,
                             {"state", player.facts(player.game->initial_state()) + " (disc 1 1 black)"});
  compile(program);
  EXPECT_TRUE(is_new());
}

TEST_F(Cache, RemembersWhyAGameIsTooLarge) {
  CompileOptions options;
  options.circuit_work = 1'000'000;
  const std::string reason = compile(load_bundled("magic"), options).fallback_reason;
  EXPECT_THAT(reason, testing::HasSubstr("these take the most work"));
  const auto first = files();
  EXPECT_EQ(compile(load_bundled("magic"), options).fallback_reason, reason);
  EXPECT_EQ(files(), first);
  EXPECT_EQ(first.size(), 1U);
}

TEST_F(Cache, IsDoneWithoutIfItCannotBeWritten) {
  named.set((scratch.write("file", "") + "/cache").c_str());
  EXPECT_EQ(compile(load_bundled("reversi")).game->engine(), "circuit");
}

}  // namespace
}  // namespace ludex::test
