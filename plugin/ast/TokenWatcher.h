//===- TokenWatcher.h - See each token that the parser gets ---------------===//
//
// The preprocessor has room for one watcher, and no way to ask for it. Coverage
// mapping needs its own, to tell a comment's line from a line of code. So this
// takes the earlier watcher out of its private member, and keeps calling it.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_TOKENWATCHER_H
#define OMPNAMES_PLUGIN_AST_TOKENWATCHER_H

#include "clang/Lex/Preprocessor.h"

namespace ompnames {

llvm::unique_function<void(const clang::Token &)> &
watcherOf(clang::Preprocessor &Lexer);

template <typename Watcher>
void addTokenWatcher(clang::Preprocessor &Lexer, Watcher Added) {
  Lexer.setTokenWatcher([&Lexer, Added, Earlier = std::move(watcherOf(Lexer)),
                         Count = Lexer.getTokenCount()](
                            const clang::Token &Next) mutable {
    if (Earlier)
      Earlier(Next);
    // Coverage also asks for the tokens of directives, which aren't counted.
    if (std::exchange(Count, Lexer.getTokenCount()) != Lexer.getTokenCount())
      Added(Next);
  });
}

} // namespace ompnames

#endif
