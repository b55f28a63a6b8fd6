//===- SharedLaunch.h - What a program knows of a launch that may move ----===//
//
// The plugins write these records, plugin/runtime follows them in the running
// program, and `verify` reads them. Released files hold them, so another layout
// needs other names. This includes no header, as it is compiled without any.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_SHAREDLAUNCH_H
#define OMPNAMES_SHAREDLAUNCH_H

#define OMPNAMES_LAUNCH_SECTION "ompnames_launches"
#define OMPNAMES_CHOOSE_LAUNCH "__ompnames_choose_launch"

namespace ompnames::launch {

using Word = __UINT64_TYPE__;

/// How one file built a region.
struct Build {
  enum : Word { IsPreprocessed = 1, FirstMode = 2 };

  Word Code;
  /// Of the file in which the region is written.
  Word Text;
  /// Some bits for each kind of device.
  Word Devices;
  /// Above the flag: NDEBUG, or Flang's -O. They change code, but not its job.
  Word Mode;

  /// Whether a launch of this may run \p Other's kernel. \p IsOneFunction: the
  /// loader chooses the function around the region for both files, and it is
  /// the same one. A file that is linked with -Bsymbolic chooses for itself.
  bool accepts(const Build &Other, bool IsOneFunction) const {
    if (Text != Other.Text)
      return Code == Other.Code && (Mode ^ Other.Mode) & IsPreprocessed;
    return Code == Other.Code || IsOneFunction || Mode != Other.Mode;
  }
  bool hasDevicesOf(const Build &Other) const {
    return (Devices & Other.Devices) == Other.Devices;
  }
  /// Of the files that a launch accepts, the one with the highest runs it.
  int rank(bool IsProgram) const {
    return __builtin_popcountll(Devices) << 1 | IsProgram;
  }
};

/// After it come the addresses of device variables, as the loader bound them,
/// and then those of further records. One that no unit defines is null.
struct Reach {
  Word Variables, Records;
};

struct File;

/// A region that may reach an exported device variable, in one unit.
struct Record {
  const char *Id;
  /// The list of all files' records of the region with these types.
  Record **Namesakes;
  /// An empty function that binds as the one around the region does, or null.
  const void *Parent;
  const Reach *Reached;
  /// The symbol by which files from release 0.3 share the region, or null.
  const char *const *Released;
  Build Built;

  // These are set in the running program.
  Record *Next;
  const File *Home;
  const char *Chosen;
};

} // namespace ompnames::launch

#endif
