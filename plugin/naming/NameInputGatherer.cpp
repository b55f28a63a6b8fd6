//===- NameInputGatherer.cpp - Gather what goes into a site's name --------===//

#include "naming/NameInputGatherer.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

namespace ompnames {

using namespace clang;

static Sharing sharingOf(GVALinkage Linkage, const ValueDecl &Definition) {
  if (Linkage == GVA_Internal || Definition.isWeak())
    return Sharing::UnitLocal;
  return Linkage == GVA_StrongExternal ? Sharing::Unique : Sharing::Shared;
}

static Sharing sharingOf(const ASTContext &Context,
                         const FunctionDecl &Function) {
  // C and GNU inline functions may differ from their external definition.
  if (Function.isInlined() &&
      (!Context.getLangOpts().CPlusPlus || Function.hasAttr<GNUInlineAttr>()))
    return Sharing::UnitLocal;
  return sharingOf(Context.GetGVALinkageForFunction(&Function), Function);
}

NameInputs NameInputGatherer::ofRegion(FunctionDecl &Function,
                                       const FoundRegion &Region,
                                       const Site &Described) {
  const FunctionDecl &Parent = parentOf(Function);
  NameInputs Inputs;
  Inputs.Share = sharingOf(View.Context, Parent);
  // A generic lambda of an inline function, called with a type of this unit.
  if (Inputs.Share == Sharing::Shared && !Function.isExternallyVisible())
    Inputs.Share = Sharing::UnitLocal;

  Inputs.IsInline = Inputs.Share == Sharing::Shared ||
                    (Parent.isInlined() && Function.isExternallyVisible() &&
                     !Parent.isWeak());

  Hasher Key;
  Key.add(SourceRoute(View, Region.Origin)
              .within({View, startOfBody(Parent)})
              .route(),
          Described.Trace.Site.Line);
  for (const DeclContext *Scope = &Function; Scope != &Parent;
       Scope = Scope->getParent())
    if (const auto *Lambda = dyn_cast<FunctionDecl>(Scope))
      if (const auto *Arguments = Lambda->getTemplateSpecializationArgs())
        Key.add(Ids.ofArguments(Arguments->asArray()));
  for (const Capture &Captured : Described.Captures)
    Key.add(Captured.Name);
  Inputs.SiteKey = Key.finish();
  Inputs.Ordinal = Ordinals[{&Parent, Inputs.SiteKey}]++;

  Inputs.Owner = Ids.ofDecl(Parent);
  Inputs.Code = Code.ofRegion(*Region.Directive, Region.Origin);
  if (!(Inputs.Code.Reaches & CodeFacts::OtherState))
    return Inputs;
  Inputs.IsHidden = Parent.getVisibility() != DefaultVisibility;
  Inputs.Arguments = Code.ofCapturedTypes(*Region.Directive);
  // Preprocessed input is one file, and full of paths.
  Inputs.Header =
      View.IsPreprocessed
          ? hashOf(llvm::sys::path::filename(Described.Trace.Site.File))
          : Code.ofFileAround(Region.Origin);
  return Inputs;
}

NameInputs NameInputGatherer::ofGlobal(const DeclaratorDecl &Global) {
  NameInputs Inputs;
  Inputs.Symbol = Code.symbolOf(Global);
  if (const auto *Variable = dyn_cast<VarDecl>(&Global))
    Inputs.Share =
        sharingOf(View.Context.GetGVALinkageForVariable(Variable), *Variable);
  // Each unit defines a strong pointer to an indirect function, even an inline.
  else if (sharingOf(View.Context,
                     *cast<FunctionDecl>(Global).getMostRecentDecl()) ==
           Sharing::Unique)
    Inputs.Share = Sharing::Unique;
  Inputs.Owner = hashOf(Inputs.Symbol);
  Inputs.Code = Code.ofDeclaration(Global);
  return Inputs;
}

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
