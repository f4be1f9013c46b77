/* Whole files, in and out. Messages name the path. */
#ifndef WM_FILE_H
#define WM_FILE_H

#include "base/buffer.h"
#include "base/system.h"

wm_status wm_file_read(const char *path, wm_buffer **bytes, wm_error *err);

/* A staged file is written beside its destination. Stage all of a set and then commit each, so that a failure to write
 * replaces none. */
typedef struct wm_staged_file {
    char path[WM_PATH_SIZE];
    char staged_path[WM_PATH_SIZE]; /* This is empty when there is nothing to commit or discard. */
} wm_staged_file;

wm_status wm_file_stage(wm_staged_file *file, const char *path, const void *data, size_t size, wm_error *err);
/* Waits for the lock on a staged file's folder, for a writer that keeps some of the old file. See wm_system_unlock. */
wm_status wm_file_lock_folder(const wm_staged_file *file, wm_folder_lock *lock, wm_error *err);
wm_status wm_file_commit(wm_staged_file *file, wm_error *err);
/* Does nothing to a file that is zeroed, failed or committed. */
void wm_file_discard(wm_staged_file *file);

/* Stages and commits one file. */
wm_status wm_file_write(const char *path, const void *data, size_t size, wm_error *err);

#endif
