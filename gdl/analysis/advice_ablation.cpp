#include "gdl/analysis/advice_ablation.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "gdl/analysis/dependencies.h"

namespace ludex::gdl {
namespace {

std::vector<bool> read_by_advice_alone(const Program& program) {
  std::vector<RelationId> of_the_rules(keyword::heuristic);
  std::iota(of_the_rules.begin(), of_the_rules.end(), 0);
  const std::vector<bool> needed = relations_beneath(program, of_the_rules);
  std::vector<bool> read =
      relations_beneath(program, {keyword::heuristic, keyword::preference, keyword::reply});
  for (RelationId id = 0; id < read.size(); ++id)
    read[id] = read[id] && !needed[id] && id >= keyword::count && !program.relations[id].helper;
  return read;
}

}  // namespace

std::vector<std::string> relations_of_advice(const Program& program) {
  const std::vector<bool> read = read_by_advice_alone(program);
  std::set<std::string> names;
  for (RelationId id = 0; id < read.size(); ++id) {
    if (read[id]) names.insert(program.relations[id].name);
  }
  return {names.begin(), names.end()};
}

std::shared_ptr<const Program> without_advice(const Program& program, const std::vector<std::string>& names) {
  const std::vector<bool> read = read_by_advice_alone(program);
  auto reduced = std::make_shared<Program>(program);
  std::erase_if(reduced->rules, [&](const Rule& rule) {
    const RelationId head = rule.head.relation;
    return read[head] && std::ranges::count(names, program.relations[head].name) > 0;
  });
  analyse_dependencies(*reduced);
  return reduced;
}

}  // namespace ludex::gdl
