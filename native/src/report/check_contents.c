/* Rules for what any model holds: the sizes of its surfaces, its bounds and its tags. */
#include "report/check.h"
#include "report/mesh.h"

#include <float.h>
#include <string.h>

/* Stock models stick out of their bounds by a fraction of a unit, which nobody sees. */
#define BOUNDS_SLACK 0.5f

enum { MAX_SERVER_TAGS = 255 };

static void check_surface_size(wm_check *check, const wm_surface *surface, bool of_triangles)
{
    wm_limit limit = of_triangles ? WM_LIMIT_TRIANGLES : WM_LIMIT_VERTICES;
    uint32_t count = of_triangles ? surface->triangle_count : surface->vertex_count;
    wm_engines where = wm_engines_exceeded(limit, count);
    wm_check_report(check, WM_SEVERITY_ERROR, where, of_triangles ? "surface-triangles" : "surface-vertices",
                    "surface \"%s\" has %u %s, and past %u the game refuses the model or ends the map; export or "
                    "convert with the engine named, which splits it",
                    surface->name.text, count, of_triangles ? "triangles" : "vertices",
                    wm_lowest_limit(check->engines, limit));
}

/* The game culls by the sphere and then by the box's corners, so both count, and a box may be inside out. */
static float distance_outside(const wm_bounds *bounds, const wm_mesh *mesh)
{
    if (!wm_within(bounds->mins, FLT_MAX) || !wm_within(bounds->maxs, FLT_MAX) || !wm_within(bounds->centre, FLT_MAX) ||
        isnan(bounds->radius))
        return 0; /* Loading has already warned of these. */
    wm_vec3 middle = wm_scale(wm_add(bounds->mins, bounds->maxs), 0.5f), half = wm_subtract(bounds->maxs, middle);
    float past_box = 0, furthest_squared = 0;
    for (const wm_vec3 *p = mesh->positions; p < mesh->positions + mesh->vertex_count; p++) {
        wm_vec3 step = wm_subtract(*p, middle);
        past_box = wm_max(past_box, fabsf(step.x) - fabsf(half.x));
        past_box = wm_max(past_box, wm_max(fabsf(step.y) - fabsf(half.y), fabsf(step.z) - fabsf(half.z)));
        furthest_squared = wm_max(furthest_squared, wm_distance_squared(*p, bounds->centre));
    }
    return wm_max(past_box, sqrtf(furthest_squared) - bounds->radius);
}

wm_bounds_misses wm_find_bounds_misses(const wm_model *model, wm_arena *scratch)
{
    wm_mesh mesh = wm_mesh_make(model, scratch);
    wm_bounds_misses misses = {0};
    for (uint32_t f = 0; f < model->frame_count && mesh.triangle_count > 0 && !scratch->failed; f++) {
        wm_mesh_pose(&mesh, f);
        float distance = distance_outside(&model->frames[f].bounds, &mesh);
        misses.frame_count += distance > BOUNDS_SLACK;
        if (distance > misses.worst) {
            misses.worst = distance;
            misses.worst_frame = f;
        }
    }
    return misses;
}

static void check_bounds(wm_check *check)
{
    const wm_model *model = check->model;
    wm_bounds_misses misses = wm_find_bounds_misses(model, &check->lookup.arena);
    if (misses.frame_count > 0)
        wm_check_report(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "bounds",
                        "the bounds miss vertices in %u of %u frames, by up to %.1f units in frame %u, so the model "
                        "can vanish at the edge of the screen; %s",
                        misses.frame_count, model->frame_count, misses.worst, misses.worst_frame,
                        model->format == WM_FORMAT_MDM ? "they are the MDX's, so convert to MDS and back for a new one"
                        : model->format == WM_FORMAT_MDS ? "convert to MDM and back, which fits new ones"
                                                         : "converting between MD3 and MDC fits new ones");
}

static bool has_tag(const wm_model *model, const char *name)
{
    for (uint32_t t = 0; t < model->tag_count; t++)
        if (strcmp(model->tags[t].name.stored, name) == 0)
            return true;
    return false;
}

