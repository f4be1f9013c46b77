#include "game/files/archive.h"

#include "base/buffer.h"
#include "base/sort.h"
#include "base/system.h"
#include "game/files/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static voidpf ZCALLBACK lend_file(voidpf file, const void *name, int mode)
{
    (void)name, (void)mode;
    return file;
}

static int ZCALLBACK keep_file(voidpf opaque, voidpf file)
{
    (void)opaque, (void)file;
    return 0;
}

/* With no memory to search for an archive's end, minizip 1.3 seeks to -1. Trying that would replace ENOMEM in errno. */
static long ZCALLBACK seek_file(voidpf opaque, voidpf file, ZPOS64_T offset, int origin)
{
    zlib_filefunc64_def plain;
    fill_fopen64_filefunc(&plain);
    return offset == (ZPOS64_T)-1 ? -1 : plain.zseek64_file(opaque, file, offset, origin);
}

zlib_filefunc64_def wm_archive_stream(FILE *file)
{
    zlib_filefunc64_def stream;
    fill_fopen64_filefunc(&stream);
    stream.opaque = file;
    stream.zopen64_file = lend_file;
    stream.zseek64_file = seek_file;
    stream.zclose_file = keep_file;
    return stream;
}

wm_status wm_archive_fail(wm_error *err, const char *problem)
{
    return errno == ENOMEM ? wm_out_of_memory(err) : wm_fail(err, WM_ERR_DAMAGED, "%s", problem);
}

enum { EMPTY_ARCHIVE_SIZE = 22 };

/* An archive with no entries always starts with these bytes, and minizip before 1.3 takes it for a damaged one. */
static bool is_empty_archive(FILE *file)
{
    static const char expected[EMPTY_ARCHIVE_SIZE - 2] = "PK\5\6";
    char start[EMPTY_ARCHIVE_SIZE];
    return fread(start, 1, sizeof start, file) == sizeof start && memcmp(start, expected, sizeof expected) == 0;
}

wm_status wm_archive_open(wm_archive *archive, const char *path, wm_error *err)
{
    *archive = (wm_archive){.file = wm_system_open(path)};
    if (!archive->file)
        return wm_fail(err, WM_ERR_IO, "cannot be read (%s)", strerror(errno));
    if (is_empty_archive(archive->file))
        return WM_OK;
    zlib_filefunc64_def stream = wm_archive_stream(archive->file);
    unz_global_info64 whole;
    errno = 0;
    archive->zip = unzOpen2_64(path, &stream);
    if (!archive->zip || unzGetGlobalInfo64(archive->zip, &whole) != UNZ_OK)
        return wm_archive_fail(err, "this is not a ZIP archive, or its end is missing; get a fresh copy");
    archive->entry_count = whole.number_entry;
    return WM_OK;
}

void wm_archive_close(wm_archive *archive)
{
    if (archive->zip)
        unzClose(archive->zip);
    if (archive->file)
        fclose(archive->file);
    *archive = (wm_archive){0};
}

bool wm_archive_comment(const wm_archive *archive, char *text, size_t most)
{
    if (archive->zip)
        return unzGetGlobalComment(archive->zip, text, (uLong)most) >= 0;
    return fread(text, 1, most, archive->file) > 0 || !ferror(archive->file);
}

/* In the ZIP64 form, the true sizes stand in an extra field, which minizip 1.1 skips on most 64-bit systems. */
static bool has_unread_sizes(const unz_file_info64 *facts)
{
    return facts->uncompressed_size == UINT32_MAX || facts->compressed_size == UINT32_MAX;
}

const char *wm_entry_obstacle(const unz_file_info64 *facts)
{
    enum { STORED = 0, HAS_PASSWORD = 1 };
    if (facts->flag & HAS_PASSWORD)
        return "has a password, so the games cannot unpack it; pack the archive again without one";
    if (facts->compression_method == Z_BZIP2ED)
        return "is packed with bzip2, which the games cannot unpack; pack the archive again with Deflate";
    if (facts->compression_method != STORED && facts->compression_method != Z_DEFLATED)
        return "is packed by a method that the games cannot unpack; pack the archive again with Deflate";
    if (has_unread_sizes(facts))
        return "is in the ZIP64 form, which some games and this system's ZIP library cannot read; pack the archive "
               "again as a plain ZIP";
    return NULL;
}

static int by_key(const void *left, const void *right)
{
    const wm_entry *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : a->position.num_of_file < b->position.num_of_file ? 1 : -1;
}

