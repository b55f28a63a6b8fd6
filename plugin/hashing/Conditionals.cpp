//===- Conditionals.cpp - Hash text that only the device may compile ------===//
//
// The host names a kernel, but its AST lacks some of the kernel's code:
//
//   #ifdef __NVPTX__
//     x *= FACTOR;
//   #endif
//
// Such text counts by its raw tokens, and those of the macros that it names.
//
//===----------------------------------------------------------------------===//

#include "core/Compat.h"
#include "hashing/Piece.h"
#include "clang/Lex/Preprocessor.h"

namespace ompnames {

using namespace clang;

/// Comments, spaces and line endings don't count.
static void forEachRawToken(const SourceView &View, SourceRange Range,
                            llvm::function_ref<void(Token &)> Visit) {
  auto [File, Offset] = View.Sources.getDecomposedLoc(Range.getBegin());
  StringRef Text = View.Sources.getBufferData(File);
  Lexer Raw(View.Sources.getLocForStartOfFile(File), View.Lexer.getLangOpts(),
            Text.begin(), Text.begin() + Offset, Text.end());
  Token Next;
  for (Raw.LexFromRawLexer(Next);
       Next.isNot(tok::eof) && Next.getLocation() < Range.getEnd();
       Raw.LexFromRawLexer(Next))
    Visit(Next);
}

/// Adds the token, and returns its name if a macro has ever had that.
static const IdentifierInfo *addToken(Piece &Code, const Token &Next) {
  SmallString<64> Buffer;
  Code.add(Code.View.Lexer.getSpelling(Next, Buffer));
  // Reserved names are the compiler's, and some tell of -O.
  const IdentifierInfo *Name = Next.getIdentifierInfo();
  return Name && Name->hadMacroDefinition() && !hasPrefix(Name->getName(), "_")
             ? Name
             : nullptr;
}

static const MacroInfo *definitionAt(Preprocessor &Lexer,
                                     const IdentifierInfo &Name,
                                     SourceLocation Place) {
  return Lexer.getMacroDefinitionAtLoc(&Name, Place).getMacroInfo();
}

/// Without a \p Place, every definition that it has had in the unit counts.
static void referToMacro(Piece &Code, const IdentifierInfo &Name,
                         SourceLocation Place) {
  if (Place.isInvalid())
    Code.refer(&Name, Piece::OfMacro);
  else if (definitionAt(Code.View.Lexer, Name, Place))
    Code.refer(&*Code.Unit.Macros.insert({&Name, Place}).first,
               Piece::OfMacroInForce);
}

/// The macros that it names count as they are at \p Place, if that is valid.
static void addDefinition(Piece &Code, const MacroInfo *Macro,
                          SourceLocation Place = {}) {
  if (!Macro)
    return;
  Code.add(Macro->getNumTokens());
  for (const IdentifierInfo *Parameter : Macro->params())
    Code.add(Parameter->getName());
  for (const Token &Each : Macro->tokens())
    if (const IdentifierInfo *Name = addToken(Code, Each))
      referToMacro(Code, *Name, Place);
}

void describeMacroInForce(Piece &Code, const IdentifierInfo &Name,
                          SourceLocation Place) {
  addDefinition(Code, definitionAt(Code.View.Lexer, Name, Place), Place);
}

void describeMacro(Piece &Code, const IdentifierInfo &Name) {
  Preprocessor &Lexer = Code.View.Lexer;
  // One from a module has no history.
  const MacroInfo *Latest = Lexer.getMacroInfo(&Name);
  addDefinition(Code, Latest);
  for (const MacroDirective *Each = Lexer.getLocalMacroDirectiveHistory(&Name);
       Each; Each = Each->getPrevious())
    if (const auto *Defined = dyn_cast<DefMacroDirective>(Each);
        Defined && Defined->getInfo() != Latest)
      addDefinition(Code, Defined->getInfo());
}

static void addText(Piece &Code, SourceRange Range, bool WithLaterMacros) {
  Preprocessor &Lexer = Code.View.Lexer;
  llvm::SmallPtrSet<const IdentifierInfo *, 8> NamedMacros;
  forEachRawToken(Code.View, Range, [&](Token &Next) {
    if (Next.is(tok::raw_identifier))
      Lexer.LookUpIdentifierInfo(Next);
    const IdentifierInfo *Name = addToken(Code, Next);
    if (!Name || !NamedMacros.insert(Name).second)
      return;
    if (const MacroInfo *Macro = definitionAt(Lexer, *Name, Range.getBegin()))
      addDefinition(Code, Macro,
                    WithLaterMacros ? SourceLocation() : Range.getBegin());
    else if (WithLaterMacros)
      Code.refer(Name, Piece::OfMacro);
  });
}

uint64_t CodeHasher::ofText(ArrayRef<SourceRange> Ranges) {
  Piece Text(*this);
  // A macro that such text defines may use one that is defined only later.
  for (SourceRange Range : Ranges)
    addText(Text, Range, /*WithLaterMacros=*/true);
  return finish(Text).Hash;
}

void describeConditionalText(Piece &Code, SourceRange Range) {
  const SourceManager &Sources = Code.View.Sources;
  auto [File, Begin] = Sources.getDecomposedLoc(Range.getBegin());
  auto [LastFile, End] = Sources.getDecomposedLoc(Range.getEnd());
  if (File != LastFile)
    return;
  for (StringRef Text = Sources.getBufferData(File).slice(Begin, End);
       !Text.empty();) {
    Text = Text.split('#').second.ltrim(" \t");
    if (hasPrefix(Text, "if"))
      return addText(Code, Range, /*WithLaterMacros=*/false);
  }
}

void describeSource(Piece &Code, SourceRange Body) {
  const SourceManager &Sources = Code.View.Sources;
  SourceRange Range = Sources.getExpansionRange(Body).getAsRange();
  if (Code.Unit.isForPairing() || Range.isInvalid())
    return;
  // All instantiations of a template share the piece.
  Code.refer(&*Code.Unit.Texts.insert({Range.getBegin(), Range.getEnd()}).first,
             Piece::OfText);
}

uint64_t CodeHasher::ofFileAround(SourceLocation Place) {
  const SourceManager &Sources = View.Sources;
  FileID File = Sources.getFileID(Sources.getExpansionLoc(Place));
  auto [Slot, IsNew] = Files.try_emplace(Sources.getBufferData(File).data());
  if (!IsNew)
    return Slot->second;
  Hasher Hash;
  SmallString<64> Buffer;
  forEachRawToken(
      View,
      {Sources.getLocForStartOfFile(File), Sources.getLocForEndOfFile(File)},
      [&](Token &Next) { Hash.add(View.Lexer.getSpelling(Next, Buffer)); });
  return Slot->second = Hash.finish();
}

} // namespace ompnames
