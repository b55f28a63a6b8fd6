//===- IgnoredRegions.cpp - Count the regions of a compile without OpenMP -===//

#include "Steps.h"
#include "ast/LexerCallbacks.h"
#include "ompnames/ClangNames.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

namespace ompnames {

using namespace clang;

std::shared_ptr<unsigned> countIgnoredRegions(CompilerInstance &Compiler) {
  // Clang has its own handler, which drops the rest of such a pragma.
  struct Counter : LexerCallbacks {
    explicit Counter(Preprocessor &Source) : Source(Source) {}

    void PragmaDirective(SourceLocation At, PragmaIntroducerKind) override {
      auto *Reader = static_cast<Lexer *>(Source.getCurrentLexer());
      if (Reader && !Source.getSourceManager().isInSystemHeader(At))
        *Count += beginsRegion(Reader->getBuffer().substr(
            Reader->getBufferLocation() - Reader->getBuffer().data()));
    }

    Preprocessor &Source;
    std::shared_ptr<unsigned> Count = std::make_shared<unsigned>();
  };
  auto Watcher = std::make_unique<Counter>(Compiler.getPreprocessor());
  std::shared_ptr<unsigned> Count = Watcher->Count;
  Compiler.getPreprocessor().addPPCallbacks(std::move(Watcher));
  return Count;
}

} // namespace ompnames
