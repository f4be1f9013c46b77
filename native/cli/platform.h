/* What the command needs of the system beyond standard C. Paths and arguments are UTF-8 everywhere. */
#ifndef CLI_PLATFORM_H
#define CLI_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PATH_SIZE = 4096, MAX_THREADS = 64 };

/* Each system's entry point calls this with the arguments after the command's name, ended by NULL. */
int run_wolfmodel(char **arguments);

bool platform_stderr_is_terminal(void);

typedef struct path_facts {
    bool exists, is_folder, is_link;
    uint64_t size;
    uint64_t device, number; /* This pair is the same for every path to one file or folder. */
} path_facts;

path_facts platform_inspect(const char *path);
void platform_make_folder(const char *path);
/* Calls `visit` with each name in the folder, "." and ".." too. Returns false if the folder cannot be read. */
bool platform_list(const char *folder, void (*visit)(void *context, const char *name), void *context);

typedef struct task {
    void (*run)(void *context);
    void *context;
} task;

/* Runs the task once on each core, but on no more than `most`, and waits for them all. */
void platform_run_on_every_core(task work, size_t most);
/* These take and release the one lock that all threads share. */
void platform_lock(void);
void platform_unlock(void);

static inline bool is_separator(char c)
{
#ifdef _WIN32
    return c == '/' || c == '\\';
#else
    return c == '/';
#endif
}

#endif
