/* The fuzz targets of whole games. For "pk3" the input is an archive. For "folder" it is side files, each after a form
 * feed and a line with its path, which join small models in an archive: so they include and attach one another. */
#include "made_files.h"
#include "uses.h"

#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#ifndef FUZZED
#define FUZZED "pk3"
#endif

/* A model joins only if the input has these words, since every file in the archive is then assembled. */
static const struct {
    const char *words, *path;
} models[] = {
    {"wolfanim", "models/players/soldier/body.mds"},
    {"soldier/", "models/players/soldier/head.mdc"},
    {"helmet", "models/players/soldier/acc/helmet.md3"},
    {".mdm", "models/players/soldier/body.mdm"},
    {".mdx", "animations/soldier/body.mdx"},
    {"/q/", "models/players/q/lower.md3"},
    {"/q/", "models/players/q/upper.md3"},
    {"/q/", "models/players/q/head.md3"},
    {"/gun/", "models/weapons2/gun/v_gun.md3"},
    {"/gun/", "models/weapons2/gun/v_gun_hand.mdc"},
};

static char archive_path[64];

static void remove_archive(void)
{
    remove(archive_path);
}

static void add(zipFile zip, const char *path, const void *bytes, size_t size)
{
    PROMISE(zipOpenNewFileInZip(zip, path, NULL, NULL, 0, NULL, 0, NULL, 0, 0) == ZIP_OK);
    PROMISE(zipWriteInFileInZip(zip, bytes, (unsigned)size) == ZIP_OK && zipCloseFileInZip(zip) == ZIP_OK);
}

static void add_model(zipFile zip, const char *path)
{
    made_file file = make_file(small_recipe(wm_format_of_path(path)));
    if (wm_format_of_path(path) != WM_FORMAT_MDX) {
        strcpy((char *)field(&file, "tag.name"), strstr(path, "head") ? "tag_mouth" : "tag_head");
        strcpy((char *)field(&file, "surface.name"), strstr(path, "head") ? "h_head" : "u_body");
    }
    add(zip, path, file.bytes, file.size);
    free(file.bytes);
}

static void pack_folder(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1), *rest = NULL;
    zipFile zip = zipOpen(archive_path, APPEND_STATUS_CREATE);
    PROMISE(text && zip);
    memcpy(text, data, size);
    for (size_t m = 0; m < WM_COUNT_OF(models); m++)
        if (strstr(text, models[m].words))
            add_model(zip, models[m].path);
    for (char *path = strtok_r(text, "\f", &rest); path; path = strtok_r(NULL, "\f", &rest)) {
        char *line_end = strchr(path, '\n');
        if (line_end && line_end - path < 300) {
            *line_end = '\0';
            add(zip, path, line_end + 1, strlen(line_end + 1));
        }
    }
    PROMISE(zipClose(zip, NULL) == ZIP_OK);
    free(text);
}

static wm_status use_mod(const char *mod, const char *base, wm_error *err)
{
    wm_findings *findings;
    wm_buffer *json = NULL;
    wm_status status = must_succeed(wm_mod_check(mod, base, WM_ENGINE_ANY, &findings, err), err);
    for (uint32_t f = 0; status == WM_OK && f < wm_findings_count(findings); f++)
        promise_printable(wm_finding_file(findings, f));
    if (status == WM_OK)
        status = report_and_free(findings, err);
    if (status == WM_OK)
        status = may_refuse(wm_mod_contents(mod, base, WM_ENGINE_ANY, &json, err), err);
    promise_clean_json(json);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!archive_path[0]) {
        snprintf(archive_path, sizeof archive_path, "build/fuzz/%ld.pk3", (long)getpid());
        atexit(remove_archive);
    }
    remove_archive(); /* Overwriting would make the system flush the file to the disk. */
    if (strcmp(FUZZED, "folder") == 0) {
        pack_folder(data, size);
    } else {
        FILE *file = fopen(archive_path, "wb");
        PROMISE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    }
    wm_error err;
    PROMISE(use_game(archive_path, &err) == WM_OK);
    /* A mod is judged alone, or on top of a game. Its size chooses, so that an input always does the same. */
    const char *bases[] = {NULL, "sample_models/main", "sample_models/etmain"};
    PROMISE(use_mod(archive_path, bases[size % WM_COUNT_OF(bases)], &err) == WM_OK);
    return 0;
}
