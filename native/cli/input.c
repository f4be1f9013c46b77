#include "input.h"

#include "paths.h"
#include "platform.h"

#include <stdlib.h>

wm_status input_open(const char *path, const options *chosen, skeleton_need need, input *opened, wm_error *err)
{
    *opened = (input){.path = path, .size = platform_inspect(path).size};
    wm_status status = wm_model_load(path, &opened->model, err);
    if (status != WM_OK || wm_model_format(opened->model) != WM_FORMAT_MDM || need == SKELETON_UNUSED)
        return status;
    char *beside = path_with_extension(path, "mdx");
    const char *mdx_path = chosen->mdx ? chosen->mdx : beside;
    if (chosen->mdx || platform_inspect(beside).exists) {
        wm_model *mdx;
        status = wm_model_load(mdx_path, &mdx, err);
        if (status == WM_OK)
            status = wm_model_set_skeleton(opened->model, mdx, err);
        opened->size += platform_inspect(mdx_path).size;
        wm_model_free(mdx);
    }
    free(beside);
    return status;
}

void input_close(input *opened)
{
    wm_model_free(opened->model);
    opened->model = NULL;
}