static void check_repeated_tags(wm_check *check)
{
    const wm_model *model = check->model;
    for (uint32_t t = 1; t < model->tag_count; t++)
        for (uint32_t earlier = 0; earlier < t; earlier++)
            if (strcmp(model->tags[t].name.text, model->tags[earlier].name.text) == 0) {
                wm_check_report(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "repeated-tag",
                                "several tags are named \"%s\", and most of the game finds only the first; rename or "
                                "delete the others",
                                model->tags[t].name.text);
                return;
            }
}

static void require_tag(wm_check *check, wm_severity severity, wm_engines where, const char *name, const char *why)
{
    if (!has_tag(check->model, name))
        wm_check_report(check, severity, where, "missing-tag",
                        "there is no tag \"%s\", %s; add one of exactly that name, in lower case", name, why);
}

static void require_foot_tag(wm_check *check, wm_severity severity, const char *name)
{
    if (has_tag(check->model, name))
        return;
    bool has_list;
    wm_engines failing = wm_check_measuring_engines(check, &has_list);
    /* Until there is a list, a body is taken to walk. */
    if (!has_list)
        failing = wm_engines_with(WM_MEASURES_EVERY_STEP);
    if (failing & check->engines)
        require_tag(check, has_list ? WM_SEVERITY_ERROR : severity, failing, name,
                    "and the game ends the map when it measures a character's speed from its feet");
    else
        require_tag(check, WM_SEVERITY_WARNING, wm_engines_with(WM_MEASURES_FEET), name,
                    "so the game would end the map if a clip had a negative move speed");
}

static bool is_named(wm_check *check, const char *stem)
{
    return wm_equal_ignoring_case(wm_path_stem(&check->lookup.arena, check->path), stem);
}

static void check_character_tags(wm_check *check)
{
    static const char *const body_tags[] = {"tag_head", "tag_torso", "tag_weapon", "tag_footleft", "tag_footright"};
    const wm_model *model = check->model;
    bool skeletal = model->format == WM_FORMAT_MDS || model->format == WM_FORMAT_MDM, is_body = is_named(check, "body");
    for (size_t i = 0; i < WM_COUNT_OF(body_tags); i++)
        is_body |= has_tag(model, body_tags[i]);
    bool lower = !skeletal && is_named(check, "lower"), upper = !skeletal && is_named(check, "upper");

    /* A skeletal model that shows no sign of being a character may be a prop for a mod. */
    wm_severity severity = skeletal && is_body ? wm_check_spoiled(check) : WM_SEVERITY_WARNING;
    if (skeletal || upper)
        require_tag(check, severity, WM_EVERY_ENGINE, "tag_head", "so a character's head has nowhere to go");
    if (skeletal || lower) {
        require_foot_tag(check, severity, "tag_footleft");
        require_foot_tag(check, severity, "tag_footright");
    }
    if (lower)
        require_tag(check, severity, WM_EVERY_ENGINE, "tag_torso", "so a character's upper half has nowhere to go");
    if ((skeletal && is_body) || upper)
        require_tag(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "tag_weapon",
                    "so a character's weapon has nowhere to go");
}

void wm_check_contents(wm_check *check)
{
    const wm_model *model = check->model;
    for (uint32_t s = 0; s < model->surface_count; s++) {
        check_surface_size(check, &model->surfaces[s], false);
        check_surface_size(check, &model->surfaces[s], true);
    }
    if (!model->has_foreign_skeleton)
        check_bounds(check);
    check_repeated_tags(check);
    if (model->format != WM_FORMAT_MDX && model->format != WM_FORMAT_TAG)
        check_character_tags(check);
    if (model->format == WM_FORMAT_TAG && model->tag_count > MAX_SERVER_TAGS)
        wm_check_report(check, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "tag-count",
                        "the file has %u tags, and the server ends a map whose TAG files have more than %d in all; "
                        "keep only those that scripts attach to",
                        model->tag_count, MAX_SERVER_TAGS);
}
