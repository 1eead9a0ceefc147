"""Why a query is refused, beside the reasons that all of Live's tools share."""

from ... import Code

UNKNOWN_SCENE = Code("unknown_scene", "Call get_scene_launch_context without a sceneId.")
