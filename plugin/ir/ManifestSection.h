//===- ManifestSection.h - Put a manifest into the host's module ----------===//

#ifndef OMPNAMES_PLUGIN_IR_MANIFESTSECTION_H
#define OMPNAMES_PLUGIN_IR_MANIFESTSECTION_H

#include "ompnames/Manifest.h"

namespace llvm {
class Module;
} // namespace llvm

namespace ompnames {

void appendManifest(llvm::Module &Code, const Manifest &Unit);

/// Records that the unit's regions, if it has any, have no kernels.
void addManifestWithoutTarget(llvm::Module &Code, llvm::StringRef MainFile,
                              unsigned Ignored);

} // namespace ompnames

#endif
