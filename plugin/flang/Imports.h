//===- Imports.h - One order for the `use` statements under -g ------------===//

#ifndef OMPNAMES_PLUGIN_FLANG_IMPORTS_H
#define OMPNAMES_PLUGIN_FLANG_IMPORTS_H

namespace llvm {
class Module;
} // namespace llvm

namespace ompnames {

/// Flang lists a procedure's modules by their addresses in its own memory.
void sortImports(llvm::Module &Code);

} // namespace ompnames

#endif
