//===- Labels.cpp - #pragma ompnames label("name") ------------------------===//

#include "ast/Labels.h"
#include "Compat.h"
#include "Diagnostics.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"

namespace ompnames {

using namespace clang;

Labels &Labels::install(Preprocessor &Lexer) {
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
    dropPending(/*WasUsed=*/false);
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
    return dropPending(/*WasUsed=*/false);
  if (Next.isNot(tok::annot_pragma_openmp_end))
    return Directive.push_back(Next);
  bool IsRegion = mayStartRegion(ArrayRef<Token>(Directive).drop_front());
  // What a metadirective selects begins at its own word, not at the pragma.
  for (const Token &Word : Directive)
    if (IsRegion &&
        (Word.is(tok::annot_pragma_openmp) || wordOf(Word) == "target"))
      ByDirective[Word.getLocation()] = Pending;
  dropPending(IsRegion);
}

void Labels::dropPending(bool WasUsed) {
  if (!WasUsed)
    report(Lexer.getDiagnostics(), Severity::Warning, PendingAt,
           "the label \"" + Pending->getName() +
               "\" names nothing; put it right before a #pragma omp target");
  Pending = nullptr;
  Directive.clear();
}

StringRef Labels::at(SourceLocation Directive) const {
  const IdentifierInfo *Label = ByDirective.lookup(Directive);
  return Label ? Label->getName() : "";
}

/// Stores each label as a goto label at file scope, which no program can have,
/// located at its directive.
class Labels::Saver : public ASTConsumer {
public:
  explicit Saver(const Labels &Labelled) : Labelled(Labelled) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
    for (const auto &[Directive, Label] : Labelled.ByDirective)
      Unit->addHiddenDecl(LabelDecl::Create(Context, Unit, Directive, Label));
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
  if (Stored && Stored->getDeclContext()->isTranslationUnit())
    ByDirective[Stored->getLocation()] = Stored->getIdentifier();
}

} // namespace ompnames
