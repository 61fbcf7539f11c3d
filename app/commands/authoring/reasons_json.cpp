#include "app/commands/authoring/reasons_json.h"

#include <array>

#include "authoring/explain/wording.h"
#include "authoring/why/answer.h"

namespace ludex::app {

Json reasons_as_json(const std::vector<explain::Explanation>& nodes, const gdl::Program& program) {
  constexpr std::array kinds = {"rule", "condition", "remark"};
  const explain::TermWriter kif(program, false);
  Json list = Json::array();
  for (const explain::Explanation& node : nodes) {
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
    entry["summary"] = why::words_for(node, program);
    entry["because"] = reasons_as_json(node.because, program);
    list.push_back(std::move(entry));
  }
  return list;
}

}  // namespace ludex::app
