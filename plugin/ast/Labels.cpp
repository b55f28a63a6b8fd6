//===- Labels.cpp - #pragma ompnames label("name") and allow(name) --------===//

#include "ast/Labels.h"
#include "ast/Callables.h"
#include "ast/LexerCallbacks.h"
#include "ast/Statements.h"
#include "core/Compat.h"
#include "core/Diagnostics.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"

namespace ompnames {

using namespace clang;

namespace {

/// Loading a precompiled header replaces the predefines. They are settled, and
/// still unread, when the main file is entered.
class MacroDefiner : public LexerCallbacks {
public:
  explicit MacroDefiner(Preprocessor &Lexer) : Lexer(&Lexer) {}

private:
  void FileChanged(SourceLocation, FileChangeReason, SrcMgr::CharacteristicKind,
                   FileID) override {
    if (Preprocessor *Starting = std::exchange(Lexer, nullptr))
      Starting->setPredefines(
          ("#define " + PluginMacro + " 1\n" + Starting->getPredefines())
              .str());
  }

  Preprocessor *Lexer;
};

} // namespace

Labels &Labels::install(Preprocessor &Lexer, const Options &Settings) {
  Lexer.addPPCallbacks(std::make_unique<MacroDefiner>(Lexer));
  auto *Handler = new Labels(Lexer, Settings);
  Lexer.AddPragmaHandler(Handler);
  return *Handler;
}

/// Keywords too: `for` is a word of a directive.
static StringRef wordOf(const Token &Word) {
  const IdentifierInfo *Name =
      Word.isAnnotation() ? nullptr : Word.getIdentifierInfo();
  return Name ? Name->getName() : "";
}

// Macros are not expanded: -E passes the pragma on as it is, without them.
void Labels::HandlePragma(Preprocessor &, PragmaIntroducer Introducer,
                          Token &Word) {
  SmallVector<Token, 4> Words;
  for (Lexer.LexUnexpandedToken(Word); Word.isNot(tok::eod);
       Lexer.LexUnexpandedToken(Word))
    Words.push_back(Word);
  bool IsCall = Words.size() >= 4 && Words[1].is(tok::l_paren) &&
                Words.back().is(tok::r_paren);
  if (IsCall && wordOf(Words[0]) == "allow")
    readAllowed(ArrayRef<Token>(Words).drop_front(2).drop_back(),
                Introducer.Loc);
  else if (IsCall && wordOf(Words[0]) == "label" && Words.size() == 4 &&
           Words[2].is(tok::string_literal))
    readLabel(Words[2], Introducer.Loc);
  else
    refuse(Introducer.Loc,
           "expected #pragma ompnames label(\"identifier\") or allow(name)");
}

/// Clang alone would ignore the pragma, which may be for a later release.
void Labels::refuse(SourceLocation At, const llvm::Twine &Why) {
  if (Settings.Advisory)
    warn(Lexer.getDiagnostics(), Settings, UnusedLabelWarning, At, Why);
  else
    report(Lexer.getDiagnostics(), Severity::Error, At, Why);
}

void Labels::readLabel(const Token &Literal, SourceLocation Pragma) {
  std::string Quoted = Lexer.getSpelling(Literal);
  StringRef Label = StringRef(Quoted).drop_front().drop_back();
  if (!isValidAsciiIdentifier(Label))
    return refuse(
        Literal.getLocation(),
        "the label " + Quoted +
            " is not an identifier, so it can't be part of a kernel's name; "
            "use ASCII letters, digits and underscores, and no digit first");
  if (Watched && !Pending.Label.empty())
    warnOfUnused(LabelAt, Pending.Label);
  Pending.Label = Lexer.getIdentifierInfo(Label)->getName();
  LabelAt = Pragma;
}

void Labels::readAllowed(ArrayRef<Token> Words, SourceLocation Pragma) {
  // A name with dashes is several tokens.
  std::string Names;
  for (const Token &Word : Words)
    Names += Lexer.getSpelling(Word);
  if (Expected<WarningSet> Allowed = parseWarnings(Names))
    Pending.Allowed |= *Allowed;
  else
    refuse(Pragma, toString(Allowed.takeError()));
}

/// Whether the words of a pragma, after `omp`, may start a target region.
static bool mayStartRegion(ArrayRef<Token> Words) {
  StringRef First = Words.empty() ? "" : wordOf(Words[0]);
  StringRef Second = Words.size() < 2 ? "" : wordOf(Words[1]);
  return First == "metadirective" ||
         (First == "target" && Second != "data" && Second != "enter" &&
          Second != "exit" && Second != "update");
}

void Labels::follow(const Token &Next) {
  if (Directive.empty() && Next.isNot(tok::annot_pragma_openmp))
    return tieToStatement(Next.getLocation());
  if (Next.isNot(tok::annot_pragma_openmp_end))
    return Directive.push_back(Next);
  SmallVector<Token, 0> Words = std::exchange(Directive, {});
  if (!mayStartRegion(ArrayRef<Token>(Words).drop_front()))
    return tieToStatement(Words.front().getLocation());
  // What a metadirective selects begins at its own word, not at the pragma.
  for (const Token &Word : Words) {
    if (Word.isNot(tok::annot_pragma_openmp) && wordOf(Word) != "target")
      continue;
    ByStart[Word.getLocation()] = Pending;
    for (size_t Index : Unclaimed)
      BeforeStatements[Index].NextDirective.push_back(Word.getLocation());
  }
  Pending = {};
  Unclaimed.clear();
}

void Labels::tieToStatement(SourceLocation Start) {
  if (Pending.empty())
    return;
  if (Pending.Allowed)
    Unclaimed.push_back(BeforeStatements.size());
  ByStart[Start] = std::exchange(Pending, {});
  BeforeStatements.push_back({Start, LabelAt});
}

void Labels::warnOfUnused(SourceLocation Pragma, StringRef Label) const {
  warn(Lexer.getDiagnostics(), Settings, UnusedLabelWarning, Pragma,
       "the label \"" + Label +
           "\" names nothing; put it right before a #pragma omp target" +
           (Lexer.getLangOpts().CPlusPlus
                ? ", or before a statement that passes a lambda or a functor "
                  "to a template"
                : ""));
}

void Labels::search(const Decl &Declaration) {
  const Decl *Inner = nullptr;
  if (const auto *Template = dyn_cast<TemplateDecl>(&Declaration))
    Inner = Template->getTemplatedDecl();
  else if (const auto *Friend = dyn_cast<FriendDecl>(&Declaration))
    Inner = Friend->getFriendDecl();
  if (Inner)
    return search(*Inner);
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration);
      Function && Function->doesThisDeclarationHaveABody())
    searchBody(Function->getBody());
  // A lambda's class is among the members of the scope around it.
  if (const auto *Scope = dyn_cast<DeclContext>(&Declaration))
    for (const Decl *Member : Scope->decls())
      search(*Member);
}

