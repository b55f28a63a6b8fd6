//===- LexerCallbacks.h - A base for the plugin's PPCallbacks -------------===//

#ifndef OMPNAMES_PLUGIN_AST_LEXERCALLBACKS_H
#define OMPNAMES_PLUGIN_AST_LEXERCALLBACKS_H

#include "clang/Basic/FileManager.h"
#include "clang/Lex/PPCallbacks.h"

namespace ompnames {

class LexerCallbacks : public clang::PPCallbacks {
  /// Clang's own has another symbol in each version, and would keep the plugin
  /// from loading as far as its version check.
  void HasInclude(
      clang::SourceLocation, llvm::StringRef, bool,
      decltype(std::declval<clang::FileManager>().getOptionalFileRef("")),
      clang::SrcMgr::CharacteristicKind) override {}
};

} // namespace ompnames

#endif
