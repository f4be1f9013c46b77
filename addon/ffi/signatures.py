"""Each call of wolfmodel.h that the add-on makes: its result type, then its arguments, without the wm_error."""

from typing import Any

from .arguments import FLOAT, FLOATS, HANDLE, I32, INDICES, INTEGERS, NEW_HANDLE, SIZE, STATUS, STRING, TEXT, TEXTS, U32

ABI_VERSION = 1

# fmt: off
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "wm_version": (STRING,),
    "wm_abi_version": (U32,),
    "wm_format_name": (STRING, U32),
    "wm_format_named": (U32, TEXT),
    "wm_format_of_path": (U32, TEXT),
    "wm_engine_named": (U32, TEXT),
    "wm_engine_max_vertices": (U32, U32),
    "wm_engine_max_triangles": (U32, U32),
    "wm_mdc_mode_named": (U32, TEXT),

    "wm_buffer_data": (HANDLE, HANDLE),
    "wm_buffer_size": (SIZE, HANDLE),
    "wm_buffer_free": (None, HANDLE),

    "wm_model_load": (STATUS, TEXT, NEW_HANDLE),
    "wm_model_read": (STATUS, STRING, SIZE, TEXT, NEW_HANDLE),
    "wm_model_free": (None, HANDLE),
    "wm_model_set_skeleton": (STATUS, HANDLE, HANDLE),
    "wm_model_write": (STATUS, HANDLE, NEW_HANDLE),
    "wm_model_save": (STATUS, HANDLE, TEXT),
    "wm_model_save_with_skeleton": (STATUS, HANDLE, TEXT, TEXT),
    "wm_model_format": (U32, HANDLE),
    "wm_model_frame_count": (U32, HANDLE),
    "wm_model_surface_count": (U32, HANDLE),
    "wm_model_vertex_count": (U32, HANDLE),
    "wm_model_tag_count": (U32, HANDLE),
    "wm_model_bone_count": (U32, HANDLE),
    "wm_model_warning_count": (U32, HANDLE),
    "wm_model_warning": (STRING, HANDLE, U32),
    "wm_surface_name": (STRING, HANDLE, U32),
    "wm_surface_shader": (STRING, HANDLE, U32),
    "wm_surface_vertex_count": (U32, HANDLE, U32),
    "wm_surface_triangle_count": (U32, HANDLE, U32),
    "wm_surface_triangles": (STATUS, HANDLE, U32, INDICES, SIZE),
    "wm_surface_uvs": (STATUS, HANDLE, U32, FLOATS, SIZE),
    "wm_tag_name": (STRING, HANDLE, U32),
    "wm_bone_name": (STRING, HANDLE, U32),
    "wm_bone_parent": (I32, HANDLE, U32),
    "wm_model_vertices": (STATUS, HANDLE, U32, U32, FLOATS, FLOATS, SIZE),
    "wm_model_tags": (STATUS, HANDLE, U32, U32, FLOATS, SIZE),
    "wm_model_bones": (STATUS, HANDLE, U32, U32, FLOATS, SIZE),
    "wm_model_convert": (STATUS, HANDLE, U32, U32, U32, INDICES, U32, NEW_HANDLE),
    "wm_model_encoding_error": (FLOAT, HANDLE),

    "wm_import_create": (STATUS, HANDLE, U32, NEW_HANDLE),
    "wm_import_free": (None, HANDLE),
    "wm_import_vertex_count": (U32, HANDLE, U32),
    "wm_import_mesh": (STATUS, HANDLE, U32, U32, INTEGERS, FLOATS, U32, INDICES, FLOATS, FLOATS),
    "wm_import_positions": (STATUS, HANDLE, U32, U32, U32, FLOATS, SIZE),
    "wm_import_tag_curves": (STATUS, HANDLE, FLOATS, SIZE),

    "wm_export_create": (STATUS, HANDLE, NEW_HANDLE),
    "wm_export_free": (None, HANDLE),
    "wm_export_add_mesh": (STATUS, HANDLE, TEXT, TEXT, I32, U32, INTEGERS, U32, INDICES, FLOATS, U32, INDICES, INDICES,
                           U32, TEXTS),
    "wm_export_add_tag": (STATUS, HANDLE, TEXT, TEXT, I32),
    "wm_export_begin_frame": (STATUS, HANDLE, I32),
    "wm_export_sample_mesh": (STATUS, HANDLE, U32, FLOATS, U32, FLOATS, U32, FLOATS),
    "wm_export_sample_tags": (STATUS, HANDLE, FLOATS, SIZE),
    "wm_export_uses_surface": (U32, HANDLE, U32, U32),
    "wm_export_reference_positions": (STATUS, HANDLE, U32, U32, FLOATS, SIZE),
    "wm_export_reference_normals": (STATUS, HANDLE, U32, U32, FLOATS, SIZE),
    "wm_export_finish": (STATUS, HANDLE, U32, U32, U32, U32, NEW_HANDLE),
}
# fmt: on
