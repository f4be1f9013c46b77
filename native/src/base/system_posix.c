/* These make flock visible, which is in every Unix but not in POSIX. The locks of POSIX do not keep threads apart. */
#define _DEFAULT_SOURCE  /* NOLINT(bugprone-reserved-identifier) */
#define _DARWIN_C_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include "base/system.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

wm_path_kind wm_system_inspect(const char *path, uint64_t *size)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return WM_PATH_MISSING;
    if (size)
        *size = (uint64_t)facts.st_size;
    return S_ISREG(facts.st_mode) ? WM_PATH_FILE : S_ISDIR(facts.st_mode) ? WM_PATH_FOLDER : WM_PATH_DEVICE;
}

FILE *wm_system_open(const char *path)
{
    return fopen(path, "rb");
}

FILE *wm_system_create(const char *path, const char *like)
{
    FILE *file = fopen(path, "wbx");
    struct stat facts;
    if (file && stat(like, &facts) == 0)
        fchmod(fileno(file), facts.st_mode & 0777);
    return file;
}

bool wm_system_flush(FILE *file)
{
    return fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL); /* Some shared folders cannot sync. */
}

bool wm_system_is_read_only(const char *path)
{
    return access(path, W_OK) != 0;
}

bool wm_system_resolve(const char *path, char resolved[WM_PATH_SIZE])
{
    _Static_assert(WM_PATH_SIZE >= PATH_MAX, "realpath writes up to PATH_MAX bytes");
    return realpath(path, resolved) != NULL;
}

bool wm_system_replace(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool wm_system_remove(const char *path)
{
    return unlink(path) == 0;
}

bool wm_system_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool wm_system_remove_folder(const char *path)
{
    return rmdir(path) == 0;
}

FILE *wm_system_update(const char *path)
{
    return fopen(path, "r+b");
}

bool wm_system_list(const char *folder, bool (*visit)(void *context, const char *name), void *context)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 && !visit(context, entry->d_name))
            break;
    closedir(listing);
    return true;
}

bool wm_system_try_lock(const char *folder, wm_folder_lock *lock)
{
    *lock = WM_NO_LOCK;
    int handle = open(folder, O_RDONLY | O_CLOEXEC);
    if (handle < 0)
        return true;
    if (flock(handle, LOCK_EX | LOCK_NB) == 0) {
        *lock = handle;
        return true;
    }
    bool is_held = errno == EWOULDBLOCK || errno == EINTR;
    close(handle);
    return !is_held;
}

void wm_system_unlock(wm_folder_lock lock)
{
    if (lock == WM_NO_LOCK)
        return;
    flock((int)lock, LOCK_UN); /* Closing is not enough if the process has forked meanwhile. */
    close((int)lock);
}

void wm_system_sleep(unsigned milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

#endif
