/* wolfmodel convert: one file, or a folder of them. */
#ifndef CLI_CONVERT_H
#define CLI_CONVERT_H

#include "options.h"

/* An outcome has the bytes read and written, and the furthest that encoding moved a vertex. */
typedef struct outcome {
    uint64_t size_in, size_out;
    float error;
    bool has_mdc;    /* This is true if MDC data was written. */
    bool has_levels; /* This is true if the data is of a format that has levels of detail. */
} outcome;

/* Both print what they did, or why they could not. A file that is `one_of_many` may make the folders that it needs. */
bool convert_file(const char *from, const char *to, const options *chosen, bool one_of_many, outcome *result);
bool convert_folder(const char *from, const char *to, const options *chosen);

void print_outcome(const char *what, outcome result);

#endif
