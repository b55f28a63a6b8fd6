//===- Resources.h - What a kernel takes of a GPU -------------------------===//

#ifndef OMPNAMES_RESOURCES_H
#define OMPNAMES_RESOURCES_H

#include "llvm/ADT/StringRef.h"
#include <array>
#include <optional>
#include <string>

namespace ompnames {

struct Resources {
  /// From the costliest to grow to the least.
  enum Figure {
    Spills,
    ScalarSpills,
    Stack,
    Registers,
    Shared,
    Accumulators,
    ScalarRegisters,
    FigureCount
  };
  /// In JSON.
  static constexpr std::array<llvm::StringLiteral, FigureCount> Keys = {
      "spilled_registers", "spilled_scalar_registers",
      "stack_bytes",       "registers",
      "shared_bytes",      "accumulator_registers",
      "scalar_registers"};

  /// Each is unset where the image doesn't show it.
  std::array<std::optional<uint32_t>, FigureCount> Figures;
  /// Whether it may take more stack than its figure, as by recursion.
  std::optional<bool> HasDynamicStack;
  /// "generic", "spmd", "generic-spmd", or nothing.
  std::string Mode;
};

} // namespace ompnames

#endif
