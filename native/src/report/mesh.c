#include "report/mesh.h"

wm_mesh wm_mesh_make(const wm_model *model, wm_arena *scratch)
{
    wm_mesh mesh = {.decoder = wm_decoder_make(model, scratch), .vertex_count = wm_model_vertex_count(model)};
    for (uint32_t s = 0; s < model->surface_count; s++)
        mesh.triangle_count += model->surfaces[s].triangle_count;
    mesh.triangles = WM_NEW(scratch, uint32_t, (size_t)3 * mesh.triangle_count);
    mesh.surface_of_vertex = WM_NEW(scratch, uint32_t, mesh.vertex_count);
    mesh.uvs = WM_NEW(scratch, wm_uv, mesh.vertex_count);
    mesh.positions = WM_NEW(scratch, wm_vec3, mesh.vertex_count);
    mesh.normals = WM_NEW(scratch, wm_vec3, mesh.vertex_count);

    uint32_t *corner = mesh.triangles;
    for (uint32_t s = 0, first = 0; s < model->surface_count && !scratch->failed; s++) {
        const wm_surface *surface = &model->surfaces[s];
        for (size_t c = 0; c < (size_t)3 * surface->triangle_count; c++)
            *corner++ = first + surface->triangles[c];
        for (uint32_t v = 0; v < surface->vertex_count; v++) {
            mesh.surface_of_vertex[first + v] = s;
            mesh.uvs[first + v] = wm_decode_uv(surface->uvs[v]);
        }
        first += surface->vertex_count;
    }
    return mesh;
}

void wm_mesh_pose(wm_mesh *mesh, uint32_t frame)
{
    const wm_model *model = mesh->decoder.model;
    for (uint32_t s = 0, first = 0; s < model->surface_count; s++) {
        wm_decode_surface(&mesh->decoder, s, frame, mesh->positions + first, mesh->normals + first);
        first += model->surfaces[s].vertex_count;
    }
}
