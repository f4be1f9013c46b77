/* Decides which surfaces and tags a scene becomes, under what names, and in what order. */
#include "editor/export/plan.h"

#include "editor/export/match.h"
#include "geometry/split.h"

#include <stdio.h>
#include <string.h>

typedef struct planning {
    const wm_export *exporting;
    wm_model *model;
    wm_arena *scratch;
    uint32_t source_count, count; /* These count the source's surfaces, and the plans. */
    wm_surface_plan *plans;
    wm_surface *surfaces; /* Each plan has one. */
    wm_error *err;
} planning;

static wm_status set_name(wm_name *name, const char *text, const char *label, const char *what, wm_error *err)
{
    if (wm_name_set(name, text))
        return WM_OK;
    return wm_fail(err, WM_ERR_DOES_NOT_FIT, "%s has a %s of %zu bytes (\"%s\"), but a file holds only 63; shorten it",
                   label, what, strlen(text), text);
}

/* Unnamed shaders stay apart: a skin tells their surfaces from one another. */
static bool same_shader(const wm_export_mesh *mesh, uint32_t a, uint32_t b)
{
    return a == b || (mesh->shaders[a][0] && strcmp(mesh->shaders[a], mesh->shaders[b]) == 0);
}

/* Flags the triangles of a shader, unless an earlier one has the same name. Returns false if there are none. */
static bool select_triangles(const wm_export_mesh *mesh, uint32_t shader, bool *in_plan)
{
    for (uint32_t earlier = 0; earlier < shader; earlier++)
        if (same_shader(mesh, earlier, shader))
            return false;
    bool any = false;
    for (uint32_t t = 0; t < mesh->corner_count / 3; t++)
        any |= in_plan[t] = same_shader(mesh, shader, mesh->triangle_shaders[t]);
    return any;
}

/* Returns the mesh's own source surface if any of its triangles is here, or else the one that most of them came
 * from. */
static uint32_t find_home(const planning *p, const wm_export_mesh *mesh, const bool *in_plan, uint32_t *votes)
{
    memset(votes, 0, p->source_count * sizeof *votes);
    uint32_t home = WM_NONE;
    for (uint32_t c = 0; mesh->marks && c < mesh->corner_count; c += 3) {
        uint32_t surface = mesh->corner_origins[c].surface;
        if (!in_plan[c / 3] || surface == WM_NONE)
            continue;
        if (surface == mesh->source_surface)
            return surface;
        if (++votes[surface] > (home == WM_NONE ? 0 : votes[home]))
            home = surface;
    }
    return home == WM_NONE ? mesh->source_surface : home;
}

static wm_status set_shader(const planning *p, const wm_surface_plan *plan, const wm_surface *home, wm_surface *surface)
{
    const char *text = plan->mesh->shaders[plan->shader];
    bool skeletal = wm_format_is_skeletal(p->model->format);
    uint32_t stored_count = home ? home->shader_count : 0;
    if (skeletal && stored_count > 1)
        stored_count = 1;
    bool needs_shader = !home || skeletal || text[0];
    surface->shader_count = stored_count > 0 ? stored_count : needs_shader;
    surface->shaders = WM_NEW(&p->model->arena, wm_shader, surface->shader_count);
    if (!surface->shaders)
        return wm_out_of_memory(p->err);
    for (uint32_t i = 0; i < stored_count; i++)
        surface->shaders[i] = home->shaders[i];
    if (surface->shader_count == 0)
        return WM_OK;
    return set_name(&surface->shaders[0].name, text, plan->mesh->label, "shader name", p->err);
}

static wm_status start_surface(const planning *p, const wm_surface_plan *plan, const char *name, wm_surface *surface)
{
    const wm_model *source = p->exporting->source ? p->exporting->source->model : NULL;
    const wm_surface *home = source && plan->home != WM_NONE ? &source->surfaces[plan->home] : NULL;
    wm_arena *arena = &p->model->arena;
    *surface = (wm_surface){.vertex_count = plan->vertex_count,
                            .triangle_count = plan->triangle_count,
                            .triangles = WM_COPY(arena, plan->triangles, (size_t)3 * plan->triangle_count),
                            .uvs = WM_NEW(arena, wm_uv, plan->vertex_count)};
    if (arena->failed)
        return wm_out_of_memory(p->err);
    for (uint32_t v = 0; v < plan->vertex_count; v++)
        surface->uvs[v] = plan->vertices[v].uv;
    if (home) {
        surface->name = home->name;
        surface->flags = home->flags;
    }
    if (home && source->format == p->model->format) {
        surface->ident = home->ident;
        surface->layout = home->layout;
    }
    wm_status status = set_name(&surface->name, name, plan->mesh->label, "surface name", p->err);
    return status == WM_OK ? set_shader(p, plan, home, surface) : status;
}

