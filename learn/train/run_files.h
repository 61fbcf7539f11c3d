#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "interpreter/game.h"
#include "search/net/network.h"

namespace ludex::train {

// The files of a run. A finished network stays as it is until the next one is finished too, so checkpoints
// then go beside it. Otherwise they go to the output itself.
class RunFiles {
 public:
  // Throws InputError if a file that it would replace is unreadable, or is not what training would start
  // from.
  RunFiles(const GameTraits& game, std::filesystem::path output,
           const std::optional<std::filesystem::path>& from);

  // Null for a fresh start.
  [[nodiscard]] const net::Network* start() const { return start_.get(); }
  [[nodiscard]] const std::filesystem::path& start_path() const { return start_path_; }
  // Whether that is the checkpoint of a run that was cut short.
  [[nodiscard]] bool resumes() const { return resumes_; }
  // The network in the output, if the checkpoint lies beside it.
  [[nodiscard]] const net::Network* finished() const { return finished_.get(); }

  void save_checkpoint(const net::Network& network) const;
  void finish(const net::Network& network) const;

 private:
  std::filesystem::path output_, checkpoint_, start_path_;
  std::shared_ptr<const net::Network> start_, finished_;
  bool resumes_ = false;
};

}  // namespace ludex::train
