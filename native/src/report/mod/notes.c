/* Keeping a review's notes: merging repeats, and leaving out what the base game already had wrong. */
#include "report/mod/review.h"

#include <stdlib.h>
#include <string.h>

/* A model's levels of detail share their warnings. */
static const char *key_of(wm_arena *arena, const wm_note *note)
{
    const char *file = note->file;
    if (note->severity == WM_SEVERITY_WARNING && wm_format_of_path(file) != WM_FORMAT_NONE)
        file =
            wm_print(arena, "%s%s", wm_path_beside(arena, file, wm_model_stem(arena, file)), wm_path_extension(file));
    return wm_lower_case(
        arena, wm_print(arena, "%u %s %s:%u %s", note->severity, note->rule, file, note->line, note->message));
}

static void keep(wm_review *review, wm_note note, const char *format, va_list arguments)
{
    note.where &= review->mod->engines;
    if (!note.where)
        return;
    wm_error sentence;
    wm_fail_with(&sentence, WM_OK, format, arguments);
    note.message = sentence.message;
    const char *key = key_of(&review->lookup.arena, &note);
    wm_note *kept = wm_table_get(&review->notes_by_text, key);
    if (kept) {
        kept->where |= note.where;
        return;
    }
    note.message = wm_print(review->arena, "%s", note.message);
    note.file = wm_print(review->arena, "%s", note.file);
    kept = WM_COPY(review->arena, &note, 1);
    wm_table_set(&review->notes_by_text, review->arena, key, kept);
    WM_APPEND(review->arena, review->notes, review->note_count, kept);
}

void wm_review_note(wm_review *review, wm_severity severity, wm_engines where, const char *rule, const char *file,
                    const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep(review, (wm_note){severity, where, rule, .file = file}, format, arguments);
    va_end(arguments);
}

void wm_review_note_at(wm_review *review, wm_severity severity, wm_engines where, const char *rule,
                       const wm_token *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep(review, (wm_note){severity, where, rule, place->file, .line = place->line}, format, arguments);
    va_end(arguments);
}

void wm_review_note_mistake(wm_review *review, wm_severity severity, wm_engines where, const char *rule,
                            const char *file, const char *mistake)
{
    wm_token place = {.file = file};
    const char *colon = strchr(mistake, ':');
    const char *named = colon ? wm_print(&review->lookup.arena, "%.*s", (int)(colon - mistake), mistake) : "";
    wm_found found = wm_find(&review->lookup, named);
    if (colon && found.path) {
        char *rest;
        place.file = named;
        place.line = (uint32_t)strtoul(colon + 1, &rest, 10);
        mistake = rest + strspn(rest, ": ");
    }
    /* The rule "shader-twice" lists all that a script defines in vain, so a word on each would only repeat it. */
    if (place.line || !wm_ends_with(place.file, ".shader") || !wm_overlay_owns(review->mod, &found) ||
        found.size > WM_MAX_TEXT_SIZE)
        wm_review_note_at(review, severity, where, rule, &place, "%s", mistake);
}

void wm_review_next_step(wm_review *review, const char *file)
{
    wm_lookup *lookup = &review->lookup;
    for (uint32_t w = 0; w < lookup->warnings.count; w++)
        wm_review_note_mistake(review, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "side-file", file,
                               lookup->warnings.text[w]);
    review->arena->failed |= lookup->arena.failed;
    wm_arena_free(&lookup->arena);
    *lookup = (wm_lookup){.game = review->game, .arena.failed = review->arena->failed};
}

/* ---- Handing them over ---- */

/* What goes wrong in only some of the engines is a warning. */
static wm_severity severity_of(const wm_review *review, const wm_note *note)
{
    return note->where == review->mod->engines ? note->severity : WM_SEVERITY_WARNING;
}

/* An error in a file that the mod ships is the mod's, even if it copied the mistake. */
static bool is_inherited(const wm_review *review, const wm_review *before, const wm_note *note)
{
    wm_lookup lookup = {.game = review->game};
    bool was_there = wm_table_get(&before->notes_by_text, key_of(&lookup.arena, note)) != NULL;
    wm_found found = wm_find(&lookup, note->file);
    bool is_own = wm_overlay_owns(review->mod, &found);
    if (severity_of(review, note) == WM_SEVERITY_ERROR)
        was_there &= !is_own;
    else if (strcmp(note->rule, "clip-columns") == 0) /* Nothing but the list itself decides this. */
        was_there |= !is_own;
    review->arena->failed |= lookup.arena.failed;
    wm_arena_free(&lookup.arena);
    return was_there;
}

static int by_place(const void *left, const void *right)
{
    const wm_note *a = *(wm_note *const *)left;
    const wm_note *b = *(wm_note *const *)right;
    if (strcmp(a->file, b->file) != 0)
        return strcmp(a->file, b->file);
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    return strcmp(a->message, b->message);
}

static void deliver(const wm_review *review, const wm_note *note, wm_findings *findings)
{
    wm_arena *arena = review->arena;
    bool is_everywhere = note->where == review->mod->engines;
    const char *names = "";
    for (wm_engine engine = 0; !is_everywhere && engine < wm_engine_count(); engine++)
        if (note->where >> engine & 1)
            names = wm_print(arena, "%s%s%s", names, *names ? ", " : "only in ", wm_engine_name(engine));
    const char *line = note->line ? wm_print(arena, "line %u: ", note->line) : "";
    wm_findings_add(findings, severity_of(review, note), note->rule, "%s%s%s%s", names, *names ? ": " : "", line,
                    note->message);
    if (!findings->arena.failed)
        findings->items[findings->count - 1].file = wm_escaped(&findings->arena, note->file);
}

void wm_review_deliver(const wm_review *review, const wm_review *before, wm_findings *findings)
{
    if (review->note_count > 1)
        qsort(review->notes, review->note_count, sizeof *review->notes, by_place);
    const wm_note *error = NULL;
    for (size_t n = 0; n < review->note_count; n++) {
        const wm_note *note = review->notes[n];
        /* A parser's warning adds nothing to an error about the same line. */
        bool is_repeat = error && note->line && note->line == error->line && strcmp(note->file, error->file) == 0 &&
                         note->severity == WM_SEVERITY_WARNING;
        error = note->severity == WM_SEVERITY_ERROR ? note : error;
        if (!is_repeat && !is_inherited(review, before, note))
            deliver(review, note, findings);
    }
}
