from till.change import Drawer, change


def test_change():
    assert change(5, 3) == 2


def test_drawer():
    assert Drawer().is_low(1)
