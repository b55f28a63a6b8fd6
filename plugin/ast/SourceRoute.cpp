//===- SourceRoute.cpp - How the preprocessor reached a location ----------===//

#include "ast/SourceRoute.h"
#include "ompnames/Hasher.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace ompnames {

using namespace clang;

static StringRef fileNameOf(const PresumedLoc &Place) {
  return Place.isValid() ? llvm::sys::path::filename(Place.getFilename()) : "";
}

static bool inputIsPreprocessed(const CompilerInstance &Compiler) {
  return llvm::any_of(
      Compiler.getFrontendOpts().Inputs,
      [](const FrontendInputFile &Input) { return Input.isPreprocessed(); });
}

SourceView::SourceView(CompilerInstance &Compiler, const Paths &Files)
    : Context(Compiler.getASTContext()), Sources(Context.getSourceManager()),
      Lexer(Compiler.getPreprocessor()),
      IsPreprocessed(inputIsPreprocessed(Compiler)), Files(Files) {}

SourcePoint SourceView::pointAt(SourceLocation Loc) const {
  PresumedLoc Place = Sources.getPresumedLoc(Loc);
  if (Place.isInvalid())
    return {};
  auto [Name, IsNew] = PortableNames.try_emplace(Place.getFilename());
  if (IsNew)
    Name->second =
        Files.portable(Place.getFilename(), Sources.isInSystemHeader(Loc));
  return {Name->second, Place.getLine(), Place.getColumn()};
}

uint64_t SourceView::hashOfLine(const PresumedLoc &Place) const {
  if (Place.isInvalid())
    return 0;
  auto [Name, IsNew] = RealNames.try_emplace(Place.getFilename());
  if (IsNew) {
    // Clang's key has the inode, which no output may depend on.
    SmallString<256> Path;
    if (llvm::sys::fs::real_path(Place.getFilename(), Path))
      Path = Place.getFilename();
    Name->second = hashOf(llvm::sys::path::filename(Path));
  }
  return Name->second + Place.getLine();
}

StringRef SourceView::macroThatSpells(SourceLocation Token) const {
  while (Sources.isMacroArgExpansion(Token))
    Token = Sources.getImmediateSpellingLoc(Token);
  return Token.isMacroID() ? clang::Lexer::getImmediateMacroName(
                                 Token, Sources, Context.getLangOpts())
                           : "";
}

bool SourceView::isBuildDependent(SourceLocation Literal,
                                  StringRef Text) const {
  if (IsPreprocessed) {
    PresumedLoc Place = Sources.getPresumedLoc(Literal);
    return Place.isValid() && Text == Place.getFilename();
  }
  StringRef Macro = macroThatSpells(Literal);
  return Macro == "__FILE__" || Macro == "__BASE_FILE__" ||
         Macro == "__DATE__" || Macro == "__TIME__" || Macro == "__TIMESTAMP__";
}

SourceRoute::SourceRoute(const SourceView &View, SourceLocation Loc)
    : View(View), Outermost(View.Sources.getExpansionLoc(Loc)) {
  const SourceManager &Sources = View.Sources;
  while (Loc.isMacroID()) {
    // An argument's step is the use of its parameter in the macro's body.
    bool IsArgument = Sources.isMacroArgExpansion(Loc);
    SourceLocation InBody =
        IsArgument ? Sources.getImmediateExpansionRange(Loc).getBegin() : Loc;
    CharSourceRange Use = Sources.getImmediateExpansionRange(InBody);
    SourceLocation Text = Sources.getSpellingLoc(InBody);
    // Scratch text, from _Pragma and pasting, has no place of its own.
    if (!Sources.isWrittenInScratchSpace(Text))
      Macros.push_back({Lexer::getImmediateMacroName(
                            InBody, Sources, View.Context.getLangOpts()),
                        Use.getBegin(), Use.getEnd(), Text});
    Loc = IsArgument ? Sources.getImmediateSpellingLoc(Loc) : Use.getBegin();
  }
  Written = Loc;

  // -include comes through the predefines, whose lines differ between sides.
  for (PresumedLoc Place = Sources.getPresumedLoc(Outermost);
       Place.isValid();) {
    SourceLocation Include = Place.getIncludeLoc();
    Place = Sources.getPresumedLoc(Include);
    if (Place.isInvalid() || Place.getFilename()[0] == '<')
      break;
    Includes.push_back(Include);
  }
  InnerIncludes = Includes.size();
  InnerMacros = Macros.size();
}

