/* Needs no C runtime, so that an MSVC-style linker can link it against the import library alone. */
#include <plumbray.h>

int start(void) { return plumb_status_name(PLUMB_OK)[0] ? 0 : 1; }
