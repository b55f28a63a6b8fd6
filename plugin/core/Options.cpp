//===- Options.cpp - The options, and the names of the warnings -----------===//

#include "core/Options.h"
#include "ompnames/Compat.h"
#include "ompnames/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MathExtras.h"

namespace ompnames {
namespace {

using llvm::StringRef;

struct OptionSpec {
  /// With the form of its value after '=', if it takes one.
  llvm::StringLiteral Usage;
  llvm::StringLiteral Summary;
  /// Returns false for a value that the option does not take. Null for
  /// `allow`, which has a message of its own.
  bool (*Apply)(Options &, StringRef Value);
};

template <bool Options::*Flag, bool State>
bool setFlag(Options &Parsed, StringRef) {
  Parsed.*Flag = State;
  return true;
}

bool setUnitId(Options &Parsed, StringRef Value) {
  Parsed.UnitId = Value.str();
  return !Value.empty();
}

bool setMismatch(Options &Parsed, StringRef Value) {
  Parsed.Mismatch = Value == "error"    ? MismatchLevel::Error
                    : Value == "ignore" ? MismatchLevel::Ignore
                                        : MismatchLevel::Warn;
  return Parsed.Mismatch != MismatchLevel::Warn || Value == "warn";
}

constexpr OptionSpec Specs[] = {
    {"unit-id=TEXT", "tell this unit from the others in a link by TEXT",
     setUnitId},
    {"scheme=3", "accepted, as there is no other",
     [](Options &, StringRef Value) { return Value == "3"; }},
    {"mismatch=warn|error|ignore", "report where host and device disagree",
     setMismatch},
    {"allow=NAME", "silence the warning of that name", nullptr},
    {"advisory", "keep warnings from becoming errors under -Werror",
     setFlag<&Options::Advisory, true>},
    {"short-names", "put a title or a plain name into each kernel's symbol",
     setFlag<&Options::ShortNames, true>},
    {"skip-empty", "parse nothing for a device that would get no code",
     setFlag<&Options::SkipEmpty, true>},
    {"remarks", "explain each name, each pairing and each skip",
     setFlag<&Options::Remarks, true>},
    {"anchor", "make it a link error to omit `ompnames dlink`",
     setFlag<&Options::Anchor, true>},
    {"no-manifest", "leave out the section that records each site",
     setFlag<&Options::Manifest, false>},
    {OffOption, "do nothing, whatever the other options are",
     [](Options &, StringRef) { return true; }},
    {"help", "print this list", setFlag<&Options::Help, true>},
};

} // namespace

llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> Arguments) {
  Options Parsed;
  for (StringRef Argument : Arguments) {
    const auto *Spec = llvm::find_if(Specs, [&](const OptionSpec &Known) {
      return Known.Usage.split('=').first == Argument.split('=').first;
    });
    if (Spec == std::end(Specs)) {
      std::vector<StringRef> Usages;
      for (const OptionSpec &Known : Specs)
        Usages.push_back(Known.Usage);
      return makeError("unknown option '" + Argument + "'; the options are " +
                       llvm::join(Usages, ", "));
    }
    StringRef Value = Argument.split('=').second;
    if (Spec->Usage.contains('=') != Argument.contains('=') ||
        (Spec->Apply && !Spec->Apply(Parsed, Value)))
      return makeError(
          "bad option '" + Argument + "'; " +
          (hasPrefix(Argument, "scheme=")
               ? "there is only scheme 3, so remove the option and rebuild; "
                 "`ompnames diff OLD NEW` gives each kernel's new name"
               : "write " + Spec->Usage.str()));
    if (Spec->Apply)
      continue;
    llvm::Expected<WarningSet> Allowed = parseWarnings(Value);
    if (!Allowed)
      return Allowed.takeError();
    Parsed.Allowed |= *Allowed;
  }
  return Parsed;
}

void printOptions(llvm::raw_ostream &OS) {
  OS << "ompnames " OMPNAMES_VERSION
        ": give each option as -fplugin-arg-ompnames-OPTION\n";
  for (const OptionSpec &Spec : Specs)
    OS << "  " << llvm::left_justify(Spec.Usage, 28) << Spec.Summary << '\n';
}

/// In the order of the bits.
static constexpr llvm::StringLiteral WarningNames[] = {
    "layout",           "captures",           "different-source",
    "host-only-region", "host-only-function", "host-only-variable",
    "missing-variable", "unused-label",       "inode-name",
    "host-only-module"};

StringRef nameOf(Warning Kind) { return WarningNames[llvm::Log2_32(Kind)]; }

llvm::Expected<WarningSet> parseWarnings(StringRef Names) {
  llvm::SmallVector<StringRef, 2> Listed;
  Names.split(Listed, ',');
  WarningSet Parsed = 0;
  for (StringRef Name : Listed) {
    const auto *Found = llvm::find(WarningNames, Name);
    if (Found == std::end(WarningNames))
      return makeError(
          "no warning is called '" + Name + "'; the names are " +
          llvm::join(std::begin(WarningNames), std::end(WarningNames), ", "));
    Parsed |= 1U << (Found - WarningNames);
  }
  return Parsed;
}

} // namespace ompnames
