#include "libarchive-common.h"
#define HAVE_MKSTEMP 1
#define HAVE_UNISTD_H 1
#define MAJOR_IN_SYSMACROS 1
