#include "ompnames/Manifest.h"
