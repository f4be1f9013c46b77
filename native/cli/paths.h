/* Paths on the disk, and the models in a folder. Every char * that is returned is the caller's to free. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include <stdbool.h>
#include <stddef.h>

char *path_join(const char *folder, const char *name);
/* Gives the end of `path`, without the folders. */
const char *path_name(const char *path);
char *path_beside(const char *path, const char *name);
/* Points to the last dot of the file's name, or else to its end. */
const char *path_extension(const char *path);
char *path_with_extension(const char *path, const char *extension);
/* Compares without regard to case, as the games and most file systems do. */
int path_compare(const char *a, const char *b);
/* Makes every folder that `path` lies in. One that cannot be made shows when the file is written. */
void make_folders_for(const char *path);

/* True for a .pk3 or .zip that is not a folder. */
bool is_archive(const char *path);
/* For MOD.pk3/models/x.md3, gives MOD.pk3 if that is an archive. Otherwise gives NULL. */
char *archive_around(const char *path);

typedef struct path_list {
    char **paths;
    size_t count;
} path_list;

/* Adds each file under `folder`, or in that archive, that has a model's extension, sorted, as a path from `folder`. The
 * folder `except`, which may be NULL, is left out. Returns false after a message if a folder could not be read or there
 * are no models. */
bool find_models(const char *folder, const char *except, path_list *found);
/* This is find_models with no messages, and no folder left out. */
bool find_models_quietly(const char *folder, path_list *found);
void path_list_free(path_list *list);

#endif
