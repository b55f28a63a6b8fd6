//===- Member.h - The objects that go into a library ----------------------===//

#ifndef OMPNAMES_TOOL_DLINK_MEMBER_H
#define OMPNAMES_TOOL_DLINK_MEMBER_H

#include "object/linking/DeviceState.h"

namespace ompnames::dlink {

using namespace object;

using WarningHandler = llvm::function_ref<void(const llvm::Twine &)>;

struct Member {
  HostFile File;
  /// In the archive. Two members may share it.
  std::string Name;
  /// Clang's sections of offload entries that no device link has claimed yet.
  std::vector<unsigned> EntrySections = {};
  /// It is GCC's, and this dlink is for GCC.
  bool HasGccCode = false;
  /// Of its unlinked device code, for all targets.
  DeviceShare Share = {};
  /// The targets of the images that took in its device code.
  TargetSet LinkedInto = {};

  auto code() const {
    return llvm::make_filter_range(
        File.Images, [](const DeviceImage &Each) { return !Each.IsLinked; });
  }
  /// Whether it has anything for this dlink to link.
  bool offloads() const {
    return HasGccCode || !code().empty() || !EntrySections.empty();
  }
  TargetSet targets() const;
  std::vector<llvm::StringRef> symbolsAs(Role Part) const;
};

/// Owns the bytes of the members that it reads.
class MemberReader {
public:
  /// Device code must be that of \p Abi, or GCC's if that is null. With \p
  /// IsForced, a compiler's signature is not believed.
  MemberReader(const ClangAbi *Abi, bool IsForced)
      : Abi(Abi), IsForced(IsForced) {}

  /// These keep the order, and drop an object that comes again.
  llvm::Error addFile(llvm::StringRef Path, std::vector<Member> &Into);
  llvm::Error addParts(llvm::ArrayRef<Part> Parts, std::vector<Member> &Into);
  /// Skips the members that can't be read, as the link may never need them.
  llvm::Error addDependency(llvm::StringRef Path, std::vector<Member> &Into);

  llvm::Expected<Member> read(const Part &From);
  llvm::StringRef keep(llvm::StringRef Bytes);
  const ClangAbi *abi() const { return Abi; }

private:
  const ClangAbi *Abi;
  bool IsForced;
  Mappings Memory;
  std::set<std::pair<std::string, llvm::StringRef>> Seen;
  /// The first that is ELF.
  std::string FirstName;
  unsigned Machine = 0;
};

} // namespace ompnames::dlink

#endif
