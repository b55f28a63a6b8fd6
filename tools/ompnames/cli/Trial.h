//===- Trial.h - Build and run the program that doctor tries --------------===//

#ifndef OMPNAMES_TOOL_CLI_TRIAL_H
#define OMPNAMES_TOOL_CLI_TRIAL_H

#include "object/format/Target.h"
#include "toolchain/Clang.h"
#include "toolchain/Scratch.h"

namespace ompnames {

/// Each step gives what to report of it.
class Trial {
public:
  using Step = llvm::Expected<std::string>;

  Trial(const Driver &Compiler, bool IsFlang, std::string PluginFlag,
        std::string Runtime, object::Target Device, const Scratch &Folder);

  Step compile() const;
  Step link() const;
  Step verify() const;
  /// A GPU may be absent.
  Step run() const;

private:
  llvm::Error build(const Command &Arguments) const;

  const Driver &Compiler;
  bool IsFlang;
  std::string PluginFlag, Runtime;
  object::Target Device;
  const Scratch &Folder;
};

} // namespace ompnames

#endif
