//===- LinkerWrapper.cpp - ompnames under the name of Clang's wrapper -----===//

#include "cli/RelinkOptions.h"
#include "cli/Subcommands.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace ompnames {

RelinkOptions::RelinkOptions(cl::OptionCategory &Category)
    : Cache("cache", cl::value_desc("FOLDER"), cl::cat(Category),
            cl::desc("Keep the device's machine code here, and compile again "
                     "only the kernels that changed")),
      Policy("cache-policy", cl::value_desc("POLICY"), cl::cat(Category),
             cl::desc("When to prune the cache, as for ThinLTO: "
                      "cache_size_bytes=1g:prune_after=72h")),
      Jobs("j", cl::Prefix, cl::value_desc("N"), cl::cat(Category),
           cl::desc("With --cache, compile N parts at once (default: one on "
                    "each processor)")),
      LongJobs("jobs", cl::aliasopt(Jobs), cl::NotHidden,
               cl::desc("The same as -j")),
      Verbose("v", cl::cat(Category),
              cl::desc("Say what is run, how many parts were reused, and why "
                       "one is large")) {}

void reportNote(const Twine &Message) {
  errs() << "ompnames: " << printable(Message.str()) << '\n';
}

int runLinkerWrapper(Arguments Args) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Expanded(Args.begin() + 1, Args.end());
  cl::ExpandResponseFiles(Saver, cl::TokenizeGNUCommandLine, Expanded);
  std::vector<const char *> Settings = {"ompnames"};
  for (StringRef Word : Expanded)
    if (Word.consume_front(dlink::SettingPrefix) && hasPrefix(Word, "-"))
      Settings.push_back(Word.data());

  cl::OptionCategory Category("Options");
  RelinkOptions Options(Category);
  cl::opt<std::string> ClangName("clang", cl::cat(Category));
  cl::list<std::string> ClangArgs("clang-arg", cl::cat(Category));
  cl::opt<bool> IsHostOnly("host-only", cl::cat(Category));
  // A build may give the flags twice.
  for (cl::Option *Single : std::initializer_list<cl::Option *>{
           &Options.Cache, &Options.Policy, &Options.Jobs, &Options.Verbose,
           &ClangName, &IsHostOnly})
    Single->setNumOccurrencesFlag(cl::ZeroOrMore);
  if (!parseArguments(Settings, Category, "", ""))
    return BadInput;
  dlink::RelinkSettings Wanted = Options.settings();
  Wanted.Clang = ClangName;
  Wanted.ClangArgs = ClangArgs;
  Wanted.IsHostOnly = IsHostOnly;
  Expected<int> Status =
      dlink::runWrapper({Args.begin() + 1, Args.end()},
                        {Expanded.begin(), Expanded.end()}, Wanted, reportNote);
  return Status ? *Status : reportError(Status.takeError());
}

} // namespace ompnames
