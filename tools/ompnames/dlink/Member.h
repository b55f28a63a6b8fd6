//===- Member.h - The objects that go into a library ----------------------===//

#ifndef OMPNAMES_TOOL_DLINK_MEMBER_H
#define OMPNAMES_TOOL_DLINK_MEMBER_H

#include "object/HostFile.h"

namespace ompnames::dlink {

using namespace object;

using WarningHandler = llvm::function_ref<void(const llvm::Twine &)>;

struct Member {
  HostFile File;
  /// In the archive. Two members may share it.
  std::string Name;
  /// The sections of offload entries that no device link has claimed yet.
  std::vector<unsigned> EntrySections = {};
  /// The targets of the images that took in its device code.
  TargetSet LinkedInto = {};

  auto code() const {
    return llvm::make_filter_range(
        File.Images, [](const DeviceImage &Each) { return !Each.IsLinked; });
  }
  bool offloads() const { return !code().empty() || !EntrySections.empty(); }
  TargetSet targets() const;
};

/// Keeps the order, and drops an object that comes again. Device code must be
/// that of \p Abi.
llvm::Expected<std::vector<Member>> readMembers(llvm::ArrayRef<Part> Parts,
                                                const ClangAbi &Abi);

} // namespace ompnames::dlink

#endif
