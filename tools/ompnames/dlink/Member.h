//===- Member.h - The objects that go into a library ----------------------===//

#ifndef OMPNAMES_TOOL_DLINK_MEMBER_H
#define OMPNAMES_TOOL_DLINK_MEMBER_H

#include "dlink/DeviceCode.h"
#include "llvm/Support/MemoryBuffer.h"
#include <memory>

namespace ompnames::dlink {

struct Member {
  /// In the archive. Two members may share it.
  std::string Name;
  /// For messages: "a.o", or "libb.a(b.o)".
  std::string Origin;
  std::unique_ptr<llvm::MemoryBuffer> File;
  ElfObject Object;

  std::vector<DeviceCode> Code;
  /// The sections of offload entries that no device link has claimed yet.
  std::vector<unsigned> EntrySections;
  /// The targets of the images that took in its device code.
  TargetSet LinkedInto;

  bool offloads() const { return !Code.empty() || !EntrySections.empty(); }
  TargetSet targets() const;
};

/// The section in which Clang \p Major puts offload entries.
llvm::StringRef entrySectionName(unsigned Major);

/// Reads objects and archives, in order. An object that comes again is dropped.
/// Device code must come from Clang \p ClangMajor.
llvm::Expected<std::vector<Member>>
readMembers(llvm::ArrayRef<std::string> Paths, unsigned ClangMajor);

} // namespace ompnames::dlink

#endif
