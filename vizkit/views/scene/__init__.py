"""The scene: all that the player draws, prepared by replay. Each module here builds the section of its name."""

from vizkit.views.scene.assembly import Scene, build_scene
from vizkit.views.scene.budget import Budget

__all__ = ["Budget", "Scene", "build_scene"]
