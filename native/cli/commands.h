/* The commands. Each returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "options.h"

enum { STATUS_FINE = 0, STATUS_FAILED = 1, STATUS_BAD_USAGE = 2 };

int run_info(const options *chosen);
int run_convert(const options *chosen);
int run_diff(const options *chosen);
int run_check(const options *chosen);
int run_pack(const options *chosen);
int run_ls(const options *chosen);

#endif
