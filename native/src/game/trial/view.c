/* How a mod is shown, and where the camera stands so that all of it is in the picture. */
#include "game/trial/trial.h"
#include "model/model.h"

#include <math.h>

#define RADIANS (3.14159265F / 180)
#define MARGIN 1.15F /* The picture is this much taller than what it shows. */

enum { SMALLEST_ROOM = 384 }; /* This is half its width, and its whole height. */

/* Gives the field of view, from left to right, in which a 4:3 picture holds a ball. */
static float field_of_view_for(float radius, float distance)
{
    float half_angle = asinf(wm_min(radius / distance, 0.8F));
    return 2 * atanf(tanf(half_angle) * MARGIN * 4 / 3) / RADIANS;
}

/* The model is NULL if the mod has no such file. */
static wm_status read_model(const wm_trial *trial, const char *path, wm_model **model, wm_error *err)
{
    const wm_mod *mod = trial->mod;
    *model = NULL;
    for (const wm_mod_file *file = mod->files; file < mod->files + mod->file_count; file++)
        if (wm_same_path(file->written_path, path))
            return wm_mod_read_model(file, model, err);
    return WM_OK;
}

/* ---- Props ---- */

typedef struct extent {
    wm_vec3 centre;
    float radius, bottom;
} extent;

static extent extent_of(const wm_vec3 *points, uint32_t count)
{
    wm_vec3 low = count ? points[0] : (wm_vec3){0};
    wm_vec3 high = low;
    for (const wm_vec3 *point = points; point < points + count; point++) {
        low = (wm_vec3){wm_min(low.x, point->x), wm_min(low.y, point->y), wm_min(low.z, point->z)};
        high = (wm_vec3){wm_max(high.x, point->x), wm_max(high.y, point->y), wm_max(high.z, point->z)};
    }
    extent found = {.centre = wm_scale(wm_add(low, high), 0.5F), .bottom = low.z};
    for (const wm_vec3 *point = points; point < points + count; point++)
        found.radius = wm_max(found.radius, wm_length(wm_subtract(*point, found.centre)));
    return found;
}

/* The camera looks down a little from between +X and -Y, which are the games' front and Blender's. */
static void place_prop(wm_trial *trial, extent prop)
{
    enum { PITCH = 15, BEARING = -40, NEAREST = 24, RADII_AWAY = 3 };
    const float resting_gap = 0.125F; /* The games keep a player this far above the floor. */
    float distance = wm_max(RADII_AWAY * prop.radius, NEAREST);
    float across = distance * cosf(PITCH * RADIANS);
    float above_feet = trial->engine->trial.eye_height + resting_gap - distance * sinf(PITCH * RADIANS);
    /* A large prop stands on the floor, and the player is lifted. A small one floats before his eyes. */
    float centre_height = wm_max(prop.centre.z - prop.bottom + 1, above_feet);

    wm_room *room = &trial->room;
    room->half_width += distance;
    room->height += distance;
    room->feet =
        (wm_vec3){across * cosf(BEARING * RADIANS), across * sinf(BEARING * RADIANS), centre_height - above_feet};
    room->pitch = PITCH;
    room->yaw = BEARING + 180;
    room->prop = trial->model_path;
    room->prop_origin = wm_subtract((wm_vec3){0, 0, centre_height}, prop.centre);
    trial->field_of_view = field_of_view_for(prop.radius, distance);
}

static wm_status view_prop(wm_trial *trial, wm_error *err)
{
    trial->view = WM_VIEW_PROP;
    wm_model *model = NULL;
    wm_status status = wm_require_quotable(trial->model_path, err);
    if (status == WM_OK)
        status = read_model(trial, trial->model_path, &model, err);
    uint32_t count = model ? wm_model_vertex_count(model) : 0;
    wm_vec3 *points = WM_NEW(&trial->lookup.arena, wm_vec3, count);
    if (status == WM_OK && !points)
        status = wm_out_of_memory(err);
    if (status == WM_OK && count == 0)
        status = wm_fail(err, WM_ERR_ARGUMENT, "%s has no faces, so there is nothing to show", trial->model_path);
    if (status == WM_OK)
        status = wm_model_vertices(model, 0, 1, &points->x, NULL, 3 * (size_t)count, err);
    if (status == WM_OK)
        place_prop(trial, extent_of(points, count));
    wm_model_free(model);
    return status;
}

