//===- OffloadKey.h - An entry that the host expects of each device -------===//

#ifndef OMPNAMES_PLUGIN_CORE_OFFLOADKEY_H
#define OMPNAMES_PLUGIN_CORE_OFFLOADKEY_H

#include "ompnames/Compat.h"
#include "ompnames/KernelName.h"

namespace ompnames {

struct OffloadKey {
  bool IsVariable = false;
  /// The name of a variable or an indirect function is all in Parent. Clang
  /// files a variable's constructor as a region, with its whole name there.
  KernelName Name;
  unsigned Count = 0;
  unsigned Flags = 0;

  bool parentIsWholeName() const {
    return IsVariable || hasPrefix(Name.Parent, KernelPrefix);
  }
  /// The symbol that the key stands for.
  std::string symbol() const {
    if (parentIsWholeName())
      return Name.Parent;
    return Count ? Name.str() + "_" + std::to_string(Count) : Name.str();
  }
};

} // namespace ompnames

#endif
