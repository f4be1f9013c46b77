/* Turning sampled meshes into surfaces: everything about them but their frames or weights. */
#ifndef WM_PLAN_H
#define WM_PLAN_H

#include "editor/export/export.h"

typedef struct wm_planned_vertex {
    uint32_t vertex, fan;                   /* in the mesh */
    uint32_t source_surface, source_vertex; /* the stored vertex that it was, or WM_NONE */
    bool keeps_shading;                     /* its stored normal holds wherever the surface is not bent */
    wm_uv uv;                               /* as a file has it */
} wm_planned_vertex;

typedef struct wm_surface_plan {
    const wm_export_mesh *mesh;
    uint32_t shader; /* which of the mesh's; its triangles are those with that name */
    uint32_t home;   /* the source surface that it mostly is, or WM_NONE */
    uint32_t vertex_count, triangle_count;
    wm_planned_vertex *vertices; /* those of its home in their stored order, then the new ones */
    uint32_t *triangles;         /* as a file has them, in the same manner */
} wm_surface_plan;

/* Gives `model` its surfaces, with names, shaders, triangles and UVs, and returns a plan for each in `scratch`.
 * A surface starts from its home's flags, and in the source's own format from its ident and layout too. */
wm_status wm_plan_surfaces(const wm_export *exporting, wm_model *model, wm_arena *scratch, wm_surface_plan **plans,
                           wm_error *err);

/* Gives `model` its tags, named, the source's first and in their order. `order` receives the export's tag for each. */
wm_status wm_plan_tags(const wm_export *exporting, wm_model *model, wm_arena *scratch, uint32_t **order, wm_error *err);

/* Splits the planned surfaces, once they have their frames or weights, for `engine`. */
wm_status wm_split_planned(const wm_export *exporting, wm_model *model, const wm_surface_plan *plans, wm_engine engine,
                           wm_error *err);

/* Fills a plan's vertices and triangles. `in_plan` flags the mesh's triangles that belong to it, and `keeps_loose` says
 * whether its home's unused vertices do. False if memory ran out. */
bool wm_plan_vertices(const wm_import *source, wm_surface_plan *plan, const bool *in_plan, const uint8_t *fan_shading,
                      bool keeps_loose, wm_arena *arena);

#endif
