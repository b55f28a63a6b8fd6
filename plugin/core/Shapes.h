//===- Shapes.h - How one side lays out the types that kernels share ------===//

#ifndef OMPNAMES_PLUGIN_CORE_SHAPES_H
#define OMPNAMES_PLUGIN_CORE_SHAPES_H

#include "ompnames/Manifest.h"
#include <cstdint>

namespace ompnames {

/// Tells a captured variable that each side calls by another name from two
/// variables that both sides have.
struct VariableId {
  /// For one that a macro declares, the text that does; otherwise 0.
  uint64_t Origin = 0;
  /// Its name within its function; 0 for a member of a class.
  uint64_t InScope = 0;
};

struct Member {
  enum Role {
    /// Or a lambda's capture.
    Field,
    /// A base or an anonymous struct, whose members count as the record's own.
    Part,
    /// A part whose offset holds only if the record is a whole object.
    VirtualBase,
  };

  Role Is = Field;
  std::string Name;
  uint64_t BitOffset = 0;
  /// 0 unless it is a bit-field.
  unsigned BitWidth = 0;
  unsigned Shape = 0;
  VariableId Variable;
  SourcePoint At;
  /// In bytes.
  uint64_t Alignment = 0;
  /// Clang's declaration. It stays on its own side.
  const void *Handle = nullptr;
};

struct Shape {
  enum Kind {
    /// Void, incomplete or nested too deeply, so it agrees with anything.
    Opaque,
    Integer,
    Floating,
    Pointer,
    Array,
    Record,
    /// Its members are its result and its parameters.
    Function,
    /// Only its size is known.
    Other,
  };
  enum Sign : unsigned { Signless, Signed, Unsigned };

  Kind Is = Opaque;
  /// In bytes; 0 if not known at compile time.
  uint64_t Size = 0;
  /// An integer's Sign, or the bits in a floating type's significand.
  unsigned Detail = 0;
  /// Of a pointer or an array.
  unsigned Element = 0;
  /// For messages only.
  std::string Name;
  SourcePoint At;
  std::vector<Member> Members;
  /// Clang's type. It stays on its own side.
  const void *Handle = nullptr;
};

struct Layouts {
  /// The first is opaque.
  std::vector<Shape> Shapes = {Shape()};
  /// The key and the shape of each type to which device code casts a pointer.
  std::vector<std::pair<uint64_t, unsigned>> CastTargets;
  /// VariableId::InScope of all variables of the functions that declare a
  /// captured one.
  std::vector<uint64_t> VariablesInScope;
};

} // namespace ompnames

#endif
