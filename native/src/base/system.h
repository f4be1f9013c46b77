/* The few file-system calls that differ between systems. Paths are UTF-8. A failed call sets errno. */
#ifndef WM_SYSTEM_H
#define WM_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { WM_PATH_SIZE = 4096 };

typedef enum wm_path_kind { WM_PATH_MISSING, WM_PATH_FILE, WM_PATH_FOLDER, WM_PATH_DEVICE } wm_path_kind;

/* Follows links. `size` may be NULL. */
wm_path_kind wm_system_inspect(const char *path, uint64_t *size);
FILE *wm_system_open(const char *path);
/* Fails with EEXIST if `path` exists. The new file gets the permissions of `like`, if there is such a file. */
FILE *wm_system_create(const char *path, const char *like);
/* Returns once the bytes are on the disk. */
bool wm_system_flush(FILE *file);
bool wm_system_is_read_only(const char *path);
/* Gives the absolute path of something that exists, with links followed. */
bool wm_system_resolve(const char *path, char resolved[WM_PATH_SIZE]);
/* Renames `from` over `to` in one step. */
bool wm_system_replace(const char *from, const char *to);
bool wm_system_remove(const char *path);
bool wm_system_make_folder(const char *path);
/* Removes a folder only if it is empty. */
bool wm_system_remove_folder(const char *path);
/* Opens a file that exists, to read and write it. */
FILE *wm_system_update(const char *path);
/* Calls `visit` with each name in the folder but "." and "..", in no set order, for as long as it returns true. */
bool wm_system_list(const char *folder, bool (*visit)(void *context, const char *name), void *context);

/* A lock on a folder keeps out other threads and processes that ask for it. It ends with its process at the latest, and
 * leaves no file behind. */
typedef intptr_t wm_folder_lock;
enum { WM_NO_LOCK = -1 };

/* `folder` ends in a slash. Returns false if another holds the lock. A file system that has no locks gives true, and
 * WM_NO_LOCK. */
bool wm_system_try_lock(const char *folder, wm_folder_lock *lock);
void wm_system_unlock(wm_folder_lock lock);
void wm_system_sleep(unsigned milliseconds);

#endif
