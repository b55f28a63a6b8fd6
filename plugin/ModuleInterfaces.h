//===- ModuleInterfaces.h - Compile a C++20 module from its .pcm ----------===//
//
// A job that reads a .pcm takes its language options from there, and so loses
// those for offloading that only its own command has.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_MODULEINTERFACES_H
#define OMPNAMES_PLUGIN_MODULEINTERFACES_H

#include "core/Options.h"
#include "core/Paths.h"
#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace ompnames {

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
