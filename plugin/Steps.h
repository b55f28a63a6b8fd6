//===- Steps.h - The steps of each side's compile, in their order ---------===//

#ifndef OMPNAMES_PLUGIN_STEPS_H
#define OMPNAMES_PLUGIN_STEPS_H

#include "core/Job.h"
#include "llvm/Support/FileSystem.h"

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace ompnames {

class Labels;

// The host.

/// Moves each site to a stand-in of its own, and describes it in \p Host.
std::unique_ptr<clang::ASTConsumer>
createHostConsumer(clang::CompilerInstance &Compiler,
                   std::shared_ptr<HostJob> Host, Labels &Labelled);
/// For a compile without -fopenmp. The count is final at the end of the unit.
std::shared_ptr<unsigned>
countIgnoredRegions(clang::CompilerInstance &Compiler);
void nameHostModule(llvm::Module &Code, HostJob &Host);
void attachHandoff(llvm::Module &HostCode, const Handoff &Host);

// A device.

/// Does nothing unless this job writes a file for -MD.
void keepEarlierDependencies(clang::CompilerInstance &Compiler);
/// Fills in what \p Device knows of the host. Returns false if the host was
/// compiled without the plugin.
llvm::Expected<bool> readHostBitcode(llvm::StringRef Path, DeviceJob &Device);
llvm::Expected<llvm::sys::fs::TempFile>
writeTransientKeys(const DeviceJob &Device);
/// Has Clang read \p KeyFile in place of the host's IR, pairs the sites with
/// the host's, emits their kernels and reports where the sides disagree.
std::unique_ptr<clang::ASTConsumer>
createDeviceConsumer(clang::CompilerInstance &Compiler,
                     std::shared_ptr<DeviceJob> Device,
                     llvm::sys::fs::TempFile KeyFile);
void nameDeviceModule(llvm::Module &Code, DeviceJob &Device);

} // namespace ompnames

#endif
