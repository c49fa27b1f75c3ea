"""The choice between the two engines that draw SVG."""

from probtree.figure.scene import Scene
from probtree.render import svg


def svg_of(scene: Scene, engine: str) -> bytes:
    """Graphviz draws the scene if it is asked to and can be loaded; else the built-in writer does."""
    if engine == "graphviz":
        from probtree.render import graphviz

        if drawn := graphviz.draw(scene):
            return drawn
    return svg.document(scene).encode()
