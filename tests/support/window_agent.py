"""The inside of support/window.py. It runs in Blender, and answers each question that is put in the current folder."""

import ctypes
import importlib
import json
import sys
import traceback
from pathlib import Path

import addon_utils
import bpy

PACKAGE = "bl_ext.user_default.wolfmodel"
FOLDER = Path.cwd()


def addon(module):
    return importlib.import_module(f"{PACKAGE}.{module}")


def area(kind):
    return next(each for each in bpy.context.window_manager.windows[0].screen.areas if each.type == kind)


def region(area_kind, kind="WINDOW"):
    return next(each for each in area(area_kind).regions if each.type == kind)


def browser():
    areas = (each for window in bpy.context.window_manager.windows for each in window.screen.areas)
    return next((each for each in areas if each.type == "FILE_BROWSER" and each.spaces.active.params), None)


def window_of(shown):
    return next(window for window in bpy.context.window_manager.windows if shown in window.screen.areas[:])


def evaluate(code):
    try:
        compiled = compile(code, "question", "eval")
    except SyntaxError:
        compiled = compile(code, "question", "exec")
    window = bpy.context.window_manager.windows[0]
    with bpy.context.temp_override(window=window, area=area("VIEW_3D"), region=region("VIEW_3D")):
        return eval(compiled, globals())


def answer():
    question = FOLDER / "question.py"
    if question.exists():
        code = question.read_text()
        question.unlink()
        try:
            reply = evaluate(code), ""
        except Exception:
            reply = None, traceback.format_exc()
        (FOLDER / "answer.new").write_text(json.dumps(reply, default=list))
        (FOLDER / "answer.new").rename(FOLDER / "answer.json")
    return 0.05


sys.path.append(str(FOLDER))
for library in FOLDER.glob("lib*.so*"):
    ctypes.CDLL(str(library))
bpy.context.preferences.view.show_splash = False
bpy.context.preferences.view.smooth_view = 0
bpy.context.preferences.system.viewport_aa = "OFF"
addon_utils.enable(PACKAGE, default_set=True)
bpy.app.timers.register(answer, persistent=True)
