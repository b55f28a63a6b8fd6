//===- Library.h - Make a static library for any linker -------------------===//
//
// A linker takes an archive member only if something refers to it, and only the
// compiler's own link makes and registers device images. dlink does that
// beforehand. docs/static-libraries.md describes the result.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_LIBRARY_H
#define OMPNAMES_TOOL_DLINK_LIBRARY_H

#include "dlink/Member.h"
#include "object/ArchiveWriter.h"
#include "toolchain/Clang.h"

namespace ompnames::dlink {

struct Contents {
  std::vector<Member> Members;
  /// Those that the joined libraries had.
  std::set<std::string> Guards;
  /// By device symbol, a library that has it but can't be joined.
  llvm::StringMap<std::string> Closed;
  /// Those for which a joined library had bitcode as its image.
  TargetSet JitTargets;
};

struct Request {
  std::vector<std::string> Inputs;
  /// Taken in only as far as the inputs need their device code.
  std::vector<std::string> Dependencies;
  std::string Output;
  /// Empty for the default.
  TargetSet Targets;
  /// Leave out what a later dlink would need to join it.
  bool IsClosed;
  /// Only warn where a refusal rests on a guess.
  bool IsForced;
  WarningHandler Warn;
  /// For Clang's link of each image: see relink/Relink.h.
  Command CacheFlags = {};
};

llvm::Error linkWithClang(const Clang &Compiler, const Request &Wanted);
llvm::Error linkWithGcc(const Driver &Compiler, const Request &Wanted);

// The rest is for those two.

using NewMembers = llvm::Expected<std::vector<NewMember>>;

/// Reads and joins the inputs, and writes what \p Link makes of them. \p Abi is
/// null for GCC.
llvm::Error makeLibrary(const Request &Wanted, const ClangAbi *Abi,
                        llvm::function_ref<NewMembers(Contents &)> Link);

/// Equal only for libraries whose members could stand in for each other.
std::string identify(llvm::ArrayRef<Member> Members, const Driver &Compiler,
                     const Request &Wanted);

/// Runs a device link. If it fails on undefined symbols, says who needs them.
llvm::Error runDeviceLink(Driver Compiler, const llvm::Twine &Purpose,
                          llvm::ArrayRef<std::string> Args,
                          const Contents &Inputs);

/// Refuses a library whose kernels are sure to crash, and warns of one that the
/// rest of a program may spoil.
llvm::Error checkHazards(llvm::ArrayRef<Member> Members, bool IsForced,
                         WarningHandler Warn);

/// The members of the library to make: \p Inputs, with the libraries that must
/// be joined replaced by their objects, and what they need of \p Dependencies.
Contents join(MemberReader &Reader, std::vector<Member> Inputs,
              std::vector<Member> Dependencies, WarningHandler Warn);

} // namespace ompnames::dlink

#endif
