//===- Library.h - Make a static library for any linker -------------------===//
//
// A linker takes an archive member only if something refers to it, and only
// Clang's driver links device code. dlink links it beforehand, adds a member
// that registers the images, and makes every offloading member refer to that
// one. docs/static-libraries.md describes the result.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_LIBRARY_H
#define OMPNAMES_TOOL_DLINK_LIBRARY_H

#include "dlink/Member.h"
#include "toolchain/Clang.h"

namespace ompnames::dlink {

struct Request {
  std::vector<std::string> Inputs;
  std::string Output;
  /// Empty for every target of the inputs.
  TargetSet Targets;
};

llvm::Error deviceLink(const Clang &Compiler, const Request &Wanted,
                       WarningHandler Warn);

} // namespace ompnames::dlink

#endif
