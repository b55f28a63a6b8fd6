#define FACTOR 2
#include "scale.h"

int twice(int value) { return scale(value); }
