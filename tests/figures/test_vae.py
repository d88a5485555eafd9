from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from factorbook.engine.deep.trained import autoencoder


def source(seen, selector):
    return seen.tree.css_first(f"{selector} img").attributes["src"]


def test_a_tile_and_the_sliders_lead_to_the_decoders_picture(show):
    seen = show("vae")
    clicked = seen.click("point", -1.5, 0.75)
    assert source(clicked, ".pair") == source(seen.submit("-1.5", "0.75"), ".pair")
    shades = np.array(Image.open(BytesIO(b64decode(source(clicked, ".pair").split(",")[1]))))
    assert shades.ravel() / 32 == pytest.approx(autoencoder().decode([-1.5, 0.75]), abs=0.02)


def test_each_link_lies_over_its_own_tile_of_the_plane(show):
    seen = show("vae")
    plane = np.array(Image.open(BytesIO(b64decode(source(seen, ".latent-plane").split(",")[1]))))
    tiles = plane.reshape(7, 12, 7, 12).swapaxes(1, 2).reshape(49, -1)
    for link, tile in zip(seen.tree.css(".latent-plane a"), tiles, strict=True):
        z = [float(word) for word in link.attributes["href"].split("&act=")[-2:]]
        assert tile / 32 == pytest.approx(autoencoder().decode(z), abs=0.02)


def test_drawing_again_changes_the_sample_but_not_the_chances(show):
    seen = show("vae")
    again = seen.click("again")
    assert source(seen, ".pair") == source(again, ".pair")
    assert source(seen, ".pair :last-child") != source(again, ".pair :last-child")


def test_the_encoder_stands_beside_the_exact_posterior(show):
    seen = show("vae", options="mode: encode")
    assert seen.all(".legend span") == ["exact posterior", "encoder’s approximation"]
    assert seen.click("set", "example", 2).status != seen.status
