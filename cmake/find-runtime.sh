#!/bin/sh
# find-runtime.sh CLANG [ARG...]
# Prints the folder of that Clang's libomptarget, or nothing. The command holds
# a copy of this, since CMake may need the answer before the command is built.
try() {
  if [ -n "$1" ] && [ -e "$1/libomptarget.so" ]; then
    CDPATH='' cd -P -- "$1" && pwd
    exit
  fi
}

for word; do
  case $word in -L?*) try "${word#-L}" ;; esac
done
# The list begins with PREFIX/lib/clang/VERSION.
known=$("$@" -print-search-dirs | sed -n 's/^libraries: =//p')
own=${known%%:*}/../..
try "$own/$("$@" -dumpmachine)"
try "$own"
set -f
IFS=:
for folder in ${LIBRARY_PATH-} $known; do
  try "$folder"
done
