#include "gdl/infix/includes.h"

#include <map>
#include <set>

#include "base/limits.h"
#include "base/spelling.h"
#include "gdl/infix/text/data_table.h"
#include "gdl/infix/text/text_rules.h"

namespace ludex::gdl::infix {
namespace {

namespace fs = std::filesystem;

// The bare names that stand for a value, each with what it is.
std::map<std::string, std::string_view> names_with_values(const std::vector<Syntax>& sentences) {
  using Kind = Syntax::Kind;
  std::map<std::string, std::string_view> names;
  const auto add = [&](const Syntax& head, std::string_view what) {
    if (head.kind == Kind::name) names.emplace(head.text, what);
  };
  const auto survey = [&](const Syntax& node) {
    if (node.kind == Kind::phase) names.emplace("phase", "var");
    if (node.kind == Kind::param) add(node.items.front(), "parameter");
    if (node.kind == Kind::var && node.part(Kind::domain) != nullptr && node.part(Kind::element) == nullptr)
      add(node.items.front(), "var");
    if (node.kind == Kind::rule && node.items.front().is_binary("=") && !text_word_of(node))
      add(node.items.front().items.front(), "function");
  };
  for (const Syntax& sentence : sentences) for_each_node(sentence, survey);
  return names;
}

class Includer {
 public:
  Includer(Source& source, const LoadOptions& options, Diagnostics& diagnostics)
      : source_(source), options_(options), diagnostics_(diagnostics) {}

  Text run() {
    first_visit(source_.name());
    add_file({0, static_cast<std::uint32_t>(source_.text().size())});
    if (!table_sentences_.empty()) check_cells();
    return std::move(result_);
  }

 private:
  // A cell is a plain word, but in a rule such a name would be replaced by its value.
  void check_cells() {
    std::map<std::string, std::string_view> taken = names_with_values(result_.sentences);
    const auto check = [&](const Syntax& cell) {
      const auto found = cell.kind == Syntax::Kind::name ? taken.find(cell.text) : taken.end();
      if (found == taken.end()) return;
      diagnostics_.error(cell.span, "{} in this row is also the name of a {}; rename one of them", cell.text,
                         found->second);
      taken.erase(found);
    };
    for (const std::size_t index : table_sentences_) for_each_node(result_.sentences[index], check);
  }

  bool first_visit(const fs::path& path) {
    std::error_code ignored;
    return visited_.insert(fs::weakly_canonical(path, ignored)).second;
  }

  void add_file(Span file) {
    Text text = parse(source_, file, diagnostics_);
    result_.whole &= text.whole;
    for (Syntax& sentence : text.sentences) {
      if (sentence.kind != Syntax::Kind::include) {
        result_.sentences.push_back(std::move(sentence));
        continue;
      }
      try {
        include(sentence.items.front());
      } catch (const InputError& error) {
        diagnostics_.add(Severity::error, sentence.items.front().span, error.what());
        result_.whole = false;
      }
    }
  }

  void include(const Syntax& name) {
    const bool from_library = name.kind == Syntax::Kind::name;
    if (!from_library && !options_.may_include_files) throw InputError("these rules may not include files");
    if (visited_.size() > limits::includes) {
      throw LimitError(fmt::format("the rules include more than the limit of {} files", limits::includes));
    }
    const fs::path path = from_library ? library_file(name.text)
                                       : fs::path(source_.file_name(name.span)).parent_path() /
                                             name.text.substr(1, name.text.size() - 2);
    if (!from_library && options_.vet_include) options_.vet_include(path);
    if (!first_visit(path)) return;
    std::size_t index = result_.sentences.size();
    add_file(source_.include(read_included(path, options_), from_library));
    for (; is_table(path) && index < result_.sentences.size(); ++index) table_sentences_.push_back(index);
  }

  [[nodiscard]] fs::path library_file(const std::string& name) const {
    std::set<std::string> names;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(options_.library, ignored)) {
      if (entry.path().extension() == ".gdl") names.insert(entry.path().stem());
    }
    if (names.contains(name)) return options_.library / (name + ".gdl");
    throw InputError(fmt::format("the standard library has no {}{}", name,
                                 did_you_mean(name, {names.begin(), names.end()},
                                              "; to include a file of your own, put its path in quotes")));
  }

  Source& source_;
  const LoadOptions& options_;
  Diagnostics& diagnostics_;
  std::set<fs::path> visited_;
  Text result_;
  std::vector<std::size_t> table_sentences_;  // their places in the result
};

}  // namespace

bool is_table(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".csv" || extension == ".tsv";
}

Source read_included(const fs::path& path, const LoadOptions& options) {
  Source file = options.read_include(path);
  if (!is_table(path)) return file;
  return {file.name(), facts_of_table(file)};
}

Text parse_with_includes(Source& source, const LoadOptions& options, Diagnostics& diagnostics) {
  return Includer(source, options, diagnostics).run();
}

}  // namespace ludex::gdl::infix