static bool index_entry(const char *archive, unzFile zip, wm_index *index, wm_arena *arena, wm_warnings *warnings)
{
    char name[WM_MAX_GAME_PATH + 2] = {0}, key[WM_KEY_SIZE];
    unz_file_info64 facts;
    wm_entry entry;
    if (unzGetCurrentFileInfo64(zip, &facts, name, sizeof name - 1, NULL, 0, NULL, 0) != UNZ_OK ||
        unzGetFilePos64(zip, &entry.position) != UNZ_OK)
        return false;
    if (wm_ends_with(name, "/"))
        return true;
    bool absolute = wm_starts_with(name, "/") || name[1] == ':';
    entry.path = absolute || facts.size_filename > WM_MAX_GAME_PATH ? NULL : wm_path_clean(arena, name);
    if (!entry.path) {
        wm_warn(warnings, "%s: the entry \"%.80s\" is left out, because its name is too long or leads outside the game",
                archive, name);
        return true;
    }
    wm_path_key(entry.path, key);
    entry.key = strcmp(key, entry.path) == 0 ? entry.path : wm_arena_string(arena, key);
    entry.size = has_unread_sizes(&facts) ? 0 : facts.uncompressed_size;
    entry.obstacle = wm_entry_obstacle(&facts);
    if (entry.obstacle && !index->has_obstacle)
        wm_warn(warnings, "%s: the entry \"%.80s\" %s", archive, name, entry.obstacle);
    index->has_obstacle |= entry.obstacle != NULL;
    WM_APPEND(arena, index->entries, index->count, entry);
    return true;
}

wm_index wm_archive_index(const char *path, wm_arena *arena, wm_warnings *warnings)
{
    wm_index index = {0};
    wm_archive archive;
    wm_error err;
    wm_status status = wm_archive_open(&archive, path, &err);
    for (uint64_t e = 0; e < archive.entry_count && status == WM_OK && !arena->failed; e++)
        if ((e > 0 && unzGoToNextFile(archive.zip) != UNZ_OK) ||
            !index_entry(path, archive.zip, &index, arena, warnings))
            status = wm_fail(&err, WM_ERR_DAMAGED, "its list of files is damaged after %zu of them; get a fresh copy",
                             (size_t)e);
    wm_archive_close(&archive);

    if (status == WM_ERR_MEMORY)
        arena->failed = true;
    else if (status != WM_OK)
        wm_warn(warnings, "%s: %s", path, err.message);
    if (index.count > 1)
        qsort(index.entries, index.count, sizeof *index.entries, by_key);
    return index;
}

static int by_key_alone(const void *a, const void *b)
{
    return strcmp(((const wm_entry *)a)->key, ((const wm_entry *)b)->key);
}

size_t wm_index_place(const wm_index *index, const char *key)
{
    return wm_first_not_before(&(wm_entry){.key = key}, index->entries, index->count, sizeof(wm_entry), by_key_alone);
}

const wm_entry *wm_index_find(const wm_index *index, const char *key)
{
    size_t place = wm_index_place(index, key);
    return place < index->count && strcmp(index->entries[place].key, key) == 0 ? &index->entries[place] : NULL;
}

/* minizip stops at the size that the archive states, so an entry that inflates further fails its checksum. */
static wm_status inflate_entry(unzFile zip, const wm_entry *entry, wm_buffer *bytes, wm_error *err)
{
    unz_file_info64 facts;
    errno = 0;
    if (!zip || unzGoToFilePos64(zip, &entry->position) != UNZ_OK ||
        unzGetCurrentFileInfo64(zip, &facts, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK ||
        facts.uncompressed_size != entry->size || wm_entry_obstacle(&facts))
        return wm_archive_fail(err, "the archive has changed since it was opened; try again");
    if (unzOpenCurrentFile(zip) != UNZ_OK)
        return wm_archive_fail(err, "the entry's header is damaged; get a fresh copy of the archive");
    int size = bytes->size ? unzReadCurrentFile(zip, bytes->data, (unsigned)bytes->size) : 0;
    if (unzCloseCurrentFile(zip) != UNZ_OK || size != (int)bytes->size)
        return wm_archive_fail(err, "the entry does not unpack to its stated size and checksum; get a fresh copy of "
                                    "the archive");
    return WM_OK;
}

wm_status wm_archive_read(const char *path, const wm_entry *entry, size_t most, wm_buffer **bytes, wm_error *err)
{
    *bytes = NULL;
    if (entry->obstacle)
        return wm_fail(err, WM_ERR_DAMAGED, "the entry %s", entry->obstacle);
    if (entry->size > WM_MAX_FILE_SIZE)
        return wm_fail(err, WM_ERR_LIMIT, "the entry unpacks to %llu MiB, and the limit is %u MiB",
                       (unsigned long long)((entry->size - 1) >> 20) + 1, WM_MAX_FILE_SIZE >> 20);
    wm_archive archive;
    wm_status status = wm_archive_open(&archive, path, err);
    if (status == WM_OK)
        status = wm_buffer_create(NULL, entry->size < most ? (size_t)entry->size : most, bytes, err);
    if (status == WM_OK)
        status = inflate_entry(archive.zip, entry, *bytes, err);
    wm_archive_close(&archive);
    if (status != WM_OK) {
        wm_buffer_free(*bytes);
        *bytes = NULL;
    }
    return status;
}
