/* Rules for the models and skins of a mod: those of wm_model_check, and those that need to know the base game. */
#include "game/characters/related_files.h"
#include "report/check.h"
#include "report/mod/review.h"
#include "report/size.h"

#include <string.h>

void wm_review_use_shader(wm_review *review, const char *name)
{
    wm_lookup aside = wm_lookup_aside(&review->lookup);
    wm_path_table_set(&review->shaders, review->arena, wm_path_without_extension(&aside.arena, name), review);
    wm_material material = wm_material_of(&aside, name, NULL);
    if (material.image.path)
        wm_path_table_set(&review->images, review->arena, material.image.path, review);
    wm_lookup_end_aside(&review->lookup, &aside);
}

static void note_long_skin_path(wm_review *review, wm_severity severity, wm_engines where, const char *path)
{
    wm_review_note(
        review, severity, where, "path-length", path,
        "the path has %zu characters, and the game loads no skin past %d; shorten the name of the skin or of "
        "its folder",
        strlen(path), WM_LONGEST_GAME_NAME);
}

void wm_review_skin(wm_review *review, const char *path)
{
    if (strlen(path) > WM_LONGEST_GAME_NAME) {
        note_long_skin_path(review, WM_SEVERITY_WARNING, wm_engines_with(WM_SURVIVES_LONG_SKIN_PATH), path);
        note_long_skin_path(review, WM_SEVERITY_ERROR, ~wm_engines_with(WM_SURVIVES_LONG_SKIN_PATH), path);
    }
    wm_skin skin = wm_skin_load(&review->lookup, path);
    for (const wm_skin_entry *entry = skin.entries; entry && entry < skin.entries + skin.count; entry++) {
        if (entry->kind == WM_SKIN_SURFACE)
            wm_review_use_shader(review, entry->value->text);
        if (strlen(entry->value->text) > WM_LONGEST_GAME_NAME)
            wm_review_note_at(review, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "path-length", entry->value,
                              "the game cuts this path at %d characters, and then does not find it; shorten it",
                              WM_LONGEST_GAME_NAME);
    }
}

/* Gives the base game's model that this one is a changed copy of, or NULL. The caller frees it. */
static wm_model *load_replaced(wm_review *review, const wm_found *found)
{
    wm_model *stock = NULL;
    if (review->mod->base && wm_review_is_changed(review, found))
        review->arena->failed |=
            wm_game_load_model(review->mod->base, found->path, NULL, &stock, NULL) == WM_ERR_MEMORY;
    return stock;
}

/* ---- The rules of a single model ---- */

/* A new clip changes the numbers in the warning, so its text cannot tell that the base game had the fault. */
static bool inherits_bad_bounds(wm_review *review, const wm_found *found, const wm_model *model)
{
    wm_model *stock = load_replaced(review, found);
    if (!stock)
        return false;
    wm_bounds_misses was = wm_find_bounds_misses(stock, &review->lookup.arena);
    wm_model_free(stock);
    wm_bounds_misses now = wm_find_bounds_misses(model, &review->lookup.arena);
    return now.frame_count <= was.frame_count && now.worst <= was.worst;
}

/* True for an MDM of the mod that takes its bounds from an MDX of the base game, which the modder cannot refit. */
static bool has_stock_bounds(wm_review *review, const wm_found *found, const wm_model *model)
{
    if (model->format != WM_FORMAT_MDM || review->mod->is_base_game)
        return false;
    wm_lookup aside = wm_lookup_aside(&review->lookup);
    wm_char_file character = wm_char_file_with(&aside, found->path, NULL);
    const char *path = NULL;
    wm_clips_of_mesh(&aside, found->path, &character, &path);
    wm_found mdx = path ? wm_find(&aside, path) : (wm_found){0};
    bool is_stock = mdx.path && !wm_overlay_owns(review->mod, &mdx);
    wm_lookup_end_aside(&review->lookup, &aside);
    return is_stock;
}

/* The game drops a model only when its bounds are wholly off the screen, so all that is lost is what sticks out. */
static void check_stock_bounds(wm_review *review, const wm_found *found, const wm_model *model)
{
    const float unnoticed = 4; /* This is the width of a hand. */
    wm_bounds_misses misses = wm_find_bounds_misses(model, &review->lookup.arena);
    if (misses.worst > unnoticed)
        wm_review_note(review, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "bounds", found->path,
                       "the body reaches up to %.1f units outside the bounds of the game's own animations, in frame "
                       "%u, so that much of it can vanish at the edge of the screen; if that shows, bring what sticks "
                       "out closer to the body",
                       misses.worst, misses.worst_frame);
}