void Labels::searchBody(Stmt *Body) {
  // Outer statements come first, so the innermost label wins.
  forEachStatement(Body, [&](Stmt &Parent) {
    // An operand begins where its statement does, and finding that takes as
    // long as the expression is deep.
    if (isa<Expr>(Parent))
      return;
    forEachChild(Parent, [&](Stmt &Node) {
      SourceLocation Start = Node.getBeginLoc();
      Marks Marked = at(Start);
      if (!Marked.empty() && Found.insert(Start).second && cover(&Node, Marked))
        Useful.insert(Start);
    });
  });
}

/// Where a call or a construction ends, if it may be of a template. That place
/// is the same in each instantiation.
static SourceLocation endOfTemplateCall(const Stmt &Node) {
  if (const auto *Call = dyn_cast<CallExpr>(&Node);
      Call && (Call->isInstantiationDependent() ||
               isOfTemplate(Call->getDirectCallee())))
    return Call->getRParenLoc();
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&Node);
      Made && isOfTemplate(Made->getConstructor()))
    return Made->getParenOrBraceRange().getEnd();
  return isa<ParenListExpr, CXXUnresolvedConstructExpr>(Node)
             ? Node.getEndLoc()
             : SourceLocation();
}

/// Returns whether a kernel could come of it.
bool Labels::cover(Stmt *Statement, const Marks &Marked) {
  bool Covers = false;
  forEachStatement(Statement, [&](Stmt &Node) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node)) {
      Lambdas[Lambda->getLambdaClass()->getLocation()].add(Marked);
      cover(Lambda->getBody(), Marked);
      Covers = true;
    } else if (SourceLocation End = endOfTemplateCall(Node); End.isValid()) {
      Calls[End].add(Marked);
      Covers = true;
    }
  });
  return Covers;
}

Marks Labels::of(const Expr &Call) const {
  SourceLocation End = endOfTemplateCall(Call);
  return End.isValid() ? Calls.lookup(End) : Marks();
}

void Labels::settle(const ASTContext &Context) {
  if (HasRestored || !BeforeStatements.empty())
    search(*Context.getTranslationUnitDecl());
  for (const MarkedStatement &Statement : BeforeStatements) {
    if (Useful.contains(Statement.Start))
      continue;
    Marks Unused = at(Statement.Start);
    if (!Unused.Label.empty())
      warnOfUnused(Statement.LabelAt, Unused.Label);
    for (SourceLocation Start : Statement.NextDirective)
      ByStart[Start].Allowed |= Unused.Allowed;
  }
}

/// Stores each label as a goto label at file scope, which no program can have,
/// located at what it precedes. A number as its name stands for a WarningSet.
class Labels::Saver : public ASTConsumer {
public:
  explicit Saver(const Labels &Labelled) : Labelled(Labelled) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
    auto Store = [&](SourceLocation Start, StringRef Name) {
      Unit->addHiddenDecl(
          LabelDecl::Create(Context, Unit, Start, &Context.Idents.get(Name)));
    };
    for (const auto &[Start, Marked] : Labelled.ByStart) {
      if (!Marked.Label.empty())
        Store(Start, Marked.Label);
      if (Marked.Allowed)
        Store(Start, llvm::utostr(Marked.Allowed));
    }
  }

private:
  const Labels &Labelled;
};

std::unique_ptr<ASTConsumer> Labels::createSaver() {
  const LangOptions &Language = Lexer.getLangOpts();
  if (!Language.CompilingPCH && !Language.isCompilingModule())
    return std::make_unique<ASTConsumer>();
  if (!compat::isDeviceCompile(Language))
    watchTokens([](const Token &) {});
  return std::make_unique<Saver>(*this);
}

void Labels::restore(const Decl &Imported) {
  const auto *Stored = dyn_cast<LabelDecl>(&Imported);
  if (!Stored || !Stored->getDeclContext()->isTranslationUnit())
    return;
  Marks &Marked = ByStart[Stored->getLocation()];
  if (Stored->getName().getAsInteger(10, Marked.Allowed))
    Marked.Label = Stored->getName();
  HasRestored = true;
}

} // namespace ompnames
