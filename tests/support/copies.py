"""The calls that make a changed copy of a model, on the bytes of a file."""

from ffi.arguments import FLOAT, HANDLE, NEW_HANDLE, STATUS, U32
from ffi.library import call, create
from ffi.model import Model
from ffi.signatures import SIGNATURES

# The add-on's table lists only the calls that the add-on makes.
SIGNATURES.setdefault("wm_model_reduce", (STATUS, HANDLE, U32, NEW_HANDLE))
SIGNATURES.setdefault("wm_model_scale", (STATUS, HANDLE, FLOAT, NEW_HANDLE))


def _copy(function, data, argument):
    with Model.read(data) as model, Model(create(function, model, argument)) as copy:
        return copy.write()


def reduced(data, triangle_count):
    return _copy("wm_model_reduce", data, triangle_count)


def level(data, number):
    return _copy("wm_model_level_of_detail", data, number)


def scaled(data, scale):
    return _copy("wm_model_scale", data, scale)


def with_shader(data, surface, shader):
    with Model.read(data) as model:
        call("wm_surface_set_shader", model, surface, shader)
        return model.write()
