//===- FlangNames.h - How Flang spells a program's names ------------------===//

#ifndef OMPNAMES_FLANGNAMES_H
#define OMPNAMES_FLANGNAMES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace ompnames {

/// The functions of Fortran's runtime library begin so.
inline constexpr llvm::StringLiteral FortranRuntimePrefix = "_FortranA";

/// `_QMheatPrelax` gives `heat::relax`. What is not Flang's comes back as it
/// is.
std::string demangleFortran(llvm::StringRef Symbol);

/// The same for a procedure that is known to be Fortran's, as `relax_` may be.
std::string demangleProcedure(llvm::StringRef Symbol);

/// Demangles each word of \p Text that is a symbol of Flang's.
std::string demangleFortranIn(llvm::StringRef Text);

} // namespace ompnames

#endif
