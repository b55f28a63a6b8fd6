//===- VariableReach.h - The device variables that code may reach ---------===//
//
// A region may use a variable through a function of another unit. So each unit
// defines a hidden launch::Reach for each of its device functions and variables
// that lead to one, and refers weakly to those of the others. The linker then
// joins them as it joins the code.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_IR_VARIABLEREACH_H
#define OMPNAMES_PLUGIN_IR_VARIABLEREACH_H

#include "ompnames/code/Accesses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include <map>

namespace ompnames {

class VariableReach {
public:
  explicit VariableReach(llvm::Module &Code);

  /// Null if it reaches no exported variable, or one of its own file.
  llvm::Constant *recordOfRegion(llvm::Function *Body,
                                 llvm::ArrayRef<std::string> Unseen);
  /// Defines the records of these and of the variables, and all that they need.
  void finish(llvm::ArrayRef<llvm::Function *> Exported);

private:
  struct Uses {
    std::vector<llvm::GlobalValue *> Variables;
    /// The functions and variables that have records of their own.
    std::vector<llvm::GlobalValue *> Others;
    bool HasOwnState = false;

    bool isEmpty() const { return Variables.empty() && Others.empty(); }
  };

  llvm::ArrayRef<llvm::GlobalValue *> operandsOf(llvm::GlobalValue &User);
  bool isOfImplementation(const llvm::GlobalValue &Global) const;
  const Uses &usesOf(llvm::GlobalValue &Root);
  llvm::GlobalVariable *define(const Uses &Used,
                               llvm::ArrayRef<std::string> More = {});
  bool isOwnState(llvm::GlobalValue &Variable);

  llvm::Module &Code;
  AccessFinder Accesses;
  llvm::TargetLibraryInfoImpl Library;
  llvm::SetVector<llvm::GlobalValue *> Listed, Wanted;
  std::map<llvm::GlobalValue *, llvm::SetVector<llvm::GlobalValue *>> Operands;
  std::map<llvm::GlobalValue *, Uses> Known;
};

} // namespace ompnames

#endif
