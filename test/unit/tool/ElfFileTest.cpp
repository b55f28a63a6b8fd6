//===- ElfFileTest.cpp - Reading ELF within bounds ------------------------===//

#include "MadeUpElf.h"
#include "dlink/ElfEditor.h"
#include "gtest/gtest.h"

namespace ompnames::object {

TEST(ReadGuard, GivesNothingAfterItsFirstProblem) {
  ReadGuard Guard(1);
  EXPECT_EQ(Guard.slice("abcd", 1, 2, "a part"), "bc");
  EXPECT_EQ(Guard.slice("abcd", 2, ~uint64_t(0), "a part"), "");
  EXPECT_EQ(Guard.string({"a\0", 2}, 0), "");
  EXPECT_EQ(toString(Guard.error()),
            "truncated or corrupt: a part lies outside its bounds");
  EXPECT_FALSE(ReadGuard(1).charge(2 << 20));
}

TEST(ElfFile, MapsAddressesAndRefusesEveryTruncation) {
  MadeUpElf Program;
  uint64_t Text = Program.add("text");
  uint64_t Pointer = Program.addWords({Text});
  Program.addSection(".data", Text, Program.next());
  llvm::StringRef Bytes = Program.finish();

  ReadGuard Guard(Bytes.size());
  ElfFile Elf(Bytes, Guard);
  EXPECT_EQ(Elf.findSection(".data")->Address, Text);
  AddressSpace Memory(Elf, {}, Guard);
  EXPECT_EQ(Memory.string(Memory.pointer(Pointer)), "text");
  EXPECT_FALSE(Guard.failed());
  Memory.pointer(Bytes.size());
  EXPECT_TRUE(Guard.failed());

  for (size_t Size = 0; Size != Bytes.size(); ++Size) {
    ReadGuard Short(Size);
    ElfFile Cut(Bytes.take_front(Size), Short);
    EXPECT_TRUE(Short.failed()) << Size;
  }
}

TEST(ElfFile, ReadsAnObjectsRelocationsAsTheEditorWritesThem) {
  std::string Linked = MadeUpElf().finish().str();
  Linked[offsetof(llvm::ELF::Elf64_Ehdr, e_type)] = llvm::ELF::ET_REL;
  Linked[offsetof(llvm::ELF::Elf64_Ehdr, e_phnum)] = 0;
  ReadGuard Guard(0);
  dlink::ElfEditor Editor = dlink::ElfEditor::emptyLike(ElfFile(Linked, Guard));
  Editor.addRelocations(0, Relocation{8, uint64_t(-4), 5, 2});
  std::string Object = std::move(Editor).write();

  ElfFile Elf(Object, Guard);
  EXPECT_NE(Elf.sections()[1].Address, Elf.sections()[2].Address);
  std::vector<Relocation> Found =
      Elf.relocationsOf(Elf.sections().front(), Guard);
  ASSERT_EQ(Found.size(), 1U);
  EXPECT_EQ(std::tuple(Found[0].Offset, Found[0].Addend, Found[0].SymbolIndex,
                       Found[0].Type),
            std::tuple(8U, uint64_t(-4), 5U, 2U));
}

} // namespace ompnames::object
