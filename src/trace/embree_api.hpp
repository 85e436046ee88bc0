#pragma once

// Debian 12 has version 3 of Embree, and later releases have version 4.
#if TINTYPE_EMBREE_VERSION == 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
