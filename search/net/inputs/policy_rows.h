#pragma once

#include "search/net/kernels.h"

namespace ludex::net {

// The rows of a decision's moves. Many moves share a row, which is then multiplied with the first layer once.
class PolicyRows {
 public:
  explicit PolicyRows(std::size_t rows_in_all) : places_(rows_in_all, absent) {}

  void clear() {
    for (const ScaledRow& row : rows_) places_[row.row] = absent;
    rows_.clear();
    parts_.clear();
    ends_.clear();
  }
  void add(ScaledRow row) {
    if (places_[row.row] == absent) {
      places_[row.row] = static_cast<std::uint32_t>(rows_.size());
      rows_.push_back({row.row});
    }
    parts_.push_back({places_[row.row], row.scale});
  }
  void end_move() { ends_.push_back(parts_.size()); }

  // Each once.
  [[nodiscard]] ScaledRows rows() const { return rows_; }

  // Adds a logit for each move.
  void find_logits(const Kernels& kernels, const float* policy, std::span<const float> first_layer,
                   std::vector<float>& logits) {
    dots_.resize(rows_.size());
    kernels.dot_rows(policy, first_layer.size(), rows_, first_layer.data(), dots_.data());
    for (std::size_t part = 0; const std::size_t end : ends_) {
      float& logit = logits.emplace_back();
      for (; part < end; ++part) logit += parts_[part].scale * dots_[parts_[part].row];
    }
  }

  // Scales each row by the slope of its product, given those of the logits.
  void pass_back(std::span<const float> slopes, float weight) {
    for (ScaledRow& row : rows_) row.scale = 0;
    for (std::size_t move = 0, part = 0; move < ends_.size(); ++move) {
      for (; part < ends_[move]; ++part)
        rows_[parts_[part].row].scale += parts_[part].scale * (weight * slopes[move]);
    }
  }

 private:
  static constexpr std::uint32_t absent = ~std::uint32_t{0};

  std::vector<std::uint32_t> places_;  // in rows_
  std::vector<ScaledRow> rows_;
  std::vector<ScaledRow> parts_;  // of each move in turn, by their places
  std::vector<std::size_t> ends_;
  std::vector<float> dots_;
};

}  // namespace ludex::net
