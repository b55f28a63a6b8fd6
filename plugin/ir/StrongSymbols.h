//===- StrongSymbols.h - Tell this unit from the others in a link ---------===//
//
// A static function may have the same name and different code in every unit,
// so its regions need a salt. A path changes with the checkout, so a strong
// symbol comes first.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_IR_STRONGSYMBOLS_H
#define OMPNAMES_PLUGIN_IR_STRONGSYMBOLS_H

#include "llvm/IR/Module.h"

namespace ompnames {

/// By name; empty if there is none.
llvm::StringRef firstStrongSymbol(const llvm::Module &Code);

/// For each of \p Used that some strong symbol reaches, the first such symbol
/// by name. As a salt it is steadier than the unit's: only a new user of the
/// same region can change it.
llvm::DenseMap<const llvm::GlobalValue *, llvm::StringRef>
findStrongUsers(llvm::ArrayRef<const llvm::GlobalValue *> Used);

} // namespace ompnames

#endif