SourceRoute &SourceRoute::within(const SourceRoute &Outer) {
  InnerIncludes = Includes.rend() -
                  std::mismatch(Includes.rbegin(), Includes.rend(),
                                Outer.Includes.rbegin(), Outer.Includes.rend())
                      .first;
  auto SameUse = [](const MacroStep &Left, const MacroStep &Right) {
    return Left.Use == Right.Use;
  };
  InnerMacros = Macros.rend() - std::mismatch(Macros.rbegin(), Macros.rend(),
                                              Outer.Macros.rbegin(),
                                              Outer.Macros.rend(), SameUse)
                                    .first;
  return *this;
}

uint64_t SourceRoute::hashPlaces(ArrayRef<SourceLocation> Places) const {
  Hasher Hash;
  for (SourceLocation Loc : Places) {
    PresumedLoc Place = View.Sources.getPresumedLoc(Loc);
    if (Place.isInvalid() || Place.getFilename()[0] == '<')
      continue;
    // After preprocessing, a column depends on each side's macros to its left.
    Hash.add(View.hashOfLine(Place),
             View.IsPreprocessed ? 0 : Place.getColumn());
  }
  return Hash.finish();
}

uint64_t SourceRoute::position() const {
  return hashOf(
      hashPlaces(Outermost),
      hashPlaces(ArrayRef<SourceLocation>(Includes).take_front(InnerIncludes)));
}

uint64_t SourceRoute::use() const {
  if (!Macros.empty())
    return position();
  return hashOf(
      View.hashOfLine(View.Sources.getPresumedLoc(Outermost)),
      hashPlaces(ArrayRef<SourceLocation>(Includes).take_front(InnerIncludes)));
}

uint64_t SourceRoute::outerIncludes() const {
  return hashPlaces(
      ArrayRef<SourceLocation>(Includes).drop_front(InnerIncludes));
}

uint64_t SourceRoute::origin() const {
  Hasher Hash;
  Hash.add(hashPlaces(Written));
  for (const MacroStep &Step : Macros)
    Hash.add(Step.Name, hashPlaces(Step.Text));
  return Hash.finish();
}

uint64_t SourceView::hashOfArguments(SourceLocation Last) const {
  auto [Known, IsNew] = Arguments.try_emplace(Sources.getSpellingLoc(Last), 0);
  auto [File, Offset] = Sources.getDecomposedLoc(Known->first);
  if (!IsNew || File.isInvalid())
    return Known->second;
  StringRef Before = Sources.getBufferData(File).take_front(Offset + 1);
  SmallString<64> Text;
  // A parenthesis in a string misleads this, but on both sides alike.
  for (int Depth = 0; !Before.empty(); Before = Before.drop_back()) {
    char Next = Before.back();
    Depth += int(Next == ')') - int(Next == '(');
    if (Depth == 0)
      break;
    if (!llvm::isSpace(Next) && Next != '\\')
      Text += Next;
  }
  return Known->second = hashOf(Text.str());
}

uint64_t SourceRoute::macroUses() const {
  Hasher Hash;
  for (const MacroStep &Step : Macros)
    Hash.add(Step.Name, View.hashOfArguments(Step.EndOfUse));
  return Hash.finish();
}

uint64_t SourceRoute::macroUsesAround(const SourceRoute &Other) const {
  SourceRoute Common = *this;
  Common.Macros.erase(Common.Macros.begin(),
                      Common.Macros.begin() + Common.within(Other).InnerMacros);
  return Common.macroUses();
}

uint64_t SourceRoute::gist() const {
  // The macros that an argument passes through don't change what it says.
  return Written != Outermost || Macros.empty() ? hashPlaces(Written)
                                                : macroUses();
}

uint64_t SourceRoute::route() const {
  Hasher Hash;
  Hash.add(InnerIncludes, InnerMacros);
  for (size_t I = 0; I < InnerIncludes; ++I)
    Hash.add(fileNameOf(
        View.Sources.getPresumedLoc(I == 0 ? Outermost : Includes[I - 1])));
  for (size_t I = 0; I < InnerMacros; ++I)
    Hash.add(Macros[I].Name);
  return Hash.finish();
}

SourceTrace SourceRoute::trace() const {
  SourceTrace Trace;
  Trace.Site = View.pointAt(Outermost);
  for (SourceLocation Include : Includes)
    Trace.Includes.push_back(View.pointAt(Include));
  for (const MacroStep &Step : llvm::reverse(Macros))
    Trace.Macros.push_back({Step.Name.str(), View.pointAt(Step.Text)});
  return Trace;
}

} // namespace ompnames
