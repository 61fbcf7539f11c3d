#pragma once

#include <sys/types.h>

// The system can kill a child when its parent ends, but not what that child has started. A reaper is a
// process that stands between the two and does so.
namespace ludex::process {

// For a process that `parent` has just forked. It forks again, and returns only in the new process, which
// leads a process group. The caller stays as the reaper. When the new process or the parent ends, it kills
// all its descendants, and then ends as the new process did.
void fork_under_reaper(pid_t parent);

// Makes it do so now.
void dismiss_reaper(pid_t reaper);

}  // namespace ludex::process
