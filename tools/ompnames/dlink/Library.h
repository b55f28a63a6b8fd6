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
#include "object/format/Containers.h"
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

inline void addError(llvm::Error &Failures, const llvm::Twine &Message) {
  Failures = llvm::joinErrors(std::move(Failures), makeError(Message));
}

/// Refuses a library whose kernels are sure to crash, and warns of one that the
/// rest of a program may spoil.
llvm::Error checkHazards(llvm::ArrayRef<Member> Members, const Request &Wanted);

/// The members of the library to make: \p Inputs, with the libraries that must
/// be joined replaced by their objects, and what they need of \p Dependencies.
Contents join(MemberReader &Reader, std::vector<Member> Inputs,
              std::vector<Member> Dependencies, WarningHandler Warn);

// A later dlink recognises a stored library by these names, so their spellings
// stay.

inline constexpr llvm::StringLiteral EntryPrefix = "__ompnames_entry_";

/// In a member: a relocation against the registrar.
inline constexpr llvm::StringLiteral TieSection = ".rodata.ompnames";
/// In the member that GCC's objects became: those objects, as an archive.
inline constexpr llvm::StringLiteral KeptObjectsSection = ".ompnames.objects";

struct LibraryNames {
  /// 16 hex digits: a hash of the offloading members and their targets.
  std::string Id;
  /// A C identifier, so that linkers define __start_ and __stop_ symbols.
  std::string EntrySection;

  /// Registers the images. Referring to it pulls the registration member.
  std::string registrar() const { return RegistrarPrefix.str() + Id; }
  /// An entry in a member, for the rows of a fixed table.
  std::string entry(size_t Identity) const {
    return EntryPrefix.str() + Id + '_' + std::to_string(Identity);
  }
  std::string registrationMember() const { return "ompnames-" + Id + ".o"; }
};

} // namespace ompnames::dlink

#endif
