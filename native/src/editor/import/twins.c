/* Pairs the bones of the left and right sides, and names and rolls them so that an editor can mirror them. */
#include "base/buffer.h"
#include "editor/import/skeleton.h"
#include "geometry/humanoid/humanoid.h"
#include "geometry/humanoid/words.h"
#include "geometry/skeleton/t_pose.h"

#include <stdio.h>
#include <string.h>

#define SEPARATORS " _.-"
#define DIGITS "0123456789"
#define SIDEWAYS 0.8f /* A bone that points further than this along Y goes across the body. */

enum { STEM_SIZE = WM_NAME_SIZE - 2 }; /* This leaves room for ".L". */

typedef struct sided_bone {
    int32_t twin; /* This is WM_NO_BONE for a bone that has none. */
    int side;
    char name[WM_NAME_SIZE]; /* This is empty for a bone that keeps the file's name. */
} sided_bone;

typedef struct pairing {
    const wm_skeleton *skeleton;
    wm_tag_bones tags;
    sided_bone *bones;
} pairing;

/* ---- Finding twins ---- */

/* Takes the word for `side` out of a name. Returns false if there is no such word, or the rest is too long. */
static bool find_stem(const char *name, wm_bone_word side, char stem[STEM_SIZE])
{
    size_t length;
    const char *word = wm_find_bone_word(name, side, &length);
    if (!word)
        return false;
    const char *after = word + length;
    bool is_between_separators = word == name || strchr(SEPARATORS, word[-1]);
    if (*after && is_between_separators)
        after += strspn(after, SEPARATORS);
    else if (!*after && word > name && is_between_separators)
        word--;
    int size = snprintf(stem, STEM_SIZE, "%.*s%s", (int)(word - name), name, after);
    return size > 0 && size < STEM_SIZE;
}

static const char *name_of(const pairing *p, uint32_t bone)
{
    return p->bones[bone].name[0] ? p->bones[bone].name : p->skeleton->bones[bone].name.text;
}

static bool is_taken(const pairing *p, const char *name, uint32_t except)
{
    for (uint32_t other = 0; other < p->skeleton->bone_count; other++)
        if (other != except && strcmp(name_of(p, other), name) == 0)
            return true;
    return false;
}

/* 3ds Max numbers the Bipeds of a scene. Actions find bones by name, so every one becomes the first. */
static void renumber_biped(pairing *p, uint32_t bone)
{
    const char *text = name_of(p, bone);
    if (strncmp(text, "Bip", 3) != 0 || !strspn(text + 3, DIGITS))
        return;
    char name[WM_NAME_SIZE];
    int size = snprintf(name, sizeof name, "Bip01%s", text + 3 + strspn(text + 3, DIGITS));
    if (size < WM_NAME_SIZE && !is_taken(p, name, bone))
        memcpy(p->bones[bone].name, name, (size_t)size + 1);
}

static bool is_free(const pairing *p, uint32_t bone)
{
    return p->bones[bone].twin == WM_NO_BONE && !p->tags.has[bone];
}

/* Does nothing if either bone is paired already, or another bone has one of the two names. */
static void pair(pairing *p, uint32_t left, uint32_t right, const char stem[STEM_SIZE])
{
    sided_bone made[WM_SIDE_COUNT] = {{(int32_t)right, WM_LEFT, ""}, {(int32_t)left, WM_RIGHT, ""}};
    if (left == right || !is_free(p, left) || !is_free(p, right))
        return;
    for (int side = 0; side < WM_SIDE_COUNT; side++) {
        snprintf(made[side].name, WM_NAME_SIZE, "%.*s.%c", STEM_SIZE - 1, stem, "LR"[side]);
        if (is_taken(p, made[side].name, side == WM_LEFT ? left : right))
            return;
    }
    p->bones[left] = made[WM_LEFT];
    p->bones[right] = made[WM_RIGHT];
}

static void pair_by_name(pairing *p, char (*right_stems)[STEM_SIZE])
{
    uint32_t count = p->skeleton->bone_count;
    for (uint32_t right = 0; right < count; right++)
        if (!find_stem(name_of(p, right), WM_WORD_RIGHT, right_stems[right]))
            right_stems[right][0] = '\0';
    for (uint32_t left = 0; left < count; left++) {
        char stem[STEM_SIZE];
        if (!find_stem(name_of(p, left), WM_WORD_LEFT, stem))
            continue;
        for (uint32_t right = 0; right < count; right++)
            if (wm_equal_ignoring_case(stem, right_stems[right]))
                pair(p, left, right, stem);
    }
}

