/* Reads animation.cfg, wolfanim.cfg, weapon.cfg, .anim and .aninc. */
#include "game/text/clips.h"

#include <math.h>
#include <string.h>

enum { ET_COLUMNS = 7, MOST_COLUMNS = 8, LARGEST_FRAME = 1000000, HEAD_FPS = 15 };

typedef struct row {
    const wm_token *place, *first_number;
    bool complete;
    uint32_t count;
    double numbers[MOST_COLUMNS];
} row;

typedef struct reader {
    wm_lookup *lookup;
    const wm_token *token;
    wm_clip_table table;
    double first_torso_frame;
} reader;

static bool at_end(const reader *in)
{
    return in->token->kind == WM_TOKEN_END;
}

static bool accept(reader *in, const char *word)
{
    bool seen = wm_token_is(in->token, word);
    in->token += seen;
    return seen;
}

static void skip_line(reader *in, const char *expected)
{
    wm_mistake(in->lookup, in->token, "\"%.40s\" stands where %s should; the rest of the line is skipped",
               in->token->text, expected);
    in->token = wm_next_line(in->token);
}

static uint32_t words_to_line_end(const wm_token *token)
{
    return (uint32_t)(wm_next_line(token) - token);
}

static row take_numbers(reader *in, const wm_token *place, uint32_t count, uint32_t least)
{
    row taken = {place, in->token, count >= least, count, {0}};
    for (uint32_t n = 0; n < count; n++)
        taken.numbers[n] = wm_token_number(in->lookup, in->token++);
    if (!taken.complete)
        wm_mistake(in->lookup, place, "this row has %u numbers where %u are needed, and is left out", count, least);
    return taken;
}

/* The game counts numbers and ignores lines, so there one slip shifts every row after it. Here it costs one row. */
static row read_counted_row(reader *in, uint32_t columns)
{
    const wm_token *place = in->token;
    uint32_t on_line = place->starts_line ? words_to_line_end(place) : columns, ahead = 0;
    while (ahead < columns && place[ahead].kind != WM_TOKEN_END)
        ahead++;
    bool is_short = on_line < columns && words_to_line_end(place + on_line) == columns;
    row taken = take_numbers(in, place, is_short ? on_line : ahead, columns);
    if (on_line > columns && (on_line % columns != 0 || !wm_token_is_number(in->token)))
        skip_line(in, "the row's end or a // comment");
    return taken;
}

/* Takes up to `most` numbers from the rest of the line of `place`. */
static row read_line_row(reader *in, const wm_token *place, uint32_t least, uint32_t most)
{
    uint32_t count = 0;
    for (const wm_token *next = in->token; count < most && (next == place || !next->starts_line); next++) {
        if (count >= least && !wm_token_is_number(next))
            break;
        count++;
    }
    row taken = take_numbers(in, place, count, least);
    if (!in->token->starts_line)
        skip_line(in, "the row's end or a // comment");
    return taken;
}

static const char *lowered(wm_arena *arena, const char *name)
{
    char text[WM_MAX_GAME_PATH + 1] = {0};
    for (size_t c = 0; name[c]; c++)
        text[c] = wm_lower(name[c]);
    return wm_escaped(arena, text);
}

static const char *row_name(reader *in, uint32_t number)
{
    char name[WM_ROW_NAME_SIZE];
    wm_row_name(in->table.is_unnamed ? WM_CLIP_LIST_NONE : in->table.kind, number, name);
    return wm_print(&in->lookup->arena, "%s", name);
}

/* Gives false once the list is full. `clip` has all but the numbers that every list shares. */
static bool add_clip(reader *in, const row *taken, wm_clip clip, double first, double count, double loop, double fps)
{
    if (in->table.count == WM_MAX_CLIPS) {
        wm_mistake(in->lookup, taken->place, "a list may have %u clips, and the rest is left out", WM_MAX_CLIPS);
        return false;
    }
    bool is_head_row = in->table.kind == WM_CLIP_LIST_WOLFANIM && clip.group == WM_GROUP_HEAD;
    clip.row = is_head_row ? WM_NO_ROW : in->table.row_count++;
    if (!taken->complete)
        return true;
    if (first < 0 || first > LARGEST_FRAME || count < 0 || count > LARGEST_FRAME) {
        wm_mistake(in->lookup, taken->place, "%s is left out, as no model has %.0f frames from frame %.0f", clip.name,
                   count, first);
        return true;
    }
    const wm_token *name = taken->place == taken->first_number ? NULL : taken->place;
    clip.text = (wm_row_text){name, taken->first_number, taken->count, loop};
    clip.list = in->table.path;
    clip.file = taken->place->file;
    clip.line = taken->place->line;
    clip.first = (uint32_t)first;
    clip.count = (uint32_t)count;
    clip.loop = (uint32_t)fmin(fmax(loop, 0), count);
    clip.fps = fps > 0 ? (float)fps : 1;
    WM_APPEND(&in->lookup->arena, in->table.clips, in->table.count, clip);
    return true;
}

