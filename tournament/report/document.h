#pragma once

#include <variant>

#include "tournament/report/drawing.h"
#include "tournament/report/report.h"
#include "tournament/report/table.h"

// What a reader is shown, in any format.
namespace ludex::report {

struct Exhibit {
  std::string name;  // for its file and its label
  std::variant<ReportTable, Drawing> content;
  std::string remark;  // how to read it
};

struct Chapter {
  // These leave out one that has nothing to show.
  void add(std::string name, const ReportTable& table, std::string remark = "");
  void add(std::string name, Drawing drawing, std::string remark = "");

  std::string title;
  std::string conditions = {};
  // It is one of several with the same exhibits, so a caption that stands alone must name it.
  bool is_subject = false;
  std::vector<Exhibit> exhibits = {};
};

struct Document {
  std::string title;
  std::string summary;
  std::vector<std::string> notes = {};     // what limits the results
  std::vector<std::string> findings = {};  // what they come to
  std::vector<Chapter> chapters = {};
};

// `most_columns` is how many agents fit side by side.
Document document_of(const Report& report, std::size_t most_columns);

}  // namespace ludex::report
