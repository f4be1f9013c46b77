/* Files waiting to be written at their game paths. */
#ifndef WM_PACKAGE_H
#define WM_PACKAGE_H

#include "base/table.h"
#include "game/files/paths.h"

typedef struct wm_package_file {
    const char *path; /* This is clean, and safe on every system. */
    const void *data;
    size_t size;
} wm_package_file;

struct wm_package {
    wm_arena arena;
    size_t count;
    wm_package_file *files;
    wm_table by_path;   /* This gives the file for the key of its path. */
    wm_table by_folder; /* This gives one of the files in a folder, for the key of that folder. */
};

/* Adds a file without checking or copying it, so its path and bytes must outlive the package. */
void wm_package_hold(wm_package *package, wm_package_file file);
const wm_package_file *wm_package_find(const wm_package *package, const char *path);
wm_status wm_package_save_archive(const wm_package *package, const char *path, wm_error *err);

#endif
