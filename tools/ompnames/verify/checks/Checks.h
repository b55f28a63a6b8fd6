//===- Checks.h - What `ompnames verify` looks for ------------------------===//

#ifndef OMPNAMES_TOOL_VERIFY_CHECKS_CHECKS_H
#define OMPNAMES_TOOL_VERIFY_CHECKS_CHECKS_H

#include "object/linking/Link.h"
#include "object/linking/Loader.h"
#include "verify/Ties.h"

namespace ompnames::verify {

inline constexpr llvm::StringLiteral OneImageRemedy =
    "link all that use it into one image, as by giving them to one dlink";

bool isConstantOnHost(Context &Audit, const HostFile &File,
                      llvm::StringRef Name);

// Of one file, linked or not.

/// Whether the runtime will get each table whole, and each entry leads to one
/// thing, of its size, in each image.
void checkTables(Context &Audit, const HostFile &File);
void reportMissing(Context &Audit, const Item &Listed, const Target &Device);
/// Regions that have no kernel, and kernels that are not OpenMP's.
void noteOtherCode(Context &Audit, const HostFile &File);
/// The same for files without the plugin, beside others that offload.
void noteRegionsOnHost(Context &Audit, const HostFiles &Files);

// Of several files, which make up \p Whole.

/// Whether each table has an image for \p Wanted.
void checkTarget(Context &Audit, const Part &Whole, const HostFiles &Files,
                 const Target &Wanted);
/// Who named the kernels.
void checkNames(Context &Audit, const Part &Whole, const HostFiles &Files,
                Required RequirePlugin);

// Of the objects of one link.

/// Whether they agree on what a name stands for. Without \p Order, any of them
/// may be used.
void checkCollisions(Context &Audit, const HostFiles &Files, const Link *Order);
/// Whether the device link will have each kernel, and what those use.
void checkDeviceSymbols(Context &Audit, const Link &Objects);
/// Whether a GPU's kernel calls Fortran's runtime library.
void checkFortranRuntime(Context &Audit, const Link &Objects);
/// Whether the link keeps the copies of inline functions that launch.
void checkLaunchers(Context &Audit, const Link &Objects);
/// Whether a weak device symbol and its override end in one image.
void checkWeakSymbols(Context &Audit, const Link &Objects);
/// Whether a variable will have a copy in each of several images.
void checkVariableCopies(Context &Audit, const Link &Objects);
/// Whether their targets and compilers go together.
void checkMixing(Context &Audit, const Link &Objects);
/// Whether their `requires` directives do. This also suits a process.
void checkRequirements(Context &Audit, const HostFiles &Files);

// Of a linked file: what it still shows of the faults above.

void checkRepeatedKernels(Context &Audit, const HostFile &File, Ties &Objects);
void checkLaunchers(Context &Audit, const HostFile &File, Ties &Objects);
void checkWeakSymbols(Context &Audit, const HostFile &File);
void noteFreedHeap(Context &Audit, const HostFile &File);
void checkReferencePointers(Context &Audit, const HostFile &File);

// Of a program or a library, with the libraries that it needs.

/// Whether one file launches another's kernel.
void checkSharedRegionIds(Context &Audit, const Process &Loaded);
void checkLaunchers(Context &Audit, const Process &Loaded);
/// Whether a variable has a copy in each of several images.
void checkVariableCopies(Context &Audit, const Process &Loaded);
/// Whether the offload runtime suits each file's compiler.
void checkRuntimeVersion(Context &Audit, const Process &Loaded);
/// Whether Clang's code and GCC's each reach their own OpenMP runtime.
void checkRuntimes(Context &Audit, const Process &Loaded);
/// Whether the runtime and the CPU's images will find their symbols.
void checkLoading(Context &Audit, const Process &Loaded, Loader &Libraries);

} // namespace ompnames::verify

#endif
