//===- Steps.h - The steps of the plugin for Flang ------------------------===//

#ifndef OMPNAMES_PLUGIN_FLANG_STEPS_H
#define OMPNAMES_PLUGIN_FLANG_STEPS_H

#include "flang/Renaming.h"
#include "ompnames/KernelName.h"
#include "llvm/IR/InstrTypes.h"

namespace ompnames {

struct FlangJob {
  /// False for another program, to which the driver has passed the flag on.
  bool IsOfFlang = false;
  std::string Input;
  /// Then an earlier job has read the source.
  bool InputIsIr = false;
  bool HasOpenMP = false;
  /// The architecture of each, as in "nvptx64".
  std::vector<std::string> Targets;
  /// The last character of -O, or 0.
  unsigned Level = 0;
  /// Empty unless the job compiles for a device.
  std::string HostBitcode;
  std::vector<std::string> IncludeFolders;
};

struct RegionFacts {
  uint64_t Code = 0;
  /// Of the sizes and the kinds of its maps, which -O doesn't change.
  uint64_t Maps = 0;
  /// Where its local variables stand among the procedure's. The IR has names
  /// only for those in a `map` clause.
  uint64_t Places = 0;
  bool CallsPointer = false;
};

struct Region {
  /// The host's version, which has the name of the kernel.
  llvm::Function *Body;
  /// Null if it has no kernel.
  llvm::GlobalVariable *Id;
  KernelName Stock;
  std::string File;
  RegionFacts Facts = {};
  uint64_t Hash = 0;
};

/// Fills in the facts of each.
void hashCode(llvm::MutableArrayRef<Region> Regions);

/// A manifest is written as assembly, and Flang sets up no parser for that.
/// Returns false if it has none to set up.
bool enableAssembly(const llvm::Module &Code);

/// Chooses the names, hides the region IDs and adds the manifest. The module
/// keeps Flang's names until the result is applied.
Renaming nameRegions(llvm::Module &Code, const FlangJob &Job,
                     const Paths &Files);

/// Both are for the module with its final names.
void describeHost(llvm::Module &Code, Renaming &Names);
void compareWithHost(llvm::Module &Code, const Renaming &Names,
                     llvm::StringRef File);

/// Whether that argument is the source file, and so the next one the line.
bool isSourcePath(const llvm::CallBase &Call, unsigned Position);

/// Applies the prefix map to those arguments.
void remapSourcePaths(llvm::Module &Code, const Paths &Files);

} // namespace ompnames

#endif
