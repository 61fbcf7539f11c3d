#include "learn/train/run_files.h"

#include <fmt/format.h>

#include "base/write_file.h"
#include "search/net/network_file.h"

namespace ludex::train {
namespace {

namespace fs = std::filesystem;

// Null if there is nothing to lose.
std::shared_ptr<const net::Network> network_to_replace(const fs::path& path) {
  std::error_code error;
  if (!exists(path, error)) return nullptr;
  if (!is_regular_file(path, error))
    throw InputError(fmt::format("cannot train into {}: it is not a regular file", path.string()));
  if (file_size(path, error) == 0) return nullptr;
  try {
    return net::read_network(path);
  } catch (const InputError& cause) {
    throw InputError(
        fmt::format("{}. It is left as it is, so move it away or give another --output", cause.what()));
  }
}

}  // namespace

RunFiles::RunFiles(const GameTraits& game, fs::path output, const std::optional<fs::path>& from)
    : output_(std::move(output)),
      checkpoint_(output_),
      start_path_(output_),
      start_(network_to_replace(output_)) {
  const auto is_ours = [&](const net::Network& network) {
    return network.provenance.fingerprint == game.fingerprint;
  };
  const auto is_our_checkpoint = [&](const net::Network& network) {
    return is_ours(network) && network.provenance.progress < 1;
  };
  resumes_ = start_ && is_our_checkpoint(*start_);
  if (resumes_) return;

  std::error_code error;
  if (start_ && from && !equivalent(*from, output_, error)) {
    throw InputError(
        fmt::format("{} holds a network already, which starting from {} would lose; give another --output",
                    output_.string(), from->string()));
  }
  if (start_ && !from && !is_ours(*start_)) {
    throw InputError(fmt::format(
        "{0} was trained on other rules, parameters or advice, those of {1}. Give another --output, or add "
        "--from {0} to start from it and replace it",
        output_.string(), start_->provenance.game));
  }
  if (!start_) {
    if (from) start_ = net::read_network(start_path_ = *from);
    return;
  }

  checkpoint_ += ".checkpoint";
  const std::shared_ptr<const net::Network> unfinished = network_to_replace(checkpoint_);
  if (!unfinished) return;
  if (!is_our_checkpoint(*unfinished)) {
    throw InputError(
        fmt::format("{} is not a checkpoint for these rules; move it away or give another --output",
                    checkpoint_.string()));
  }
  if (last_write_time(checkpoint_, error) < last_write_time(output_, error)) {
    throw InputError(
        fmt::format("{} is older than {}, so it came from another network; move one of them away",
                    checkpoint_.string(), output_.string()));
  }
  if (is_ours(*start_)) finished_ = start_;
  start_ = unfinished;
  start_path_ = checkpoint_;
  resumes_ = true;
}

void RunFiles::save_checkpoint(const net::Network& network) const {
  replace_file(checkpoint_, net::bytes_of(network));
}

void RunFiles::finish(const net::Network& network) const {
  replace_file(output_, net::bytes_of(network));
  std::error_code ignored;
  if (checkpoint_ != output_) remove(checkpoint_, ignored);
}

}  // namespace ludex::train
