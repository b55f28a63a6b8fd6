//===- Unit.h - Tell this unit from the others in a link ------------------===//
//
// A static function may have the same name and different code in every unit,
// so its regions need a salt. A path changes with the checkout, so a strong
// symbol comes first. Scheme.h says how the salt is used.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_NAMING_UNIT_H
#define OMPNAMES_PLUGIN_NAMING_UNIT_H

#include "core/Job.h"
#include "naming/Scheme.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace ompnames {

/// The unit-id option; else the first strong symbol by name; else a hash of the
/// preprocessed source.
UnitId identifyUnit(const llvm::Module &Code, const HostJob &Host);

/// For each of \p Used that some strong symbol reaches, the first such symbol
/// by name. As a salt it is steadier than the unit's: only a new user of the
/// same region can change it.
llvm::DenseMap<const llvm::GlobalValue *, llvm::StringRef>
findStrongUsers(llvm::ArrayRef<const llvm::GlobalValue *> Used);

} // namespace ompnames

#endif