static wm_engine only_engine(const wm_overlay *mod)
{
    for (wm_engine engine = 0; engine < wm_engine_count(); engine++)
        if (mod->engines == 1u << engine)
            return engine;
    return WM_ENGINE_ANY;
}

static void apply_model_rules(wm_review *review, const wm_found *found, const wm_model *model, wm_model_use use)
{
    const wm_overlay *mod = review->mod;
    uint32_t flags = WM_CHECK_TEXTURES | WM_CHECK_ONLY_REFUSALS;
    if (!mod->is_base_game && wm_review_is_changed(review, found))
        flags |= WM_CHECK_NEW_MODEL;
    wm_findings *findings;
    wm_status status =
        wm_model_check_among(model, only_engine(mod), mod->engines, review->game, found->path, flags, &findings, NULL);
    if (status != WM_OK) {
        review->arena->failed = true;
        return;
    }
    /* A released game's maps have most props built in, and never load their files. */
    bool is_released_prop = mod->is_base_game && found->entry && use == WM_USED_AS_PROP;
    for (uint32_t f = 0; f < findings->count; f++) {
        const wm_finding *finding = &findings->items[f];
        bool is_of_bounds = strcmp(finding->rule, "bounds") == 0;
        if (is_of_bounds && inherits_bad_bounds(review, found, model))
            continue;
        wm_severity severity = is_released_prop ? WM_SEVERITY_WARNING : finding->severity;
        if (is_of_bounds && has_stock_bounds(review, found, model))
            check_stock_bounds(review, found, model);
        else if (strcmp(finding->rule, "side-file") == 0)
            wm_review_note_mistake(review, severity, WM_EVERY_ENGINE, finding->rule, found->path, finding->message);
        else if (!wm_is_listed("clip-count,clip-columns,weapon-rows", finding->rule)) /* These go under their list. */
            wm_review_note(review, severity, WM_EVERY_ENGINE, finding->rule, found->path, "%s", finding->message);
    }
    wm_findings_free(findings);
}

/* ---- Rules that only a mod has ---- */

static void check_size(wm_review *review, const char *path, const wm_model *model, wm_model_use use)
{
    static const struct {
        float least, most;
    } sizes[] = {[WM_USED_AS_BODY] = {8, 256}, [WM_USED_AS_WEAPON] = {2, 256}, [WM_USED_AS_PROP] = {4, 800}};
    wm_vec3 size = wm_model_size(model, &review->lookup.arena);
    float longest = wm_max(size.x, wm_max(size.y, size.z));
    bool is_speck = longest < sizes[use].least;
    if (longest > 0 && (is_speck || longest > sizes[use].most))
        wm_review_note(review, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "size", path,
                       "the model is %.1f units across and a player is about 56 tall, so it is a %s in the game; %s",
                       longest, is_speck ? "speck" : "giant",
                       is_speck ? "if it was made in metres, set Units to Metres, or give it a scale of 39"
                                : "export it with a smaller scale");
}

static void check_stale_levels(wm_review *review, const wm_found *found)
{
    wm_arena *arena = &review->lookup.arena;
    const char *stale[WM_LAST_LEVEL];
    size_t count = 0;
    wm_engines where = 0;
    for (uint32_t level = 1; level <= WM_LAST_LEVEL; level++) {
        wm_found lesser = wm_find_model(&review->lookup, wm_level_path(arena, found->path, level));
        wm_engines loading = review->mod->engines & ~wm_engines_exceeded(WM_LIMIT_LEVELS_OF_DETAIL, level + 1);
        if (!loading || !lesser.path || wm_review_is_changed(review, &lesser))
            continue;
        stale[count++] = wm_path_name(lesser.path);
        where |= loading;
    }
    if (count > 0 && wm_review_is_changed(review, found))
        wm_review_note(review, WM_SEVERITY_WARNING, where, "lod-stale", found->path,
                       "the model was changed, but not the base game's %s, so the old shape comes back at a distance; "
                       "make new levels of detail (LODs) with convert --lods, and add them to the mod",
                       wm_print_list(arena, stale, count));
}

