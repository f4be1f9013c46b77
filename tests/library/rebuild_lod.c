/* rebuild-lod IN OUT: writes an MDS again with new collapse maps, as if each of its surfaces had been re-meshed. */
#include "geometry/lod/lod.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    wm_error err = {WM_ERR_ARGUMENT, "usage: rebuild-lod IN OUT"};
    wm_model *model = NULL;
    wm_status status = argc == 3 ? wm_model_load(argv[1], &model, &err) : err.status;
    for (uint32_t s = 0; status == WM_OK && s < model->surface_count; s++)
        model->surfaces[s].collapse_map = NULL;
    if (status == WM_OK)
        status = wm_build_lod(model, &err);
    if (status == WM_OK)
        status = wm_model_save(model, argv[2], &err);
    if (status != WM_OK)
        fprintf(stderr, "%s\n", err.message);
    wm_model_free(model);
    return status != WM_OK;
}
