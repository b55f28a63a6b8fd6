//===- Relink.h - Have Clang's own link keep its device code --------------===//
//
// Two kinds of flag do that, and mean nothing to any other link. -B makes the
// driver run this program in place of clang-linker-wrapper, with the final
// command. Each setting reaches it as a folder of libraries that doesn't exist:
//
//   -B/usr/lib/ompnames/link -L/ompnames/--cache=/home/me/kept
//
// It then runs the real wrapper, with the plugin of plugin/link.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_RELINK_RELINK_H
#define OMPNAMES_TOOL_DLINK_RELINK_RELINK_H

#include "dlink/Member.h"
#include "toolchain/Clang.h"
#include "toolchain/Scratch.h"

namespace ompnames::dlink {

inline constexpr llvm::StringLiteral WrapperName = "clang-linker-wrapper",
                                     SettingPrefix = "-L/ompnames/";

struct RelinkSettings {
  /// Empty for none.
  std::string Cache = {};
  std::string Policy = {};
  /// 0 for one on each processor.
  unsigned Jobs = 0;
  bool IsVerbose = false;

  // With a Clang, the link gets what Completion.cpp describes.
  std::string Clang = {};
  Command ClangArgs = {};
  /// Whether the driver has no flags for offloading of the user's.
  bool IsHostOnly = false;
};

/// What to add to a link's command.
llvm::Expected<Command> relinkFlags(const RelinkSettings &Wanted);

/// Runs the user's link with those flags.
llvm::Error runLinkCommand(Command Words, const RelinkSettings &Wanted,
                           WarningHandler Tell);

/// Does the job of clang-linker-wrapper, and gives its exit status. \p Expanded
/// is \p Args with each response file read.
llvm::Expected<int> runWrapper(Command Args, const Command &Expanded,
                               const RelinkSettings &Wanted,
                               WarningHandler Tell);

/// What runWrapper adds to a link: see Completion.cpp.
struct Completion {
  /// To go before the command's own words, and after them.
  Command First, Words;
  /// Archives of device code after -Bstatic, which the wrapper ignores.
  Command StaticLibraries;
  /// Of the Clang that was asked for flags, if the driver had none.
  std::string BinFolder;
};

llvm::Expected<Completion> complete(const Command &Link, bool IsHostOnly,
                                    const RelinkSettings &Wanted,
                                    const Scratch &Folder);

} // namespace ompnames::dlink

#endif
