//===- TokenWatcher.cpp - See each token that the parser gets -------------===//

#include "ast/TokenWatcher.h"

namespace ompnames {

/// Access is not checked in an explicit instantiation.
template <auto Field> struct WatcherAccess {
  friend llvm::unique_function<void(const clang::Token &)> &
  watcherOf(clang::Preprocessor &Lexer) {
    return Lexer.*Field;
  }
};
template struct WatcherAccess<&clang::Preprocessor::OnToken>;

} // namespace ompnames