/* The lower model has no torso frames, so the legs' rows count frames that are not in it. */
static double first_in_its_model(reader *in, uint32_t number, const row *taken)
{
    wm_row_layout layout = wm_row_layout_of(in->table.kind);
    double first = trunc(taken->numbers[0]);
    if (number == layout.first_torso)
        in->first_torso_frame = first;
    if (number == layout.first_legs)
        in->table.legs_offset = (int32_t)(first - in->first_torso_frame);
    return wm_row_group(in->table.kind, number) == WM_GROUP_LEGS ? first - in->table.legs_offset : first;
}

/* Takes one of the keywords that animation.cfg and wolfanim.cfg share. */
static bool accept_header_keyword(reader *in)
{
    int arguments = 0;
    if (accept(in, "headoffset"))
        arguments = 3;
    else if (accept(in, "sex") || accept(in, "footsteps"))
        arguments = 1;
    for (int a = 0; a < arguments && !in->token->starts_line; a++)
        in->token++;
    return arguments > 0;
}

/* ---- Lists of bare numbers ---- */

static bool add_counted_row(reader *in, uint32_t number, const row *taken)
{
    const double *n = taken->numbers;
    wm_clip clip = {.name = row_name(in, number)};
    if (!in->table.is_unnamed)
        clip.group = wm_row_group(in->table.kind, number);
    if (in->table.kind == WM_CLIP_LIST_ANIMATION) {
        double first = in->table.is_unnamed ? n[0] : first_in_its_model(in, number, taken);
        clip.reversed = n[1] <= -1;
        return add_clip(in, taken, clip, first, fabs(n[1]), n[2], n[3]);
    }
    const uint32_t parts = (1u << WM_MOST_WEAPON_PARTS) - 1;
    clip.animated_parts = ((uint32_t)(int32_t)n[4] & parts) | (n[5] != 0 ? 1u << WM_WEAPON_ITSELF : 0);
    clip.hidden_parts = (uint32_t)(int32_t)n[6] & parts;
    return add_clip(in, taken, clip, n[0], n[1], n[3], n[2]);
}

static bool accept_counted_keyword(reader *in)
{
    if (in->table.kind == WM_CLIP_LIST_WEAPON && accept(in, "newfmt"))
        return in->table.has_masks = true;
    if (in->table.kind != WM_CLIP_LIST_ANIMATION)
        return false;
    /* Tremulous says this of a model in one piece, whose rows are not Quake 3's. */
    if (accept(in, "nonsegmented"))
        return in->table.is_unnamed = true;
    if (accept(in, "fixedlegs"))
        return in->table.has_fixed_legs = true;
    if (accept(in, "fixedtorso"))
        return in->table.has_fixed_torso = true;
    return accept_header_keyword(in);
}

static void read_counted_list(reader *in)
{
    uint32_t number = 0;
    while (!at_end(in)) {
        if (wm_token_is_number(in->token)) {
            row taken = read_counted_row(in, in->table.has_masks ? 7 : 4);
            if (!add_counted_row(in, number++, &taken))
                return;
        } else if (number > 0 || !accept_counted_keyword(in)) {
            skip_line(in, "a row of numbers");
        }
    }
    in->table.has_halves = in->table.kind == WM_CLIP_LIST_ANIMATION && !in->table.is_unnamed;
    uint32_t required = wm_row_layout_of(in->table.kind).required;
    if (in->table.has_halves && number < required)
        wm_mistake(in->lookup, in->token, "the list ends after %u rows, and the game needs %u", number, required);
}

/* ---- wolfanim.cfg ---- */

/* This tells a row from a remark such as "# 3 rows from 1 to 9". */
static bool starts_named_row(const wm_token *token)
{
    return words_to_line_end(token) > 4 && wm_token_is_number(token + 1) && wm_token_is_number(token + 2);
}

