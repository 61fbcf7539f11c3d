#include "app/why.h"

#include <fmt/format.h>

#include "app/json.h"
#include "app/open_game.h"
#include "arena/why/answer.h"
#include "gdl/load.h"
#include "interpreter/explain/wording.h"
#include "interpreter/relational/relational_game.h"

namespace ludex::app {
namespace {

using explain::Explanation;

Json to_json(const std::vector<Explanation>& nodes, const gdl::Program& program) {
  constexpr std::array kinds = {"rule", "condition", "remark"};
  const explain::Wording kif(program, false);
  Json list = Json::array();
  for (const Explanation& node : nodes) {
    Json entry = {{"kind", kinds.at(static_cast<std::size_t>(node.kind))}, {"holds", node.holds}};
    if (node.span.length > 0) {
      const gdl::Location place = program.source->locate(node.span);
      entry.update(
          {{"file", program.source->file_name(node.span)}, {"line", place.line}, {"column", place.column}});
    }
    if (!node.words.empty()) entry["text"] = node.words;
    if (node.atom) entry["atom"] = kif.atom(*node.atom);
    for (const auto& [name, value] : node.values) entry["values"][name] = kif.term(value);
    if (!node.remark.empty()) entry["remark"] = node.remark;
    entry["because"] = to_json(node.because, program);
    list.push_back(std::move(entry));
  }
  return list;
}

void print_as_json(const std::vector<why::Answer>& answers, const why::History& history,
                   const gdl::Program& program, std::ostream& out) {
  constexpr std::array kinds = {"relation", "fluent", "move"};
  Json list = Json::array();
  for (const why::Answer& answer : answers) {
    Json entry = {{"kind", kinds.at(static_cast<std::size_t>(answer.kind))},
                  {"atom", explain::Wording(program, false).atom(answer.atom)},
                  {"holds", answer.holds},
                  {"summary", answer.summary}};
    if (answer.step) entry["step"] = *answer.step;
    entry["because"] = to_json(answer.because, program);
    list.push_back(std::move(entry));
  }
  Json whole = {{"holds", std::ranges::any_of(answers, &why::Answer::holds)},
                {"steps", history.states.size() - 1},
                {"answers", list}};
  if (!history.fault.empty()) whole["fault"] = history.fault;
  print_json(whole, out);
}

std::string line_for(const Explanation& node, const gdl::Program& program) {
  if (node.kind == Explanation::Kind::remark) return node.remark;
  std::string line = node.holds ? "yes " : "no  ";
  if (node.kind == Explanation::Kind::rule) {
    line = fmt::format(
        "{}:{}: ", std::filesystem::path(program.source->file_name(node.span)).filename().string(),
        program.source->line_number(node.span));
  }
  line += node.words;
  std::vector<std::string> values;
  for (const auto& [name, value] : node.values)
    values.push_back(fmt::format("{} = {}", name, explain::Wording(program).term(value)));
  if (!values.empty()) line += fmt::format("  with {}", fmt::join(values, ", "));
  return line + (node.remark.empty() || node.words.empty() ? "" : "  -- ") + node.remark;
}

void print_tree(const std::vector<Explanation>& nodes, std::size_t depth, const gdl::Program& program,
                std::ostream& out) {
  for (const Explanation& node : nodes) {
    out << std::string(2 * depth, ' ') << line_for(node, program) << '\n';
    print_tree(node.because, depth + 1, program, out);
  }
}

}  // namespace

void run_why(const CommonOptions& common, const WhyOptions& options, Console& console) {
  const gdl::Source moves = options.moves_file ? gdl::Source::read(*options.moves_file) : gdl::Source("", "");
  const std::shared_ptr<gdl::Program> program =
      gdl::load_rules(read_rules(common.game), load_options(common));
  if (common.state_file) gdl::replace_initial_state(*program, gdl::Source::read(*common.state_file));
  const auto database = std::make_shared<const relational::Database>(program);
  const why::History history =
      why::read_history(*relational::make_relational_game(database), moves, Setups(program, common.setups));

  why::Request request{options.fact, options.role, {}};
  if (options.depth) request.depths = {*options.depth, *options.depth, *options.depth};
  const std::vector<why::Answer> answers = why::answer(request, *database, history);
  if (common.json) return print_as_json(answers, history, *program, console.out);
  if (!history.fault.empty()) console.err << "ludex: the match breaks off, since " << history.fault << '\n';
  for (const why::Answer& answer : answers) {
    console.out << answer.summary << '\n';
    print_tree(answer.because, 1, *program, console.out);
  }
}

}  // namespace ludex::app
