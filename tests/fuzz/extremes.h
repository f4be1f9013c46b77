/* These are the costliest files that the limits let through, each at one or more of them. */
#ifndef TESTS_EXTREMES_H
#define TESTS_EXTREMES_H

#include "made_files.h"

typedef struct extreme {
    const char *name;
    recipe plan;
    size_t limited_count; /* This is the offset in `plan` of a count that cannot be any higher. */
    const char *limit;    /* If that count is raised, the refusal has these words. */
} extreme;

extern const extreme extremes[];
extern const size_t extreme_count;

/* Gives this process 1 GB of address space. */
void cap_memory(void);

#endif
