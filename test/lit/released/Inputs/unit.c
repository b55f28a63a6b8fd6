#include "scale.h"

int NAME(int value) { return scale(value); }
