# SPDX-License-Identifier: GPL-3.0-or-later
"""wolfmodel: import and export the models of RTCW, Enemy Territory and Quake 3."""


def register() -> None:
    pass


def unregister() -> None:
    pass
