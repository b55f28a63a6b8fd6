//===- MissingVariables.h - Variables that Clang leaves off the device ----===//
//
// Clang emits for the device each function that a kernel calls, but no variable
// that such a function names, unless it is `declare target`:
//
//   constexpr int weights[] = {1, 4, 1};
//   inline int weigh(int i) { return weights[i]; }    // undefined symbol
//
// A constant has one right value, so it is emitted. A variable has not.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_MISSINGVARIABLES_H
#define OMPNAMES_PLUGIN_AST_MISSINGVARIABLES_H

#include "Job.h"
#include "ast/SourceRoute.h"
#include "ast/Uses.h"

namespace ompnames {

/// Has the constants that \p Code uses emitted, and lists the other variables
/// that this unit defines for the host alone in \p Device. With shared memory,
/// Clang would look for the host's copy of a global constant, so it is listed.
void supplyVariables(clang::CompilerInstance &Compiler, const SourceView &View,
                     llvm::ArrayRef<const Uses *> Code, bool HasSharedMemory,
                     DeviceJob &Device);

} // namespace ompnames

#endif
