"""Following a material's links back from an input, through reroutes, groups and muted nodes."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy

Groups = tuple[bpy.types.Node, ...]  # The group nodes that were entered, outermost first.


class Socket(NamedTuple):
    """A socket of a node. One in a group is a different socket for each use of the group."""

    socket: bpy.types.NodeSocket
    groups: Groups


def _with_identifier(sockets: Iterable[bpy.types.NodeSocket], identifier: str) -> bpy.types.NodeSocket | None:
    return next((socket for socket in sockets if socket.identifier == identifier), None)


def input_of(node: bpy.types.Node, groups: Groups, *identifiers: str) -> Socket | None:
    """Returns the first of these inputs that the node has. Identifiers, unlike names, are the same in any language."""
    found = (_with_identifier(node.inputs, identifier) for identifier in identifiers)
    return next((Socket(socket, groups) for socket in found if socket), None)


def _group_output(group: bpy.types.Node) -> bpy.types.Node | None:
    nodes = group.node_tree.nodes if group.node_tree else ()
    return next((node for node in nodes if node.type == "GROUP_OUTPUT" and node.is_active_output), None)


def source_of(start: Socket) -> Socket:
    """Returns the output that feeds an input, or else the input whose own value is used."""
    here = fallback = start
    while True:
        links = here.socket.links if here.socket.is_linked else ()  # Blender searches the whole tree for them.
        link = next((link for link in links if link.is_valid and not link.is_muted), None)
        if link is None:
            return fallback
        node, output, groups = link.from_node, link.from_socket, here.groups
        if node.mute or node.type == "REROUTE":
            passed = node.inputs if node.type == "REROUTE" else _passed_while_muted(node, output)
            behind = Socket(passed[0], groups) if passed else None
        elif node.type == "GROUP":
            inner = _group_output(node)
            behind = inner and input_of(inner, (*groups, node), output.identifier)
            fallback = behind or fallback
        elif node.type == "GROUP_INPUT":
            behind = input_of(groups[-1], groups[:-1], output.identifier) if groups else None
            fallback = behind or fallback
        else:
            return Socket(output, groups)
        if behind is None:
            return fallback
        here = behind


def _passed_while_muted(node: bpy.types.Node, output: bpy.types.NodeSocket) -> list[bpy.types.NodeSocket]:
    return [link.from_socket for link in node.internal_links if link.to_socket == output]


def constant_of(start: Socket | None) -> Any:
    """Returns a number or three numbers, or None if the input varies."""
    socket = source_of(start).socket if start else None
    if socket is None or (socket.is_output and socket.node.type not in {"RGB", "VALUE"}):
        return None
    value = getattr(socket, "default_value", None)
    return value if value is None or isinstance(value, int | float) else tuple(value)[:3]
