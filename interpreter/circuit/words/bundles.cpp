#include "interpreter/circuit/words/bundles.h"

#include <algorithm>
#include <bit>
#include <queue>
#include <unordered_map>

namespace ludex::circuit {
namespace {

// Grows one bundle at a time. Each operand that it has is a vote for every class that could use the same
// operand, at the shift that this would take.
class BundleGrower {
 public:
  BundleGrower(std::vector<ShapeClass> classes, WorkMeter& meter)
      : classes_(std::move(classes)), meter_(meter), taken_(classes_.size()), votes_(64 * classes_.size()) {
    std::ranges::stable_sort(classes_, std::greater(), [](const ShapeClass& kind) {
      return std::pair(kind.bundle.gates.size(), kind.shape->fanins.size());
    });
    for (auto index = static_cast<std::uint32_t>(classes_.size()); index-- > 0;) {
      for (const GateShape::Fanin& fanin : classes_[index].shape->fanins) {
        if (!fanin.floats) source_of(index, fanin).readers.emplace_back(index, fanin.offset);
      }
    }
  }

  std::vector<Bundle> run() {
    std::vector<Bundle> bundles;
    for (std::uint32_t seed = 0; seed < classes_.size(); ++seed) {
      if (!taken_[seed]) bundles.push_back(grown_from(seed));
    }
    return bundles;
  }

 private:
  struct SourceWord {
    std::vector<std::pair<std::uint32_t, std::uint8_t>> readers;  // classes and offsets, the next seeds last
    std::uint64_t rotations = 0;                                  // that the bundle has
  };

  SourceWord& source_of(std::uint32_t index, const GateShape::Fanin& fanin) {
    const bool is_parity = classes_[index].shape->gate == Gate::parity;
    return sources_[4 * fanin.word + (is_parity ? 2 : 0) + (fanin.inverted ? 1 : 0)];
  }

  Bundle grown_from(std::uint32_t seed) {
    Bundle bundle;
    for (take(seed, 0, bundle); !candidates_.empty();) {
      const std::uint32_t choice = ~candidates_.top().second;
      candidates_.pop();
      const std::uint64_t bits = std::rotl(classes_[choice / 64].bundle.bits, static_cast<int>(choice % 64));
      if (!taken_[choice / 64] && (bits & bundle.bits) == 0) take(choice / 64, choice % 64, bundle);
    }
    for (const std::uint32_t choice : voted_) votes_[choice] = 0;
    for (SourceWord* source : used_) source->rotations = 0;
    voted_.clear();
    used_.clear();
    return bundle;
  }

  void take(std::uint32_t index, unsigned shift, Bundle& bundle) {
    taken_[index] = true;
    for (const auto& [bit, gate] : classes_[index].bundle.gates) bundle.add(bit + shift, gate);
    for (const GateShape::Fanin& fanin : classes_[index].shape->fanins) {
      if (fanin.floats) continue;
      SourceWord& source = source_of(index, fanin);
      const unsigned rotation = (shift - fanin.offset) % 64;
      if ((source.rotations >> rotation) % 2 != 0) continue;
      source.rotations |= std::uint64_t{1} << rotation;
      used_.push_back(&source);
      vote(source, rotation);
    }
  }

  void vote(SourceWord& source, unsigned rotation) {
    // Without a bound, the work would grow with the square of the gates.
    constexpr std::size_t most_readers = 256;
    constexpr std::uint32_t least_percent = 25;
    auto& readers = source.readers;
    const auto first = readers.end() - static_cast<std::ptrdiff_t>(std::min(readers.size(), most_readers));
    meter_.spend(1 + static_cast<std::uint64_t>(readers.end() - first) / 16);
    for (auto reader = first; reader != readers.end(); ++reader) {
      if (taken_[reader->first]) continue;
      const std::uint32_t choice = 64 * reader->first + (rotation + reader->second) % 64;
      if (votes_[choice]++ == 0) voted_.push_back(choice);
      const auto percent = static_cast<std::uint32_t>(100 * std::size_t{votes_[choice]} /
                                                      classes_[reader->first].shape->fanins.size());
      if (percent >= least_percent) candidates_.emplace(percent, ~choice);
    }
    readers.erase(
        std::remove_if(first, readers.end(), [&](const auto& reader) { return taken_[reader.first]; }),
        readers.end());
  }

  std::vector<ShapeClass> classes_;
  WorkMeter& meter_;
  std::vector<bool> taken_;
  std::unordered_map<std::uint32_t, SourceWord> sources_;

  std::vector<std::uint32_t> votes_;  // for each class and shift
  std::vector<std::uint32_t> voted_;
  std::vector<SourceWord*> used_;
  std::priority_queue<std::pair<std::uint32_t, std::uint32_t>> candidates_;
};

}  // namespace

std::vector<Bundle> join_classes(std::vector<ShapeClass> classes, WorkMeter& meter) {
  return BundleGrower(std::move(classes), meter).run();
}

}  // namespace ludex::circuit
