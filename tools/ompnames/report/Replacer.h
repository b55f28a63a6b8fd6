//===- Replacer.h - Replace kernel names in a stream of text --------------===//
//
// Everything but the names passes through byte for byte, and as it arrives, so
// that the filter can sit behind a running program.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_REPORT_REPLACER_H
#define OMPNAMES_TOOL_REPORT_REPLACER_H

#include "llvm/ADT/StringRef.h"
#include <functional>
#include <map>
#include <string>

namespace ompnames::report {

enum class Format { Text, Csv, Json };

inline constexpr llvm::StringLiteral Ellipsis = "\xe2\x80\xa6";
/// GCC has main._omp_fn.0, and in PTX main$_omp_fn$0. The keys have dots.
inline constexpr llvm::StringLiteral GccMarker = "_omp_fn";

/// NAME_debug__ and NAME.kd are part of the kernel, but NAME_1 is another
/// region.
bool makesAnotherName(llvm::StringRef Suffix);
/// Whether \p Rest, which follows a name, shows that a tool has cut that.
bool isCutHere(llvm::StringRef Rest);

class Replacer {
public:
  /// The texts must be valid UTF-8 without control characters.
  /// \p Describe, if given, makes the text of any other whole name, or none.
  Replacer(std::map<llvm::StringRef, std::string> TextByName, Format Syntax,
           std::function<std::string(llvm::StringRef)> Describe = {});

  size_t Replaced = 0, Unknown = 0;

  /// Gives what can be written once \p Chunk has arrived. An empty one is the
  /// end of the input.
  std::string feed(llvm::StringRef Chunk);

private:
  enum class Field { AtStart, Bare, Quoted, AfterQuote, InRemark };
  /// The length of a name at the start of some text, and its replacement.
  using Match = std::pair<size_t, const std::string *>;

  Match findWhole(llvm::StringRef Text) const;
  Match findCutShort(llvm::StringRef Text) const;
  Match findUnlisted(llvm::StringRef Text);
  Match findOfGcc(llvm::StringRef Text);
  std::string quoted(llvm::StringRef Text) const;
  size_t replace(llvm::StringRef Text, size_t Limit, std::string &Out);
  void writeField(llvm::StringRef Text, std::string &Out);
  void endRow();
  size_t writeFields(size_t Scanned, std::string &Out);

  std::map<llvm::StringRef, std::string> Texts;
  Format Syntax;
  std::function<std::string(llvm::StringRef)> Describe;
  std::map<std::string, std::string> Described;
  size_t Longest = 0;
  /// Those that part fields, and those that this row has outside quotes.
  std::string Separators = ",;\t", InRow;
  std::string Pending;
  Field Inside = Field::AtStart;
  bool IsFirstField = true;
};

} // namespace ompnames::report

#endif
