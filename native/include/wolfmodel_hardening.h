/* More limits, to stand beside WM_MAX_FILE_SIZE and the rest. */
#ifndef WOLFMODEL_HARDENING_H
#define WOLFMODEL_HARDENING_H

#include "wolfmodel.h"

#define WM_MAX_VERTICES (1u << 20) /* of all surfaces, as are the next three */
#define WM_MAX_TRIANGLES (1u << 21)
#define WM_MAX_WEIGHTS (1u << 21)
#define WM_MAX_SHADERS (1u << 16)
#define WM_MAX_TRIANGLE_FRAMES (1u << 25)     /* triangles x frames of an MD3 or MDC */
#define WM_MAX_SURFACE_FRAMES (1u << 21)      /* surfaces x frames */
#define WM_MAX_BONE_FRAMES (1u << 22)         /* bones x frames */
#define WM_MAX_SURFACE_BONE_FRAMES (1u << 26) /* surfaces x bones x frames */

#endif
