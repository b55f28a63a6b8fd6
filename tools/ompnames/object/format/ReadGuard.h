//===- ReadGuard.h - Keep the reading of an untrusted file in bounds ------===//
//
// A corrupt file can point anywhere, and can make a million records share one
// huge string or table. Readers take every range through a ReadGuard and charge
// it for their work. After the first problem they get zeros and empty ranges,
// so they run to their end quickly, and the caller asks for the error once.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_READGUARD_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_READGUARD_H

#include "ompnames/Error.h"
#include "llvm/Support/Endian.h"

namespace ompnames::object {

class ReadGuard {
public:
  explicit ReadGuard(uint64_t FileSize)
      : Allowance(FileSize * WorkPerByte + WorkPerFile) {}

  void fail(const llvm::Twine &Why) {
    if (Problem.empty())
      Problem = Why.str();
  }

  void corrupt(const llvm::Twine &Why) { fail("truncated or corrupt: " + Why); }

  bool failed() const { return !Problem.empty(); }
  llvm::Error error() const {
    return failed() ? makeError(Problem) : llvm::Error::success();
  }

  /// Accounts for \p Work bytes read or allocated; false once reading failed.
  bool charge(uint64_t Work) {
    if (Work > Allowance)
      corrupt("its tables describe far more data than it holds");
    else
      Allowance -= Work;
    return !failed();
  }

  void take(llvm::Error Failure) {
    if (Failure)
      corrupt(llvm::toString(std::move(Failure)));
  }

  template <typename T> T take(llvm::Expected<T> Result) {
    if (Result)
      return std::move(*Result);
    take(Result.takeError());
    return {};
  }

  llvm::StringRef slice(llvm::StringRef Bytes, uint64_t Offset, uint64_t Size,
                        const char *What) {
    if (Offset > Bytes.size() || Size > Bytes.size() - Offset)
      corrupt(llvm::Twine(What) + " lies outside its bounds");
    return failed() ? llvm::StringRef() : Bytes.substr(Offset, Size);
  }

  template <typename T>
  T record(llvm::StringRef Bytes, uint64_t Offset, const char *What) {
    T Record = {};
    llvm::copy(slice(Bytes, Offset, sizeof(T), What),
               reinterpret_cast<char *>(&Record));
    return Record;
  }

  /// The NUL-terminated string at \p Offset.
  llvm::StringRef string(llvm::StringRef Bytes, uint64_t Offset) {
    if (failed())
      return {};
    size_t End = Bytes.find('\0', Offset);
    if (End == llvm::StringRef::npos)
      corrupt("a name lies outside its bounds");
    return charge(End - Offset) ? Bytes.slice(Offset, End) : llvm::StringRef();
  }

private:
  static constexpr uint64_t WorkPerByte = 32;
  static constexpr uint64_t WorkPerFile = 1 << 20;

  uint64_t Allowance;
  std::string Problem;
};

/// The little-endian number at \p Offset, or 0 past the end of \p Bytes.
template <typename T> T numberAt(llvm::StringRef Bytes, uint64_t Offset) {
  char Padded[sizeof(uint64_t)] = {};
  if (Offset <= Bytes.size() && sizeof(T) <= Bytes.size() - Offset)
    std::memcpy(Padded, Bytes.data() + Offset, sizeof(T));
  return static_cast<T>(llvm::support::endian::read64le(Padded));
}

template <typename T> llvm::StringRef bytesOf(const T &Record) {
  return {reinterpret_cast<const char *>(&Record), sizeof(T)};
}

} // namespace ompnames::object

#endif
