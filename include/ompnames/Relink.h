//===- Relink.h - What the command and the link's plugin agree on ---------===//
//
// The command stands before clang-linker-wrapper, has the plugin loaded where
// the device's LTO runs, and tells it the rest through the environment.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_RELINK_H
#define OMPNAMES_RELINK_H

namespace ompnames::relink {

/// A folder that lasts as long as the link. Without it the plugin does nothing.
inline constexpr const char *ScratchVariable = "OMPNAMES_RELINK_SCRATCH";
inline constexpr const char *CacheVariable = "OMPNAMES_RELINK_CACHE";
/// 0 for one on each processor.
inline constexpr const char *JobsVariable = "OMPNAMES_RELINK_JOBS";
/// 1 for -v.
inline constexpr const char *VerboseVariable = "OMPNAMES_RELINK_VERBOSE";

/// In the scratch folder, once the plugin has seen a module.
inline constexpr const char *SeenFile = "/seen";
/// In the scratch folder: a response file for each device link of Clang 19. It
/// is empty, or a pipe while parts wait for their link.
inline constexpr const char *PartsFile = "/parts";

} // namespace ompnames::relink

#endif
