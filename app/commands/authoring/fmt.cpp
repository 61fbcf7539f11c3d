#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "app/commands.h"
#include "authoring/format/format.h"
#include "base/json.h"
#include "base/write_file.h"
#include "gdl/diagnostics.h"
#include "gdl/infix/includes.h"

namespace ludex::app {
namespace {

struct FmtOptions {
  std::vector<std::string> paths;
  bool check = false;
};

// A folder stands for the rule files in it and below, but for hidden ones.
std::vector<std::string> rule_files_at(const std::string& path) {
  std::error_code failure;
  if (!std::filesystem::is_directory(path, failure)) return {path};
  std::vector<std::string> files;
  for (std::filesystem::recursive_directory_iterator entry(path, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const std::filesystem::path& file = entry->path();
    if (file.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (file.extension() == ".gdl" || file.extension() == ".kif") {
      files.push_back(file);
    }
  }
  if (failure) throw InputError(fmt::format("cannot read all of {}: {}", path, failure.message()));
  if (files.empty()) throw InputError(fmt::format("{} holds no .gdl or .kif file", path));
  std::ranges::sort(files);
  return files;
}

// With the line ends and the byte-order mark of the old text.
std::string in_the_style_of(std::istream&& old, const std::string& text) {
  std::string line;
  std::getline(old, line);
  std::string styled = line.starts_with("\xEF\xBB\xBF") ? line.substr(0, 3) : "";
  for (const char byte : text) {
    if (byte == '\n' && line.ends_with('\r')) styled += '\r';
    styled += byte;
  }
  return styled;
}

class FmtRun {
 public:
  FmtRun(bool check, bool json, Console& console) : check_(check), json_(json), console_(console) {}

  // One bad file does not stop the others.
  template <class Work>
  void attempt(const std::string& path, const Work& work) {
    try {
      work();
    } catch (const InputError& error) {
      report_["errors"].push_back({{"file", path}, {"message", error.what()}});
      const bool has_place = dynamic_cast<const gdl::SourceError*>(&error) != nullptr;
      if (!json_) console_.err << (has_place ? "" : "ludex: ") << error.what() << '\n';
    }
  }

  void format_file(const std::string& path) {
    std::error_code ignored;
    if (!check_ && std::filesystem::is_other(path, ignored))
      throw InputError(fmt::format("{} is not a file; to lay out standard input, write -", path));
    if (gdl::infix::is_table(path)) throw InputError(fmt::format("{} is a table, not a rule file", path));
    const gdl::Source source = gdl::Source::read(path);
    const std::string text = formatting::format_rules(source);
    if (text == source.text()) return;
    if (!check_) replace_file(path, in_the_style_of(std::ifstream(path, std::ios::binary), text));
    note_change(source, text);
    if (!check_ && !json_) console_.out << "laid out " << path << '\n';
  }

  void format_input() {
    std::ostringstream bytes;
    if (console_.in != nullptr) bytes << console_.in->rdbuf();
    const gdl::Source source("-", bytes.view());
    const std::string text = formatting::format_rules(source);
    if (text != source.text()) note_change(source, text);
    if (check_) return;
    report_["text"] = text;
    if (!json_) console_.out << in_the_style_of(std::istringstream(bytes.str()), text);
  }

  ExitStatus finish() {
    if (json_) print_json(report_, console_.out);
    return report_["errors"].empty() && (!check_ || report_["changed"].empty()) ? done : bad_input;
  }

 private:
  void note_change(const gdl::Source& source, const std::string& text) {
    report_["changed"].push_back(source.name());
    if (!check_ || json_) return;
    const std::string_view old = source.text();
    const auto offset = static_cast<std::uint32_t>(std::ranges::mismatch(old, text).in1 - old.begin());
    console_.out << fmt::format("{}:{}: the layout would change\n", source.name(),
                                source.line_number({offset, 0}));
  }

  bool check_;
  bool json_;
  Console& console_;
  Json report_ = {{"changed", Json::array()}, {"errors", Json::array()}};
};

}  // namespace

void define_fmt(Command& command) {
  auto& options = command.keep<FmtOptions>();
  command.describe("Lay out rule files, keeping their comments and their meaning", "my_game.gdl");
  command.add_texts("FILE", "", options.paths, "Rule files, folders of them, or - for standard input");
  command.add_flag("--check", options.check, "Change nothing, and fail if a file would change");
  command.on_run([&](const CommonOptions& common, Console& console) {
    FmtRun run(options.check, common.json, console);
    for (const std::string& path : options.paths) {
      run.attempt(path, [&] {
        if (path == "-") return run.format_input();
        for (const std::string& file : rule_files_at(path)) run.attempt(file, [&] { run.format_file(file); });
      });
    }
    return run.finish();
  });
}

}  // namespace ludex::app
