#include "libarchive-common.h"
#define HAVE_IO_H 1
#define HAVE_WINCRYPT_H 1
#define gid_t short
#define id_t short
#define uid_t short
#ifdef _MSC_VER
#define mode_t unsigned short
#define pid_t int
#define ssize_t int64_t
#endif

/* It turns names into the code page of the locale, and ours are UTF-8 whatever that is. */
#include <locale.h>
#include <windows.h>
#define setlocale(category, name) ((char *)"utf8.65001")
#define GetOEMCP() CP_UTF8
