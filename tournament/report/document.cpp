#include "tournament/report/document.h"

#include <fmt/format.h>

#include "tournament/report/plots.h"
#include "tournament/report/tables.h"
#include "tournament/report/topics/budgets.h"
#include "tournament/report/topics/provenance.h"
#include "tournament/report/topics/ranking.h"

namespace ludex::report {
namespace {

Drawing rating_plot(const tournament::Plan& plan, const Results& results) {
  std::vector<NamedEstimate> rows;
  for (const AgentResults* standing : results.best_first()) {
    if (standing->rating)
      rows.push_back({plan.agents[standing->agent].name, standing->rating->elo, standing->rating->pool});
  }
  return interval_plot("Ratings", "Elo", rows, 0);
}

Chapter chapter_of(const Report& report, const Section& section, std::size_t most_columns) {
  Chapter chapter{section.title, section.conditions, true};
  // Notes are not printed in a paper, and its reader must be told of pooled builds.
  chapter.add("standings", standings_table(report, section),
              report.builds.size() > 1 ? "Results from pooling the builds " + builds_text(report) + "." : "");
  chapter.add("ratings", rating_plot(report.plan, *section.results));
  chapter.add("cross table", cross_table(report, section, most_columns));
  for (const Curve& curve : budget_curves(section))
    chapter.add("strength by " + curve.key, curve_plot(curve));
  chapter.add("scaling", scaling_table(report, section));
  for (const Curve& curve : curves_of(report.plan, *section.results))
    chapter.add(curve.title, curve_plot(curve));
  chapter.add("costs", cost_table(report, section));
  return chapter;
}

Chapter ranking_chapter(const Report& report, std::size_t most_columns) {
  Chapter chapter{"Across the games"};
  const Ranking ranking(report);
  chapter.add("scores by game", ranking.scores_table(most_columns));
  chapter.add("ranks", ranking.ranks_table(), ranking.scope());
  chapter.add("rank diagram", ranking.diagram(),
              "A band joins agents that Nemenyi's test does not tell apart at the 5% level.");
  chapter.add("friedman", ranking.friedman_table(), "It asks whether the agents' mean ranks differ at all.");
  chapter.add("comparisons", ranking.comparisons_table(),
              "Holm's and Nemenyi's p correct the test of mean ranks for the number of pairs. Wilcoxon's "
              "signed-rank test is on the two agents' ratings, with Holm's correction.");
  return chapter;
}

}  // namespace

void Chapter::add(std::string name, const ReportTable& table, std::string remark) {
  if (!table.rows.empty()) exhibits.push_back({std::move(name), table.for_reading(), std::move(remark)});
}

void Chapter::add(std::string name, Drawing drawing, std::string remark) {
  if (drawing.width > 0) exhibits.push_back({std::move(name), std::move(drawing), std::move(remark)});
}

Document document_of(const Report& report, std::size_t most_columns) {
  Document document{report.plan.title, summary_line(report), report.notes};
  for (const Section& section : sections_of(report)) {
    document.chapters.push_back(chapter_of(report, section, most_columns));
    if (!section.game) document.chapters.push_back(ranking_chapter(report, most_columns));
  }
  Chapter matches{"Games and matches"};
  matches.add("games", games_table(report));
  matches.add("roles", roles_table(report));
  matches.add("luck", report.luck, "An agent's score is against the others of its pairing.");
  matches.add("tests", tests_table(report));
  matches.add("failures", failures_table(report));
  Chapter provenance{"What ran"};
  provenance.add("agents", agents_table(report),
                 "Defaults are filled in. An agent decides for itself on the options that are unset.");
  provenance.add("rules", rules_table(report));
  provenance.add("machines", machines_table(report));
  document.chapters.insert(document.chapters.end(), {std::move(matches), std::move(provenance)});
  std::erase_if(document.chapters, [](const Chapter& chapter) { return chapter.exhibits.empty(); });
  return document;
}

}  // namespace ludex::report
