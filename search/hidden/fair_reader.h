#pragma once

namespace ludex::hidden {

// A CheatingAgent that is this too takes the true state only to read what its role knows of it. So it plays
// alike in all states that the role cannot tell apart.
class FairReader {
 public:
  virtual ~FairReader() = default;
};

}  // namespace ludex::hidden