/* ---- Weapons ---- */

static const wm_game_weapon *weapon_named(const wm_game_weapon *weapons, const char *model)
{
    for (const wm_game_weapon *weapon = weapons; weapon->model; weapon++)
        if (wm_equal_ignoring_case(weapon->model, model))
            return weapon;
    return NULL;
}

static wm_status view_weapon(wm_trial *trial, wm_error *err)
{
    wm_arena *arena = &trial->lookup.arena;
    const wm_game_weapon *weapons = trial->engine->trial.weapons;
    const char *name = wm_path_name(wm_weapon_name_of(arena, trial->model_path).base);
    trial->view = WM_VIEW_WEAPON;
    trial->field_of_view = 90;
    if (!weapons) {
        wm_warn(&trial->lookup.warnings, "%s gives you all its weapons; choose this one in the game",
                trial->engine->title);
        return WM_OK;
    }
    trial->weapon = weapon_named(weapons, name);
    if (trial->weapon)
        return WM_OK;
    wm_warn(&trial->lookup.warnings, "%s is not the first-person model of a weapon in %s, so it is shown as a prop",
            trial->model_path, trial->engine->title);
    return view_prop(trial, err);
}

/* ---- Players ---- */

/* Adds how far a part reaches above its origin. Taking the mean keeps a jump or a fall from deciding that. */
static wm_status add_reach(const wm_trial *trial, const char *path, float *height, wm_error *err)
{
    wm_model *model = NULL;
    wm_status status = read_model(trial, path, &model, err);
    for (uint32_t f = 0; model && model->frames && f < model->frame_count; f++)
        *height += model->frames[f].bounds.maxs.z / (float)model->frame_count;
    wm_model_free(model);
    return status;
}

static wm_status view_player(wm_trial *trial, wm_error *err)
{
    enum { ORIGIN_HEIGHT = 24, HEAD_HEIGHT = 10, TALLEST = 240 };
    wm_arena *arena = &trial->lookup.arena;
    float eye_height = trial->engine->trial.eye_height;
    const char *torso = wm_print(arena, "%s/upper%s", trial->mod->home, wm_path_extension(trial->model_path));
    float height = ORIGIN_HEIGHT + HEAD_HEIGHT;
    wm_status status = add_reach(trial, trial->model_path, &height, err);
    if (status == WM_OK)
        status = add_reach(trial, torso, &height, err);
    height = fminf(fmaxf(height, eye_height + HEAD_HEIGHT), TALLEST);

    /* The games' camera follows the player's gaze. Level, it aims just above his eyes. At this distance, each degree
     * that he looks down lowers its aim by so many units. */
    const float level_aim = eye_height + 4.4F;
    const float units_a_degree = 4.7F;
    trial->view = WM_VIEW_PLAYER;
    trial->room.pitch = (level_aim - height / 2) / units_a_degree;
    trial->field_of_view = field_of_view_for(height / 2 * MARGIN, WM_PLAYER_DISTANCE);
    return status;
}

wm_status wm_trial_choose_view(wm_trial *trial, wm_error *err)
{
    const wm_mod *mod = trial->mod;
    uint32_t main_file = wm_mod_file_at(mod, mod->model_path);
    trial->model_path = main_file == WM_NO_FILE ? mod->model_path : mod->files[main_file].written_path;
    trial->room = (wm_room){.half_width = SMALLEST_ROOM, .height = SMALLEST_ROOM};
    if (mod->kind == WM_MOD_PROP)
        return view_prop(trial, err);
    return mod->kind == WM_MOD_WEAPON ? view_weapon(trial, err) : view_player(trial, err);
}
