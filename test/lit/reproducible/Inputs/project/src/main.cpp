#include "scale.h"

int library(int total);
int main() { return library(scale(0)) == 108 ? 0 : 1; }
