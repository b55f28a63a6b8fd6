//===- Steps.h - The steps that make a library of Clang's objects ---------===//

#ifndef OMPNAMES_TOOL_DLINK_CLANG_STEPS_H
#define OMPNAMES_TOOL_DLINK_CLANG_STEPS_H

#include "dlink/Library.h"
#include "toolchain/Scratch.h"

namespace ompnames::dlink {

// ImageChoice.cpp

/// Picks the images to link, given the targets that each member has code for.
/// A generic request stands for the specific targets that the members have, and
/// no request stands for all of them.
llvm::Expected<TargetSet> chooseImages(llvm::ArrayRef<TargetSet> Members,
                                       const TargetSet &Requested);

/// Returns the images to link and sets each member's LinkedInto. Reports every
/// member that an image has to do without.
llvm::Expected<TargetSet> assignImages(llvm::MutableArrayRef<Member> Members,
                                       const TargetSet &Requested,
                                       const ClangAbi &Abi,
                                       WarningHandler Warn);

// ImageLink.cpp

struct Image {
  Target Device;
  /// As Clang embeds it: perhaps inside an offload binary.
  std::string Bytes;
  /// Where the device's own file lies in Bytes.
  size_t FileOffset = 0;
  size_t FileSize = 0;

  llvm::StringRef file() const {
    return llvm::StringRef(Bytes).substr(FileOffset, FileSize);
  }
};

/// The pieces of \p Input that go into \p Image.
std::vector<const DeviceImage *> codeFor(const Member &Input,
                                         const Target &Image);

/// Have the driver link for \p Device.
Command targetFlags(const Clang &Compiler, const Target &Device,
                    bool HasBitcode);

/// Links the code of the members whose LinkedInto has \p Device, in order.
llvm::Expected<Image> linkImage(const Clang &Compiler, const Target &Device,
                                const Contents &Inputs, const Request &Wanted);

// FixedTable.cpp

struct TableRow {
  const Entry *InMember;
  size_t MemberIndex;
  /// Rows for one thing, such as a header template's kernel, share a number.
  size_t Identity;
};

/// One row for each entry of each member that went into an image.
std::vector<TableRow> makeFixedTable(llvm::ArrayRef<Member> Members);

/// Fails if the runtime would pair \p Rows with other entries of \p Linked.
llvm::Error checkPositions(llvm::ArrayRef<TableRow> Rows, const Image &Linked,
                           const ClangAbi &Abi);

// HostEdits.cpp

/// Whether it is a reference to an anchor.
bool isAnchor(const Symbol &Needed);

/// Edits each member that offloads: its device code is put out of Clang's
/// sight, or goes if \p IsClosed; its entries and region IDs become the
/// library's own; and it refers to the registration. One whose regions are in
/// no image is made to fail a link.
NewMembers editMembers(llvm::ArrayRef<Member> Members,
                       llvm::ArrayRef<TableRow> Rows, const LibraryNames &Names,
                       bool IsClosed);

/// A member of the library \p Id as an object for another dlink, if it has kept
/// its device code and is in no other library.
std::optional<std::string> undoEdits(const HostFile &Edited, llvm::StringRef Id,
                                     const ClangAbi &Abi);

// Registration.cpp

struct Registration {
  LibraryNames Names;
  std::vector<Image> Images;
  std::set<std::string> Anchors, Guards;
  /// The size of the entries of all members together.
  uint64_t EntryBytes = 0;
  /// Empty unless the runtime needs a fixed table.
  std::vector<TableRow> Rows;
};

/// Returns the object file.
llvm::Expected<std::string> compileRegistration(const Clang &Compiler,
                                                const Registration &Library);

/// The same for any C++ \p Text that dlink writes.
llvm::Expected<std::string> compileMember(const Clang &Compiler,
                                          const Scratch &Folder,
                                          const std::string &Job,
                                          llvm::StringRef Text);

// RuntimeBinding.cpp

/// Redirects the omp_* calls in Clang's \p Members, and adds the member that
/// takes them.
llvm::Error bindToLlvmRuntime(const Clang &Compiler,
                              std::vector<NewMember> &Members,
                              WarningHandler Warn);

} // namespace ompnames::dlink

#endif
