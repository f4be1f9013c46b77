/* A mod's levels of detail. The game would bring an edited model's old shape back at a distance, so they are remade. */
#include "game/mod/mod.h"
#include "geometry/lod/animated.h"

enum { USUAL_LEVELS = 2 };

/* Gives 0 for a model that is missing or broken. */
static uint64_t triangles_of(wm_mod *mod, const wm_found *found)
{
    wm_model *model = NULL;
    if (found->path && wm_found_load(&mod->lookup, found, &model, NULL) == WM_ERR_MEMORY)
        mod->lookup.arena.failed = true;
    uint64_t count = model ? wm_count_triangles(model) : 0;
    wm_model_free(model);
    return count;
}

/* A level that the model had keeps the share of the triangles that its artist gave it. */
static wm_status make_level(wm_mod *mod, uint32_t full, uint32_t level, const wm_found *old, wm_model **reduced,
                            wm_error *err)
{
    wm_found old_full = wm_find_in(mod, &mod->sources, mod->files[full].path);
    uint64_t old_count = triangles_of(mod, old), old_full_count = triangles_of(mod, &old_full);
    wm_model *model = NULL;
    wm_status status = wm_mod_read_model(&mod->files[full], &model, err);
    if (status == WM_OK && old_count > 0 && old_count <= old_full_count)
        status =
            wm_model_reduce(model, (uint32_t)(wm_count_triangles(model) * old_count / old_full_count), reduced, err);
    else if (status == WM_OK)
        status = wm_model_level_of_detail(model, level, reduced, err);
    wm_model_free(model);
    return wm_fail_in(err, status, mod->files[full].path);
}

static bool has_triangles(wm_mod *mod, const wm_mod_file *file)
{
    return triangles_of(mod, &(wm_found){file->path, .size = file->size, .held = file->data}) > 0;
}

static wm_status add_level(wm_mod *mod, uint32_t full, uint32_t level, wm_error *err)
{
    const wm_mod_file *model = &mod->files[full];
    const char *path = wm_level_path(&mod->lookup.arena, model->path, level);
    wm_found old = wm_find_model(&mod->lookup, path);
    bool is_stale = old.path && !old.held && model->is_edited;
    bool is_wanted =
        !old.path && mod->flags & WM_MOD_LEVELS_OF_DETAIL && level <= USUAL_LEVELS && has_triangles(mod, model);
    uint32_t number = is_stale || is_wanted
                          ? wm_mod_put(mod, old.path ? old.path : path, "", 0, "a level of detail", full)
                          : wm_mod_take(mod, &old, "a level of detail", full);
    if (number == WM_NO_FILE)
        return WM_OK;
    mod->files[number].leader = mod->files[full].leader; /* It may have been gathered as a model of its own. */
    mod->files[number].is_skinned = mod->files[full].is_skinned;
    if (!is_stale && !is_wanted)
        return WM_OK;
    wm_model *reduced = NULL;
    wm_status status = make_level(mod, full, level, &old, &reduced, err);
    return status == WM_OK ? wm_mod_store_model(mod, number, reduced, err) : status;
}

wm_status wm_mod_add_levels(wm_mod *mod, wm_error *err)
{
    wm_status status = WM_OK;
    for (uint32_t f = 0, count = mod->file_count; f < count; f++) {
        const char *path = mod->files[f].path;
        bool is_level = !wm_same_path(wm_model_stem(&mod->lookup.arena, path), wm_path_stem(&mod->lookup.arena, path));
        bool has_levels = !is_level && (wm_ends_with(path, ".md3") || wm_ends_with(path, ".mdc"));
        for (uint32_t level = 1; has_levels && level <= WM_LAST_LEVEL && status == WM_OK; level++)
            status = add_level(mod, f, level, err);
    }
    return status;
}
