#include "gdl/fingerprint.h"

namespace ludex::gdl {

Fingerprints fingerprints(const Program& program) {
  const std::uint64_t hash = legacy_fingerprint(program);
  return {hash, hash};
}

}  // namespace ludex::gdl
