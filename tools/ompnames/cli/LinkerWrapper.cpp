//===- LinkerWrapper.cpp - ompnames under the name of Clang's wrapper -----===//

#include "cli/RelinkOptions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames {

RelinkOptions::RelinkOptions()
    : Cache("cache", cl::value_desc("FOLDER"),
            cl::desc("Keep the device's machine code here, and compile again "
                     "only the kernels that changed")),
      Policy("cache-policy", cl::value_desc("POLICY"),
             cl::desc("When to prune the cache, as for ThinLTO: "
                      "cache_size_bytes=1g:prune_after=72h")),
      Jobs("j", cl::Prefix, cl::value_desc("N"),
           cl::desc("With --cache, compile N parts at once (default: one on "
                    "each processor)")),
      LongJobs("jobs", cl::aliasopt(Jobs), cl::NotHidden,
               cl::desc("The same as -j")),
      Verbose("v",
              cl::desc("Say what is run, how many parts were reused, and why "
                       "one is large")) {}

Expected<int> runLinkerWrapper(Arguments Args) {
  Command Given(Args.begin() + 1, Args.end());
  Command Expanded = expandResponseFiles(Given);
  std::vector<const char *> Settings = {"ompnames"};
  for (StringRef Word : Expanded)
    if (Word.consume_front(dlink::SettingPrefix) && hasPrefix(Word, "-"))
      Settings.push_back(Word.data());

  RelinkOptions Options;
  cl::opt<std::string> ClangName("clang"), CacheInHex("cache-in-hex");
  cl::list<std::string> ClangArgs("clang-arg");
  cl::opt<bool> IsHostOnly("host-only");
  // A build may give the flags twice.
  for (cl::Option *Single : std::initializer_list<cl::Option *>{
           &Options.Cache, &Options.Policy, &Options.Jobs, &Options.Verbose,
           &ClangName, &CacheInHex, &IsHostOnly})
    Single->setNumOccurrencesFlag(cl::ZeroOrMore);
  if (!parseArguments(Settings, "Options", "", ""))
    return BadInput;
  dlink::RelinkSettings Wanted = Options.settings();
  if (!CacheInHex.empty() && !tryGetFromHex(CacheInHex, Wanted.Cache))
    return makeError("--cache-in-hex is not as `ompnames flags` printed it");
  Wanted.Clang = ClangName;
  Wanted.ClangArgs = ClangArgs;
  Wanted.IsHostOnly = IsHostOnly;
  return dlink::runWrapper(Given, Expanded, Wanted, reportNote);
}

} // namespace ompnames
