//===- TokenWatcher.cpp - See each token that the parser gets -------------===//

#include "ast/TokenWatcher.h"

namespace ompnames {

using TokenHook = llvm::unique_function<void(const clang::Token &)>;

TokenHook &hookFieldOf(clang::Preprocessor &Lexer);

/// Access is not checked in an explicit instantiation.
template <auto Field> struct WatcherAccess {
  friend TokenHook &hookFieldOf(clang::Preprocessor &Lexer) {
    return Lexer.*Field;
  }
};
template struct WatcherAccess<&clang::Preprocessor::OnToken>;

TokenHook &watcherOf(clang::Preprocessor &Lexer) { return hookFieldOf(Lexer); }

} // namespace ompnames
