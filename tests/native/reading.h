/* Reads bytes that a test has made. */
#ifndef TESTS_READING_H
#define TESTS_READING_H

#include "made_files.h"
#include "support.h"

/* Reads a copy, labelled "bytes", that has no room after it, so that the sanitizer sees any read past the end. */
wm_status read_exactly(const void *bytes, size_t size, wm_model **model, wm_error *err);
made_file file_at(const char *path);

/* These free the file, and check any model with assert_valid. */
wm_model *read_made(made_file file);
void assert_rewrites_exactly(made_file file);
void assert_every_truncation_is_refused(made_file file);

#endif