/* Returns the version. */
static int32_t read_wolfanim_header(reader *in)
{
    int32_t version = 0;
    while (!at_end(in) && !accept(in, "STARTANIMS") && !(version < 2 && wm_token_is_number(in->token))) {
        if (accept(in, "skeletal")) {
            in->table.skeletal = in->token - 1;
        } else if (accept(in, "version")) {
            version = at_end(in) ? 0 : (int32_t)wm_token_number(in->lookup, in->token++);
        } else if (accept_header_keyword(in)) {
            continue;
        } else if (starts_named_row(in->token)) {
            wm_mistake(in->lookup, in->token,
                       "named rows need VERSION 2 and STARTANIMS above them; add what is missing");
            return 2;
        } else {
            skip_line(in, "VERSION, SKELETAL or STARTANIMS");
        }
    }
    if (version < 2 && !at_end(in) && !wm_token_is_number(in->token) && !wm_token_is(in->token, "ENDANIMS")) {
        wm_mistake(in->lookup, in->token, "named rows need VERSION 2 at the top of the file; add it");
        return 2;
    }
    return version;
}

static void read_head_rows(reader *in, bool named, double body_end)
{
    double offset = 0;
    for (uint32_t number = 0; number < WM_HEAD_ROWS && !at_end(in); number++) {
        const wm_token *place = in->token;
        wm_clip clip = {.name = wm_head_row_name(number), .group = WM_GROUP_HEAD};
        if (named)
            clip.name = lowered(&in->lookup->arena, in->token++->text);
        row taken = read_line_row(in, place, 2, 4);
        if (number == 0)
            offset = taken.numbers[0] + body_end;
        /* The game's sum puts the first rows before frame 0, and it draws frame 0 for those. */
        add_clip(in, &taken, clip, fmax(taken.numbers[0] - offset, 0), taken.numbers[1], 0, HEAD_FPS);
    }
}

static void read_wolfanim(reader *in)
{
    wm_row_layout layout = wm_row_layout_of(WM_CLIP_LIST_WOLFANIM);
    bool named = read_wolfanim_header(in) >= 2, ended = false;
    uint32_t number = 0;
    double body_end = 0;
    while (!at_end(in) && !(ended = accept(in, "ENDANIMS")) && (named || number < layout.required)) {
        const wm_token *place = in->token;
        if (!named && !wm_token_is_number(place)) {
            skip_line(in, "a row of numbers");
            continue;
        }
        wm_clip clip = {.name = named ? lowered(&in->lookup->arena, in->token++->text) : row_name(in, number)};
        row taken = read_line_row(in, place, 4, 7);
        const double *n = taken.numbers;
        if (taken.count == 4)
            wm_mistake(in->lookup, place, "the game needs a move speed after the rate; add 0");
        clip.move_speed = (int32_t)n[4];
        clip.blend = (int32_t)n[5];
        clip.priority = (int32_t)n[6];
        clip.group = in->table.skeletal ? WM_GROUP_BOTH : wm_row_group(WM_CLIP_LIST_WOLFANIM, number);
        double first = in->table.skeletal ? n[0] : first_in_its_model(in, number, &taken);
        if (++number == layout.required)
            body_end = first + n[1];
        if (!add_clip(in, &taken, clip, first, n[1], n[2], trunc(n[3])))
            return;
    }
    if (named && !ended)
        wm_mistake(in->lookup, in->token, "the list has no ENDANIMS; add it");
    if (!named && number < layout.required)
        wm_mistake(in->lookup, in->token, "the list ends after %u rows, and before VERSION 2 the game needs %u", number,
                   layout.required);
    /* A named list with no rows for the legs alone was not made for a model in two halves. */
    in->table.has_names = named;
    in->table.has_halves = !in->table.skeletal && (!named || number > layout.first_legs);
    for (uint32_t c = 0; !in->table.has_halves && c < in->table.count; c++)
        in->table.clips[c].group = WM_GROUP_BOTH;
    if (!named || accept(in, "HEADFRAMES"))
        read_head_rows(in, named, body_end);
    if (!at_end(in))
        wm_mistake(in->lookup, in->token, "\"%.40s\" and what follows come after the list's end, and are not used",
                   in->token->text);
}

/* ---- Enemy Territory ---- */

