#ifdef __APPLE__
#define _DARWIN_C_SOURCE /* macOS gives the number of cores only with this. */
#endif

#include "platform.h"

#ifndef _WIN32

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

int main(int count, char **arguments)
{
    /* Past a limit on file size, a write then fails and is cleaned up, instead of ending the process. */
    signal(SIGXFSZ, SIG_IGN);
    return run_wolfmodel(arguments + (count > 0));
}

bool platform_stderr_is_terminal(void)
{
    return isatty(STDERR_FILENO);
}

path_facts platform_inspect(const char *path)
{
    struct stat target, link;
    if (stat(path, &target) != 0 || lstat(path, &link) != 0)
        return (path_facts){0};
    return (path_facts){.exists = true,
                        .is_folder = S_ISDIR(target.st_mode),
                        .is_link = S_ISLNK(link.st_mode),
                        .size = (uint64_t)target.st_size,
                        .device = (uint64_t)target.st_dev,
                        .number = (uint64_t)target.st_ino};
}

void platform_make_folder(const char *path)
{
    mkdir(path, 0777);
}

bool platform_list(const char *folder, void (*visit)(void *context, const char *name), void *context)
{
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        visit(context, entry->d_name);
    return entries && closedir(entries) == 0;
}

static void *run_task(void *work)
{
    ((task *)work)->run(((task *)work)->context);
    return NULL;
}

void platform_run_on_every_core(task work, size_t most)
{
    pthread_t threads[MAX_THREADS];
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    size_t count = 0;
    while ((long)count + 1 < cores && count + 1 < most && count < MAX_THREADS &&
           pthread_create(&threads[count], NULL, run_task, &work) == 0)
        count++;
    work.run(work.context);
    while (count > 0)
        pthread_join(threads[--count], NULL);
}

void platform_lock(void)
{
    pthread_mutex_lock(&lock);
}

void platform_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

#endif