static bool has_shrunk(const wm_bounds *now, const wm_bounds *was)
{
    const float slack = 0.5f;
    wm_vec3 low = wm_subtract(now->mins, was->mins);
    wm_vec3 high = wm_subtract(was->maxs, now->maxs);
    return wm_max(low.x, wm_max(low.y, low.z)) > slack || wm_max(high.x, wm_max(high.y, high.z)) > slack;
}

/* An MDX holds the bounds of every body that it poses. */
static void check_shared_bounds(wm_review *review, const wm_found *found, const wm_model *mdx)
{
    wm_model *stock = load_replaced(review, found);
    uint32_t count = 0;
    for (uint32_t f = 0; stock && stock->frame_count == mdx->frame_count && f < mdx->frame_count; f++)
        count += has_shrunk(&mdx->frames[f].bounds, &stock->frames[f].bounds);
    if (count > 0)
        wm_review_note(review, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "shared-bounds", found->path,
                       "this replaces the base game's skeleton with smaller bounds in %u frames, so the other players "
                       "that use it can vanish at the edge of the screen; leave it out, or give it a new path",
                       count);
    wm_model_free(stock);
}

static wm_model *load(wm_review *review, const wm_found *found)
{
    wm_model *model = NULL;
    wm_error err;
    wm_status status = wm_game_load_model(review->game, found->path, NULL, &model, &err);
    if (status != WM_OK && status != WM_ERR_MEMORY && wm_ends_with(found->path, ".mdm"))
        status = wm_found_load(&review->lookup, found, &model, &err); /* The fault may be its MDX's. */
    review->arena->failed |= status == WM_ERR_MEMORY;
    if (status == WM_OK)
        return model;
    const char *label = wm_escaped(&review->lookup.arena, wm_found_label(&review->lookup, found));
    const char *reason = err.message + (wm_starts_with(err.message, label) ? strlen(label) : 0);
    wm_review_note(review, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "unreadable", found->path, "%s",
                   reason + strspn(reason, ": "));
    return NULL;
}

void wm_review_model(wm_review *review, const char *path, wm_model_use use)
{
    wm_found found = wm_find_named_model(&review->lookup, path);
    if (!found.path || wm_path_table_get(&review->models, found.path))
        return;
    wm_path_table_set(&review->models, review->arena, found.path, review);
    wm_model *model = load(review, &found);
    if (!model)
        return;
    apply_model_rules(review, &found, model, use);
    for (uint32_t s = 0; s < model->surface_count; s++)
        wm_review_use_shader(review, wm_surface_shader(model, s));
    if (use != WM_USED_AS_PART && !review->mod->is_base_game)
        check_size(review, found.path, model, use);
    if (model->format == WM_FORMAT_MD3 || model->format == WM_FORMAT_MDC)
        check_stale_levels(review, &found);
    if (model->format == WM_FORMAT_MDX)
        check_shared_bounds(review, &found, model);
    wm_model_free(model);
}

/* ---- The parts of a player or weapon ---- */

static wm_model_use use_of(const wm_part *part)
{
    if (wm_is_listed("body,legs", part->role))
        return WM_USED_AS_BODY;
    return strcmp(part->role, "weapon") == 0 ? WM_USED_AS_WEAPON : WM_USED_AS_PART;
}

/* The rules of a single model have more to say about textures and frames than the assembly's own warnings do, so the
 * character is built only as far as its parts. */
void wm_review_parts(wm_review *review, const char *path, const char *skin)
{
    wm_character built = {.lookup.game = review->game, .skin.wanted = skin};
    wm_status status = wm_character_add_player(&built, path, NULL);
    if (status == WM_OK && built.part_count == 0)
        status = wm_character_add_weapon(&built, path, NULL);
    review->arena->failed |= status == WM_ERR_MEMORY || built.lookup.arena.failed;
    for (uint32_t w = 0; w < built.lookup.warnings.count; w++)
        wm_review_note_mistake(review, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "side-file", path,
                               built.lookup.warnings.text[w]);
    for (const wm_part *part = built.parts; part < built.parts + built.part_count; part++) {
        wm_review_model(review, part->path, use_of(part));
        if (part->skin.path)
            wm_review_skin(review, part->skin.path);
    }
    wm_character_clear(&built);
}