/* ET wants seven numbers and ET: Legacy eight, so a row runs to the next name. */
static bool read_group_row(reader *in, const char *mdx)
{
    const wm_token *place = in->token++;
    uint32_t count = 0;
    for (const wm_token *next = in->token; count < MOST_COLUMNS && wm_token_is_value(next); next++, count++) {
        bool on_line = !next->starts_line, is_number = wm_token_is_number(next);
        if (count < ET_COLUMNS ? !on_line && !is_number : !on_line || !is_number)
            break;
    }
    row taken = take_numbers(in, place, count, 4);
    if (taken.complete && count < ET_COLUMNS)
        wm_mistake(in->lookup, place, "this row has %u numbers, and the game needs 7 (ET: Legacy, 8); add zeros",
                   count);
    const double *n = taken.numbers;
    wm_clip clip = {lowered(&in->lookup->arena, place->text),
                    mdx,
                    .move_speed = (int32_t)n[4],
                    .blend = (int32_t)n[5],
                    .reversed = n[6] == 1,
                    .priority = (int32_t)n[7]};
    return add_clip(in, &taken, clip, n[0], n[1], n[2], n[3]);
}

static void read_group(reader *in)
{
    const wm_token *start = in->token;
    if (accept(in, "animgroup"))
        in->token = wm_after_brace(in->lookup, in->token);
    else
        wm_mistake(in->lookup, start, "an animation group starts with animgroup {");
    const char *mdx = NULL;
    const wm_token *animfile = NULL, *first_row = NULL;
    bool closed = false;
    while (!at_end(in)) {
        if (wm_token_is(in->token, "animfile") && wm_token_is_value(in->token + 1)) {
            if (mdx)
                wm_mistake(in->lookup, in->token, "the animfile before this one is never closed; add }");
            const char *path = wm_path_clean(&in->lookup->arena, in->token[1].text);
            mdx = wm_escaped(&in->lookup->arena, path ? path : in->token[1].text);
            animfile = in->token;
            first_row = in->token = wm_after_brace(in->lookup, animfile + 2);
        } else if (wm_token_is_punctuation(in->token, '}')) {
            if (in->token == first_row)
                wm_mistake(in->lookup, animfile, "this animfile lists no clips; check what it includes");
            if (!mdx && !closed && in->token->file == in->table.path && !in->token->continues_define)
                in->table.closing_brace = in->token->start;
            closed = !mdx;
            mdx = NULL;
            in->token++;
        } else if (!mdx || !wm_token_is_value(in->token)) {
            skip_line(in, mdx ? "a clip's name" : "animfile \"path\"");
        } else if (!read_group_row(in, mdx)) {
            return;
        }
    }
    if (!closed)
        wm_mistake(in->lookup, start, "this group is never closed; add }");
}

static void read_bare_rows(reader *in)
{
    while (!at_end(in))
        if (!wm_token_is_value(in->token))
            skip_line(in, "a clip's name");
        else if (!read_group_row(in, NULL))
            return;
}

wm_clip_table wm_clip_table_parse(wm_lookup *lookup, const wm_side_file *file, wm_clip_list kind)
{
    uint32_t warning_count = lookup->warnings.count;
    reader in = {lookup, .table = {.kind = kind, .path = file->path, .has_names = wm_is_animation_group(kind)}};
    if (wm_is_animation_group(kind)) {
        in.token = wm_preprocess(lookup, file, &in.table.files);
    } else {
        in.token = wm_tokenise(lookup, file, "");
        WM_APPEND(&lookup->arena, in.table.files.files, in.table.files.count, *file);
    }
    if (at_end(&in)) {
        if (lookup->warnings.count == warning_count && !lookup->arena.failed)
            wm_mistake(lookup, in.token, "the file lists no clips");
    } else if (kind == WM_CLIP_LIST_GROUP) {
        read_group(&in);
    } else if (kind == WM_CLIP_LIST_INCLUDE) {
        read_bare_rows(&in);
    } else if (kind == WM_CLIP_LIST_WOLFANIM) {
        read_wolfanim(&in);
    } else {
        read_counted_list(&in);
    }
    return in.table;
}

wm_clip_table wm_clip_table_load(wm_lookup *lookup, const char *path, wm_clip_list kind)
{
    wm_side_file file = wm_side_file_at(lookup, path);
    return file.path ? wm_clip_table_parse(lookup, &file, kind) : (wm_clip_table){0};
}
