//===- Steps.h - The steps of each side's compile, in their order ---------===//

#ifndef OMPNAMES_PLUGIN_STEPS_H
#define OMPNAMES_PLUGIN_STEPS_H

#include "core/Compat.h"
#include "core/Job.h"
#include "llvm/Support/FileSystem.h"

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace ompnames {

class Labels;

// The host.

/// Moves each site to a stand-in of its own, and describes it in \p Host.
std::unique_ptr<clang::ASTConsumer>
createHostConsumer(clang::CompilerInstance &Compiler,
                   std::shared_ptr<HostJob> Host, Labels &Labelled);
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

// A job that compiles a C++20 module from its .pcm.

/// For the compiler and for the AST, whose options are apart in such a job.
void setHostBitcode(clang::CompilerInstance &Compiler, llvm::StringRef Path);

/// Gives a device job its host's IR again, without which it emits no kernel.
void restoreHostFile(clang::CompilerInstance &Compiler);

/// The driver runs no device job for a .pcm that the user hands it. In that
/// case this returns a consumer that warns of each region; otherwise null.
std::unique_ptr<clang::ASTConsumer>
warnOfMissingKernels(clang::CompilerInstance &Compiler, const Options &Settings,
                     const Paths &Files);

} // namespace ompnames

#endif
