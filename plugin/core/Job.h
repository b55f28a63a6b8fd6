//===- Job.h - What the two halves of the plugin share in one compile -----===//

#ifndef OMPNAMES_PLUGIN_CORE_JOB_H
#define OMPNAMES_PLUGIN_CORE_JOB_H

#include "core/Diagnostics.h"
#include "core/Handoff.h"
#include "core/Transient.h"
#include "llvm/ADT/DenseSet.h"

namespace ompnames {

struct Job {
  Job(Options Settings, Paths Files, TransientNames Transient,
      clang::DiagnosticsEngine &Engine)
      : Settings(std::move(Settings)), Files(std::move(Files)),
        Transient(std::move(Transient)),
        Report(Engine, this->Settings, this->Files) {}
  Job(const Job &) = delete;

  Options Settings;
  Paths Files;
  TransientNames Transient;
  Diagnostics Report;
};

struct HostSite : Site {
  NameInputs Inputs;
  KernelDetails Details;
};

struct HostJob : Job {
  using Job::Job;

  /// Site I stands in on line I + 1.
  std::vector<HostSite> Sites;
  Layouts Types;
  HostView Seen;
  /// The architecture of each offload target, as in "nvptx64".
  std::vector<std::string> Targets;
  /// Of the preprocessed source and the offload targets.
  uint64_t SourceHash = 0;
  bool HasSharedMemory = false, HasNoDebug = false, IsPreprocessed = false;
  /// The symbols of the device functions that other units can call, and of the
  /// variables that a `target update` names.
  std::vector<std::string> ExportedFunctions, UpdatedVariables;
  /// The variables and functions of other units that regions name, on any side.
  std::vector<std::string> OtherState;
};

struct HostVariableUse {
  std::string Symbol;
  std::string Name;
  SourceTrace Use;
  SourcePoint Definition;
  /// Clang gives the device a copy of such a variable, and never initialises
  /// it.
  bool IsStaticLocal;
  /// Whether the host's own code is certain to change it.
  bool IsWritten;
};

/// For each of a kernel's arguments, the index of the host's, if it has one.
using ArgumentOrder = std::vector<std::optional<size_t>>;

/// A function that device code calls where it would go wrong.
struct Trap {
  /// All but the first get a number: an index, or a variable that the host
  /// doesn't pass and that the kernel may have set.
  enum Condition { Always, UnlessZero, IfUnset };

  Condition When;
  std::string Symbol;
  SourcePoint At;
  std::string Reason;
  /// Set for a misread, which `verify` reports.
  std::string Kernel;
  /// The types behind the region's pointers and references.
  std::vector<const void *> DataTypes = {};
};

struct DeviceJob : Job {
  using Job::Job;

  Handoff Host;
  /// For each of the host's sites, the line on which its partner stands in.
  std::vector<unsigned> StandInLines;
  /// For each of the host's sites, whether code generation was asked for it.
  std::vector<bool> WasRequested;
  /// Variables that device code seems to use, and that only the host defines.
  std::vector<HostVariableUse> HostVariables;
  /// The symbols of the constants that the plugin had emitted.
  std::vector<std::string> SuppliedConstants;
  /// If there are any, also those that the device would have without them.
  std::vector<std::string> DeclaredSymbols;
  /// By the host's site, where the kernel's arguments are not the host's.
  std::vector<std::pair<size_t, ArgumentOrder>> Reordered;
  std::vector<Trap> Traps;
  /// Such data may be the device's own, whatever a region's clause says.
  llvm::DenseSet<const void *> AllocatedTypes;

  /// Whether the user asks for what stock Clang does.
  bool allows(const Site &Region, Warning Kind) const {
    return (Region.Allowed | Settings.Allowed) & Kind ||
           Settings.Mismatch == MismatchLevel::Ignore;
  }
};

/// On the device, a site that has no name from the host stands in on this line.
/// So does every region: there the parent tells them apart.
inline constexpr unsigned CommonStandInLine = 1;

/// The parent under which the device emits the region of a host site.
inline constexpr llvm::StringLiteral HolderPrefix = "ompnames_holder_";
inline std::string holderName(size_t SiteIndex) {
  return (HolderPrefix + llvm::Twine(SiteIndex)).str();
}

/// The function that initialises host functions' static constants for a device.
inline constexpr llvm::StringLiteral ConstantsHolder = "ompnames_constants";

/// Warns at the host's site, unless a pragma there allows \p Kind. Returns
/// whether the message was shown.
inline bool warnAt(Diagnostics &Report, const Site &Host, Warning Kind,
                   const llvm::Twine &Message) {
  return !(Host.Allowed & Kind) && Report.warn(Kind, Host.Trace, Message);
}

} // namespace ompnames

#endif
