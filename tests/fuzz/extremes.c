#include "extremes.h"

#include "base/arena.h"
#include "promises.h"

#include <sys/resource.h>

#define AT(count) offsetof(recipe, count)

/* clang-format off */
const extreme extremes[] = {
    {"a small MDC with a huge animation",
     {WM_FORMAT_MDC, .frames = 16384, .surfaces = 1, .vertices = 1024, .triangles = 1024, .bases = 4, .deltas = 4},
     AT(vertices), "vertices over all its frames"},
    {"few vertices, many triangles and frames",
     {WM_FORMAT_MDC, .frames = 4096, .surfaces = 1, .vertices = 3, .triangles = 8192, .bases = 4, .deltas = 4},
     AT(triangles), "triangles over all its frames"},
    {"a tangle that splits badly, in many frames",
     {WM_FORMAT_MDC, .frames = 2048, .surfaces = 1, .vertices = 8192, .triangles = 16384, .bases = 4, .deltas = 4},
     AT(triangles), "triangles over all its frames"},
    {"MDC records that no frame uses",
     {WM_FORMAT_MDC, .frames = 1, .surfaces = 1, .vertices = 1024, .triangles = 2048, .bases = 1, .deltas = 16384},
     AT(deltas), "vertices over all its frames"},
    {"every frame different",
     {WM_FORMAT_MD3, .frames = 32767, .surfaces = 1, .vertices = 256, .triangles = 256},
     AT(frames), "frames"},
    {"many surfaces and frames",
     {WM_FORMAT_MD3, .frames = 512, .surfaces = 4096, .vertices = 3, .triangles = 1},
     AT(frames), "surfaces over all its frames"},
    {"many shader names",
     {WM_FORMAT_MD3, .frames = 1, .surfaces = 4096, .shaders = 16},
     AT(shaders), "shader names"},
    {"one huge surface",
     {WM_FORMAT_MD3, .frames = 1, .surfaces = 1, .vertices = 1 << 20, .triangles = 1 << 21},
     AT(vertices), "vertices"},
    {"one triangle over and over",
     {WM_FORMAT_MD3, .frames = 1, .surfaces = 1, .vertices = 3, .triangles = 1 << 21},
     AT(triangles), "triangles"},
    {"many tags and frames",
     {WM_FORMAT_MDC, .frames = 256, .tags = 4096},
     AT(frames), "tags over all its frames"},
    {"many weights and frames",
     {WM_FORMAT_MDS, .frames = 16384, .surfaces = 1, .bones = 8, .vertices = 4096, .triangles = 4096, .weights = 16},
     AT(frames), "weights over all its frames"},
    {"one vertex with every weight",
     {WM_FORMAT_MDS, .frames = 1, .surfaces = 1, .bones = 128, .vertices = 1, .triangles = 1, .weights = 1 << 21},
     AT(weights), "weights"},
    {"one huge skinned surface",
     {WM_FORMAT_MDS, .frames = 1, .surfaces = 1, .bones = 128, .vertices = 1 << 20, .triangles = 1 << 21, .weights = 2},
     AT(triangles), "triangles"},
    {"many bones and frames",
     {WM_FORMAT_MDS, .frames = 4096, .surfaces = 1, .bones = 1024, .tags = 64, .vertices = 99, .triangles = 99, .weights = 2},
     AT(frames), "bones over all its frames"},
    {"many surfaces, bones and frames",
     {WM_FORMAT_MDS, .frames = 512, .surfaces = 1024, .bones = 128, .vertices = 3, .triangles = 1, .weights = 1},
     AT(surfaces), "bones over all its surfaces and frames"},
};
/* clang-format on */
const size_t extreme_count = WM_COUNT_OF(extremes);

void cap_memory(void)
{
    const struct rlimit cap = {1000000000, 1000000000};
    PROMISE(setrlimit(RLIMIT_AS, &cap) == 0);
}
