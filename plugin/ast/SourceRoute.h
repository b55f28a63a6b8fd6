//===- SourceRoute.h - How the preprocessor reached a location ------------===//
//
// A line does not identify a piece of code:
//
//   void step(void) {
//   #include "add.inc"     // add.inc:1, through this line
//   #include "add.inc"     // add.inc:1, through this one
//     BOTH(x)              // two regions, through different macros
//   }
//
// A SourceRoute lists the includes and macros on the way. It uses presumed
// lines, so preprocessed input gives the same includes; its macros are gone.
// No hash here sees more of a path than the file's own name.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_SOURCEROUTE_H
#define OMPNAMES_PLUGIN_AST_SOURCEROUTE_H

#include "ast/Depths.h"
#include "core/Paths.h"
#include "ompnames/Manifest.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include <optional>

namespace ompnames {

/// The compile's sources, and how to write their paths.
class SourceView {
public:
  SourceView(clang::CompilerInstance &Compiler, const Paths &Files);

  SourcePoint pointAt(clang::SourceLocation Loc) const;

  /// Empty if the token is written in a file or in a macro's argument.
  llvm::StringRef macroThatSpells(clang::SourceLocation Token) const;

  /// True for the text of __FILE__, __DATE__ and the like.
  bool isBuildDependent(clang::SourceLocation Literal,
                        llvm::StringRef Text) const;

  /// Of the line, and of a name that all paths to its file have in common.
  uint64_t hashOfLine(const clang::PresumedLoc &Place) const;

  /// Of the use of a macro that ends with the token at \p Last.
  uint64_t hashOfArguments(clang::SourceLocation Last) const;

  clang::ASTContext &Context;
  clang::SourceManager &Sources;
  clang::Preprocessor &Lexer;
  const bool IsPreprocessed;
  mutable RecordDepths Depths;
  /// From `requires atomic_default_mem_order`.
  std::optional<unsigned> DefaultMemoryOrder;

private:
  const Paths Files;
  /// By the address of Clang's own copy of the name.
  mutable llvm::DenseMap<const char *, std::string> PortableNames;
  mutable llvm::DenseMap<const char *, uint64_t> RealNames;
  mutable llvm::DenseMap<clang::SourceLocation, uint64_t> Arguments;
};

class SourceRoute {
public:
  SourceRoute(const SourceView &View, clang::SourceLocation Loc);

  /// Sets aside the includes and macros that also lead to \p Outer, the start
  /// of the enclosing function.
  SourceRoute &within(const SourceRoute &Outer);

  /// The line and column, and the lines of the inner includes.
  uint64_t position() const;
  /// The same, but all that one `#pragma` may select counts as one place.
  uint64_t use() const;
  /// The includes that were set aside.
  uint64_t outerIncludes() const;
  /// Which text in each macro's definition and arguments leads here.
  uint64_t origin() const;
  /// The names of the macros and the text of their arguments; not where they
  /// are defined.
  uint64_t macroUses() const;
  /// The same, of those that lead to \p Other too.
  uint64_t macroUsesAround(const SourceRoute &Other) const;
  bool isIncluded() const { return InnerIncludes; }
  /// Where the token is written, if that is outside any macro's definition;
  /// otherwise macroUses().
  uint64_t gist() const;
  /// The names of the inner files and macros, and no line at all.
  uint64_t route() const;

  SourceTrace trace() const;

private:
  struct MacroStep {
    llvm::StringRef Name;
    /// Identifies one expansion.
    clang::SourceLocation Use;
    clang::SourceLocation EndOfUse;
    clang::SourceLocation Text;
  };

  uint64_t hashPlaces(llvm::ArrayRef<clang::SourceLocation> Places) const;

  const SourceView &View;
  clang::SourceLocation Outermost;
  /// For a macro's argument, where it is written.
  clang::SourceLocation Written;
  /// Both innermost first.
  llvm::SmallVector<clang::SourceLocation, 4> Includes;
  llvm::SmallVector<MacroStep, 4> Macros;
  size_t InnerIncludes;
  size_t InnerMacros;
};

} // namespace ompnames

#endif
