//===- Conditionals.cpp - Hash text that only the device may compile ------===//

#include "ast/code/Conditionals.h"
#include "Compat.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

namespace ompnames {

using namespace clang;

namespace {

class RawText {
public:
  explicit RawText(const SourceView &View) : View(View), Lexer(View.Lexer) {}

  /// Comments, spaces and line endings don't count.
  void addTokens(SourceRange Range) {
    auto [File, Offset] = View.Sources.getDecomposedLoc(Range.getBegin());
    StringRef Text = View.Sources.getBufferData(File);
    clang::Lexer Raw(View.Sources.getLocForStartOfFile(File),
                     Lexer.getLangOpts(), Text.begin(), Text.begin() + Offset,
                     Text.end());
    Token Next;
    for (Raw.LexFromRawLexer(Next);
         Next.isNot(tok::eof) && Next.getLocation() < Range.getEnd();
         Raw.LexFromRawLexer(Next)) {
      if (Next.is(tok::raw_identifier))
        Lexer.LookUpIdentifierInfo(Next);
      addToken(Next);
    }
  }

  /// Adds the macros as they are at \p At, or else all that they ever were.
  uint64_t finish(SourceLocation At) {
    for (size_t I = 0; I < Names.size(); ++I) {
      if (At.isValid()) {
        addMacro(Lexer.getMacroDefinitionAtLoc(Names[I], At).getMacroInfo());
        continue;
      }
      for (const MacroDirective *Each =
               Lexer.getLocalMacroDirectiveHistory(Names[I]);
           Each; Each = Each->getPrevious())
        addMacro(Each->getMacroInfo());
    }
    return Hash.finish();
  }

private:
  void addToken(const Token &Next) {
    SmallString<64> Buffer;
    Hash.add(Lexer.getSpelling(Next, Buffer));
    // Reserved names are the compiler's, and some tell of -O.
    const IdentifierInfo *Name = Next.getIdentifierInfo();
    if (Name && Name->hadMacroDefinition() && !hasPrefix(Name->getName(), "_"))
      Names.insert(Name);
  }

  void addMacro(const MacroInfo *Macro) {
    if (!Macro ||
        (View.Sources.isInSystemHeader(Macro->getDefinitionLoc()) &&
         !View.Sources.isWrittenInCommandLineFile(Macro->getDefinitionLoc())))
      return;
    Hash.add(Macro->getNumTokens());
    for (const IdentifierInfo *Parameter : Macro->params())
      Hash.add(Parameter->getName());
    for (const Token &Each : Macro->tokens())
      addToken(Each);
  }

  const SourceView &View;
  Preprocessor &Lexer;
  Hasher Hash;
  llvm::SetVector<const IdentifierInfo *> Names;
};

bool holdsConditional(StringRef Text) {
  while (!Text.empty()) {
    Text = Text.split('#').second.ltrim(" \t");
    if (hasPrefix(Text, "if"))
      return true;
  }
  return false;
}

} // namespace

void describeSource(Piece &Code, SourceRange Body) {
  const SourceManager &Sources = Code.View.Sources;
  SourceRange Range = Sources.getExpansionRange(Body).getAsRange();
  if (Range.isInvalid() || Sources.isInSystemHeader(Range.getBegin()))
    return;
  if (Sources.isInMainFile(Range.getBegin()))
    Code.Reaches |= CodeFacts::MainFile;
  auto [File, Begin] = Sources.getDecomposedLoc(Range.getBegin());
  auto [LastFile, End] = Sources.getDecomposedLoc(Range.getEnd());
  if (File != LastFile ||
      !holdsConditional(Sources.getBufferData(File).slice(Begin, End)))
    return;
  RawText Text(Code.View);
  Text.addTokens(Range);
  Code.add(Text.finish(Range.getBegin()));
}

uint64_t hashSkippedText(const SourceView &View,
                         ArrayRef<SourceRange> Skipped) {
  RawText Text(View);
  for (SourceRange Range : Skipped)
    Text.addTokens(Range);
  return Text.finish(SourceLocation());
}

} // namespace ompnames
