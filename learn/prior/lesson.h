#pragma once

#include "learn/prior/list_sources.h"
#include "learn/prior/pipeline.h"
#include "search/prior/log_loss.h"

namespace ludex::learn {

// What to learn a prior from: files and the pool, or a matrix, or the pipeline.
struct LessonPlan {
  std::vector<std::filesystem::path> files;
  bool with_the_pool = false;
  std::optional<std::string> matrix;
  std::optional<PipelinePlan> pipeline;
  std::size_t keep = 1000;  // of the pipeline's lists, beside those held out

  std::vector<Role> roles;  // whose lists it is about
  bool with_a_mixture = true;
  std::vector<std::filesystem::path> test_files;
  std::optional<std::size_t> hold_out;
  std::uint64_t seed = 0;
};

struct Lesson {
  prior::Prior prior;
  std::size_t lists = 0;  // that it was fitted to
  std::vector<prior::Counts> held_out = {};
  // If no lists were held out, it is a fit to four fifths of them that is tried on the rest.
  std::vector<prior::LossRow> losses = {};
  Notices notices = {};  // about the files
  Harvest harvest = {};  // of the pipeline
};

// The first of each role's `setups` is the pipeline's reference. Throws InputError or UsageError.
Lesson learn_prior(const Game& game, const Setups& setups, const LessonPlan& plan,
                   const Progress& progress = ignore_progress);

}  // namespace ludex::learn
