//===- LinkCommand.h - Do the device's part of another program's link -----===//
//
// An executable or a shared library takes all of its objects. They can't go
// into the link as an archive: Clang hands --whole-archive on to a device's
// linker.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_LINKCOMMAND_H
#define OMPNAMES_TOOL_DLINK_LINKCOMMAND_H

#include "dlink/Library.h"

namespace ompnames::dlink {

class LinkCommand {
public:
  explicit LinkCommand(const Command &Words);

  /// Its objects, and its archives with device code.
  std::vector<std::string> Objects, Dependencies;
  /// Its other libraries, which device code may need as well.
  Command Libraries;

  /// Runs it with the members of \p Archive in place of its objects.
  llvm::Error run(const std::string &Archive, Driver Settings) const;

private:
  /// The words before the first object, and the others.
  Command Before, After;
};

} // namespace ompnames::dlink

#endif
