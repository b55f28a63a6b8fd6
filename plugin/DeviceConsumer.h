//===- DeviceConsumer.h - The front end's work in a device compile --------===//

#ifndef OMPNAMES_PLUGIN_DEVICECONSUMER_H
#define OMPNAMES_PLUGIN_DEVICECONSUMER_H

#include "core/Job.h"
#include "llvm/Support/FileSystem.h"
#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace ompnames {

/// Has Clang read \p KeyFile in place of the host's IR, pairs the sites with
/// the host's, emits their kernels and reports where the sides disagree.
std::unique_ptr<clang::ASTConsumer>
createDeviceConsumer(clang::CompilerInstance &Compiler,
                     std::shared_ptr<DeviceJob> Device,
                     llvm::sys::fs::TempFile KeyFile);

} // namespace ompnames

#endif
