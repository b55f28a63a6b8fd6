//===- Hasher.h - xxHash over a sequence of fields ------------------------===//

#ifndef OMPNAMES_HASHER_H
#define OMPNAMES_HASHER_H

#include "ompnames/Hash.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Endian.h"
#include <type_traits>

namespace ompnames {

/// Gives the same result on every machine. Strings carry their length, so
/// ("ab", "c") and ("a", "bc") differ.
class Hasher {
public:
  template <typename... Fields> Hasher &add(const Fields &...Values) {
    (addField(Values), ...);
    return *this;
  }

  uint64_t finish() const { return hashBytes(Bytes.str()); }

private:
  /// Long input is folded as it comes. Every name depends on where.
  static constexpr size_t FoldAt = 4096;

  template <typename Field> void addField(const Field &Value) {
    if constexpr (std::is_integral_v<Field> || std::is_enum_v<Field>) {
      addNumber(static_cast<uint64_t>(Value));
    } else {
      llvm::StringRef Text(Value);
      addNumber(Text.size());
      Bytes.append(Text);
    }
  }

  void addNumber(uint64_t Number) {
    if (Bytes.size() >= FoldAt) {
      uint64_t Folded = finish();
      Bytes.clear();
      append(Folded);
    }
    append(Number);
  }

  void append(uint64_t Number) {
    Bytes.resize_for_overwrite(Bytes.size() + sizeof(Number));
    llvm::support::endian::write64le(Bytes.end() - sizeof(Number), Number);
  }

  llvm::SmallString<256> Bytes;
};

template <typename... Fields> uint64_t hashOf(const Fields &...Values) {
  return Hasher().add(Values...).finish();
}

} // namespace ompnames

#endif
