//===- LinkCommand.h - Do the device's part of another program's link -----===//
//
// An executable or a shared library takes all of its objects. They can't go
// into the link as an archive: Clang hands --whole-archive on to a device's
// linker. An archive's members stay in an archive, for the linker to choose.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_LINKCOMMAND_H
#define OMPNAMES_TOOL_DLINK_LINKCOMMAND_H

#include "dlink/Library.h"

namespace ompnames::dlink {

class LinkCommand {
public:
  /// \p Settings says where its commands and messages go.
  static llvm::Expected<LinkCommand> read(const Command &Words,
                                          Driver Settings);

  /// Its objects, and its archives with device code.
  std::vector<std::string> Objects, Archives;
  /// Its other libraries, and the flags on which a device link depends.
  Command DeviceArgs;

  /// Runs it with \p Output in place of what \p Inputs came from.
  llvm::Error run(const Contents &Inputs,
                  llvm::ArrayRef<NewMember> Output) const;

private:
  llvm::Error addFile(const std::string &Path, const std::string &Word,
                      bool IsForLinker);

  Driver Linker;
  /// Without the objects, which all go where the first was.
  Command Args;
  ptrdiff_t ObjectsAt = 0;
  /// The index in Args of each of the archives.
  std::vector<size_t> ArchivesAt;
};

} // namespace ompnames::dlink

#endif