static bool has_home(const planning *p, uint32_t first_plan, uint32_t end, uint32_t home)
{
    for (uint32_t i = first_plan; i < end; i++)
        if (p->plans[i].home == home)
            return true;
    return false;
}

/* Skins go by name, so each surface of a mesh needs its own. One that was joined in gets back the name it had. The
 * number has no underscore before it, as the game would cut that off. */
static wm_status start_surfaces(planning *p, uint32_t first_plan)
{
    const wm_export_mesh *mesh = p->plans[first_plan].mesh;
    uint32_t main_plan = first_plan;
    uint32_t number = 1;
    for (uint32_t i = p->count; i-- > first_plan;)
        if (p->plans[i].home == mesh->source_surface)
            main_plan = i;

    wm_status status = WM_OK;
    for (uint32_t i = first_plan; i < p->count && status == WM_OK; i++) {
        uint32_t home = p->plans[i].home;
        char numbered[WM_NAME_SIZE * 5];
        const char *name = numbered;
        if (i == main_plan)
            name = mesh->name;
        else if (home != WM_NONE && !has_home(p, first_plan, i, home))
            name = p->exporting->source->model->surfaces[home].name.text;
        else
            snprintf(numbered, sizeof numbered, "%s-%u", mesh->name, ++number);
        status = start_surface(p, &p->plans[i], name, &p->surfaces[i]);
    }
    return status;
}

static void warn_of_loose_vertices(const planning *p, const wm_export_mesh *mesh)
{
    uint32_t count = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        count += mesh->adjacency.starts[v] == mesh->adjacency.starts[v + 1] &&
                 !wm_is_claimant(p->exporting->source, mesh, v);
    if (count > 0)
        wm_warn(&p->model->warnings, "%s has %u loose %s left out, since the game draws only faces", mesh->label, count,
                count == 1 ? "vertex, which was" : "vertices, which were");
}

static wm_status plan_mesh(planning *p, const wm_export_mesh *mesh)
{
    const wm_import *source = p->exporting->source;
    bool *in_plan = WM_NEW(p->scratch, bool, mesh->corner_count / 3);
    uint8_t *fan_shading = WM_NEW(p->scratch, uint8_t, mesh->fan_count);
    uint32_t *votes = WM_NEW(p->scratch, uint32_t, p->source_count);
    if (p->scratch->failed || !wm_judge_shading(source, mesh, fan_shading))
        return wm_out_of_memory(p->err);

    uint32_t first_plan = p->count;
    bool always_empty = source && mesh->corner_count == 0 && mesh->source_surface != WM_NONE &&
                        source->surfaces[mesh->source_surface].stored->triangle_count == 0;
    for (uint32_t shader = 0; shader < mesh->shader_count; shader++) {
        if (!select_triangles(mesh, shader, in_plan) && !(always_empty && shader == 0))
            continue;
        wm_surface_plan plan = {.mesh = mesh, .shader = shader, .home = find_home(p, mesh, in_plan, votes)};
        bool keeps_loose = !has_home(p, first_plan, p->count, plan.home);
        if (!wm_plan_vertices(source, &plan, in_plan, fan_shading, keeps_loose, p->scratch))
            return wm_out_of_memory(p->err);
        p->plans[p->count++] = plan;
    }
    if (p->count == first_plan) {
        wm_warn(&p->model->warnings, "%s has no faces, and was left out", mesh->label);
        return WM_OK;
    }
    warn_of_loose_vertices(p, mesh);
    return start_surfaces(p, first_plan);
}

/* The first item to come from each of the source's takes its place; copies and new items follow. Returns NULL on
 * failure. */
