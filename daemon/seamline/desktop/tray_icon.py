"""Draws the tray's icon. Each state has a shape as well as a colour."""

from PIL import Image, ImageDraw

from seamline.settings import bundled

_BADGES = {"loading": "#7d8798", "working": "#1a73e8", "failed": "#d93025"}


def draw(status: str) -> Image.Image:
    image = Image.open(bundled("extension") / "icons/128.png").convert("RGBA")
    pen = ImageDraw.Draw(image)
    if colour := _BADGES.get(status):
        pen.ellipse((48, 48, 127, 127), colour, "white", 5)
    if status == "loading":
        pen.polygon([(70, 68), (106, 68), (70, 108), (106, 108)], "white")
    elif status == "working":
        pen.polygon([(76, 67), (111, 88), (76, 109)], "white")
    elif status == "failed":
        pen.rectangle((82, 62, 94, 94), "white")
        pen.rectangle((82, 102, 94, 114), "white")
    return image.resize((64, 64), Image.Resampling.LANCZOS)
