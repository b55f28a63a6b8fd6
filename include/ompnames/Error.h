//===- Error.h - The one way to fail --------------------------------------===//
//
// A function that can fail returns llvm::Error or llvm::Expected, whose message
// is ready for the user. Only a subcommand, or the plugin's Diagnostics, prints
// it.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_ERROR_H
#define OMPNAMES_ERROR_H

#include "llvm/Support/Error.h"

namespace ompnames {

inline llvm::Error makeError(const llvm::Twine &Message) {
  return llvm::createStringError(llvm::inconvertibleErrorCode(), Message);
}

/// "SUBJECT: CAUSE".
inline llvm::Error errorIn(const llvm::Twine &Subject, llvm::Error Cause) {
  return makeError(Subject + ": " + llvm::toString(std::move(Cause)));
}

} // namespace ompnames

#endif
