import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from renderers.chart import Chart, Inks
from renderers.offscreen import blank_image, pixels

RECT = QRectF(0, 0, 400, 300)


@pytest.mark.parametrize(
    ("options", "right", "down"), [({}, 1, 1), ({"from_back": True}, -1, -1), ({"mirror": True}, -1, 1)]
)
def test_stage_left_and_the_audience_are_where_the_viewer_has_them(options, right, down):
    chart = Chart(RECT, (10, 8), type_size=12, **options)
    offset = (chart.point((2, 3)) - chart.point((0, 0))) / chart.scale
    assert offset.toTuple() == pytest.approx((2 * right, 3 * down))
    assert chart.spot(chart.point((2, 3))) == pytest.approx((2, 3))

    image = blank_image(400, 300)
    image.fill(0xFFFFFFFF)
    with QPainter(image) as painter:
        chart.paint_floor(painter, Inks(*map(QColor, ("white", "lightgray", "gray", "black"))))
    audiences_edge = (pixels(image)[..., 0] < 40).sum(axis=1).argmax()
    assert audiences_edge == pytest.approx(chart.point((0, 4)).y(), abs=2)


@pytest.mark.parametrize("stage", [(2, 60), (60, 2), (6, 5)])
def test_any_stage_fits_and_keeps_its_shape(stage):
    floor = Chart(RECT, stage, type_size=12).floor
    assert RECT.contains(floor)
    assert floor.width() / floor.height() == pytest.approx(stage[0] / stage[1])
