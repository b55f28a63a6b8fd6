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
  for (const ElfFile::Section &Section : File.sections()) {
    StringRef Bytes = Section.Contents;
    if (!(Section.Header->sh_flags & ELF::SHF_EXECINSTR) ||
        Bytes.size() > Unread)
      continue;
    Unread -= Bytes.size();
    for (size_t At = 1; At + 4 <= Bytes.size(); ++At) {
      auto Field = uint64_t(
          int64_t(int32_t(support::endian::read32le(Bytes.data() + At))));
      auto Try = [&](uint64_t To) {
        if (To - First <= Span && Wanted.count(To))
          Visit(Section.Address + At, To);
      };
      uint8_t Before = Bytes[At - 1];
      bool IsCallOrJump = (Before | 1) == 0xe9,
           IsRipRelative = (Before & 0xc7) == 5,
           IsMove = (Before & 0xf8) == 0xb8;
      if (IsCallOrJump || IsRipRelative)
        Try(Field + Section.Address + At + 4);
      if (IsMove && Base)
        Try(Field + Base);
      if (File.header().e_type == ELF::ET_EXEC)
        Try(Field);
    }
  }
}

std::unordered_set<uint64_t>
findMentioned(const HostFile &File, std::unordered_set<uint64_t> Addresses) {
  ReadGuard Guard(File.Bytes.size());
  std::map<uint64_t, uint64_t> Slots;
  if (const ElfFile::Section *Got = File.Elf.findSection(".got")) {
    AddressSpace Memory(File.Elf, {}, Guard);
    for (uint64_t At = Got->Address; At - Got->Address < Got->Contents.size();
         At += 8)
      if (uint64_t Held = Memory.valueAt(At).Number.value_or(0);
          Addresses.count(Held))
        Slots[At] = Held;
  }
  for (uint64_t At : make_first_range(Slots))
    Addresses.insert(At);
  const Symbol *Base = File.findSymbol("_GLOBAL_OFFSET_TABLE_");
  std::unordered_set<uint64_t> Mentioned;
  findReferences(File.Elf, Addresses, Base ? Base->Address : 0,
                 [&](uint64_t, uint64_t To) {
                   Mentioned.insert(Slots.count(To) ? Slots[To] : To);
                 });
  return Mentioned;
}

} // namespace ompnames::object
