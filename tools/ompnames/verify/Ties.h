//===- Ties.h - Find the objects that a linked file was made from ---------===//
//
// A build tree does not say which objects went into which program, and may hold
// one source compiled in several ways. An object is tied to a program only if
// the program has its machine code, but for the bytes that a linker changes.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_VERIFY_TIES_H
#define OMPNAMES_TOOL_VERIFY_TIES_H

#include "verify/Findings.h"

namespace ompnames::verify {

class Ties {
public:
  explicit Ties(Context &Audit) : Audit(Audit) {}

  void offer(const HostFile &Object);

  /// The objects of \p Kernel's file that have that kernel. Gives none if more
  /// fit than can all be in it.
  HostFiles unitsOf(const Item &Kernel);

  /// Such objects have no machine code by which to tie them.
  bool isInSeveralLtoObjects(const Item &Kernel) const {
    return InLtoObjects.lookup(Kernel.Host->Name) > 1;
  }

private:
  struct Function {
    const Symbol *Named;
    /// The runs of bytes that no relocation touches, each with its offset.
    std::vector<std::pair<size_t, llvm::StringRef>> Runs;
  };

  const std::vector<Function> &functionsOf(const HostFile &Object);
  bool dropLookAlikes(HostFiles &Units);
  bool isIn(const HostFile &Object, const HostFile &Linked);

  Context &Audit;
  llvm::DenseSet<llvm::StringRef> Distinct;
  llvm::DenseMap<llvm::StringRef, HostFiles> ByKernel;
  llvm::DenseMap<llvm::StringRef, size_t> InLtoObjects, TimesAsked;
  std::map<const HostFile *, std::vector<Function>> Functions;
  /// For the linked file at hand.
  const HostFile *Current = nullptr;
  llvm::DenseMap<const HostFile *, bool> Answers;
  ReadGuard Searches{0};
};

} // namespace ompnames::verify

#endif