static uint32_t *source_order(const uint32_t *origins, uint32_t count, uint32_t source_count, wm_arena *scratch)
{
    uint32_t *order = WM_NEW(scratch, uint32_t, count);
    uint32_t *heirs = WM_NEW(scratch, uint32_t, source_count);
    uint32_t done = 0;
    if (!origins || scratch->failed)
        return NULL;
    memset(heirs, 0xff, source_count * sizeof *heirs);
    for (uint32_t i = count; i-- > 0;)
        if (origins[i] != WM_NONE)
            heirs[origins[i]] = i;
    for (uint32_t s = 0; s < source_count; s++)
        if (heirs[s] != WM_NONE)
            order[done++] = heirs[s];
    for (uint32_t i = 0; i < count; i++)
        if (origins[i] == WM_NONE || heirs[origins[i]] != i)
            order[done++] = i;
    return order;
}

static wm_status order_surfaces(const planning *p, wm_surface_plan **plans)
{
    uint32_t *homes = WM_NEW(p->scratch, uint32_t, p->count);
    for (uint32_t i = 0; homes && i < p->count; i++)
        homes[i] = p->plans[i].home;
    const uint32_t *order = source_order(homes, p->count, p->source_count, p->scratch);
    *plans = WM_NEW(p->scratch, wm_surface_plan, p->count);
    p->model->surfaces = WM_NEW(&p->model->arena, wm_surface, p->count);
    if (!order || !*plans || !p->model->surfaces)
        return wm_out_of_memory(p->err);
    p->model->surface_count = p->count;
    for (uint32_t i = 0; i < p->count; i++) {
        (*plans)[i] = p->plans[order[i]];
        p->model->surfaces[i] = p->surfaces[order[i]];
    }
    return wm_model_require_limits(p->model, p->err);
}

wm_status wm_plan_surfaces(const wm_export *exporting, wm_model *model, wm_arena *scratch, wm_surface_plan **plans,
                           wm_error *err)
{
    size_t most = 0;
    for (uint32_t m = 0; m < exporting->mesh_count; m++)
        most += exporting->meshes[m].shader_count;
    planning p = {.exporting = exporting,
                  .model = model,
                  .scratch = scratch,
                  .source_count = exporting->source ? exporting->source->model->surface_count : 0,
                  .plans = WM_NEW(scratch, wm_surface_plan, most),
                  .surfaces = WM_NEW(scratch, wm_surface, most),
                  .err = err};
    wm_status status = scratch->failed ? wm_out_of_memory(err) : WM_OK;
    for (uint32_t m = 0; m < exporting->mesh_count && status == WM_OK; m++)
        status = plan_mesh(&p, &exporting->meshes[m]);
    return status == WM_OK ? order_surfaces(&p, plans) : status;
}

wm_status wm_plan_tags(const wm_export *exporting, wm_model *model, wm_arena *scratch, uint32_t **order, wm_error *err)
{
    const wm_model *source = exporting->source ? exporting->source->model : NULL;
    uint32_t *origins = WM_NEW(scratch, uint32_t, exporting->tag_count);
    for (uint32_t t = 0; origins && t < exporting->tag_count; t++)
        origins[t] = exporting->tags[t].source_tag;
    *order = source_order(origins, exporting->tag_count, source ? source->tag_count : 0, scratch);
    model->tags = WM_NEW(&model->arena, wm_tag, exporting->tag_count);
    if (!*order || !model->tags)
        return wm_out_of_memory(err);

    model->tag_count = exporting->tag_count;
    wm_status status = wm_model_require_limits(model, err);
    for (uint32_t t = 0; t < model->tag_count && status == WM_OK; t++) {
        const wm_export_tag *tag = &exporting->tags[(*order)[t]];
        if (source && tag->source_tag != WM_NONE)
            model->tags[t].name = source->tags[tag->source_tag].name;
        status = set_name(&model->tags[t].name, tag->name, tag->label, "tag name", err);
    }
    return status;
}

wm_status wm_split_planned(const wm_export *exporting, wm_model *model, const wm_surface_plan *plans, wm_engine engine,
                           wm_error *err)
{
    wm_arena scratch = {0};
    wm_engine *engines = WM_NEW(&scratch, wm_engine, model->surface_count);
    if (!engines)
        return wm_out_of_memory(err);
    for (uint32_t s = 0; s < model->surface_count; s++)
        engines[s] = wm_engine_to_fit(
            engine, plans[s].home == WM_NONE ? NULL : exporting->source->surfaces[plans[s].home].stored);
    wm_status status = wm_split_surfaces(model, engines, err);
    wm_arena_free(&scratch);
    return status;
}
