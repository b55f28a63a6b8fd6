//===- Outline.cpp - Hash each inclusion, to compare the two sides --------===//

#include "skipping/Outline.h"
#include "core/Compat.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

namespace ompnames {

using namespace clang;

Outline::Outline(CompilerInstance &Compiler, const Paths &Files)
    : View(Compiler, Files),
      ClangsHeaders(Compiler.getHeaderSearchOpts().ResourceDir + "/include/"),
      Open(1) {}

Outline &Outline::install(CompilerInstance &Compiler, const Paths &Files,
                          const HostView *Host) {
  auto *Added = new Outline(Compiler, Files);
  Preprocessor &Lexer = Compiler.getPreprocessor();
  Lexer.addPPCallbacks(std::unique_ptr<PPCallbacks>(Added));
  if (Host) {
    Added->Defined = Host->Defined;
    for (const std::string &Name : Host->DeviceNames)
      Added->DeviceNames.insert(Lexer.getIdentifierInfo(Name));
  }
  return *Added;
}

void Outline::FileChanged(SourceLocation Start, FileChangeReason Reason,
                          SrcMgr::CharacteristicKind Kind, FileID) {
  if (Reason == ExitFile && Open.size() > 1)
    close();
  if (Reason == EnterFile) {
    PresumedLoc Place = View.Sources.getPresumedLoc(Start);
    OpenFile &Entered = Open.emplace_back();
    Entered.Name = Place.isValid() ? Place.getFilename() : "";
    // The runtime's header may be installed apart.
    Entered.IsClangs =
        hasPrefix(Entered.Name, ClangsHeaders) ||
        (SrcMgr::isSystem(Kind) && hasSuffix(Entered.Name, "/omp.h"));
  }
  Open.back().IsSystem = SrcMgr::isSystem(Kind);
}

void Outline::close() {
  const OpenFile &File = Open.back();
  if (File.HasTokens)
    Closed.push_back({File.Name, File.Tokens.finish(),
                      !File.IsClangs && (!File.IsSystem || File.HasOpenMP),
                      File.NamesDeviceCode});
  Open.pop_back();
}

std::vector<Outline::Inclusion> Outline::finish() {
  while (Open.size() > 1)
    close();
  return std::move(Closed);
}

void Outline::stop(const llvm::Twine &What, SourceLocation At) {
  SourcePoint Place = View.pointAt(At);
  if (Obstacle.empty())
    Obstacle = (What + " at " + Place.File + ":" + Twine(Place.Line)).str();
}

void Outline::endDirective(SourceLocation At) {
  ArrayRef<StringRef> Words = *Directive;
  auto Take = [&](StringRef Word) {
    bool IsNext = !Words.empty() && Words.front() == Word;
    Words = Words.drop_front(IsNext);
    return IsNext;
  };
  auto Nest = [Ends = Take("end")](unsigned &Depth) {
    Depth = Ends ? std::max(Depth, 1U) - 1 : Depth + 1;
  };
  bool IsBracket = Words.size() != Directive->size() || Take("begin");
  if (Take("declare")) {
    if (Take("variant") && IsBracket)
      Nest(VariantDepth);
    if (!Take("target"))
      return;
    if (IsBracket || Words.empty())
      Nest(TargetDepth);
    else if (VariantDepth)
      stop("a variant has a declare target directive", At);
  } else if (!Open.back().IsClangs &&
             (Take("requires") || Take("threadprivate") || Take("allocate") ||
              Take("groupprivate"))) {
    stop("it has `omp " + Directive->front() + "`", At);
  }
}

/// A device gets an alias, and its target, whether or not it is declared for
/// it. And a directive that is spelt as an attribute is not followed here.
void Outline::checkAttribute(const Token &Next, StringRef Word) {
  StringRef Attribute = Opener.trim('_');
  if (((Attribute == "alias" || Attribute == "ifunc") && Next.isLiteral()) ||
      Attribute == "cpu_dispatch" ||
      ((Attribute == "directive" || Attribute == "decl") &&
       (Word == "begin" || Word == "declare" || Word == "requires" ||
        Word == "threadprivate" || Word == "allocate")))
    stop("it has the attribute `" + Attribute + "`", Next.getLocation());
}

/// Equal text may pick another specialisation on the device, whose members
/// are then emitted although nothing uses them.
void Outline::checkInstantiation(const Token &Next) {
  if (MayBeInstantiation && Next.isNot(tok::less))
    Instantiation = Next.getLocation();
  MayBeInstantiation = Next.is(tok::kw_template) && !LastQualifies;
  LastQualifies =
      Next.isOneOf(tok::kw_extern, tok::coloncolon, tok::period, tok::arrow);
  if (Instantiation.isValid() && HasDeviceBlock)
    stop("it has declare target, and instantiates a template", Instantiation);
}

void Outline::checkDeviceBlock(const Token &Next, StringRef Word) {
  // Clang's wrappers for a GPU declare parts of the C library for it.
  if (Open.back().IsClangs) {
    if (Next.isOneOf(tok::l_brace, tok::equal) ||
        std::binary_search(Defined.begin(), Defined.end(), hashOf(Word)))
      stop("a header of Clang's gives the device code", Next.getLocation());
    return;
  }
  Open.back().HasOpenMP = HasDeviceBlock = true;
  // The host's parser passes over a variant for another device.
  if (VariantDepth)
    stop("a variant is declared for the device", Next.getLocation());
}

void Outline::add(const Token &Next) {
  if (Next.is(tok::eof) || !Obstacle.empty())
    return;
  OpenFile &File = Open.back();
  const IdentifierInfo *Name =
      Next.isAnnotation() ? nullptr : Next.getIdentifierInfo();
  StringRef Word = Name ? Name->getName() : "";
  StringRef Text = Word;
  if (Next.isLiteral() && Next.getLiteralData()) {
    Text = {Next.getLiteralData(), Next.getLength()};
    if (Next.is(tok::string_literal) &&
        View.isBuildDependent(Next.getLocation(), Text.trim('"')))
      Text = "";
  }
  File.HasTokens = true;
  uint64_t Kind = (Name ? tok::identifier : Next.getKind()) * 4 +
                  (TargetDepth ? 2 : 0) + (VariantDepth ? 1 : 0);
  File.Tokens.add(Kind);
  if (!Text.empty())
    File.Tokens.add(Text);

  if (Name && DeviceNames.contains(Name)) {
    File.NamesDeviceCode = true;
    if (VariantDepth && !File.IsClangs)
      stop("a variant names '" + Word + "', which is declared for the device",
           Next.getLocation());
  }
  if (Next.is(tok::annot_pragma_openmp)) {
    File.HasOpenMP = true;
    Directive.emplace();
  } else if (Directive && Next.is(tok::annot_pragma_openmp_end)) {
    endDirective(Next.getLocation());
    Directive.reset();
  } else if (Directive) {
    Directive->push_back(Word);
  } else if (Next.is(tok::annot_pragma_weakalias)) {
    stop("it has a weak alias", Next.getLocation());
  } else if (TargetDepth) {
    checkDeviceBlock(Next, Word);
  }
  checkInstantiation(Next);
  if (!Opener.empty())
    checkAttribute(Next, Word);
  Opener = Next.is(tok::l_paren) ? LastWord : "";
  LastWord = Word;
}

} // namespace ompnames