/* Bones whose names say no side are named for their part of the body, as in "forearm.L" and "thumb2.L". */
static void pair_by_role(pairing *p, const wm_humanoid *body)
{
    for (wm_role role = WM_ROLE_LEFT_CLAVICLE; role < WM_ROLE_RIGHT_CLAVICLE; role++) {
        const wm_chain *left = &body->chains[role];
        const wm_chain *right = &body->chains[wm_role_mirrored(role)];
        const char *word = wm_role_name(role) + strlen("left_");
        for (uint32_t place = 0; place < left->count && place < right->count; place++) {
            char stem[STEM_SIZE];
            if (wm_role_is_chain(role))
                snprintf(stem, sizeof stem, "%s%u", word, place + 1);
            else
                snprintf(stem, sizeof stem, "%s", word);
            pair(p, left->bones[place], right->bones[place], stem);
        }
    }
}

static wm_status find_twins(const wm_import *import, wm_arena *arena, pairing *p, wm_error *err)
{
    const wm_skeleton *skeleton = &import->model->skeleton;
    *p = (pairing){skeleton, wm_find_tag_bones(import->model), WM_NEW(arena, sided_bone, skeleton->bone_count)};
    char *right_stems = WM_NEW(arena, char, (size_t)skeleton->bone_count *STEM_SIZE);
    if (arena->failed)
        return wm_out_of_memory(err);
    for (uint32_t b = 0; b < skeleton->bone_count; b++) {
        p->bones[b].twin = WM_NO_BONE;
        if (!p->tags.has[b])
            renumber_biped(p, b);
    }
    pair_by_name(p, (char(*)[STEM_SIZE])right_stems);

    wm_humanoid body;
    wm_status status = wm_humanoid_of_model(import->model, import->bind, &body, NULL);
    if (status == WM_OK)
        pair_by_role(p, &body);
    return status == WM_ERR_MEMORY ? wm_out_of_memory(err) : WM_OK;
}

/* ---- Names ---- */

static wm_status list_names(const pairing *p, wm_buffer **names, wm_error *err)
{
    size_t size = 0;
    for (uint32_t b = 0; b < p->skeleton->bone_count; b++)
        size += strlen(name_of(p, b)) + 1;
    wm_status status = wm_buffer_create(NULL, size, names, err);
    size_t offset = 0;
    for (uint32_t b = 0; b < p->skeleton->bone_count && status == WM_OK; b++) {
        size_t name_size = strlen(name_of(p, b)) + 1;
        memcpy((*names)->data + offset, name_of(p, b), name_size);
        offset += name_size;
    }
    return status;
}

wm_status wm_import_sided_names(const wm_import *import, wm_buffer **names, wm_error *err)
{
    wm_arena scratch = {0};
    pairing p;
    wm_status status = find_twins(import, &scratch, &p, err);
    if (status == WM_OK)
        status = list_names(&p, names, err);
    wm_arena_free(&scratch);
    return status;
}

/* ---- Rolls ---- */

/* Rolls the bone until its Z axis is as near to `z` as it can be. */
static void roll_towards(wm_transform *rest, wm_vec3 z)
{
    wm_vec3 x = wm_normalise(wm_cross(rest->axis[1], z));
    if (wm_length(x) > 0) {
        rest->axis[0] = x;
        rest->axis[2] = wm_cross(x, rest->axis[1]);
    }
}

/* X becomes the axis about which a knee, an elbow or the spine bends. In the middle of the body it points left. */
static void roll_to_hinge(wm_transform *rest)
{
    const wm_vec3 left = {0, 1, 0};
    const wm_vec3 back = {-1, 0, 0};
    roll_towards(rest, fabsf(rest->axis[1].y) > SIDEWAYS ? back : wm_cross(left, rest->axis[1]));
}

/* In a pose that is not symmetric, the twin's image is first swung onto the bone. */
static void roll_as_twin(wm_transform *rest, const wm_transform *twin)
{
    wm_vec3 half_way = wm_normalise(wm_add(wm_other_side(twin->axis[1]), rest->axis[1]));
    wm_vec3 z = wm_other_side(twin->axis[2]);
    roll_towards(rest, wm_subtract(z, wm_scale(half_way, 2 * wm_dot(half_way, z))));
}

static void roll_bones(const pairing *p, wm_transform *rests)
{
    for (uint32_t b = 0; b < p->skeleton->bone_count; b++)
        if (!p->tags.has[b])
            roll_to_hinge(&rests[b]);
    for (uint32_t b = 0; b < p->skeleton->bone_count; b++)
        if (p->bones[b].twin != WM_NO_BONE && p->bones[b].side == WM_RIGHT)
            roll_as_twin(&rests[b], &rests[p->bones[b].twin]);
}

wm_status wm_import_mirror_rolls(const wm_import *import, uint32_t bone_count, float *rests, wm_error *err)
{
    wm_status status = wm_require_bone_count(import->model, bone_count, err);
    if (status != WM_OK)
        return status;
    wm_arena scratch = {0};
    pairing p;
    status = find_twins(import, &scratch, &p, err);
    if (status == WM_OK)
        roll_bones(&p, (wm_transform *)rests);
    wm_arena_free(&scratch);
    return status;
}
