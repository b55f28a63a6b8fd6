//===- Outline.h - Hash each inclusion, to compare the two sides ----------===//
//
// The host's AST tells that a unit has nothing for a device only if the device
// reads the same text. But a GPU's system headers are never quite the host's:
//
//   main.cpp      the user's own        decisive: must be the same
//   <RAJA.hpp>    has OpenMP pragmas    decisive
//   <cmath>       differs on a GPU      can't put anything on the device
//
// Nothing gets onto a device without a directive or one of a few attributes,
// which this looks for too.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_SKIPPING_OUTLINE_H
#define OMPNAMES_PLUGIN_SKIPPING_OUTLINE_H

#include "ast/LexerCallbacks.h"
#include "ast/SourceRoute.h"
#include "core/HostView.h"
#include "ompnames/Hasher.h"
#include "llvm/ADT/DenseSet.h"

namespace ompnames {

class Outline : public LexerCallbacks {
public:
  struct Inclusion {
    llvm::StringRef File;
    uint64_t Hash;
    bool IsDecisive;
    /// It has a name that the host saw declared for the device.
    bool NamesDeviceCode;
  };

  /// \p Host is null on the host. The preprocessor owns the result.
  static Outline &install(clang::CompilerInstance &Compiler, const Paths &Files,
                          const HostView *Host);

  void add(const clang::Token &Next);
  /// Those that have tokens, in the order in which they end.
  std::vector<Inclusion> finish();

  /// What the tokens alone show to need a compile, or nothing.
  std::string Obstacle;

private:
  struct OpenFile {
    llvm::StringRef Name;
    bool IsSystem = false;
    bool IsClangs = false;
    bool HasTokens = false;
    bool HasOpenMP = false;
    bool NamesDeviceCode = false;
    Hasher Tokens;
  };

  Outline(clang::CompilerInstance &Compiler, const Paths &Files);
  void FileChanged(clang::SourceLocation Start, FileChangeReason Reason,
                   clang::SrcMgr::CharacteristicKind Kind,
                   clang::FileID) override;
  void close();
  void endDirective(clang::SourceLocation At);
  void checkAttribute(const clang::Token &Next, llvm::StringRef Word);
  void checkInstantiation(const clang::Token &Next);
  void checkDeviceBlock(const clang::Token &Next, llvm::StringRef Word);
  void stop(const llvm::Twine &What, clang::SourceLocation At);

  SourceView View;
  std::string ClangsHeaders;
  llvm::DenseSet<const clang::IdentifierInfo *> DeviceNames;
  llvm::ArrayRef<uint64_t> Defined;
  std::vector<OpenFile> Open;
  std::vector<Inclusion> Closed;
  /// The words of the OpenMP directive that is being read.
  std::optional<llvm::SmallVector<llvm::StringRef, 4>> Directive;
  unsigned TargetDepth = 0;
  unsigned VariantDepth = 0;
  bool HasDeviceBlock = false;
  /// Of the previous token: it is a `template` that may begin a declaration; or
  /// after it, `template` would not define anything.
  bool MayBeInstantiation = false, LastQualifies = false;
  clang::SourceLocation Instantiation;
  /// The previous token's word, and the word before a parenthesis just opened.
  llvm::StringRef LastWord, Opener;
};

} // namespace ompnames

#endif
