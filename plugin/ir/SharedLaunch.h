//===- SharedLaunch.h - Whose kernel a launch runs ------------------------===//
//
// A launch runs the kernel that was compiled with it: its region ID is hidden.
// But a program and its libraries each have an image, with a copy of a header's
// device variable. If the loader makes that one variable on the host, the
// copies stay one only if all launch the same image's kernel:
//
//   inline int total;                       // declare target
//   inline int next() {
//   #pragma omp target
//     { assert(total >= 0); ++total; }      // the library has -DNDEBUG
//   }
//
// No compile knows that. So a region that may reach an exported variable gets a
// record, and its first launch asks plugin/runtime/ChooseLaunch.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_IR_SHAREDLAUNCH_H
#define OMPNAMES_PLUGIN_IR_SHAREDLAUNCH_H

#include "ompnames/SharedLaunch.h"
#include "llvm/IR/GlobalValue.h"
#include <optional>
#include <vector>

namespace ompnames {

struct LaunchSite {
  llvm::GlobalVariable *Id = nullptr;
  /// The host's version of the region. Null if there is none.
  llvm::Function *Body = nullptr;
  /// Of its place and the types of its arguments; 0 if it shares nothing.
  uint64_t Key = 0;
  launch::Build Built = {};
  /// Of the function around it, unless each unit has its own.
  std::optional<llvm::GlobalValue::VisibilityTypes> Parent = {};
  /// What release 0.3 knows it by, on each kind of device.
  std::vector<uint64_t> ReleasedKeys = {};
  /// Symbols that it may use, if its host version shows none.
  llvm::ArrayRef<std::string> Unseen = {};
};

/// For launch::Build. Each target is an architecture, as in "nvptx64".
uint64_t bitsOfDevices(llvm::ArrayRef<std::string> Targets);

/// \p Exported are the functions that other units' regions may call.
void bindLaunches(llvm::Module &Code, llvm::ArrayRef<LaunchSite> Sites,
                  llvm::ArrayRef<llvm::Function *> Exported);

} // namespace ompnames

#endif
