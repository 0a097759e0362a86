"""Film the README's picture: a drag of the swing, in Chromium. Run: python tools/film.py"""

from io import BytesIO
from pathlib import Path

import numpy as np
from lab import chromium
from pages import centre, settle, show
from PIL import Image

from fairlearnbook import explorers

FILM = Path(__file__).parents[1] / "docs" / "images" / "swing.gif"
POINTER = """() => {
    const pointer = document.body.appendChild(document.createElement('div'));
    pointer.style = `position: fixed; width: 13px; height: 20px; background: #222; z-index: 9;
        pointer-events: none; clip-path: polygon(0 0, 100% 65%, 42% 68%, 0 100%)`;
    onpointermove = ({x, y}) => Object.assign(pointer.style, {left: `${x}px`, top: `${y}px`});
}"""


def main() -> None:
    frames = []
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 900, "height": 800})
        view = show(page, explorers.swing())
        page.evaluate(POINTER)
        tip = np.array(centre(view.get_by_title("Drag ξ").first))
        floor = np.add(centre(view.locator("svg").first), (-110, 50))
        swings = np.sin(np.linspace(0, 2 * np.pi, 36))[:, None]
        for start, moves in (
            (tip, swings * np.where(swings > 0, (22, 75), (60, 55))),
            (floor, swings * (100, 25)),
        ):
            page.mouse.move(*start)
            page.mouse.down()
            for move in moves:
                page.mouse.move(*(start + move))
                settle(page)
                frames.append(Image.open(BytesIO(view.screenshot())).convert("RGB"))
            page.mouse.up()
    palette = frames[0].quantize(96, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(FILM, save_all=True, append_images=rest, duration=90, loop=0)


if __name__ == "__main__":
    main()
