/* Turns sampled meshes into surfaces, with everything but their frames or weights. */
#ifndef WM_PLAN_H
#define WM_PLAN_H

#include "editor/export/export.h"

typedef struct wm_planned_vertex {
    uint32_t vertex, fan;                   /* These are numbers in the mesh. */
    uint32_t source_surface, source_vertex; /* It was this stored vertex. A new one has WM_NONE. */
    bool keeps_shading;                     /* Its stored normal holds wherever the surface is not bent. */
    wm_uv uv;                               /* This is flipped as in a file. */
} wm_planned_vertex;

typedef struct wm_surface_plan {
    const wm_export_mesh *mesh;
    uint32_t shader; /* The surface has the mesh's triangles whose shader has the name of this one. */
    uint32_t home;   /* The surface mostly comes from this source surface. A new one has WM_NONE. */
    uint32_t vertex_count, triangle_count;
    wm_planned_vertex *vertices; /* Those of its home come first, in their stored order, and then the new ones. */
    uint32_t *triangles;         /* These are in the same order, and wound as in a file. */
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
 * whether its home's unused vertices do. Returns false if memory ran out. */
bool wm_plan_vertices(const wm_import *source, wm_surface_plan *plan, const bool *in_plan, const uint8_t *fan_shading,
                      bool keeps_loose, wm_arena *arena);

#endif
