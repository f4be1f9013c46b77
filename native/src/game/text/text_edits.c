#include "game/text/text_edits.h"

#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct wm_text_edit {
    uint32_t start, end;
    size_t number;
    const char *text;
} wm_text_edit;

void wm_replace_text(wm_text_edits *edits, uint32_t start, uint32_t end, const char *text)
{
    WM_APPEND(edits->arena, edits->edits, edits->count, (wm_text_edit){start, end, edits->count, text});
}

/* ---- Lines ---- */

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static const char *line_end_of(const wm_side_file *file)
{
    const char *feed = memchr(file->text, '\n', file->size);
    return feed && feed > file->text && feed[-1] == '\r' ? "\r\n" : "\n";
}

static uint32_t indent_start(const wm_side_file *file, uint32_t start)
{
    while (start > 0 && is_blank(file->text[start - 1]))
        start--;
    return start;
}

static bool starts_line(const wm_side_file *file, uint32_t at)
{
    return at == 0 || is_line_end(file->text[at - 1]);
}

/* Steps over blanks, a // comment and the line end. False if anything else follows `*at` on its line. */
static bool finish_line(const wm_side_file *file, uint32_t *at)
{
    uint32_t next = *at;
    while (next < file->size && is_blank(file->text[next]))
        next++;
    if (next + 1 < file->size && memcmp(file->text + next, "//", 2) == 0)
        while (next < file->size && !is_line_end(file->text[next]))
            next++;
    if (next < file->size && !is_line_end(file->text[next]))
        return false;
    uint32_t feed = next;
    while (feed < file->size && file->text[feed] == '\r')
        feed++;
    if (feed < file->size && file->text[feed] == '\n')
        next = feed;
    *at = next < file->size ? next + 1 : next;
    return true;
}

void wm_remove_line(wm_text_edits *edits, uint32_t start, uint32_t end)
{
    uint32_t line_start = indent_start(&edits->file, start);
    if (starts_line(&edits->file, line_start) && finish_line(&edits->file, &end))
        start = line_start;
    wm_replace_text(edits, start, end, "");
}

static const char *indented(wm_text_edits *edits, uint32_t start, const char *line)
{
    uint32_t indent = indent_start(&edits->file, start);
    return wm_print(edits->arena, "%.*s%s%s", (int)(start - indent), edits->file.text + indent, line,
                    line_end_of(&edits->file));
}

void wm_add_line_before(wm_text_edits *edits, uint32_t start, const char *line)
{
    uint32_t at = indent_start(&edits->file, start);
    wm_replace_text(edits, at, at, indented(edits, start, line));
}

void wm_add_line_after(wm_text_edits *edits, uint32_t start, uint32_t end, const char *line)
{
    finish_line(&edits->file, &end);
    const wm_text_edit *latest = edits->count > 0 ? &edits->edits[edits->count - 1] : NULL;
    bool follows_added_line = latest && latest->start == end && wm_ends_with(latest->text, line_end_of(&edits->file));
    if (!starts_line(&edits->file, end) && !follows_added_line)
        wm_replace_text(edits, end, end, line_end_of(&edits->file));
    wm_replace_text(edits, end, end, indented(edits, start, line));
}

/* ---- Applying ---- */

static int by_place(const void *left, const void *right)
{
    const wm_text_edit *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static bool are_alike(const wm_text_edit *a, const wm_text_edit *b)
{
    return a->start == b->start && a->end == b->end && strcmp(a->text, b->text) == 0;
}

/* True if every inclusion of the file asked for this edit. */
static bool is_agreed(const wm_text_edits *edits, size_t first)
{
    for (size_t e = first + 1; e <= first + edits->repeat_count; e++)
        if (e == edits->count || !are_alike(&edits->edits[first], &edits->edits[e]))
            return false;
    return true;
}

/* The games end a line, and so a comment, only at a line feed. */
static void replace_bare_returns(const wm_side_file *before, wm_writer *after)
{
    if (memchr(before->text, '\n', before->size))
        return;
    for (size_t at = 0; at < after->size; at++)
        if (after->text[at] == '\r')
            after->text[at] = '\n';
}

wm_status wm_apply_text_edits(const wm_text_edits *edits, wm_side_file *edited, wm_error *err)
{
    *edited = edits->file;
    if (edits->count == 0)
        return WM_OK;
    qsort(edits->edits, edits->count, sizeof *edits->edits, by_place);
    const wm_side_file *file = &edits->file;
    wm_writer out = {.arena = edits->arena};
    /* The games take a byte-order mark for a word, and refuse the file. */
    size_t mark_size = strlen(BYTE_ORDER_MARK);
    size_t done = file->size >= mark_size && memcmp(file->text, BYTE_ORDER_MARK, mark_size) == 0 ? mark_size : 0;
    for (size_t e = 0; e < edits->count; e += 1 + edits->repeat_count) {
        const wm_text_edit *edit = &edits->edits[e];
        if (edit->start < done || !is_agreed(edits, e))
            return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                           "%s: several rows share the same text, through #include or #define, so they cannot be "
                           "changed one by one; write those rows out in full",
                           file->path);
        wm_write_bytes(&out, file->text + done, edit->start - done);
        wm_write(&out, edit->text);
        done = edit->end;
    }
    wm_write_bytes(&out, file->text + done, file->size - done);
    replace_bare_returns(file, &out);
    *edited = (wm_side_file){file->path, out.text ? out.text : "", out.size};
    return WM_OK;
}
