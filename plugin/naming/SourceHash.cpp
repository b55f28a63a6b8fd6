//===- SourceHash.cpp - Hash the text that a unit's author wrote ----------===//

#include "naming/SourceHash.h"
#include "hashing/CodeHash.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

namespace ompnames {

using namespace clang;

SourceHash &SourceHash::install(CompilerInstance &Compiler,
                                const SourceView &View) {
  auto *Source = new SourceHash(View);
  View.Lexer.addPPCallbacks(std::unique_ptr<PPCallbacks>(Source));
  Source->Tokens.add(Compiler.getCodeGenOpts().MainFileName);
  for (const llvm::Triple &Target : Compiler.getLangOpts().OMPTargetTriples)
    Source->Tokens.add(Target.str());
  return *Source;
}

void SourceHash::addUserToken(const Token &Next) {
  if (Next.isLiteral()) {
    StringRef Text(Next.getLiteralData(),
                   Next.getLiteralData() ? Next.getLength() : 0);
    if (Next.isNot(tok::string_literal) ||
        !View.isBuildDependent(Next.getLocation(), Text.trim('"')))
      Tokens.add(Text);
  } else if (Next.is(tok::identifier)) {
    Tokens.add(Next.getIdentifierInfo()->getName());
  } else {
    Tokens.add(Next.getKind());
  }
}

void SourceHash::FileChanged(SourceLocation, FileChangeReason,
                             SrcMgr::CharacteristicKind Kind, FileID) {
  InSystemHeader = SrcMgr::isSystem(Kind);
}

void SourceHash::SourceRangeSkipped(SourceRange Range, SourceLocation) {
  if (!InSystemHeader)
    Skipped.push_back(Range);
}

uint64_t SourceHash::finish() const {
  CodeHasher Text(View, Purpose::Naming);
  return hashOf(Tokens.finish(), Text.ofText(Skipped));
}

} // namespace ompnames
