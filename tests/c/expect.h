/* Checks for the C test programs. A failure names its line and ends the program. */
#ifndef EXPECT_H
#define EXPECT_H
#include <stdio.h>
#include <stdlib.h>

#include "plumbray.h"

#define EXPECT(condition)                                                                              \
  do {                                                                                                 \
    if (!(condition)) {                                                                                \
      fprintf(stderr, "%s:%d: %s (last error: %s)\n", __FILE__, __LINE__, #condition, plumb_last_error()); \
      exit(EXIT_FAILURE);                                                                              \
    }                                                                                                  \
  } while (0)
#define OK(call) EXPECT((call) == PLUMB_OK)
#endif
