//===- Metadata.h - Restore real files and names in metadata --------------===//

#ifndef OMPNAMES_PLUGIN_IR_METADATA_H
#define OMPNAMES_PLUGIN_IR_METADATA_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class MDNode;
class Module;
} // namespace llvm

namespace ompnames {

/// Returns new text, or nothing to keep the old.
using Rewriter =
    llvm::function_ref<std::optional<std::string>(llvm::StringRef)>;

/// Rewrites the names of functions in debug and profile metadata, and points
/// whatever refers to a stand-in's file at the real one.
void rewriteMetadata(llvm::Module &Code, Rewriter Rewrite);

/// All the nodes of the debug information, and some others.
std::vector<llvm::MDNode *> findDebugNodes(const llvm::Module &Code);

} // namespace ompnames

#endif
