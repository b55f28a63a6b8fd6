//===- Labels.cpp - #pragma ompnames label("name") ------------------------===//

#include "ast/Labels.h"
#include "Compat.h"
#include "Diagnostics.h"
#include "MainAction.h"
#include "ast/LexerCallbacks.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"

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

Labels &Labels::install(Preprocessor &Lexer) {
  Lexer.addPPCallbacks(std::make_unique<MacroDefiner>(Lexer));
  auto *Handler = new Labels(Lexer);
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
  if (Words.size() != 4 || wordOf(Words[0]) != "label" ||
      Words[1].isNot(tok::l_paren) || Words[2].isNot(tok::string_literal) ||
      Words[3].isNot(tok::r_paren)) {
    report(Lexer.getDiagnostics(), Severity::Error, Introducer.Loc,
           "expected #pragma ompnames label(\"identifier\")");
    return;
  }
  std::string Literal = Lexer.getSpelling(Words[2]);
  StringRef Label = StringRef(Literal).drop_front().drop_back();
  if (!isValidAsciiIdentifier(Label)) {
    report(Lexer.getDiagnostics(), Severity::Error, Words[2].getLocation(),
           "the label " + Literal +
               " is not an identifier, so it can't be part of a kernel's name; "
               "use ASCII letters, digits and underscores, and no digit first");
    return;
  }
  if (Watched && Pending)
    warnOfUnused(PendingAt, Pending->getName());
  Directive.clear();
  Pending = Lexer.getIdentifierInfo(Label);
  PendingAt = Introducer.Loc;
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
  for (const Token &Word : Words)
    if (Word.is(tok::annot_pragma_openmp) || wordOf(Word) == "target")
      ByStart[Word.getLocation()] = Pending;
  Pending = nullptr;
}

void Labels::tieToStatement(SourceLocation Start) {
  ByStart[Start] = std::exchange(Pending, nullptr);
  BeforeStatements.emplace_back(Start, PendingAt);
}

void Labels::warnOfUnused(SourceLocation Pragma, StringRef Label) const {
  report(Lexer.getDiagnostics(), Severity::Warning, Pragma,
         "the label \"" + Label +
             "\" names nothing; put it right before a #pragma omp target" +
             (Lexer.getLangOpts().CPlusPlus
                  ? ", or before a statement that passes a lambda or a functor "
                    "to a template"
                  : ""));
}

void Labels::warnOfStatementsOtherThan(
    const llvm::DenseSet<SourceLocation> &Useful) const {
  for (auto [Start, Pragma] : BeforeStatements)
    if (!Useful.contains(Start))
      warnOfUnused(Pragma, at(Start));
}

StringRef Labels::at(SourceLocation Start) const {
  const IdentifierInfo *Label = ByStart.lookup(Start);
  return Label ? Label->getName() : "";
}

/// Stores each label as a goto label at file scope, which no program can have,
/// located at what it precedes.
class Labels::Saver : public ASTConsumer {
public:
  explicit Saver(const Labels &Labelled) : Labelled(Labelled) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
    for (const auto &[Start, Label] : Labelled.ByStart)
      Unit->addHiddenDecl(LabelDecl::Create(Context, Unit, Start, Label));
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
  ByStart[Stored->getLocation()] = Stored->getIdentifier();
  HasRestored = true;
}

} // namespace ompnames
