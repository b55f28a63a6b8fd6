#define FACTOR 3
#include "scale.h"

int thrice(int value) { return scale(value); }
