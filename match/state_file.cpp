#include "match/state_file.h"

#include "gdl/load.h"

namespace ludex {

void start_from(gdl::Program& program, const gdl::Source& state_file) {
  gdl::replace_initial_state(program, state_file);
}

}  // namespace ludex
