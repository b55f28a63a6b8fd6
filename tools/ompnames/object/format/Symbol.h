//===- Symbol.h - A symbol of an ELF file, of bitcode or of PTX -----------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_SYMBOL_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_SYMBOL_H

#include "ompnames/Compat.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace ompnames::object {

enum class Linkage : uint8_t {
  Undefined,
  Local,
  /// May be overridden by other code.
  Weak,
  /// Inline or a template: the language promises that all copies agree.
  Shared,
  Strong,
};

struct Symbol {
  llvm::StringRef Name;
  /// In an ELF object, see ElfFile::Section::Address. 0 outside ELF.
  uint64_t Address = 0;
  uint64_t Size = 0;
  /// 0 for a symbol that is in no ELF section.
  uint32_t Section = 0;
  Linkage Link = Linkage::Undefined;
  bool IsFunction = false;
  /// From other libraries.
  bool IsHidden = false;
  /// If it is undefined, whether it may stay so.
  bool IsOptional = false;

  bool isDefined() const { return Link != Linkage::Undefined; }
  bool isExternal() const { return isDefined() && Link != Linkage::Local; }
  /// Data, other than a compiler's labels and its pointers for unwinding.
  bool isVariable() const {
    return !IsFunction && !hasPrefix(Name, ".") && !hasPrefix(Name, "DW.ref.");
  }
  bool contains(uint64_t Where) const {
    return Where == Address || (Where > Address && Where - Address < Size);
  }
};

} // namespace ompnames::object

#endif
