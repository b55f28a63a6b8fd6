//===- References.cpp - Which addresses a linked file's code mentions -----===//

#include "object/References.h"

using namespace llvm;

namespace ompnames::object {

void findReferences(const ElfFile &File,
                    const std::unordered_set<uint64_t> &Wanted, uint64_t Base,
                    function_ref<void(uint64_t From, uint64_t To)> Visit) {
  if (Wanted.empty())
    return;
  auto [Lowest, Highest] = std::minmax_element(Wanted.begin(), Wanted.end());
  uint64_t First = *Lowest, Span = *Highest - First,
           Unread = File.bytes().size();
  for (const ElfFile::Section &Each : File.sections()) {
    StringRef Code = Each.Contents;
    if (!(Each.Header->sh_flags & ELF::SHF_EXECINSTR) || Code.size() > Unread)
      continue;
    Unread -= Code.size();
    for (size_t At = 1; At + 4 <= Code.size(); ++At) {
      auto Field = uint64_t(
          int64_t(int32_t(support::endian::read32le(Code.data() + At))));
      auto Try = [&](uint64_t To) {
        if (To - First <= Span && Wanted.count(To))
          Visit(Each.Address + At, To);
      };
      uint8_t Before = Code[At - 1];
      bool IsCallOrJump = (Before | 1) == 0xe9,
           IsRipRelative = (Before & 0xc7) == 5,
           IsMove = (Before & 0xf8) == 0xb8;
      if (IsCallOrJump || IsRipRelative)
        Try(Field + Each.Address + At + 4);
      if (IsMove && Base)
        Try(Field + Base);
      if (File.header().e_type == ELF::ET_EXEC)
        Try(Field);
    }
  }
}

} // namespace ompnames::object
